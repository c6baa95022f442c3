import type { StoredFile } from "../files.ts";
import { ruleName } from "../harness/schema.ts";
import { withNeutralBody } from "../library/conditions.ts";
import { kindOf } from "../library/kinds/index.ts";
import { withFiles } from "../library/library.ts";
import { sortBy } from "../lists.ts";
import type { Cause, Mechanism } from "../report/schema.ts";
import { clipped, figure, listed } from "../words.ts";
import {
  type DiagnosisContext,
  failsAtOnce,
  type PassCount,
  resembles,
  type TaskChange,
  tryProbe,
} from "./experiment.ts";
import { hasWindowsLineEnds, lineOf, type RevertiblePart } from "./parts.ts";
import { revert } from "./revert.ts";
import {
  type SuspectedMechanism,
  suspectGrounding,
  suspectTrigger,
  suspectVerification,
  usualLoads,
} from "./suspicions.ts";

export interface ShownMechanism {
  mechanism: Mechanism;
  evidence: string;
}

/** How probes fared, each named by its mechanism and its place among that mechanism's probes. */
export interface ProbeHistory {
  /** On the first task of the group. */
  leader: ReadonlyMap<string, "shown" | "futile">;
  /** Filled in for this task. */
  own: Map<string, "shown" | "futile">;
}

const NOT_LOADED = "The agent never loads the changed instructions.";

const outOf = ({ passed, trials }: PassCount): string => `${figure(passed)} of ${trials} times`;

/** The mechanisms that experiments show for a regression, the main one first. */
export async function showMechanisms(
  context: DiagnosisContext,
  subject: TaskChange,
  parts: readonly RevertiblePart[],
  culprit: readonly RevertiblePart[],
  records: ProbeHistory,
): Promise<ShownMechanism[]> {
  const plain = shownByRevert(context, culprit);
  if (plain) return [plain];
  // After a split the agent rightly loads another skill, and the fault is in the text that it finds there.
  const isReworded = culprit.length > 0 && culprit.every(({ inMovedText }) => inMovedText);
  const trigger = isReworded ? undefined : await showTrigger(context, subject, culprit, records);
  if (trigger && !trigger.byNewLoad) return [trigger];
  const isListed = !isReworded && !culprit.some(({ scope }) => scope === "always");
  const osmosis = isListed && !trigger ? await showOsmosis(context, subject, parts, culprit) : undefined;
  if (osmosis) return [osmosis];
  const suspicions = [suspectGrounding(subject), suspectVerification(subject)].filter((found) => found !== undefined);
  const displaced = await Promise.all(suspicions.map((suspicion) => show(context, subject, records, suspicion)));
  const shown = [trigger, ...displaced].filter((found) => found !== undefined);
  if (shown.length > 0) return shown;
  const loaded = usualLoads(context, subject).head;
  // An agent's trace does not always tell which commands and subagents it used.
  const followed = culprit.find(
    ({ kind, scope, skill = "" }) =>
      scope === "always" || (scope === "body" && (kind !== "skill" || loaded.includes(skill))),
  );
  if (!followed) return [];
  const lead = followed.skill
    ? `The agent uses the ${followed.kind} ${followed.skill}`
    : `${followed.file} is at work in every task`;
  // An agent may obey the skill over a probe, and what the traces show is then still the author's best clue.
  const clues = suspicions.map(({ observation, remedy }) => `${observation} It still fails when ${remedy}.`);
  return [
    {
      mechanism: "method",
      evidence: [`${lead}, and the task passes again once this is reverted.`, ...clues].join(" "),
    },
  ];
}

/** For some culprits the revert alone tells the mechanism. */
function shownByRevert(
  { base, head }: DiagnosisContext,
  culprit: readonly RevertiblePart[],
): ShownMechanism | undefined {
  const rules = culprit.flatMap(({ undo }) => undo ?? []);
  if (rules.length > 0) {
    const company = rules.length < culprit.length ? ", with the skills' lines," : "";
    return { mechanism: "harness", evidence: `Reverting ${listed(rules.map(ruleName))}${company} restores the task.` };
  }
  const forms = culprit.flatMap(({ file, form }) => {
    const script = head.library.files.get(file) as StoredFile;
    if (form === "mode")
      return `${file} is ${script.executable ? "now" : "no longer"} executable, and the task passes again with its old mode.`;
    if (!form) return [];
    return `${file} now has ${hasWindowsLineEnds(script) ? "Windows line ends (CRLF)" : "Unix line ends (LF)"}, and the task passes again with its old ones.`;
  });
  if (forms.length > 0) return { mechanism: "method", evidence: forms.join(" ") };
  if (culprit.length === 0 || !culprit.every(({ kind, scope }) => kind === "manifest" && scope === "listing"))
    return undefined;
  const names = (plugins: readonly { name: string }[]): string[] => plugins.map(({ name }) => name);
  const restored = revert(head, culprit).library.plugins;
  const old = restored.find(
    ({ name }) => names(base.library.plugins).includes(name) && !names(head.library.plugins).includes(name),
  );
  const now =
    old && head.library.plugins.find(({ folder, name }) => folder === old.folder && !names(restored).includes(name));
  if (!old || !now) return undefined;
  const evidence = `The plugin ${old.name} is now named ${now.name}, so names that start with "${old.name}:" no longer load anything. The task passes again under the old name.`;
  return { mechanism: "trigger", evidence };
}

