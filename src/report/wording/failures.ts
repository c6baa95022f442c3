import { type FailureLabel, LABELS } from "../../agents/failure-labels.ts";
import { sum } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import type { FailureReport, Report, TaskReport } from "../schema.ts";
import { checkName } from "./causes.ts";
import { plainly } from "./sentence.ts";
import { framingOf, SIDES, type SideLabels } from "./sides.ts";

export const FAILURES_TITLE = "Why tasks fail";

const MEANINGS: Record<FailureLabel, string> = {
  action: "The agent makes no tool call that can run",
  contract: "It asks a tool for what is not there or not allowed",
  trajectory: "It loops, stalls or runs out of room",
  reasoning: "Its tools work, but a check fails",
};

/** They are about the whole library, so a change shows them only where a harness file is there to mend them. */
export const showsFailures = (report: Report): boolean =>
  report.failures !== undefined && (!framingOf(report).gates || report.harness !== undefined);

export function labelRows({ failures = [] }: Report): string[][] {
  const rows = LABELS.flatMap((label) => {
    const count = sum(failures.map((one) => (one.label === label ? one.tasks.length : 0)));
    return count > 0 ? [[`${MEANINGS[label]} (${label})`, figure(count)]] : [];
  });
  return [["Tasks that failed at least one check on the first try", "Tasks"], ...rows];
}

/** The answer may well be right where another check fails, so the checks say more of such a failure than it does. */
const isAboutTools = ({ label }: FailureReport): boolean => label !== "reasoning";

export function patternRows({ failures = [], tasks }: Report): string[][] {
  const rows = failures.map((failure) => {
    const count = figure(failure.tasks.length);
    if (isAboutTools(failure)) return [failure.pattern, count, failure.evidence];
    const task = tasks.find(({ id }) => id === failure.tasks[0]);
    const check = task?.checks.find(({ weight, head }) => weight > 0 && head < task.trials);
    return [
      "a check fails",
      count,
      task && check ? `${task.id} fails the check ${plainly(checkName(check.label))}.` : failure.evidence,
    ];
  });
  return [["What goes wrong", "Tasks", "Example"], ...rows];
}

export function interfaceAdvice({ failures = [], agent }: Report): string | undefined {
  const count = sum(failures.filter(isAboutTools).map(({ tasks }) => tasks.length));
  if (count === 0) return undefined;
  const remedy = agent === "built-in" ? ' "regression-tax adapt" looks for harness rules that mend it.' : "";
  return `In ${counted(count, "task")} the model has trouble with its tools.${remedy}`;
}

/** The trouble that one task's runs had with their tools. */
export const failureLines = ({ failures, trials }: TaskReport, { name }: SideLabels): string[] =>
  SIDES.flatMap((side) =>
    (failures?.[side] ?? [])
      .filter(isAboutTools)
      .map(
        ({ episodes, label, pattern, evidence }) =>
          `${name[side]}, in ${episodes} of ${counted(trials, "run")}: ${pattern} (${label}). ${evidence}`,
      ),
  );
