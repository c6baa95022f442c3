import { groupBy, sum, unique } from "../lists.ts";
import { counted, figure, listed, signed } from "../words.ts";
import { behaviourWarnings, rowsWith } from "./behaviour.ts";
import type { Cause, Caution, Fix, Report, TaskReport } from "./schema.ts";

// The sentences that every rendering shares. They are plain text and may hold users' words: renderings escape them.

export type Tone = "good" | "bad" | "unsure";

/** A task's id in a report of several runs. */
export const labelled = (id: string, label: string): string => `${id} [${label}]`;

export const tasksWith = (report: Report, outcome: TaskReport["outcome"]): TaskReport[] =>
  report.tasks.filter((task) => task.outcome === outcome && !task.intended);

export const untestedSkills = (report: Report): Report["coverage"] =>
  report.command === "check" ? report.coverage.filter(({ gap }) => gap) : [];

export function toneOf(report: Report): Tone {
  if (report.verdict === "block") return "bad";
  if (report.command === "audit" && report.net <= 0) return "unsure";
  const isClear = untestedSkills(report).length + (report.cautions?.length ?? 0) === 0;
  return report.verdict === "pass" && isClear ? "good" : "unsure";
}

const intendedIds = ({ tasks }: Report): string[] => tasks.filter(({ intended }) => intended).map(({ id }) => id);
const failingIds = ({ proposed }: Report): string[] =>
  proposed.filter(({ passed }) => passed === false).map(({ id }) => id);

/** A changed file, or a key of its front matter. */
export const changeName = ({ skill, file = skill, key }: Report["coverage"][number]): string =>
  key ? `${key} in ${file}` : file;

const CAUTION_HEADLINES: Record<Exclude<Caution, "traded">, (report: Report) => string> = {
  intended: (report) => `Changed on purpose: ${listed(intendedIds(report), 3)}`,
  faults: ({ faults = [] }) =>
    `No task broke, but there is a new fault in ${listed(unique(faults.map(({ file }) => file)), 3)}`,
  rules: ({ behaviour }) => `No task broke, but ${behaviourWarnings(behaviour).join(" and ")}`,
  failing: (report) => `This change fails its own tasks: ${listed(failingIds(report), 3)}`,
  costlier: () => "No task broke, but tasks now take far more tokens or steps",
  untested(report) {
    const names = unique(untestedSkills(report).map(({ skill }) => skill));
    if (names.length === 0) return "Partly tested: some tasks have no result";
    return report.coverage.every(({ gap }) => gap)
      ? `Not tested: ${listed(names, 3)}`
      : `Partly tested: nothing checked some changes to ${listed(names, 3)}`;
  },
  retired: ({ retired = [] }) =>
    `Retired: ${listed(
      retired.map(({ skill }) => skill),
      3,
    )}`,
};

export function headline(report: Report): string {
  const [lead] = report.runs ?? [];
  if (lead) return `${lead.headline}, with ${lead.label}`;
  const { verdict, grounds, net, gains, regressions, invalid, total } = report;
  const subject = report.command === "audit" ? "this library" : (report.headModel ?? "this change");
  const unloadable = invalid.some(({ path }) => path.endsWith(".json")) ? "file" : "skill";
  if (grounds.includes("invalid")) return `Blocked: ${counted(invalid.length, unloadable)} can no longer be loaded`;
  if (verdict === "inconclusive") return "Inconclusive: this is no finding, since too much went unmeasured";
  if (report.changes.length + report.coverage.length === 0 && !report.harness?.changed)
    return "No change to the library";
  if (total.dropped) return `Broad harm: ${subject} makes many tasks a little worse`;
  if (grounds.includes("rule") && regressions === 0) {
    const rules = unique(rowsWith(report.behaviour, "regression").map(({ rule }) => rule));
    return `Blocked: the agent no longer follows ${counted(rules.length, "rule")} that the library still states`;
  }
  const caution = [...grounds, ...(report.cautions ?? [])].find((key) => key in CAUTION_HEADLINES);
  if (caution && regressions === 0) return CAUTION_HEADLINES[caution as keyof typeof CAUTION_HEADLINES](report);
  if (regressions + gains === 0) return "Net gain 0: no task is confirmed broken or fixed";
  return `Net gain ${signed(net)}: ${subject} breaks ${counted(regressions, "task")} and fixes ${gains}`;
}

