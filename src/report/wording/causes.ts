import { groupBy, sortBy, sum, unique } from "../../lists.ts";
import { clipped, counted, figure } from "../../words.ts";
import type { Cause, Fix, Mechanism, Report, TaskReport } from "../schema.ts";
import { capitalized, closed, joined, named, names, type Sentence, say, some } from "./sentence.ts";
import { framingOf, SIDES, type Side, type SideLabels } from "./sides.ts";

const MEANINGS: Record<Mechanism, string> = {
  osmosis: "a skill's description alone sways the agent, even where the skill is not opened",
  grounding: "the agent takes its facts from other sources",
  verification: "the agent no longer checks its result",
  trigger: "the agent skips a skill that it needs, or picks a wrong one",
  method: "the skill's own instructions give the wrong result",
  harness: "a rule of the harness file does the harm",
  unclassified: "the experiments did not show how the harm comes about",
};

/** Tasks that were changed on purpose have no outcome to speak of. */
export const tasksWith = (report: Report, outcome: TaskReport["outcome"]): TaskReport[] =>
  report.tasks.filter((task) => task.outcome === outcome && !task.intended);

export const idsOf = (tasks: readonly { id: string }[]): string[] => tasks.map(({ id }) => id);

export const mechanismsOf = (cause?: Cause): string =>
  capitalized([cause?.mechanism ?? "unclassified", ...(cause?.also ?? [])].join(" and "));

/** The mechanisms' names in plain words. */
export function meaningOf({ mechanism, also, culprit }: Cause): string {
  if (mechanism === "method" && culprit.length > 0 && !culprit.some(hasLines)) {
    return "the harm is in a file's mode or line ends, and not in its words";
  }
  return [mechanism, ...also].map((name) => MEANINGS[name]).join(", and ");
}

export const hasLines = ({ added, removed }: Cause["culprit"][number]): boolean => added.length + removed.length > 0;

export const placesOf = (cause?: Cause): string[] =>
  unique(cause?.culprit.map(({ file, line }) => `${file}:${line}`) ?? []);

export interface CauseGroup {
  /** Absent until causes have been sought, and where two models are compared. */
  cause?: Cause;
  tasks: TaskReport[];
}

/** Regressions with one culprit, the largest group first, and then a drop of the total. */
export function causeGroups(report: Report): CauseGroup[] {
  const groups = groupBy(
    tasksWith(report, "regression"),
    ({ cause }) => placesOf(cause).sort().join() || cause?.mechanism,
  );
  const regressions = sortBy(groups.values(), ({ length }) => -length).map((tasks) => ({
    cause: sharedCause(tasks),
    tasks,
  }));
  const { harm } = report.total;
  if (!harm) return regressions;
  const byId = new Map(report.tasks.map((task) => [task.id, task]));
  return [...regressions, { cause: harm.cause, tasks: harm.tasks.flatMap((id) => byId.get(id) ?? []) }];
}

/** One line can harm two tasks in two ways. */
function sharedCause(tasks: readonly TaskReport[]): Cause | undefined {
  const causes = tasks.flatMap(({ cause }) => cause ?? []);
  const shown = causes.filter(({ mechanism }) => mechanism !== "unclassified");
  const first = shown[0] ?? causes[0];
  const [, ...also] = unique(shown.flatMap(({ mechanism, also }) => [mechanism, ...also]));
  return first && { ...first, also };
}

/** The checks that are confirmed to have moved the way that the task did, or else all that count. */
function decidingChecks({ checks, outcome }: TaskReport): TaskReport["checks"] {
  const moved = checks.filter(({ change }) => change === (outcome === "gain" ? "won" : "lost"));
  return moved.length > 0 ? moved : checks.filter(({ weight }) => weight > 0);
}

/** The deciding checks' passes on one side, as "5/6". */
function passesOn(side: Side, tasks: readonly TaskReport[]): string {
  const checks = tasks.flatMap((task) => decidingChecks(task).map((check) => [check[side], task.trials] as const));
  return `${figure(sum(checks.map(([passed]) => passed)))}/${figure(sum(checks.map(([, trials]) => trials)))}`;
}

