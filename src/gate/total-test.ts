import { mean, sum } from "../lists.ts";
import type { HarmChances } from "./doubt.ts";
import { payoff } from "./evidence.ts";
import type { EpisodePair, ScoredEpisode } from "./series.ts";

type Weights = readonly { weight: number }[];

/** The weighted share of the checks that an episode passed. */
export function scoreOf({ scores }: ScoredEpisode, checks: Weights): number {
  const passed = sum(checks.map(({ weight }, check) => weight * (scores[check] ?? 0)));
  return passed / sum(checks.map(({ weight }) => weight));
}

/** One task's scores, in each of its pairs. */
export type TaskScores = readonly { base: number; head: number }[];

export const rowOf = (pairs: readonly EpisodePair[], checks: Weights): TaskScores =>
  pairs.map(({ base, head }) => ({ base: scoreOf(base, checks), head: scoreOf(head, checks) }));

/** Head's score less base's in one pass, in tasks. */
export interface TotalChange {
  change: number;
  standardError: number;
}

export interface Total extends TotalChange {
  dropped: boolean;
  /** The drop in pass rate that a run like this one would probably block; 1 where none would be. */
  smallestHarm?: number;
}

/** Each task counts once, however many pairs it has. */
export function totalOf(rows: readonly TaskScores[]): TotalChange {
  const changes = rows.filter(({ length }) => length > 0).map((row) => row.map(({ base, head }) => head - base));
  if (changes.length === 0) return { change: 0, standardError: 0 };
  // One flip more than was seen, since a few trials with none do not show that there is no noise.
  const unseen = mean(changes.map(({ length }) => 1 / length ** 2));
  const variance = unseen + sum(changes.map((row) => mean(row.map((change) => change ** 2)) / row.length));
  return { change: sum(changes.map(mean)), standardError: Math.sqrt(variance) };
}

/** Checks often fail together, so no one episode may look like a certainty. */
const SUREST_LOOK = 0.98;

/** The logarithm of what these pairs pay on a drop of the total, given what was expected of each check before they ran. */
export function logPayoffOf(
  pairs: readonly EpisodePair[],
  expected: readonly { check: number; doubt: HarmChances }[],
): number {
  function look({ scores }: ScoredEpisode): number {
    const odds = expected.map(({ check, doubt }) => {
      const [[before, after], score] = [doubt.ifBroad, scores[check] ?? 0];
      return score * Math.log(before / after) + (1 - score) * Math.log((1 - before) / (1 - after));
    });
    return Math.min(SUREST_LOOK, Math.max(1 - SUREST_LOOK, 1 / (1 + Math.exp(-sum(odds)))));
  }
  return sum(pairs.map(({ base, head }) => Math.log(payoff(look(base), look(head)))));
}