/** What the reader must know beyond the headline, most pressing first. */
export function remarks(report: Report): string[] {
  const { grounds, rules, total } = report;
  const critical = tasksWith(report, "regression").filter((task) => task.critical);
  const lines = [
    ...report.invalid.map(({ path, reason }) => `${path} is no longer valid: ${reason}.`),
    grounds.includes("critical") && `A critical task regressed: ${listed(critical.map(({ id }) => id))}.`,
    grounds.includes("regressions") && `At most ${counted(rules.maxRegressions ?? 0, "regression")} may pass.`,
    total.dropped &&
      `The tasks with no confirmed change together lose ${counted(-total.change, "task")} a run, more than chance explains.`,
    ...report.problems,
    ...(report.faults ?? []).map(({ file, line, message }) => `${file}:${line}: ${message}`),
    intendedIds(report).length > 0 &&
      `Changed on purpose, so they do not count: ${listed(intendedIds(report))}. Head passes the rewritten tasks, and base fails them.`,
    ...ownTaskLines(report),
    ...(report.retired ?? []).map(
      ({ skill, tasks }) => `${skill} is retired, so its ${counted(tasks.length, "task")} did not run.`,
    ),
    (report.usage?.tokens.rose || report.usage?.steps.rose) && `A task now takes ${usageLine(report)}.`,
    ...untestedLines(report),
    report.missingPrograms.length > 0 &&
      `The agent called programs that the sandbox does not have: ${listed(report.missingPrograms)}.`,
    ...report.notes,
    report.replay && `This is a replay of recorded replies from ${report.model}.`,
  ];
  return lines.filter((line) => typeof line === "string");
}

function ownTaskLines({ proposed }: Report): string[] {
  const groups = groupBy(
    proposed.filter(({ kind, passed }) => kind === "added" || passed === false),
    ({ passed }) => passed,
  );
  return [...groups].map(([passed, tasks]) => {
    const result = passed === null ? "has no result for" : passed ? "passes" : "fails";
    const skills = unique(tasks.flatMap(({ skill }) => skill ?? []));
    return `Head ${result} ${counted(tasks.length, "task")} of this pull request's own${skills.length > 0 ? ` about ${listed(skills, 3)}` : ""}: ${listed(
      tasks.map(({ id }) => id),
      3,
    )}.`;
  });
}

const usageLine = ({ usage }: Report): string | undefined =>
  usage &&
  `${figure(Math.round(usage.tokens.base))} → ${figure(Math.round(usage.tokens.head))} tokens and ${figure(usage.steps.base)} → ${figure(usage.steps.head)} steps`;

/** One line for each reason, so that many skills do not crowd out the other remarks. */
function untestedLines(report: Report): string[] {
  // A description can do harm with no task loading its skill.
  const blamed = new Set(causeGroups(report).flatMap(({ cause }) => cause?.culprit.map(({ skill }) => skill) ?? []));
  const untested = untestedSkills(report).filter(({ skill }) => !blamed.has(skill));
  return [...groupBy(untested, ({ gap }) => gap)].map(([gap, entries]) => {
    const skills = listed(entries.map(changeName));
    return entries.length === 1 ? `${skills} was not tested: ${gap}.` : `${skills} were not tested. For each: ${gap}.`;
  });
}

export const shortRevision = (revision: string): string =>
  /^[0-9a-f]{40,}$/.test(revision) ? revision.slice(0, 7) : revision;

