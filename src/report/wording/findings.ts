import { groupBy, sortBy, unique } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import { rowsWith } from "../behaviour.ts";
import type { Report, TaskReport } from "../schema.ts";
import { causeGroups, hasLines, idsOf, movedChecks, offeredFixes, passesLine, tasksWith } from "./causes.ts";
import { type CoverageEntry, untestedLines, untestedOf } from "./coverage.ts";
import { usageLine } from "./figures.ts";
import { capitalized, closed, named, names, present, type Sentence, say, some } from "./sentence.ts";
import { framingOf } from "./sides.ts";

/** Sentences of one kind. A rendering that is short of room cuts each kind by itself, so that none crowds out another. */
export type FindingSentences = readonly Sentence[];

/** What stopped the run or needed no task to show. It comes before the tasks' results. */
export function obstacles(report: Report): FindingSentences[] {
  // An older version's reasons are clauses, and have no line.
  const invalid = [...groupBy(report.invalid, ({ path, line }) => (line ? `${path}:${line}` : path))].map(
    ([place, all]) => say`${named(place)}: ${unique(all.map(({ reason }) => capitalized(closed(reason)))).join(" ")}`,
  );
  const faults = [...groupBy(report.faults ?? [], ({ file, line }) => `${file}:${line}`)].map(([place, all]) => {
    const gap = untestedOf(report).find(({ file, key }) => file === all[0]?.file && !key)?.gap;
    const messages = unique(all.map(({ message }) => closed(message))).join(" ");
    return say`New fault at ${named(place)}: ${messages}${gap && ` The file was not tested: ${closed(gap)}`}`;
  });
  const stopped = groupBy(tasksWith(report, "unmeasured"), ({ reason }) => reason);
  const problems = report.problems.map((problem) => {
    const tasks = stopped.get(problem);
    return tasks ? say`No result for ${names(idsOf(tasks), 3)}: ${problem}` : say`${problem}`;
  });
  return [invalid, problems, faults];
}

/** What else the reader must know, after what broke. */
export function remarks(report: Report): FindingSentences[] {
  const { total, usage, retired = [] } = report;
  const framing = framingOf(report);
  const gains = tasksWith(report, "gain");
  const intended = report.tasks.filter((task) => task.intended);
  const unmeasured = report.verdict === "inconclusive" ? [] : unmeasuredOf(report);
  const tasks = present([
    total.dropped &&
      say`Apart from any task that broke outright, the tasks together lose about ${counted(-total.change, "pass", "passes")} each time that they all run.`,
    gains.length > 0 &&
      say`Fixes ${counted(gains.length, "task")}: ${names(idsOf(gains))}. ${passesLine(gains, framing)}`,
    intended.length > 0 &&
      say`This change rewrites ${names(idsOf(intended))}, which used to expect ${some(movedChecks(intended), 3)}. The agent now passes the new wording and fails the old, which is taken as meant and does not count as a break.`,
    ...ownTaskLines(report),
    (usage?.tokens.rose || usage?.steps.rose) && say`The agent's work got much costlier: ${usageLine(report)}.`,
    unmeasured.length > 0 &&
      say`No result for ${names(idsOf(unmeasured), 3)}: ${closed(unique(unmeasured.map(({ reason }) => reason))[0] ?? "")}`,
  ]);
  const retirements = retired.map(({ skill, tasks }) =>
    tasks.length > 0
      ? say`${named(skill)} is retired: this change removes it with its ${counted(tasks.length, "task")}, which did not run.`
      : say`${named(skill)} is retired: this change removes it.`,
  );
  return [tasks, retirements, untestedLines(unexplained(report)), needsNotes(report) ? notes(report) : []];
}

/** The untested changes, but for those already shown to be broken or to do harm. */
export function unexplained(report: Report): CoverageEntry[] {
  // A description can do harm with no task loading its skill.
  const culprits = causeGroups(report).flatMap(({ cause }) => cause?.culprit ?? []);
  const shown = new Set([...culprits.map(({ file }) => file), ...report.invalid.map(({ path }) => path)]);
  const faulty = new Set(report.faults?.map(({ file }) => file));
  const blamed = new Set(culprits.map(({ skill }) => skill));
  return untestedOf(report).filter(({ skill, file, key }) => {
    if (file === undefined) return !blamed.has(skill);
    return key ? key !== "description" || !shown.has(file) : !shown.has(file) && !faulty.has(file);
  });
}

/** Those that the change could have affected. */
function unmeasuredOf(report: Report): TaskReport[] {
  const changed = new Set<string | undefined>(report.changes.map(({ skill }) => skill));
  const all = report.verdict === "inconclusive" || report.headModel !== undefined;
  return tasksWith(report, "unmeasured").filter(({ reached, skill }) => all || reached || changed.has(skill));
}

