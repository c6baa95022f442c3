import { diffArrays } from "diff";
import { range } from "../../lists.ts";
import type { EpisodeReport, StepReport, TaskReport } from "../schema.ts";

// One run of a task on each side, step by step.

export type ShownEpisodes = NonNullable<TaskReport["episodes"]>;

/** A step of each side, or of one alone. */
export interface StepPair {
  base?: StepReport;
  head?: StepReport;
}

export const loadedLine = ({ loaded }: EpisodeReport): string => `loaded ${loaded.join(", ") || "no skill"}`;

export const stepTitle = (step: StepReport): string =>
  step.kind === "call" ? `${step.tool} ${step.input}` : step.kind === "harness" ? `harness: ${step.layer}` : step.kind;

export const stepText = (step: StepReport): string => (step.kind === "call" ? step.output : step.text);

/** Puts the same calls side by side, and among the rest calls of one tool, so that one more step shifts no others. */
export const pairedSteps = ({ base, head }: ShownEpisodes): StepPair[] =>
  pairedBy(
    [
      (step) => (step.kind === "call" ? stepTitle(step) : JSON.stringify(step)),
      (step) => (step.kind === "call" ? step.tool : step.kind),
    ],
    base.steps,
    head.steps,
  );

function pairedBy(
  [key, ...looser]: ((step: StepReport) => string)[],
  base: StepReport[],
  head: StepReport[],
): StepPair[] {
  if (!key) {
    return range(Math.max(base.length, head.length)).map((index) => ({ base: base[index], head: head[index] }));
  }
  const [left, right] = [[...base], [...head]];
  const pairs: StepPair[] = [];
  let [onlyLeft, onlyRight] = [0, 0];
  for (const { added, removed, count } of diffArrays(base.map(key), head.map(key))) {
    if (removed) onlyLeft += count;
    else if (added) onlyRight += count;
    else {
      pairs.push(...pairedBy(looser, left.splice(0, onlyLeft), right.splice(0, onlyRight)));
      pairs.push(...pairedBy([], left.splice(0, count), right.splice(0, count)));
      [onlyLeft, onlyRight] = [0, 0];
    }
  }
  return [...pairs, ...pairedBy(looser, left, right)];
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
  const has = (kind: StepReport["kind"], { base, head }: StepPair): boolean =>
    base?.kind === kind || head?.kind === kind;
  const call = pairs.findIndex((pair) => has("call", pair) && !isSameAction(pair));
  return call >= 0 ? call : pairs.findLastIndex((pair) => has("agent", pair) && !isSameStep(pair));
}

export function partingLine(episodes: ShownEpisodes): string {
  const pairs = pairedSteps(episodes);
  const act = firstDifferentAct(pairs);
  const given = pairs.findIndex((pair) => pair.head?.kind === "call" && isSameAction(pair) && !isSameStep(pair));
  const reads =
    given >= 0 && (given < act || act < 0) ? `The agent is given different text at step ${given + 1}. ` : "";
  const { base, head } = pairs[act] ?? {};
  if (base?.kind === "call" || head?.kind === "call")
    return `${reads}${reads ? "It" : "The agent"} first acts differently at step ${act + 1}.`;
  if (act >= 0)
    return `${reads}${reads ? "It" : "The agent"} makes the same calls, but answers differently at step ${act + 1}.`;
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
