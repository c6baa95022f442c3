import * as z from "zod";
import { sum } from "../lists.ts";
import { clipped, counted, figure } from "../words.ts";
import { type Report, spending } from "./schema.ts";
import { headline, shortRevision, toneOf } from "./summary.ts";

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
    headline: headline(report),
    changes: report.coverage.length,
    tested: report.coverage.filter(({ gap }) => !gap).length,
    cost: { paidCalls, replayedCalls, tokens, dollars },
  };
}

export const costOf = ({ tokens, dollars }: { tokens: number; dollars?: number }): string =>
  dollars === undefined ? counted(tokens, "token") : `$${dollars.toFixed(2)}`;

export function backtestRows({ commits }: Backtest): string[][] {
  const rows = commits.map(({ commit, subject, verdict, mark, headline, changes, tested, cost }) => [
    shortRevision(commit),
    clipped(subject, 40),
    verdict === "pass" ? `pass, ${mark}` : verdict,
    changes > 0 ? `${tested} of ${changes}` : "–",
    costOf(cost),
    clipped(headline, 120),
  ]);
  return [["Commit", "Subject", "Verdict", "Changes tested", "Cost", "Result"], ...rows];
}

export function backtestSummary({ commits, passedOver }: Backtest): string {
  const count = (test: (one: BacktestCommit) => boolean): string => figure(commits.filter(test).length);
  const passes = (wanted: BacktestCommit["mark"]): string =>
    count(({ verdict, mark }) => verdict === "pass" && mark === wanted);
  const priced = commits.flatMap(({ cost }) => cost.dollars ?? []);
  const cost = {
    tokens: sum(commits.map(({ cost }) => cost.tokens)),
    dollars: priced.length > 0 ? sum(priced) : undefined,
  };
  return [
    `Of ${counted(commits.length, "commit")}, ${passes("green")} would have passed, ${passes("amber")} passed with a warning, ${count(({ verdict }) => verdict === "block")} been blocked, and ${count(({ verdict }) => verdict === "error" || verdict === "inconclusive")} had no verdict.`,
    `This run paid for ${costOf(cost)}.`,
    ...(passedOver > 0 ? [`${counted(passedOver, "other commit")} left the library alone.`] : []),
  ].join(" ");
}
