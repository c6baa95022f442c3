import { sum } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import type { Cause, Fix, Report, TaskReport } from "../schema.ts";
import { checkName, offeredFixes } from "./causes.ts";
import { conditionTable, wholePercent } from "./figures.ts";
import { capitalized, type Sentence, say, some } from "./sentence.ts";
import { SIDES, type Side, type SideLabels } from "./sides.ts";

// What `explain`, the JUnit file and the page say of one task.

export type TaskResultName = TaskReport["outcome"] | "intended";

export const resultOf = ({ outcome, intended }: TaskReport): TaskResultName => (intended ? "intended" : outcome);

/** The most pressing first. */
export const RESULT_NAMES: Record<TaskResultName, string> = {
  regression: "broken",
  intended: "changed on purpose",
  gain: "fixed",
  unmeasured: "no result",
  flaky: "unconfirmed",
  residual: "fails either way",
  retained: "passes either way",
};

export function outcomeLine(task: TaskReport, { when }: SideLabels): Sentence {
  const checks = (wanted: (check: TaskReport["checks"][number]) => boolean): Sentence => {
    const labels = task.checks.filter(wanted).map(({ label }) => checkName(label));
    return say`the ${labels.length === 1 ? "check" : "checks"} ${some(labels, 3)}`;
  };
  const meanings: Record<TaskResultName, Sentence | string> = {
    regression: say`${checks(({ change }) => change === "lost")} passed ${when.base} and failed ${when.head}, beyond chance.`,
    intended: "this change rewrites the task, and the agent now passes the new wording in place of this one.",
    gain: say`${checks(({ change }) => change === "won")} failed ${when.base} and passed ${when.head}, beyond chance.`,
    unmeasured: task.reason ?? "it could not be run.",
    flaky:
      task.trials > 1
        ? `the two sides differed at times in ${task.trials} runs, but no more than chance explains.`
        : "the two sides differed in its only run, which may be chance.",
    residual: say`both sides fail ${checks(({ weight, base }) => weight > 0 && base < task.trials)}.`,
    retained: "no difference was found.",
  };
  return say`${capitalized(RESULT_NAMES[resultOf(task)])}: ${meanings[resultOf(task)]}`;
}

export function taskFacts(task: TaskReport, { gates }: SideLabels): string[] {
  const { skill, critical, reached, outcome, trials, source, modelWritten } = task;
  const facts = [
    modelWritten ? "model-written" : `${source.file}:${source.line}`,
    skill !== undefined && `about ${skill}`,
    critical && "critical",
    `${counted(trials, "run")} on each side`,
    gates && !reached && outcome !== "unmeasured" && "the agent never saw the change",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

/** The share of its checks that passed over all runs, by their weights. */
export function scoreOn(side: Side, { checks, trials }: TaskReport): string {
  const most = trials * sum(checks.map(({ weight }) => weight));
  return most > 0 ? wholePercent(sum(checks.map((check) => check.weight * check[side])) / most) : "–";
}

/** A task with a lost check is broken even where others were won, and its score rose. */
export function mixedChecks({ checks }: TaskReport): string | undefined {
  const [lost = 0, won = 0] = ["lost", "won"].map((wanted) => checks.filter(({ change }) => change === wanted).length);
  return lost > 0 && won > 0 ? `${counted(lost, "check")} lost, ${figure(won)} won` : undefined;
}

export function checkRows({ checks, trials }: TaskReport, { name }: SideLabels): string[][] {
  const passes = (score: number): string => (trials > 0 ? `${figure(score)}/${trials}` : "–");
  const rows = checks.map(({ label, weight, base, head, change }) => [
    label,
    passes(base),
    passes(head),
    change ? { lost: "broken", won: "fixed" }[change] : weight === 0 ? "does not count" : "",
  ]);
  return [["Runs that passed the check", ...SIDES.map((side) => name[side]), ""], ...rows];
}

export const firstTryRows = (report: Report, { first }: TaskReport): string[][] =>
  conditionTable(report, (side, condition) => {
    const score = first[side][condition];
    return score === null ? undefined : wholePercent(score);
  });

/** Its own, or that of the overall drop in which it took part. */
export const causeOf = ({ total: { harm } }: Report, task: TaskReport): Cause | undefined =>
  task.cause ?? (harm?.tasks.includes(task.id) ? harm.cause : undefined);

export const fixesFor = (report: Report, { id }: TaskReport): { name: string; fix: Fix }[] =>
  offeredFixes(report).filter(({ fix }) => fix.tasks.includes(id));
