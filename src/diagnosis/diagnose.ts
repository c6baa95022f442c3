import type { TaskFinding } from "../episodes/episode.ts";
import { InputError, Unmeasured } from "../errors.ts";
import type { Cause, Fix, Report } from "../report/schema.ts";
import { percent } from "../words.ts";
import { broadHarmOf } from "./broad.ts";
import { fewest, findCulprit, undoes } from "./culprit.ts";
import { type DiagnosisContext, harmOf, subjectOf, type TaskChange } from "./experiment.ts";
import { proposeRewrite, testFix } from "./fix.ts";
import {
  causeOf,
  type ProbeHistory,
  type ShownMechanism,
  showMechanisms,
  showOsmosis,
  suggestMechanism,
} from "./mechanism.ts";
import { harnessParts, partsOf, type RevertiblePart } from "./parts.ts";
import { revert } from "./revert.ts";

export interface Diagnosis {
  /** By task: for each regression, and for each gain that comes from descriptions alone. */
  causes: Map<string, Cause>;
  /** For a drop of the total, where no single regression has a culprit to show. */
  broad?: Report["total"]["harm"];
  fixes: Fix[];
  /** Why some experiments did not finish. */
  interruption?: string;
}

/** Tasks that one revert restores. */
interface Group {
  culprit: RevertiblePart[];
  subjects: [TaskChange, ...TaskChange[]];
}

/** Gives undefined for an experiment that could not be finished. */
type Attempt = <T>(experiment: Promise<T>) => Promise<T | undefined>;

export async function diagnose(
  context: DiagnosisContext,
  findings: readonly TaskFinding[],
  { fixes = true, totalDropped = false } = {},
): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { causes: new Map(), fixes: [] };
  const regressed = findings.filter(({ outcome }) => outcome === "regression").map(subjectOf);
  const gained = findings.filter(({ outcome }) => outcome === "gain").map(subjectOf);
  if (regressed.length + gained.length === 0 && !totalDropped) return diagnosis;
  const byComponent = [
    ...partsOf(context.changes, context.base.library, context.head.library),
    harnessParts(context.base, context.head),
  ].filter(({ length }) => length > 0);
  const parts = byComponent.flat();
  const attempt: Attempt = (experiment) =>
    experiment.catch((error: unknown) => {
      if (!(error instanceof Unmeasured || error instanceof InputError)) throw error;
      diagnosis.interruption ??= error.message;
      return undefined;
    });

  /** The first task goes ahead, so that the others spend little on the probes that fail there. Gives its mechanism. */
  async function findCauses({ culprit, subjects: [leader, ...others] }: Group): Promise<ShownMechanism | undefined> {
    const findCause = async (subject: TaskChange, records: ProbeHistory): Promise<ShownMechanism | undefined> => {
      const shown = (await attempt(showMechanisms(context, subject, parts, culprit, records))) ?? [];
      const suggestion = shown.length === 0 ? suggestMechanism(context, subject, parts) : undefined;
      diagnosis.causes.set(subject.finding.task.id, causeOf(shown, culprit, suggestion));
      return shown[0] ?? suggestion;
    };
    const first: ProbeHistory = { leader: new Map(), own: new Map() };
    const harm = await findCause(leader, first);
    await Promise.all(others.map((subject) => findCause(subject, { leader: first.own, own: new Map() })));
    return harm;
  }

  async function explain(group: Group): Promise<Fix[]> {
    const { culprit, subjects } = group;
    const target = { culprit, harms: subjects.map((subject) => harmOf(context, subject)), gained };
    const wanted = fixes && culprit.length > 0;
    const [reverted, harm] = await Promise.all([
      wanted ? attempt(testFix(context, "revert", target)) : undefined,
      findCauses(group),
    ]);
    const rewrite =
      reverted && (await attempt(proposeRewrite(context, culprit, harm?.evidence ?? "Tasks that passed now fail.")));
    const rewritten = rewrite && (await attempt(testFix(context, "rewrite", { ...target, culprit: rewrite })));
    return [rewritten, reverted].filter((fix) => fix !== undefined);
  }

  const groups = await groupByCulprit(context, regressed, byComponent, attempt);
  diagnosis.fixes = (await Promise.all(groups.map(explain))).flat();
  // Each of its experiments takes whole passes, so it is left alone when the author has a line to mend already.
  if (totalDropped && !groups.some(({ culprit }) => culprit.length > 0)) {
    const { broad, fix } = await explainBroadHarm(context, { findings, gained, byComponent }, attempt);
    diagnosis.broad = broad;
    if (fix) diagnosis.fixes.push(fix);
  }

  const osmoses = await Promise.all(gained.map((subject) => attempt(showOsmosis(context, subject, parts))));
  const helped = gained.filter((_, index) => osmoses[index]);
  for (const { culprit, subjects } of await groupByCulprit(context, helped, byComponent, attempt)) {
    for (const subject of subjects) {
      diagnosis.causes.set(
        subject.finding.task.id,
        causeOf([osmoses[gained.indexOf(subject)] as ShownMechanism], culprit),
      );
    }
  }
  return diagnosis;
}

async function explainBroadHarm(
  context: DiagnosisContext,
  {
    findings,
    gained,
    byComponent,
  }: { findings: readonly TaskFinding[]; gained: TaskChange[]; byComponent: RevertiblePart[][] },
  attempt: Attempt,
): Promise<{ broad: Diagnosis["broad"]; fix?: Fix }> {
  const harm = broadHarmOf(context, findings);
  const culprit = (await attempt(findCulprit(context, harm, byComponent))) ?? [];
  const reverted = culprit.length > 0 ? await harm.under(revert(context.head, culprit)) : undefined;
  const fix = reverted && (await attempt(testFix(context, "revert", { culprit, harms: [harm], gained })));
  const evidence = `No single task got clearly worse, but together they score ${percent(harm.rates.head)}, down from ${percent(harm.rates.base)}.`;
  const ending = reverted ? ` With these lines reverted they score ${percent(reverted.passed / reverted.trials)}.` : "";
  const cause = causeOf([{ mechanism: "unclassified", evidence: evidence + ending }], culprit);
  return { broad: { tasks: harm.tasks, cause }, fix };
}

/** Searches for one task's culprit, then tries it on all the others before any of them gets a search of its own. */
async function groupByCulprit(
  context: DiagnosisContext,
  subjects: readonly TaskChange[],
  byComponent: RevertiblePart[][],
  attempt: Attempt,
): Promise<Group[]> {
  const [leader, ...others] = subjects;
  if (!leader) return [];
  const culprit = (await attempt(findCulprit(context, harmOf(context, leader), byComponent))) ?? [];
  const isShared = async (subject: TaskChange): Promise<boolean> => {
    const harm = harmOf(context, subject);
    if (culprit.length === 0 || !(await undoes(context, harm, culprit))) return false;
    return (await fewest(culprit, (some) => undoes(context, harm, some))).length === culprit.length;
  };
  const shared = await Promise.all(others.map((subject) => attempt(isShared(subject))));
  const rest = others.filter((_, index) => !shared[index]);
  const group: Group = { culprit, subjects: [leader, ...others.filter((_, index) => shared[index])] };
  return [group, ...(await groupByCulprit(context, rest, byComponent, attempt))];
}
