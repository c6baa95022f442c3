import * as z from "zod";
import { sum } from "../lists.ts";
import { clipped, counted, figure } from "../words.ts";
import { type Report, spending } from "./schema.ts";
import { inDollars, priceOf, shortRevision } from "./wording/figures.ts";
import { headline, toneOf } from "./wording/verdict.ts";

const commit = z.object({
  commit: z.string(),
  subject: z.string(),
  verdict: z.enum(["pass", "block", "inconclusive", "error"]).describe("`error` is where `check` would exit with 2."),
  mark: z.enum(["green", "amber", "red"]),
  headline: z.string(),
  changes: z.int().describe("Changed files and keys of front matter."),
  tested: z.int().describe("How many of those were tested."),
  cost: spending,
  report: z.string().optional().describe("The folder of its report, from this file."),
});

export const backtestSchema = z.object({
  version: z.literal(1),
  model: z.string(),
  commits: z.array(commit).describe("Oldest first."),
  passedOver: z.int().describe("Commits among these that left the library alone."),
});

export type Backtest = z.output<typeof backtestSchema>;
export type BacktestCommit = z.output<typeof commit>;

const MARKS = { good: "green", unsure: "amber", bad: "red" } as const;

export function resultOfCommit(report: Report): Omit<BacktestCommit, "commit" | "subject"> {
  const { paidCalls, replayedCalls, tokens, dollars } = report.cost;
  return {
    verdict: report.verdict,
    mark: MARKS[toneOf(report)],
    headline: [headline(report), ...report.problems.slice(0, 1)].join(". "),
    changes: report.coverage.length,
    tested: report.coverage.filter(({ gap }) => !gap).length,
    cost: { paidCalls, replayedCalls, tokens, dollars },
  };
}

export const costOf = ({ tokens, dollars }: { tokens: number; dollars?: number }): string =>
  tokens === 0 ? "none" : dollars === undefined ? counted(tokens, "token") : inDollars(dollars);

export function commitResult({ verdict, mark }: BacktestCommit): string {
  if (verdict === "pass") return mark === "green" ? "passed" : "warning";
  return verdict === "block" ? "blocked" : "no verdict";
}

export const testedCell = ({ changes, tested }: BacktestCommit): string =>
  changes > 0 ? `${tested} of ${changes}` : "–";

export function backtestRows({ commits }: Backtest): string[][] {
  const rows = commits.map((one) => [
    shortRevision(one.commit),
    clipped(one.subject, 40),
    commitResult(one),
    testedCell(one),
    costOf(one.cost),
    clipped(one.headline, 120),
  ]);
  return [["Commit", "Subject", "Verdict", "Changes tested", "Cost", "Why"], ...rows];
}

const countWith = ({ commits }: Backtest, result: string): number =>
  commits.filter((one) => commitResult(one) === result).length;

export function backtestHeadline(backtest: Backtest): string {
  const open = countWith(backtest, "no verdict");
  return `The gate would have blocked ${countWith(backtest, "blocked") || "none"} of ${counted(backtest.commits.length, "commit")}${open > 0 ? `, and has no verdict on ${open}` : ""}`;
}

export function backtestSummary(backtest: Backtest): string {
  const { commits, passedOver } = backtest;
  const count = (result: string): string => figure(countWith(backtest, result));
  const total = (pick: (one: BacktestCommit) => number): number => sum(commits.map(pick));
  const isPriced = commits.every(({ cost }) => cost.dollars !== undefined || cost.tokens === 0);
  const cost = {
    tokens: total(({ cost }) => cost.tokens),
    dollars: isPriced ? total(({ cost }) => cost.dollars ?? 0) : undefined,
  };
  return [
    `${counted(commits.length, "commit")}: ${count("passed")} passed, ${count("warning")} passed with a warning, ${count("blocked")} blocked, ${count("no verdict")} with no verdict.`,
    `Tasks tested ${figure(total(({ tested }) => tested))} of their ${counted(
      total(({ changes }) => changes),
      "change",
    )}, where a change is a file or a field of its front matter.`,
    `This run cost ${priceOf(cost)}.`,
    ...(passedOver > 0 ? [`${counted(passedOver, "other commit")} left the library alone.`] : []),
  ].join(" ");
}

export function backtestAdvice(backtest: Backtest): string[] {
  const lines = [
    countWith(backtest, "blocked") > 0 &&
      "Open each blocked commit. If you agree that it did harm, see whether that harm is still in the library.",
    countWith(backtest, "no verdict") > 0 && "Where there is no verdict, mend the cause and run the backtest again.",
    backtest.commits.some(({ changes, tested }) => tested < changes) &&
      "A change that no task tested passes with a warning. Its commit's report says why, and so which tasks to add.",
    "If these verdicts are the ones that you want, make the gate a required check.",
  ];
  return lines.filter((line) => typeof line === "string");
}
