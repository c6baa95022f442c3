// All evidence is a product of bets, one for each fresh pair of episodes. docs/method.md has the proof.
import { sum } from "../lists.ts";

/** One trial's scores for one check: on the side thought to be better, and on the side thought to be worse. */
export type ScorePair = readonly [better: number, worse: number];

/**
 * What a stake is multiplied by. Each argument says, from 0 to 1, how much that side's episode looks like the better
 * side's, by a rule that was fixed before either ran. Where the sides are alike both have one mean `m`, so the
 * payoff's is `4m(1 - m)`, which is at most 1.
 */
export const payoff = (better: number, worse: number): number => 4 * better * (1 - worse);

/** The changes of one check that are bet on, as pass rates before and after, with the stake on each. */
const CHANGES = [
  { before: 0.98, after: 0.02, stake: 0.55 },
  { before: 0.97, after: 0.5, stake: 0.35 },
  { before: 0.7, after: 0.05, stake: 0.1 },
];

/** What a stake of 1 on a difference has become. Where the sides are alike, it ever reaches `x` with a chance of at most `1 / x`. */
export function evidence(contrasts: readonly ScorePair[]): number {
  return sum(
    CHANGES.map(({ before, after, stake }) => {
      const look = (score: number): number =>
        (score * before) / (before + after) + ((1 - score) * (1 - before)) / (2 - before - after);
      return contrasts.reduce((held, [better, worse]) => held * payoff(look(better), look(worse)), stake);
    }),
  );
}