/** A label such as `contains "tea"` would read badly between further quotes. */
export const checkName = (label: string): Sentence =>
  label.includes('"') ? named(label) : say`“${clipped(label.replace(/\.$/, ""), 140)}”`;

export const movedChecks = (tasks: readonly TaskReport[]): Sentence[] =>
  unique(tasks.flatMap(decidingChecks).flatMap(({ change, label }) => (change ? label : []))).map(checkName);

/** Which checks moved in these tasks, and how far. */
export function passesLine(tasks: readonly TaskReport[], { when }: SideLabels): Sentence {
  const labels = movedChecks(tasks);
  const [base, head] = SIDES.map((side) => passesOn(side, tasks));
  const checks =
    labels.length === 0 ? "Their checks" : say`The ${labels.length === 1 ? "check" : "checks"} ${some(labels, 3)}`;
  return say`${checks} passed ${base} times ${when.base}, and ${head} ${when.head}.`;
}

/** What broke: a title, and the sentences after it. */
export function harmOf({ tasks }: CauseGroup, report: Report): { title: string; detail: Sentence } {
  // The table of behaviour has their figures.
  if (tasks.length > 0 && tasks.every(({ modelWritten }) => modelWritten)) {
    const isAll = tasks.length === tasksWith(report, "regression").filter(({ modelWritten }) => modelWritten).length;
    return {
      title: "No longer done",
      detail: isAll ? say`What is marked Broken above.` : say`${some(movedChecks(tasks))}.`,
    };
  }
  const isSpread = tasks.some(({ outcome }) => outcome !== "regression");
  return {
    title: isSpread ? "Worst hit by the overall drop" : `Breaks ${counted(tasks.length, "task")}`,
    detail: joined([say`${names(idsOf(tasks), 10)}.`, passesLine(tasks, framingOf(report)), exampleOf(tasks)]),
  };
}

/** What the grader said of one failure. */
function exampleOf([task]: readonly TaskReport[]): Sentence | undefined {
  const note = task?.episodes?.head.grades[task.checks.findIndex(({ change }) => change === "lost")]?.note;
  return task && note ? say`In one failure of ${named(task.id)}: ${closed(clipped(note, 200))}` : undefined;
}

export function whyLine(cause: Cause, places = placesOf(cause)): Sentence {
  const where = places.length > 0 && say`The cause is at ${names(places, 3)}. `;
  const kind =
    cause.mechanism !== "unclassified" && ` (this kind of harm is called ${mechanismsOf(cause).toLowerCase()})`;
  return say`${where}${capitalized(meaningOf(cause))}${kind}. ${clipped(cause.evidence, 500)}`;
}

/** A task that was changed on purpose is not to be restored. */
export function offeredFixes({ fixes, tasks }: Report): { name: string; fix: Fix }[] {
  const intended = new Set(idsOf(tasks.filter((task) => task.intended)));
  return fixes
    .map((fix, index) => ({ name: patchName(index), fix }))
    .filter(({ fix }) => !fix.tasks.some((id) => intended.has(id)) || fix.tasks.some((id) => !intended.has(id)));
}

export const patchName = (index: number): string => `fix-${index + 1}.patch`;

export const fixTitle = ({ kind }: Fix): string =>
  kind === "revert" ? "undo what does the harm" : "a model's rewrite of the lines at fault";

export function fixLine({ kind, tasks, passed, trials, gainsKept, gainsTried }: Fix): string {
  const what = kind === "revert" ? "With this patch" : "With this model-written rewrite";
  const broken = tasks.length === 1 ? "the broken task" : `the ${figure(tasks.length)} broken tasks`;
  const gains =
    gainsTried > 0
      ? ` It keeps ${gainsKept < gainsTried ? `${gainsKept} of ` : ""}the ${gainsTried === 1 ? "fixed task" : counted(gainsTried, "fixed task")} passing.`
      : "";
  return `${what}, ${broken} passed ${figure(passed)}/${trials} times.${gains}`;
}
