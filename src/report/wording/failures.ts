import { LABELS, type Label } from "../../agents/failure-labels.ts";
import { sum } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import type { FailureReport, Report, TaskReport } from "../schema.ts";
import { SIDE_NAMES, SIDES } from "./task.ts";

// The plain text about failure labels. Renderings escape it.

export const FAILURES_TITLE = "Why tasks fail";

const MEANINGS: Record<Label, string> = {
  action: "no call that could run",
  contract: "a sound call that breaks the tool's protocol",
  trajectory: "loops, stalls or runs out",
  reasoning: "the rest",
};

/** Empty where no first trial failed. */
export function labelRows({ failures }: Report): string[][] {
  if (!failures) return [];
  const counts = LABELS.map((label) => sum(failures.map((one) => (one.label === label ? one.tasks.length : 0))));
  const rows = LABELS.map((label, index) => {
    const count = counts[index] ?? 0;
    return [label, figure(count), `${Math.round((100 * count) / sum(counts))}%`, MEANINGS[label]];
  });
  return [["Failed, first trial", "Tasks", "Share", ""], ...rows];
}

export function patternRows({ failures = [] }: Report): string[][] {
  const rows = failures.map(({ label, pattern, tasks, evidence }) => [pattern, label, figure(tasks.length), evidence]);
  return [["Pattern", "Label", "Tasks", "Example"], ...rows];
}

export function interfaceAdvice({ failures = [], agent }: Report): string | undefined {
  const count = sum(failures.map(({ label, tasks }) => (label === "reasoning" ? 0 : tasks.length)));
  if (count === 0) return undefined;
  const remedy = agent === "built-in" ? ' "regression-tax adapt" looks for harness rules that mend it.' : "";
  return `In ${counted(count, "task")} the fault shows between the model and its tools.${remedy}`;
}

const failureLine = ({ label, pattern, evidence }: FailureReport): string => `${label}, ${pattern}. ${evidence}`;

export const failureLines = ({ failures, trials }: TaskReport): string[] =>
  SIDES.flatMap((side) =>
    (failures?.[side] ?? []).map((one) => `${SIDE_NAMES[side]} fails ${one.episodes}/${trials}: ${failureLine(one)}`),
  );