/** Short facts about the run, for one line. */
export function scope(report: Report): string[] {
  const { sample, rules, coverage, command } = report;
  if (report.tasks.length === 0) return [report.cost.paidCalls > 0 ? costLine(report) : "no model call"];
  const flaky = tasksWith(report, "flaky").length;
  const tested = sum(coverage.map((skill) => skill.tested));
  const facts = [
    command === "check" ? `threshold ${signed(rules.threshold)}` : `tax ${taxOf(report)}`,
    `${figure(sample.tasks)} of ${counted(sample.of, "task")}`,
    command === "check" && `${figure(sample.reached)} reached by the change`,
    command === "check" &&
      coverage.length > 0 &&
      `${figure(tested)} testing ${report.harness?.changed ? "the change" : "a changed skill"}`,
    report.usage && `${usageLine(report)} a task`,
    flaky > 0 && `${counted(flaky, "flip")} not confirmed`,
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export const taxOf = ({ tax }: Pick<Report, "tax">): string =>
  tax === null ? "none (no gains)" : `${Math.round(100 * tax)}%`;

/** How small a harm this run could have seen. */
export function sensitivity({ total: { smallestHarm }, coverage }: Report): string | undefined {
  const blind = coverage.length > 0 && coverage.every(({ gap }) => gap);
  if (smallestHarm === undefined || blind) return undefined;
  const spread =
    smallestHarm < 1 ? `, or a drop of ${Math.ceil(100 * smallestHarm)} points over all reached tasks` : "";
  return `This run could have seen one reliable task break${spread}.`;
}

export function statistics(report: Report): string[] {
  const { net, netInterval, firstTrial, runs } = report;
  const [{ low, high }, { up, down, p }] = [netInterval, firstTrial];
  // With several runs, the figures are the first one's.
  const tasks = report.tasks.filter(({ id }) => !runs?.[0] || id.endsWith(labelled("", runs[0].label)));
  const interval = `${signed(Math.floor(10 * low) / 10)} to ${signed(Math.ceil(10 * high) / 10)}`;
  return [
    `Net gain ${signed(net)}, from ${counted(sum(tasks.map(({ trials }) => trials)), "pair")} of episodes. With unconfirmed changes counted too, the 95% interval is ${interval}.`,
    `In the first trial alone, which confirms nothing, ${down} went down and ${up} up (exact McNemar test: p = ${p.toPrecision(2)}).`,
  ];
}

export function costLine({ cost }: { cost: Report["cost"]["diagnosis"] }): string {
  const money = cost.dollars === undefined ? "" : `, $${cost.dollars.toFixed(2)}`;
  return `${counted(cost.paidCalls, "model call")} paid (${counted(cost.tokens, "token")}${money}), ${figure(cost.replayedCalls)} replayed`;
}

export function listingCost({ cost: { descriptionTokens } }: Report): string {
  const { base, head } = descriptionTokens;
  return `Descriptions add about ${counted(head, "token")} to every request (${signed(head - base)} against base).`;
}

/** What closes a report on some tasks. */
export const runLines = (report: Report): string[] =>
  [...statistics(report), sensitivity(report), listingCost(report), `${costLine(report)}.`].filter(
    (line) => line !== undefined,
  );

export function fixLine(fix: Fix): string {
  const gains = fix.gainsTried > 0 ? `, and keeps ${fix.gainsKept} of ${counted(fix.gainsTried, "gain")}` : "";
  const what = fix.kind === "revert" ? "Reverting the culprit" : "This model-written rewrite";
  return `${what} passes ${figure(fix.passed)}/${fix.trials} trials of ${counted(fix.tasks.length, "harmed task")}${gains}.`;
}

export function proposalLine({ kind, passed }: Report["proposed"][number]): string {
  const result = passed === null ? "not measured" : `head ${passed ? "passes" : "fails"} it`;
  return kind === "added" ? `new; ${result}` : `edited; base's version counts, and for the new one ${result}`;
}

/** The confirmed checks' passes on one side, as "5/6". */
export function passesOn(side: "base" | "head", tasks: readonly TaskReport[]): string {
  const counts = tasks.map(({ checks, trials }) => {
    const moved = checks.filter(({ change }) => change);
    const shown = moved.length > 0 ? moved : checks.filter(({ weight }) => weight > 0);
    return { passed: sum(shown.map((check) => check[side])), trials: trials * shown.length };
  });
  return `${figure(sum(counts.map(({ passed }) => passed)))}/${sum(counts.map(({ trials }) => trials))}`;
}

/** From base to head, as "5/6 → 0/6". */
export const passesOf = (task: TaskReport): string => `${passesOn("base", [task])} → ${passesOn("head", [task])}`;

/** The checks that moved, where a task has several or the label names a chain's step. */
export const movedChecks = ({ checks }: TaskReport): string[] =>
  checks.filter(({ change, step }) => change && (checks.length > 1 || step !== undefined)).map(({ label }) => label);

export const mechanismsOf = (cause?: Cause): string => {
  const words = [cause?.mechanism ?? "unclassified", ...(cause?.also ?? [])].join(" and ");
  return words.charAt(0).toUpperCase() + words.slice(1);
};

export const placesOf = (cause?: Cause): string[] => cause?.culprit.map(({ file, line }) => `${file}:${line}`) ?? [];

export interface CauseGroup {
  cause?: Cause;
  tasks: TaskReport[];
  /** The labels of the checks that they lose, where those say more than the ids. */
  lost: string[];
}

/** Regressions with one mechanism and one culprit, the largest group first, and then a broad harm. */
export function causeGroups(report: Report): CauseGroup[] {
  const groups = groupBy(tasksWith(report, "regression"), ({ cause }) =>
    [mechanismsOf(cause), ...placesOf(cause)].join(),
  );
  const regressions = [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((tasks) => ({ cause: tasks[0]?.cause, tasks, lost: unique(tasks.flatMap(movedChecks)) }));
  const { harm } = report.total;
  if (!harm) return regressions;
  const byId = new Map(report.tasks.map((task) => [task.id, task]));
  return [...regressions, { cause: harm.cause, tasks: harm.tasks.flatMap((id) => byId.get(id) ?? []), lost: [] }];
}

/** Empty unless several agents or models ran. */
export function runRows({ runs = [] }: Report): string[][] {
  const rows = runs.map(({ agent, model, verdict, headline }) => [agent, model, verdict, headline]);
  return rows.length > 0 ? [["Agent", "Model", "Verdict", "Result"], ...rows] : [];
}

export function conditionRows({ conditions, command }: Report): string[][] {
  const row = (label: string, side: Report["conditions"]["base"]): string[] => [
    label,
    ...[side.none, side.descriptions, side.full].map(({ passed, measured }) => `${figure(passed)}/${measured}`),
  ];
  const rows =
    command === "audit"
      ? [row("Library", conditions.head)]
      : [row("Base", conditions.base), row("Head", conditions.head)];
  return [["Passed, first trial", "No skills", "Descriptions only", "Full"], ...rows];
}

export function accountRows({ skills = [] }: Report): string[][] {
  const rows = skills.map(({ skill, tasks, wins, breaks, descriptionTokens }) => {
    const remark = tasks === 0 ? "no task" : "earns nothing";
    return [
      skill,
      ...[tasks, wins.length, breaks.length, descriptionTokens].map(figure),
      wins.length === 0 ? remark : "",
    ];
  });
  return [["Skill", "Tasks", "Wins", "Breaks", "Description tokens", ""], ...rows];
}
