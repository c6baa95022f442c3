import { sum, unique } from "../../lists.ts";
import { counted, figure, listed, signed } from "../../words.ts";
import type { Report } from "../schema.ts";
import { tasksWith } from "./causes.ts";
import { testedShare } from "./coverage.ts";
import { framingOf, SIDES, type Side } from "./sides.ts";
import { isSmallTest, sensitivity } from "./verdict.ts";

type Spending = Report["cost"]["diagnosis"];

/** A task's id in a report of several runs. */
export const labelled = (id: string, label: string): string => `${id} [${label}]`;

export const shortRevision = (revision: string): string =>
  /^[0-9a-f]{40,}$/.test(revision) ? revision.slice(0, 7) : revision;

/** Never 100% unless all passed, nor 0% unless none did. */
export const wholePercent = (share: number): string =>
  `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : Math.round(100 * share)}%`;

export function usageLine({ usage }: Report): string | undefined {
  if (!usage) return undefined;
  const { tokens, steps } = usage;
  const move = (base: number, head: number): string => unique([figure(base), figure(head)]).join(" → ");
  return `${move(Math.round(tokens.base), Math.round(tokens.head))} tokens and ${move(steps.base, steps.head)} ${steps.base === 1 && steps.head === 1 ? "step" : "steps"} a task`;
}