function ownTaskLines({ proposed }: Report): Sentence[] {
  const groups = groupBy(
    proposed.filter(({ kind, passed }) => kind === "added" || passed !== true),
    ({ passed }) => passed,
  );
  return sortBy(groups, ([passed]) => Number(passed)).map(([passed, tasks]) => {
    const result = passed === null ? "There is no result for" : passed ? "The agent passes" : "The agent fails";
    const skills = unique(tasks.flatMap(({ skill }) => skill ?? []));
    const won = tasks.filter(({ outcome }) => outcome === "gain").length;
    const before =
      passed === true &&
      won > 0 &&
      ` Without the change, ${won < tasks.length ? `${figure(won)} of them would` : won > 1 ? "they would all" : "it would"} fail.`;
    return say`${result} ${counted(tasks.length, "task")} that this change brings${skills.length > 0 && say` for ${names(skills, 3)}`}: ${names(idsOf(tasks), 3)}.${before}`;
  });
}

/** Remarks on the set-up. They seldom bear on the change, so a rendering may fold them unless `remarks` has them. */
export const notes = (report: Report): Sentence[] =>
  present([
    ...report.notes.map((note) => say`${note}`),
    report.missingPrograms.length > 0 &&
      say`The agent called programs that the sandbox does not have: ${names(report.missingPrograms)}.`,
  ]);

/** A task that could not be read makes a pass amber, and only a note names it. */
export const needsNotes = (report: Report): boolean =>
  [...report.grounds, ...(report.cautions ?? [])].includes("untested") &&
  untestedOf(report).length + unmeasuredOf(report).length === 0;

export const lintLines = ({ lint }: Report): Sentence[] =>
  lint.map(({ file, line, message }) => say`${named(`${file}:${line}`)}: ${message}`);

const command = (words: string): Sentence => named(`regression-tax ${words}`);

/** `hasSteps` is for a rendering that shows the agent's steps itself. */
export function nextSteps(report: Report, { hasSteps = false } = {}): Sentence[] {
  const { verdict, behaviour, proposed, usage } = report;
  if (verdict === "inconclusive") {
    return [
      say`Unless the change itself causes this, ask a maintainer to mend it. Then run the check again: what has finished costs nothing twice.`,
    ];
  }
  const { gates } = framingOf(report);
  const harmed = causeGroups(report)[0]?.tasks[0];
  const faulty = [...report.invalid, ...(report.faults ?? [])];
  const keeps = behaviour?.tasks.some(({ needsSkill }) => needsSkill);
  return present([
    faulty.length > 0 &&
      say`Mend ${faulty.length === 1 ? "the error" : "the errors"} above. ${command("lint")} finds ${faulty.length === 1 ? "it" : "them"} on your machine, with no model.`,
    ...repairs(report),
    harmed &&
      !hasSteps &&
      say`To see what the agent did, step by step, open the full report or run ${command(`explain ${shellWord(harmed.id)}`)}.`,
    rowsWith(behaviour, "ignored").length > 0 &&
      say`Reword an ignored rule, or move it to where the agent reads it while doing that step.`,
    rowsWith(behaviour, "dropped").length > 0 && say`Put a dropped rule back, unless you meant to drop it.`,
    report.tasks.some(({ intended }) => intended) && say`Review the rewritten tasks: is what they now expect right?`,
    Boolean(report.retired?.length) && say`Tell the users of a retired skill that it is gone.`,
    proposed.some(({ passed }) => passed === false) && say`Mend the skill, or those of its new tasks that fail.`,
    gates &&
      (usage?.tokens.rose || usage?.steps.rose) &&
      say`Shorten the new instructions, unless they are worth the cost.`,
    report.invalid.length === 0 &&
      unexplained(report).length > 0 &&
      (report.grounds.includes("untested")
        ? say`Add tasks that use what was not tested.`
        : say`Review by hand what was not tested, or add tasks that use it.`),
    keeps &&
      say`Optional: ${command("keep")} saves the model-written tasks in a task file, to guard later changes too.`,
  ]);
}

function repairs(report: Report): (Sentence | false | undefined)[] {
  const groups = causeGroups(report);
  if (groups.length === 0)
    return [report.total.dropped && say`Split the change, to find which part lowers the pass rate.`];
  const { gates } = framingOf(report);
  const broken = tasksWith(report, "regression");
  const own = broken.filter(({ modelWritten }) => !modelWritten);
  const rewritten = new Set(idsOf(report.proposed.filter(({ kind, passed }) => kind === "edited" && passed)));
  const culprits = groups.flatMap(({ cause }) => cause?.culprit ?? []);
  const edit = !culprits.some(hasLines)
    ? "Restore the file as it was"
    : culprits.every(({ added }) => added.length === 0)
      ? "Put back what the removed lines said"
      : "Reword or remove the lines at fault";
  const mend = report.headModel
    ? say`Stay with ${named(report.model)}, or adapt the skills until the new model passes these tasks.`
    : culprits.length > 0 && say`${edit}${offeredFixes(report).length > 0 && ", or apply the tested fix below"}.`;
  const ifMeant = own.some(({ id }) => rewritten.has(id))
    ? say`This change rewrites a task that it breaks. For a critical task, or from a fork, a maintainer must accept that.`
    : own.length > 0
      ? say`If the new behaviour is what you want, update the broken tasks in this same change.`
      : broken.length > 0 && say`If the old rule should no longer hold, remove or reword it too.`;
  return [mend, gates && !report.headModel && report.verdict === "block" && ifMeant];
}

/** A reader may paste the command, and the pull request may have chosen the id. */
const shellWord = (text: string): string => (/^\w[\w./:@-]*$/.test(text) ? text : "TASK");
