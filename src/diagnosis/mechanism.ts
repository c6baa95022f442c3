import { ruleName } from "../harness/schema.ts";
import { descriptionsOnly } from "../library/conditions.ts";
import { assembleLibrary } from "../library/library.ts";
import { sortBy } from "../lists.ts";
import type { Mechanism } from "../report/schema.ts";
import { figure, listed } from "../words.ts";
import { type DiagnosisContext, failsAtOnce, resembles, type Subject, type Tally, tryProbe } from "./experiment.ts";
import type { Part } from "./parts.ts";
import { revert } from "./revert.ts";
import { type Suspicion, suspectGrounding, suspectTrigger, suspectVerification, usualLoads } from "./suspicions.ts";

export interface Shown {
  mechanism: Mechanism;
  evidence: string;
}

/** How probes fared, each named by its mechanism and its place among that mechanism's probes. */
export interface Records {
  /** On the first task of the group. */
  leader: ReadonlyMap<string, "shown" | "futile">;
  /** Filled in for this task. */
  own: Map<string, "shown" | "futile">;
}

const outOf = ({ passed, trials }: Tally): string => `${figure(passed)}/${trials}`;

/** The mechanisms that experiments show for a regression, the main one first. */
export async function showMechanisms(
  context: DiagnosisContext,
  subject: Subject,
  parts: readonly Part[],
  culprit: readonly Part[],
  records: Records,
): Promise<Shown[]> {
  const rules = culprit.flatMap(({ undo }) => undo ?? []);
  if (rules.length > 0) {
    const company = rules.length < culprit.length ? ", with the skills' lines," : "";
    const evidence = `Reverting ${listed(rules.map(ruleName))}${company} restores the task.`;
    return [{ mechanism: "harness", evidence }];
  }
  const trigger = await showTrigger(context, subject, culprit, records);
  if (trigger && !trigger.byNewLoad) return [trigger];
  const osmosis = trigger ? undefined : await showOsmosis(context, subject, parts, culprit);
  if (osmosis) return [osmosis];
  const suspicions = [suspectGrounding(subject), suspectVerification(subject)].filter((found) => found !== undefined);
  const displaced = await Promise.all(suspicions.map((suspicion) => show(context, subject, records, suspicion)));
  const shown = [trigger, ...displaced].filter((found) => found !== undefined);
  if (shown.length > 0) return shown;
  const loaded = usualLoads(context, subject).head;
  if (!culprit.some(({ scope, skill = "" }) => scope === "body" && loaded.includes(skill))) return [];
  // An agent may obey the skill over a probe, and what the traces show is then still the author's best clue.
  const clues = suspicions.map(({ observation, remedy }) => `${observation} No recovery was shown when ${remedy}.`);
  const evidence = ["The skill is loaded, and its instructions lead to the wrong result.", ...clues].join(" ");
  return [{ mechanism: "method", evidence }];
}

/** What the traces alone point to, for when no experiment shows a mechanism. */
export function suggestMechanism(
  context: DiagnosisContext,
  subject: Subject,
  parts: readonly Part[],
): Shown | undefined {
  if (context.changes.length === 0) return { mechanism: "harness", evidence: "Only the harness changed." };
  const trigger = suspectTrigger(context, subject);
  if (!trigger && !loadsChangedBody(subject, parts))
    return { mechanism: "osmosis", evidence: "No changed body is loaded." };
  const suspicion = trigger ?? suspectGrounding(subject) ?? suspectVerification(subject);
  return suspicion && { mechanism: suspicion.mechanism, evidence: suspicion.observation };
}

async function show(
  context: DiagnosisContext,
  subject: Subject,
  records: Records,
  suspicion?: Suspicion,
): Promise<Shown | undefined> {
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
    const control = outOf({ ...result, passed: result.neutralPassed });
    const evidence = `${suspicion.observation} Passes ${outOf(result)} when ${suspicion.remedy}, and ${control} with neutral words.`;
    return { mechanism: suspicion.mechanism, evidence };
  }
  return undefined;
}

/** A skill that is wrongly loaded may go on to displace something, so that case leaves room for a second mechanism. */
async function showTrigger(
  context: DiagnosisContext,
  subject: Subject,
  culprit: readonly Part[],
  records: Records,
): Promise<(Shown & { byNewLoad: boolean }) | undefined> {
  const { base, head } = usualLoads(context, subject);
  const deleted = base.find((name) => !context.head.library.skills.some((skill) => skill.name === name));
  if (deleted && culprit.some(({ skill }) => skill === deleted)) {
    return { mechanism: "trigger", evidence: `Base loads ${deleted}, which is gone.`, byNewLoad: false };
  }
  const shown = await show(context, subject, records, suspectTrigger(context, subject));
  return shown && { ...shown, byNewLoad: base.every((name) => head.includes(name)) };
}

function loadsChangedBody({ telling }: Subject, parts: readonly Part[]): boolean {
  const changed = new Set(parts.filter(({ scope }) => scope === "body").map(({ skill }) => skill));
  return 2 * telling.filter(({ head }) => head.loaded.some((name) => changed.has(name))).length > telling.length;
}

/** Shows that head's descriptions with base's bodies have head's effect, for a gain as for a regression. */
export async function showOsmosis(
  context: DiagnosisContext,
  subject: Subject,
  parts: readonly Part[],
  culprit: readonly Part[] = [],
): Promise<Shown | undefined> {
  if (context.changes.length === 0) return undefined;
  const loads = loadsChangedBody(subject, parts);
  if (loads && (culprit.length === 0 || culprit.some(({ scope }) => scope === "body"))) return undefined;
  const reverted = revert(
    context.head,
    parts.filter(({ scope }) => scope !== "listing"),
  );
  // An added skill has no body on base, so it gets the neutral one.
  const added = assembleLibrary(
    new Map(
      [...reverted.library.files].filter(([path]) =>
        context.changes.some(({ kind, head }) => kind === "added" && head.path === path),
      ),
    ),
  );
  const result = await resembles(context, subject, {
    ...reverted,
    library: assembleLibrary(new Map([...reverted.library.files, ...descriptionsOnly(added).files])),
  });
  if (result.side === "base") return undefined;
  const lead = loads ? "" : "No changed body is loaded. ";
  return { mechanism: "osmosis", evidence: `${lead}Head's descriptions with base's bodies pass ${outOf(result)}.` };
}