/** Short facts about the run, for one line. */
export function scope(report: Report): string[] {
  const { sample, cost, proposed, behaviour, usage } = report;
  const written = behaviour?.tasks.length ?? 0;
  const isPartial = framingOf(report).gates && sample.reached < sample.tasks;
  const facts = [
    sample.tasks > 0 &&
      `ran ${sample.tasks < sample.of ? `${figure(sample.tasks)} of ${figure(sample.of)} tasks` : counted(sample.tasks, "task")}${isPartial ? ` (${sample.reached > 0 ? figure(sample.reached) : "none"} used what changed)` : ""}`,
    proposed.length > 0 && `${counted(proposed.length, "task")} from this change`,
    written > 0 && counted(written, "model-written task"),
    report.tasks.length + proposed.length + written > 0 && testedShare(report),
    !usage?.tokens.rose && !usage?.steps.rose && usageLine(report),
    report.replay
      ? `a replay of recorded replies from ${report.model}`
      : cost.paidCalls > 0
        ? `this run cost ${priceOf(cost)}`
        : cost.replayedCalls > 0
          ? "all replayed, at no cost"
          : "no model call",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export const inDollars = (dollars: number): string =>
  dollars > 0 && dollars < 0.005 ? "under $0.01" : `$${dollars.toFixed(2)}`;

const noPrice = ({ unpriced = [] }: Pick<Spending, "unpriced">): string =>
  unpriced.length > 0 ? `no price is known for ${listed(unpriced, 2)}` : "price unknown";

/** Dollars, or else tokens and that their price is unknown. */
export const priceOf = (cost: Pick<Spending, "tokens" | "dollars" | "unpriced">): string =>
  cost.dollars === undefined && cost.tokens > 0
    ? `${counted(cost.tokens, "token")} (${noPrice(cost)})`
    : inDollars(cost.dollars ?? 0);

export function costLine({ cost }: { cost: Spending }): string {
  const money = cost.dollars === undefined && cost.tokens > 0 ? noPrice(cost) : inDollars(cost.dollars ?? 0);
  return `${counted(cost.paidCalls, "model call")} paid (${counted(cost.tokens, "token")}, ${money}), ${figure(cost.replayedCalls)} replayed`;
}

export const taxOf = ({ tax }: Pick<Report, "tax">): string =>
  tax === null ? "none (no gains)" : `${Math.round(100 * tax)}%`;

export const RUN_TITLE = "How this was measured";

export function runLines(report: Report): string[] {
  const { runs, cost, harness, headModel } = report;
  const { gates, when } = framingOf(report);
  // With several runs, the figures are the first one's.
  const tasks = report.tasks.filter(({ id }) => !runs?.[0] || id.endsWith(labelled("", runs[0].label)));
  const flaky = tasksWith(report, "flaky").length;
  const listing = cost.descriptionTokens;
  const lines = [
    `A task is a request to the agent, with checks on its work. Each is run ${when.base} and ${when.head}, and counts as broken or fixed only when retries rule out chance.`,
    `The agent was ${report.agent}, with ${report.model}${headModel ? ` and then ${headModel}` : ""}${harness ? `, and the harness file ${harness.file}` : ""}.`,
    `The two sides were compared in ${counted(sum(tasks.map(({ trials }) => trials)), "run")} of a task.`,
    flaky > 0 &&
      `${counted(flaky, "task")} gave differing results that were not confirmed, so ${flaky === 1 ? "it does" : "they do"} not count.`,
    gates && !isSmallTest(report) && sensitivity(report),
    listing.head !== listing.base &&
      `The skills' descriptions add about ${counted(listing.head, "token")} to every request (${signed(listing.head - listing.base)}).`,
    `${costLine(report)} from earlier runs.`,
  ];
  return lines.filter((line) => typeof line === "string");
}

/** For the page alone: beside a verdict, figures that decide nothing would seem to dispute it. */
export function statistics(report: Report): string[] {
  const { net, netInterval, firstTrial, verdict, sample, tax } = report;
  if (verdict === "inconclusive" || sample.tasks === 0) return [];
  const [{ low, high }, { up, down, p }] = [netInterval, firstTrial];
  const lines = [
    `Net gain is the library's own tasks fixed minus those broken: ${signed(net)}. Counting unconfirmed differences too, its 95% interval is ${signed(Math.floor(10 * low) / 10)} to ${signed(Math.ceil(10 * high) / 10)}.`,
    tax !== null && tax > 0 && `The tax, which is the tasks broken as a share of those fixed, is ${taxOf(report)}.`,
    up + down > 0 &&
      `On the first try, ${counted(down, "task")} did worse and ${up} better (exact McNemar test: p = ${p.toPrecision(2)}).`,
  ];
  return lines.filter((line) => typeof line === "string");
}

/** Empty unless several agents or models ran. */
export function runRows({ runs = [] }: Report): string[][] {
  const rows = runs.map(({ agent, model, verdict, headline }) => [agent, model, verdict, headline]);
  return rows.length > 0 ? [["Agent", "Model", "Verdict", "Result"], ...rows] : [];
}

const CONDITION_NAMES = { none: "No skills", descriptions: "Descriptions only", full: "Whole skills" } as const;
const CONDITIONS = ["none", "descriptions", "full"] as const;
type Condition = (typeof CONDITIONS)[number];

/** Shares of checks, which are no counts of tasks. Empty unless tasks also ran with less than the whole skills. */
export function conditionTable(
  report: Report,
  cell: (side: Side, condition: Condition) => string | undefined,
): string[][] {
  const { name, gates } = framingOf(report);
  // In an audit, base is the same as head with no skills.
  const sides = gates ? SIDES : (["head"] as const);
  const conditions = CONDITIONS.filter((condition) => sides.some((side) => cell(side, condition)));
  if (conditions.length < 2) return [];
  return [
    ["Checks passed on the first try", ...conditions.map((condition) => CONDITION_NAMES[condition])],
    ...sides.map((side) => [
      gates ? name[side] : "This library",
      ...conditions.map((condition) => cell(side, condition) ?? "–"),
    ]),
  ];
}

export const conditionRows = (report: Report): string[][] =>
  conditionTable(report, (side, condition) => {
    const { passed, measured } = report.conditions[side][condition];
    const isPartial = measured !== report.conditions[side].full.measured;
    return measured > 0
      ? `${wholePercent(passed / measured)}${isPartial ? ` (in ${counted(measured, "task")})` : ""}`
      : undefined;
  });
