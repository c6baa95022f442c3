import { plannedDrafts } from "../drafting/plan.ts";
import type { EpisodeRunner } from "../episodes/runner.ts";
import { SIDES, type Side } from "../gate/series.ts";
import { type RetryCounts, usualRetries } from "../gate/simulate.ts";
import { descriptionsOnly } from "../library/conditions.ts";
import { sortBy, sum } from "../lists.ts";
import { estimateTokens, NO_USAGE, type TokenUsage } from "../models/model.ts";
import { priceOf } from "../models/prices.ts";
import type { Task } from "../tasks/task.ts";
import { type Comparison, changesHarness, needsEpisodes, roleIn, targetedBy, wantsDrafts } from "./comparison.ts";
import { costOf, refusalOfRequests, rehearse, type TapeReplay } from "./early-refusal.ts";

/** For what the tape cannot tell yet. */
const USUAL = { calls: 4, growthTokens: 1000, outputTokens: 300, outputShare: 0.1 };

export interface CostPlan {
  tasks: number;
  /** Tasks that the change is expected to reach. */
  reached: number;
  /** Tasks whose episode on base is on the tape. The others' lengths are guessed. */
  recorded: number;
  /** The most tasks that a model would write. */
  drafts: number;
  /** Paid ones, for a harmless change. Regressions add their confirmation and diagnosis. */
  episodes: number;
  calls: number;
  /** As the budget counts them. */
  tokens: number;
  /** Where the models have prices. */
  dollars?: number;
  /** Set when even the first unrecorded call of each first trial would pass a cap. */
  refusal?: string;
}

interface Rehearsed extends Record<Side, TapeReplay> {
  task: Task;
}

/** So many episodes on one side, each with these paid calls. */
interface Item {
  side: Side;
  episodes: number;
  calls: readonly TokenUsage[];
}

/** Replays every first trial as far as the tape goes, and simulates the retries. Makes no call. */
export async function planOf(runner: EpisodeRunner, comparison: Comparison): Promise<CostPlan> {
  const { base, head, config } = comparison;
  const rehearsed = await Promise.all(
    (needsEpisodes(comparison) ? comparison.tasks : []).map(async (task): Promise<Rehearsed> => {
      const [onBase, onHead] = await Promise.all([rehearse(runner, task, base), rehearse(runner, task, head)]);
      return { task, base: onBase, head: onHead };
    }),
  );
  const reached = rehearsed.filter(reachedBy(comparison));
  const retries = await usualRetries(
    reached.map(({ task, base: { episode } }) => ({
      task,
      role: roleIn(comparison, task),
      episodes: episode ? [episode] : [],
    })),
  );
  const retriesOf = new Map(reached.map((one, index) => [one, retries[index]]));
  const recorded = rehearsed.filter(({ base }) => base.episode).map(({ base }) => base.replayed);
  // The tasks of one library are more like each other than like any guess.
  const middle = sortBy(recorded, (calls) => sum(calls.map(({ input }) => input)))[Math.floor(recorded.length / 2)];
  const items = rehearsed.flatMap((one) => {
    const calls = one.base.episode ? one.base.replayed : (middle ?? guessCalls(one, comparison));
    return itemsOf(one, calls, retriesOf.get(one));
  });

  const isDrafted = needsEpisodes(comparison) && wantsDrafts(comparison);
  const drafts = isDrafted ? plannedDrafts(comparison) : { tasks: 0, episodes: 0, calls: 0, tokens: 0 };
  const prices = { base: await priceOf(config, base.model), head: await priceOf(config, head.model) };
  const output = USUAL.outputShare * drafts.tokens;
  const draftsCost = costOf({ ...NO_USAGE, input: drafts.tokens - output, output }, prices.head);
  const total = (size: (usage: TokenUsage, side: Side) => number): number =>
    sum(items.map(({ side, episodes, calls }) => episodes * sum(calls.map((usage) => size(usage, side)))));
  const spent = (unit: "tokens" | "dollars"): number =>
    draftsCost[unit] + total((usage, side) => costOf(usage, prices[side])[unit]);
  return {
    tasks: rehearsed.length,
    reached: reached.length,
    recorded: recorded.length,
    drafts: drafts.tasks,
    episodes: drafts.episodes + sum(items.map(({ episodes }) => episodes)),
    calls: drafts.calls + total(() => 1),
    tokens: Math.round(spent("tokens")),
    dollars: prices.base && prices.head && spent("dollars"),
    refusal: refusalOfRequests(
      runner.budget,
      rehearsed.flatMap((one) => SIDES.flatMap((side) => one[side].missed ?? [])),
      prices.head,
    ),
  };
}

function reachedBy(comparison: Comparison): (rehearsed: Rehearsed) => boolean {
  const [before, after] = SIDES.map((side) => descriptionsOnly(comparison[side].library).id);
  const reachesAll = before !== after || changesHarness(comparison);
  const isTargeted = targetedBy(comparison);
  return ({ task, base, head }) =>
    reachesAll ||
    isTargeted(task) ||
    (base.episode !== undefined && base.episode.fingerprint !== head.episode?.fingerprint);
}

/** What one task is expected to cost. One that the change does not reach has no `retries`. */
function itemsOf({ base, head }: Rehearsed, calls: readonly TokenUsage[], retries?: RetryCounts): Item[] {
  const first: Item = { side: "base", episodes: Number(!base.episode), calls };
  // Where head's first trial is recorded, this comparison has run before, and so have its retries.
  if (!retries || (base.episode && head.episode)) return [first];
  // In a pair, head replays base's calls up to the first difference.
  const shared = base.episode ? head.replayed.length : Number(base.missed?.key === head.missed?.key);
  return [
    first,
    { side: "base", episodes: retries.pairs, calls },
    { side: "head", episodes: retries.pairs + Number(!head.episode), calls: calls.slice(shared) },
    { side: "head", episodes: retries.alone, calls },
  ];
}

function guessCalls({ task, base: { replayed, missed } }: Rehearsed, { head, config }: Comparison): TokenUsage[] {
  const { limits } = config;
  const body = estimateTokens(head.library.skills.find(({ name }) => name === task.skill)?.body ?? "");
  const output = Math.min(USUAL.outputTokens, limits.outputTokens);
  const first = (replayed[0] ?? missed?.expected ?? NO_USAGE).input;
  const inputs = Array.from(
    { length: Math.min(task.untilLoad ? 1 : USUAL.calls, task.limits?.steps ?? limits.steps) },
    (_, call) => first + (call > 0 ? body : 0) + call * USUAL.growthTokens,
  );
  if (task.checks.some(({ kind }) => kind === "judge")) inputs.push(USUAL.calls * USUAL.outputTokens);
  return inputs.map((input) => ({ ...NO_USAGE, input, output }));
}
