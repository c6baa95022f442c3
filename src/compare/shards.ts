import type { Config } from "../config/schema.ts";
import { EpisodeRunner, type RunnerOptions } from "../episodes/runner.ts";
import { measure } from "../gate/measure.ts";
import { sortBy } from "../lists.ts";
import { type Spending, totalSpending } from "../models/budget.ts";
import type { Report } from "../report/schema.ts";
import type { Task } from "../tasks/task.ts";
import { listed } from "../words.ts";
import { compare, splitRuns } from "./compare.ts";
import type { Comparison } from "./comparison.ts";
import { earlyRefusal } from "./estimate.ts";
import { gateOn } from "./trials.ts";

// A shard only fills the tape. The verdict comes from one ordinary run over the joined tapes, which pays for whatever
// they lack, so no shard can change it.

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export type Bill = Omit<Spending, "replayedCalls">;

/** Dealt out by skill, so that the tasks which a change reaches, and which cost the most, are spread evenly. */
const shareOf = (tasks: readonly Task[], { index, count }: Shard): Task[] =>
  sortBy(tasks, ({ skill = "", id }) => `${skill}\n${id}`).filter((_, place) => place % count === index - 1);

/** Records one share's first trials and retries, within its part of the budget. */
export async function recordShare(comparison: Comparison, options: RunnerOptions, shard: Shard): Promise<Bill> {
  const bills: Bill[] = [];
  for (const run of splitRuns(comparison)) bills.push(await recordRun(run.comparison, options, shard));
  const { replayedCalls: _, ...bill } = totalSpending(bills);
  return bill;
}

function recordRun(comparison: Comparison, options: RunnerOptions, shard: Shard): Promise<Bill> {
  const { config } = comparison;
  const own = shareOf(comparison.tasks, shard);
  const { tokens, dollars } = config.budget;
  const part = withCaps(config, { tokens: tokens / shard.count, dollars: dollars && dollars / shard.count });
  return EpisodeRunner.with(part, options, async (runner) => {
    const share = { ...comparison, tasks: own };
    // The last job has what this one leaves, and says so if that is too little.
    if (!(await earlyRefusal(runner, share))) {
      await measure({ ...gateOn(runner, share), scale: shard.count });
    }
    return runner.budget.spent;
  });
}

/** The whole run on the joined tape. `bills` has a place for each shard, which is empty where one was lost. */
export async function compareJoined(
  comparison: Comparison,
  options: RunnerOptions,
  bills: readonly (Bill | undefined)[],
): Promise<Report> {
  const paid = totalSpending(bills);
  const { tokens, dollars } = comparison.config.budget;
  // A cap of no dollars would read as no cap.
  const left = { tokens: tokens - paid.tokens, dollars: dollars && Math.max(dollars - paid.dollars, 1e-6) };
  const lost = bills.flatMap((bill, index) => (bill ? [] : `${index + 1}/${bills.length}`));
  const notes =
    lost.length > 0
      ? [`Shard ${listed(lost)} did not finish, so the rest of its tasks were left to the last job.`]
      : [];
  const config = withCaps(comparison.config, left);
  const report = await compare({ ...comparison, config, notes: [...comparison.notes, ...notes] }, options);
  const { cost } = report;
  return {
    ...report,
    cost: {
      ...cost,
      paidCalls: cost.paidCalls + paid.paidCalls,
      replayedCalls: Math.max(0, cost.replayedCalls - paid.paidCalls),
      tokens: cost.tokens + paid.tokens,
      dollars: cost.dollars === undefined ? undefined : cost.dollars + paid.dollars,
    },
  };
}

const withCaps = (config: Config, { tokens, dollars }: { tokens: number; dollars?: number }): Config => ({
  ...config,
  budget: { ...config.budget, tokens: Math.max(0, Math.floor(tokens)), dollars },
});
