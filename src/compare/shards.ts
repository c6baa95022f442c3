import { EpisodeRunner, type RunnerOptions } from "../episodes/runner.ts";
import { measure } from "../gate/measure.ts";
import { sortBy } from "../lists.ts";
import { partOf, priced, type Spending, totalSpending } from "../models/budget.ts";
import type { Report } from "../report/schema.ts";
import type { Task } from "../tasks/task.ts";
import { listed } from "../words.ts";
import { compare, splitRuns } from "./compare.ts";
import type { Comparison } from "./comparison.ts";
import { earlyRefusal } from "./early-refusal.ts";
import { gateOn } from "./trials.ts";

// A shard only fills the tape. The verdict comes from one ordinary run over the joined tapes, which pays for whatever
// they lack, so no shard can change it.

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export type ShardSpending = Omit<Spending, "replayedCalls">;

/** Dealt out by skill, so that the tasks which a change reaches, and which cost the most, are spread evenly. */
const shareOf = (tasks: readonly Task[], { index, count }: Shard): Task[] =>
  sortBy(tasks, ({ skill = "", id }) => `${skill}\n${id}`).filter((_, place) => place % count === index - 1);

/** Records one share's first trials and retries, within its part of the budget. */
export async function recordShare(
  comparison: Comparison,
  options: RunnerOptions,
  shard: Shard,
): Promise<ShardSpending> {
  const bills: ShardSpending[] = [];
  for (const run of splitRuns(comparison)) bills.push(await recordRun(run.comparison, options, shard));
  const { replayedCalls: _, ...bill } = totalSpending(bills);
  return bill;
}

function recordRun(comparison: Comparison, options: RunnerOptions, shard: Shard): Promise<ShardSpending> {
  const { config } = comparison;
  const own = shareOf(comparison.tasks, shard);
  const part = { ...config, budget: partOf(config.budget, 1 / shard.count) };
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
  bills: readonly (ShardSpending | undefined)[],
): Promise<Report> {
  const paid = totalSpending(bills);
  const lost = bills.flatMap((bill, index) => (bill ? [] : `${index + 1}/${bills.length}`));
  const notes =
    lost.length > 0
      ? [`Shard ${listed(lost)} did not finish, so the rest of its tasks were left to the last job.`]
      : [];
  const config = { ...comparison.config, budget: partOf(comparison.config.budget, 1, paid) };
  const report = await compare({ ...comparison, config, notes: [...comparison.notes, ...notes] }, options);
  const { cost } = report;
  const { dollars, ...whole } = priced(totalSpending([cost, paid]));
  // What the shards paid for, this run replays.
  const replayedCalls = Math.max(0, cost.replayedCalls - paid.paidCalls);
  return {
    ...report,
    cost: { ...cost, ...whole, replayedCalls, dollars: cost.dollars === undefined ? undefined : dollars },
  };
}