/** What the traces alone point to, for when no experiment shows a mechanism. */
export function suggestMechanism(
  context: DiagnosisContext,
  subject: TaskChange,
  parts: readonly RevertiblePart[],
): ShownMechanism | undefined {
  if (context.changes.length === 0) return { mechanism: "harness", evidence: "Only the harness changed." };
  const trigger = suspectTrigger(context, subject);
  if (!trigger && !loadsChangedBody(subject, parts) && !parts.some(({ scope }) => scope === "always"))
    return { mechanism: "osmosis", evidence: NOT_LOADED };
  const suspicion = trigger ?? suspectGrounding(subject) ?? suspectVerification(subject);
  return suspicion && { mechanism: suspicion.mechanism, evidence: suspicion.observation };
}

async function show(
  context: DiagnosisContext,
  subject: TaskChange,
  records: ProbeHistory,
  suspicion?: SuspectedMechanism,
): Promise<ShownMechanism | undefined> {
  if (!suspicion) return undefined;
  const probes = suspicion.probes.map((probe, place) => ({ probe, name: `${suspicion.mechanism} ${place}` }));
  for (const { probe, name } of sortBy(probes, ({ name }) => Number(records.leader.get(name) !== "shown"))) {
    if (await failsAtOnce(context, subject, probe, records.leader.get(name) === "futile" ? 1 : 2)) {
      records.own.set(name, "futile");
      continue;
    }
    const result = await tryProbe(context, subject, probe);
    if (!result) continue;
    records.own.set(name, "shown");
    const evidence = `${suspicion.observation} It passes ${outOf(result)} when ${suspicion.remedy}, against ${figure(result.neutralPassed)} with a neutral hint.`;
    return { mechanism: suspicion.mechanism, evidence };
  }
  return undefined;
}

/** A skill that is wrongly loaded may go on to displace something, so that case leaves room for a second mechanism. */
async function showTrigger(
  context: DiagnosisContext,
  subject: TaskChange,
  culprit: readonly RevertiblePart[],
  records: ProbeHistory,
): Promise<(ShownMechanism & { byNewLoad: boolean }) | undefined> {
  const { base, head } = usualLoads(context, subject);
  const deleted = base.find((name) => !context.head.library.components.some((one) => one.name === name));
  if (deleted && culprit.some(({ skill }) => skill === deleted)) {
    return { mechanism: "trigger", evidence: `The agent used to load ${deleted}, which is gone.`, byNewLoad: false };
  }
  const shown = await show(context, subject, records, suspectTrigger(context, subject));
  return shown && { ...shown, byNewLoad: base.every((name) => head.includes(name)) };
}

function loadsChangedBody({ telling }: TaskChange, parts: readonly RevertiblePart[]): boolean {
  const changed = new Set(parts.filter(({ scope }) => scope === "body").map(({ skill }) => skill));
  return 2 * telling.filter(({ head }) => head.loaded.some((name) => changed.has(name))).length > telling.length;
}

/** Shows that head's descriptions with base's bodies have head's effect, for a gain as for a regression. */
export async function showOsmosis(
  context: DiagnosisContext,
  subject: TaskChange,
  parts: readonly RevertiblePart[],
  culprit: readonly RevertiblePart[] = [],
): Promise<ShownMechanism | undefined> {
  if (context.changes.length === 0) return undefined;
  const loads = loadsChangedBody(subject, parts);
  if (loads && (culprit.length === 0 || culprit.some(({ scope }) => scope === "body"))) return undefined;
  const reverted = revert(
    context.head,
    parts.filter(({ scope }) => scope !== "listing"),
  );
  // An added skill has no body on base, so it gets the neutral one.
  const files = new Map(reverted.library.files);
  for (const component of reverted.library.components) {
    const isAdded = context.changes.some(({ kind, head }) => kind === "added" && head.path === component.path);
    if (isAdded && kindOf(component).onDemand) files.set(component.path, withNeutralBody(reverted.library, component));
  }
  const result = await resembles(context, subject, { ...reverted, library: withFiles(reverted.library, files) });
  if (result.side === "base") return undefined;
  const evidence = `The new description alone does it: with none of the other changes, the task passes ${outOf(result)}.`;
  return { mechanism: "osmosis", evidence: loads ? evidence : `${NOT_LOADED} ${evidence}` };
}

const MOST_SHOWN_LINES = 20;

/** What the experiments showed, as the report holds it. */
export function causeOf(
  [main, ...others]: readonly ShownMechanism[],
  culprit: readonly RevertiblePart[],
  suggestion?: ShownMechanism,
): Cause {
  const excerpt = (lines: readonly string[]): string[] =>
    lines.slice(0, MOST_SHOWN_LINES).map((line) => clipped(line, 1200));
  const places = culprit.map((part) => {
    const line = lineOf(part);
    const added = excerpt(part.added.slice(line - 1 - part.start));
    return { skill: part.skill, file: part.file, line, added, removed: excerpt(part.removed) };
  });
  const guess = suggestion ? `A guess from the transcripts: ${suggestion.evidence}` : "The transcripts give no hint.";
  return {
    mechanism: main?.mechanism ?? "unclassified",
    also: others.map(({ mechanism }) => mechanism),
    suggestion: suggestion?.mechanism,
    evidence: main ? [main, ...others].map(({ evidence }) => evidence).join(" ") : guess,
    skill: places[0]?.skill,
    file: places[0]?.file,
    line: places[0]?.line,
    culprit: places,
  };
}
