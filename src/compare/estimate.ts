import type { Config } from "../config/schema.ts";
import { digest } from "../digest.ts";
import { type EpisodeRunner, PRIORITY } from "../episodes/runner.ts";
import type { Variant } from "../episodes/variant.ts";
import { leastTrials } from "../gate/schedule.ts";
import { isScored } from "../gate/series.ts";
import { descriptionsOnly } from "../library/conditions.ts";
import { NO_SKILLS } from "../library/library.ts";
import { mean, sortBy, sum } from "../lists.ts";
import {
  type Amount,
  Budget,
  dollarsFor,
  inWords,
  type Price,
  totalSpending,
  UNITS,
  type Unit,
} from "../models/budget.ts";
import { estimateTokens, NO_USAGE, type Usage } from "../models/model.ts";
import type { Task } from "../tasks/task.ts";
import { type Comparison, changesHarness, needsEpisodes, targetedBy } from "./comparison.ts";

/** For what the tape cannot tell yet. */
const USUAL = { calls: 4, growthTokens: 1000, outputTokens: 300 };
/** Pairs after the first for each reached task, on a harmless change. `npm run context:gate` gives about this. */
const RETRIES = 0.7;

export interface Plan {
  tasks: number;
  /** Tasks that the change is expected to reach. */
  reached: number;
  /** Paid ones, for a harmless change. Regressions add their confirmation and diagnosis. */
  episodes: number;
  calls: number;
  tokens: number;
  /** Where the model has a price. */
  dollars?: number;
  /** Set when even the first unrecorded call of each first trial would pass a cap. */
  refusal?: string;
}

/** Replays every first trial as far as the tape goes, and estimates the rest. Makes no call. */
export async function planOf(runner: EpisodeRunner, comparison: Comparison): Promise<Plan> {
  const { base, head, config } = comparison;
  const tasks = needsEpisodes(comparison) ? comparison.tasks : [];
  const [baseListing, headListing] = [base, head].map((side) => ({
    ...side,
    library: descriptionsOnly(side.library),
  })) as [Variant, Variant];
  const listingChanged = baseListing.library.id !== headListing.library.id;
  const bare = (changesHarness(comparison) ? [base, head] : [base]).map((side) => ({ ...side, library: NO_SKILLS }));
  const isTargeted = targetedBy(comparison);
  const bodyTokens = new Map(head.library.skills.map(({ name, body }) => [name, estimateTokens(body)]));

  const estimates = await Promise.all(
    tasks.map(async (task) => {
      const shown = [...bare, baseListing, ...(listingChanged ? [headListing] : [])];
      const [onBase, onHead, ...others] = await Promise.all([
        rehearse(runner, task, base),
        rehearse(runner, task, head),
        ...shown.map((variant) => rehearse(runner, task, variant)),
      ]);
      const known = onBase.fingerprint !== undefined;
      const reached = listingChanged || isTargeted(task) || (known && onHead.fingerprint !== onBase.fingerprint);
      const missing = [onBase, ...(reached ? [onHead] : [])].flatMap(({ missed }) => missed ?? []);
      const calls = known ? onBase.replayed : guessCalls(onBase, task, bodyTokens.get(task.skill ?? "") ?? 0, config);
      // Where head's first trial is recorded, this comparison has run before, and so have its retries.
      const retried = reached && onHead.missed !== undefined;
      return {
        reached,
        retried,
        missing,
        calls,
        firsts: missing.length + others.filter(({ missed }) => missed).length,
      };
    }),
  );

  const reached = estimates.filter((estimate) => estimate.reached).length;
  const furtherPairs = (leastTrials(reached, { role: "counted" }) - 1) / 2 + RETRIES;
  const episodes = estimates.map(({ retried, firsts }) => firsts + (retried ? 2 * furtherPairs : 0));
  const total = (size: (usage: Usage) => number): number => {
    const perEpisode = estimates.map(({ calls }) => sum(calls.map(size)));
    return sum(perEpisode.map((each, index) => each * (episodes[index] ?? 0)));
  };
  const price = config.prices[config.model];
  return {
    tasks: tasks.length,
    reached,
    episodes: Math.round(sum(episodes)),
    calls: Math.round(total(() => 1)),
    tokens: Math.round(total(({ input, output }) => input + output)),
    dollars: price && total((usage) => dollarsFor(usage, price)),
    refusal: refusalOfRequests(
      runner.budget,
      estimates.flatMap(({ missing }) => missing),
      price,
    ),
  };
}

