import { join } from "node:path";
import { compare, splitRuns } from "../../compare/compare.ts";
import { type Comparison, needsEpisodes } from "../../compare/comparison.ts";
import type { CostPlan } from "../../compare/estimate.ts";
import { projectAt } from "../../compare/project.ts";
import { CONFIG_FILE } from "../../config/schema.ts";
import type { RunnerOptions } from "../../episodes/runner.ts";
import { InputError } from "../../errors.ts";
import { openWorkingTree } from "../../git/revision.ts";
import { sum } from "../../lists.ts";
import {
  type Backtest,
  type BacktestCommit,
  backtestRows,
  backtestSummary,
  costOf,
  resultOfCommit,
} from "../../report/backtest.ts";
import { renderBacktestPage } from "../../report/html/backtest.ts";
import { columns, inert } from "../../report/plain.ts";
import { shortRevision } from "../../report/wording/figures.ts";
import { asJson, writeFiles, writeReport } from "../../report/write.ts";
import { clipped, figure } from "../../words.ts";
import { planRun } from "../plan.ts";
import { type CommonOptions, EXIT, placeOf, showWritten, withProgress } from "../session.ts";
import { lastCommits, type PastCommit } from "./commits.ts";

export interface BacktestOptions extends CommonOptions {
  commits: number;
  plan?: boolean;
}

/** A backtest measures and does not gate, so only one that left a commit unfinished fails. */
export async function backtest(options: BacktestOptions): Promise<number> {
  const { root, configFile = CONFIG_FILE, stateFolder, out } = await placeOf(options);
  const given = await projectAt(await openWorkingTree(root), configFile);
  const { commits, passedOver } = await lastCommits({ root, configFile, given, count: options.commits });
  if (commits.length === 0) {
    throw new InputError(
      'No commit of this branch changes the library. In a shallow clone, run "git fetch --unshallow" first.',
    );
  }
  if (options.plan) return showPlan(commits, stateFolder);
  const result: Backtest = { version: 1, model: given.project.config.model, commits: [], passedOver };
  for (const [index, past] of commits.entries()) {
    const row = await withProgress({ stateFolder }, (runner) => checkCommit(past, runner, out));
    result.commits.push(row);
    // After each commit, so that a run which is stopped leaves what it has.
    writeFiles(out, { "backtest.json": asJson(result), "backtest.html": renderBacktestPage(result) });
    console.error(inert(`${index + 1}/${commits.length} ${shortRevision(row.commit)}: ${clipped(row.headline, 100)}`));
  }
  console.log(`${columns(backtestRows(result))}\n\n${backtestSummary(result)}`);
  showWritten(out, ["backtest.html", "backtest.json", "a folder with each commit's report"]);
  return result.commits.some(({ verdict }) => verdict === "inconclusive") ? EXIT.inconclusive : EXIT.pass;
}

async function checkCommit(
  { commit, subject, comparison }: PastCommit,
  options: RunnerOptions,
  out: string,
): Promise<BacktestCommit> {
  if (comparison instanceof InputError) {
    const cost = { paidCalls: 0, replayedCalls: 0, tokens: 0 };
    return {
      commit,
      subject,
      verdict: "error",
      mark: "amber",
      headline: comparison.message,
      changes: 0,
      tested: 0,
      cost,
    };
  }
  const report = await compare(comparison, options);
  const folder = commit.slice(0, 12);
  writeReport(report, join(out, folder));
  return { commit, subject, ...resultOfCommit(report), report: folder };
}

async function showPlan(commits: readonly PastCommit[], stateFolder: string): Promise<number> {
  const row = (plans: readonly CostPlan[]): string[] => {
    const total = (key: "episodes" | "tokens" | "dollars"): number => sum(plans.map((plan) => plan[key] ?? 0));
    const dollars = plans.some((plan) => plan.dollars !== undefined) ? total("dollars") : undefined;
    return [figure(total("episodes")), costOf({ tokens: total("tokens"), dollars })];
  };
  const rows = [["Commit", "Subject", "Episodes", "Cost", ""]];
  const all: CostPlan[] = [];
  for (const { commit, subject, comparison } of commits) {
    const plans = comparison instanceof InputError ? [] : await plansOf(comparison, stateFolder);
    const problem =
      comparison instanceof InputError ? comparison.message : plans.find(({ refusal }) => refusal)?.refusal;
    rows.push([shortRevision(commit), clipped(subject, 40), ...row(plans), clipped(problem ?? "", 120)]);
    all.push(...plans);
  }
  console.log(columns([...rows, ["All", "", ...row(all), ""]]));
  console.log(
    "\nEach commit is estimated by itself, as if it were harmless. Later commits replay part of what earlier ones paid for.",
  );
  return EXIT.pass;
}

async function plansOf(whole: Comparison, stateFolder: string): Promise<CostPlan[]> {
  const plans: CostPlan[] = [];
  for (const { comparison } of needsEpisodes(whole) ? splitRuns(whole) : []) {
    plans.push(await planRun(comparison, stateFolder));
  }
  return plans;
}
