/** One trial's scores for one check: on the side thought to be better, and on the side thought to be worse. */
export type ScorePair = readonly [better: number, worse: number];
/**
 * What a stake is multiplied by. Each argument says, from 0 to 1, how much that side's episode looks like the better
 * side's, by a rule that was fixed before either ran. Where the sides are alike both have one mean `m`, so the
 * payoff's is `4m(1 - m)`, which is at most 1.
 */
export declare const payoff: (better: number, worse: number) => number;
/** What a stake of 1 on a difference has become. Where the sides are alike, it ever reaches `x` with a chance of at most `1 / x`. */
export declare function evidence(contrasts: readonly ScorePair[]): number;