function guessCalls({ replayed, missed }: Rehearsal, task: Task, bodyTokens: number, { limits }: Config): Usage[] {
  const output = Math.min(USUAL.outputTokens, limits.outputTokens);
  const first = (replayed[0] ?? missed?.expected ?? NO_USAGE).input;
  const inputs = Array.from(
    { length: Math.min(USUAL.calls, task.limits?.steps ?? limits.steps) },
    (_, call) => first + (call > 0 ? bodyTokens : 0) + call * USUAL.growthTokens,
  );
  if (task.checks.some(({ kind }) => kind === "judge")) inputs.push(USUAL.calls * USUAL.outputTokens);
  return inputs.map((input) => ({ ...NO_USAGE, input, output }));
}

/** The call at which the tape ran out. */
export interface Miss {
  key: string;
  expected: Usage;
}

/** How far a first trial's episode gets on the tape. */
export interface Rehearsal {
  replayed: Usage[];
  missed?: Miss;
  fingerprint?: string;
}

export async function rehearse(runner: EpisodeRunner, task: Task, variant: Variant): Promise<Rehearsal> {
  const rehearsal: Rehearsal = { replayed: [] };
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
  return { ...rehearsal, fingerprint: isScored(episode) ? episode.fingerprint : undefined };
}

/** Few episodes are longer, apart from the listing and the prompt in each call. */
const LONG_EPISODE = { calls: 4, tokens: 50_000 };
/** A request may have this share of its estimated tokens, and no less. */
const LEAST_OF_ESTIMATE = 2 / 3;
/** The pilot runs `batch` tasks at a time, and ends at odds beyond either bound or once it has spent `share` of a cap. */
const PILOT = { batch: 8, refusing: 1e6, trusting: 0.01, share: 0.5 };
/** The whole stake is quickest where tasks cost alike, and half of it outlasts a few cheap ones. */
const STAKES = [1, 0.5];
/** Retries and the other two conditions nearly triple the first trials of a harmless change. */
const HEADROOM = 3;

/** Why the first trials cannot fit the budget, if they cannot. What is paid to find that out, the run needs anyway. */
export async function earlyRefusal(runner: EpisodeRunner, comparison: Comparison): Promise<string | undefined> {
  const { base, head, tasks, config } = comparison;
  const price = config.prices[config.model];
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
export function refusalOfRequests(budget: Budget, misses: readonly Miss[], price?: Price): string | undefined {
  const input = sum([...new Map(misses.map(({ key, expected }) => [key, expected.input])).values()]);
  const least = leastCostOf({ ...NO_USAGE, input: input * LEAST_OF_ESTIMATE }, price);
  const unit = budget.passedBy(least);
  return (
    unit &&
    `${tooSmall(budget, unit)}: its first requests alone need over ${inWords(least[unit], unit)}. Raise budget.${unit} on base; "check --plan" estimates the whole run.`
  );
}

/**
 * Runs first trials in an order that a hash gives, and bets that each task costs more than an equal part of what is left.
 * Where all of them fit, no such bet gains on average, so the odds reach `x` with a chance of at most `1 / x`, however
 * uneven the tasks are. Each batch runs to its end, so neither the choice nor the tape depends on timing.
 */
async function pilot(
  runner: EpisodeRunner,
  comparison: Comparison,
  tasks: readonly Task[],
): Promise<string | undefined> {
  const { budget } = runner;
  const waiting = sortBy(tasks, ({ id }) => digest("pilot", id));
  const costs: Amount[] = [];
  const spent = (unit: Unit): number => sum(costs.map((cost) => cost[unit]));
  while (waiting.length > PILOT.batch) {
    const batch = waiting.splice(0, PILOT.batch);
    costs.push(...(await Promise.all(batch.map((task) => costOfFirstTrial(runner, comparison, task)))));
    const odds = (unit: Unit): number =>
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

async function costOfFirstTrial(runner: EpisodeRunner, { base, head }: Comparison, task: Task): Promise<Amount> {
  const paid: Amount[] = [];
  const onPaid = (usage: Usage, price?: Price): void => void paid.push(leastCostOf(usage, price));
  await Promise.all(
    [base, head].map((variant) => runner.run({ task, variant, trial: 0, priority: PRIORITY.first, onPaid })),
  );
  return totalSpending(paid);
}

/** As if the provider had cached all input, since what it has cached depends on timing. */
const leastCostOf = (usage: Usage, price?: Price): Amount => ({
  tokens: usage.input + usage.output,
  dollars: dollarsFor({ ...usage, cachedInput: usage.input, cacheWrite: 0 }, price),
});

const tooSmall = (budget: Budget, unit: Unit): string =>
  `The budget of ${inWords(budget.cap(unit), unit)} is too small for this run`;
