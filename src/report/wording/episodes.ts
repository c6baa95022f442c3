import { diffArrays } from "diff";
import { range } from "../../lists.ts";
import type { EpisodeReport, StepReport, TaskReport } from "../schema.ts";

// One run of a task on each side, step by step.

export type Episodes = NonNullable<TaskReport["episodes"]>;

/** A step of each side, or of one alone. */
export interface StepPair {
  base?: StepReport;
  head?: StepReport;
}

export const loadedLine = ({ loaded }: EpisodeReport): string => `loaded ${loaded.join(", ") || "no skill"}`;

export const stepTitle = (step: StepReport): string =>
  step.kind === "call" ? `${step.tool} ${step.input}` : step.kind === "harness" ? `harness: ${step.layer}` : step.kind;

export const stepText = (step: StepReport): string => (step.kind === "call" ? step.output : step.text);

/** Puts the same actions side by side, so that one more step on a side does not shift all that follow. */
export function pairedSteps({ base, head }: Episodes): StepPair[] {
  const changes = diffArrays(base.steps.map(stepTitle), head.steps.map(stepTitle));
  const pairs: StepPair[] = [];
  const rest = { base: [...base.steps], head: [...head.steps] };
  const take = (fromBase: number, fromHead: number): void => {
    const [left, right] = [rest.base.splice(0, fromBase), rest.head.splice(0, fromHead)];
    pairs.push(...range(Math.max(fromBase, fromHead)).map((index) => ({ base: left[index], head: right[index] })));
  };
  for (const [index, { added, removed, count }] of changes.entries()) {
    const next = changes[index + 1];
    if (removed) take(count, next?.added ? next.count : 0);
    else if (!added) take(count, count);
    else if (!changes[index - 1]?.removed) take(0, count);
  }
  return pairs;
}

export const isSameAction = ({ base, head }: StepPair): boolean =>
  base !== undefined && head !== undefined && stepTitle(base) === stepTitle(head);

export const isSameStep = (pair: StepPair): boolean =>
  isSameAction(pair) && JSON.stringify(pair.base) === JSON.stringify(pair.head);

/**
 * The first call that the sides do not share, or else the last words in which they differ; -1 with neither. What the
 * agent is given to read is not its doing, and its remarks along the way differ in wording whatever the change.
 */
export function firstDifferentAct(pairs: readonly StepPair[]): number {
  const has = (kind: StepReport["kind"], { base, head }: StepPair): boolean => base?.kind === kind || head?.kind === kind;
  const call = pairs.findIndex((pair) => has("call", pair) && !isSameAction(pair));
  return call >= 0 ? call : pairs.findLastIndex((pair) => has("agent", pair) && !isSameStep(pair));
}

export function partingLine(episodes: Episodes): string {
  const pairs = pairedSteps(episodes);
  const act = firstDifferentAct(pairs);
  const given = pairs.findIndex((pair) => pair.head?.kind === "call" && isSameAction(pair) && !isSameStep(pair));
  const reads = given >= 0 && (given < act || act < 0) ? `The agent is given different text at step ${given + 1}. ` : "";
  const { base, head } = pairs[act] ?? {};
  if (base?.kind === "call" || head?.kind === "call") return `${reads}${reads ? "It" : "The agent"} first acts differently at step ${act + 1}.`;
  if (act >= 0) return `${reads}${reads ? "It" : "The agent"} makes the same calls, but answers differently at step ${act + 1}.`;
  const isGradedAlike = episodes.base.grades.every(({ score }, check) => score === episodes.head.grades[check]?.score);
  return `${reads}The agent takes the same steps on both sides${isGradedAlike ? "" : ", and they were graded differently"}.`;
}

export function gradeLines(
  { checks }: { checks: readonly { label: string }[] },
  { grades }: Pick<EpisodeReport, "grades">,
): { passed: boolean; text: string }[] {
  return grades.map(({ score, note }, index) => {
    const result = score >= 1 ? "passed" : score > 0 ? `scored ${Number(score.toFixed(2))}` : "failed";
    return { passed: score >= 1, text: `${result}: ${checks[index]?.label ?? "check"}${note ? ` (${note})` : ""}` };
  });
}
