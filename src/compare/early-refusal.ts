// A run that cannot fit its budget is stopped before it has spent it.
import { digest } from "../digest.ts";
import { type EpisodeRunner, PRIORITY } from "../episodes/runner.ts";
import type { Variant } from "../episodes/variant.ts";
import { isScored, type ScoredEpisode } from "../gate/series.ts";
import { mean, sortBy, sum } from "../lists.ts";
import {
  Budget,
  dollarsFor,
  inWords,
  type Price,
  type SpendingAmount,
  type SpendingUnit,
  tokensFor,
  totalSpending,
  UNITS,
} from "../models/budget.ts";
import { estimateTokens, NO_USAGE, type TokenUsage } from "../models/model.ts";
import { priceOf } from "../models/prices.ts";
import type { Task } from "../tasks/task.ts";
import type { Comparison } from "./comparison.ts";

/** The call at which the tape ran out. */
export interface TapeMiss {
  key: string;
  expected: TokenUsage;
}

/** How far a first trial's episode gets on the tape. */
export interface TapeReplay {
  replayed: TokenUsage[];
  missed?: TapeMiss;
  /** Where the tape has all of it. */
  episode?: ScoredEpisode;
}

export async function rehearse(runner: EpisodeRunner, task: Task, variant: Variant): Promise<TapeReplay> {
  const rehearsal: TapeReplay = { replayed: [] };
  const episode = await runner.runAnew({
    task,
    variant,
    trial: 0,
    priority: PRIORITY.first,
    budget: new Budget({ tokens: 0 }),
    onReplay: (usage) => rehearsal.replayed.push(usage),
    onMiss: (key, expected) => {
      rehearsal.missed ??= { key, expected };
    },
  });
  return { ...rehearsal, episode: isScored(episode) ? episode : undefined };
}

/** Few episodes are longer, apart from the listing and the prompt in each call. */
const LONG_EPISODE = { calls: 4, tokens: 50_000 };
/** A request may have this share of its estimated tokens, and no less. */
const LEAST_OF_ESTIMATE = 2 / 3;
/** The pilot runs `batch` tasks at a time, and ends at odds beyond either bound or once it has spent `share` of a cap. */
const PILOT = { batch: 8, refusing: 1e6, trusting: 0.01, share: 0.5 };
/** The whole stake is quickest where tasks cost alike, and half of it outlasts a few cheap ones. */
const STAKES = [1, 0.5];
/** Retries about double the first trials of a harmless change. */
const HEADROOM = 2.5;

/** Why the first trials cannot fit the budget, if they cannot. What is paid to find that out, the run needs anyway. */
export async function earlyRefusal(runner: EpisodeRunner, comparison: Comparison): Promise<string | undefined> {
  const { base, head, tasks, config } = comparison;
  const price = await priceOf(config, head.model);
  const listing = estimateTokens(head.library.skills.map(({ name, description }) => name + description).join(""));
  const { calls, tokens } = LONG_EPISODE;
  const input = 2 * sum(tasks.map(({ prompt }) => calls * (listing + estimateTokens(prompt)) + tokens));
  // A rehearsal replays everything once more, which most runs can do without.
  if (!runner.budget.passedBy({ tokens: input, dollars: dollarsFor({ ...NO_USAGE, input }, price) })) return undefined;

  const rehearsed = await Promise.all(
    tasks.map(async (task) => {
      const sides = await Promise.all([base, head].map((variant) => rehearse(runner, task, variant)));
      return { task, misses: sides.flatMap(({ missed }) => missed ?? []) };
    }),
  );
  // Tasks that make the same request share its reply, so one stands for them all.
  const unrecorded = new Map(rehearsed.flatMap(({ task, misses: [miss] }) => (miss ? [[miss.key, task]] : [])));
  const misses = rehearsed.flatMap(({ misses }) => misses);
  return refusalOfRequests(runner.budget, misses, price) ?? pilot(runner, comparison, [...unrecorded.values()]);
}

/** Set when the next unrecorded calls alone would pass a cap. */
export function refusalOfRequests(budget: Budget, misses: readonly TapeMiss[], price?: Price): string | undefined {
  const input = sum([...new Map(misses.map(({ key, expected }) => [key, expected.input])).values()]);
  const tokens = input * LEAST_OF_ESTIMATE;
  // A provider that has a price for its cache may hold all of it there.
  const least = costOf(
    { ...NO_USAGE, input: tokens, cachedInput: price?.cachedInput === undefined ? 0 : tokens },
    price,
  );
  const unit = budget.passedBy(least);
  return (
    unit &&
    `${tooSmall(budget, unit)}: its first requests alone need over ${inWords(least[unit], unit)}. Raise budget.${unit} on base; "check --plan" estimates the whole run.`
  );
}

/**
 * Runs first trials in an order that a hash gives, and bets that each task costs more than an equal part of what is left.
 * Where all of them fit, no such bet gains on average, so the odds reach `x` with a chance of at most `1 / x`, however
 * uneven the tasks are. Each batch runs to its end, so the tape does not depend on timing.
 */
async function pilot(
  runner: EpisodeRunner,
  comparison: Comparison,
  tasks: readonly Task[],
): Promise<string | undefined> {
  const { budget } = runner;
  const waiting = sortBy(tasks, ({ id }) => digest("pilot", id));
  const costs: SpendingAmount[] = [];
  const spent = (unit: SpendingUnit): number => sum(costs.map((cost) => cost[unit]));
  while (waiting.length > PILOT.batch) {
    const batch = waiting.splice(0, PILOT.batch);
    costs.push(...(await Promise.all(batch.map((task) => costOfFirstTrial(runner, comparison, task)))));
    const odds = (unit: SpendingUnit): number =>
      oddsAgainst(
        budget.cap(unit),
        costs.map((cost) => cost[unit]),
        tasks.length,
      );
    const unit = UNITS.find((unit) => odds(unit) >= PILOT.refusing);
    if (unit) {
      const need = (budget.spent[unit] / costs.length) * tasks.length;
      const round = (amount: number): string => inWords(Number(amount.toPrecision(2)), unit);
      return `${tooSmall(budget, unit)}: going by ${costs.length} of ${tasks.length} tasks, its first trials alone need about ${round(need)}. Raise budget.${unit} on base to give it ${round(HEADROOM * need)}; what was paid for stays on the tape.`;
    }
    if (UNITS.every((unit) => odds(unit) < PILOT.trusting)) break;
    // A later stop would save little, and the tasks that were measured are worth showing.
    if (UNITS.some((unit) => spent(unit) > PILOT.share * budget.cap(unit))) break;
  }
  return undefined;
}

/** The odds against `count` tasks fitting within `cap`, given what the first of them have cost. */
export function oddsAgainst(cap: number, costs: readonly number[], count: number): number {
  let left = cap;
  const ratios = costs.map((cost, index) => {
    const part = left / (count - index);
    left -= cost;
    return cost / part;
  });
  return mean(STAKES.map((stake) => ratios.reduce((odds, ratio) => odds * (1 - stake + stake * ratio), 1)));
}

async function costOfFirstTrial(
  runner: EpisodeRunner,
  { base, head }: Comparison,
  task: Task,
): Promise<SpendingAmount> {
  const paid: SpendingAmount[] = [];
  const onPaid = (usage: TokenUsage, price?: Price): void => void paid.push(costOf(usage, price));
  await Promise.all(
    [base, head].map((variant) => runner.run({ task, variant, trial: 0, priority: PRIORITY.first, onPaid })),
  );
  return totalSpending(paid);
}

export const costOf = (usage: TokenUsage, price?: Price): SpendingAmount => ({
  tokens: tokensFor(usage, price),
  dollars: dollarsFor(usage, price),
});

const tooSmall = (budget: Budget, unit: SpendingUnit): string =>
  `The budget of ${inWords(budget.cap(unit), unit)} is too small for this run`;
