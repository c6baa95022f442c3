export interface Accuracies {
    /** Of each skill alone. */
    from: number;
    to: number;
    /** The mean over both steps of the chain. */
    chain: number;
}
/** 1 where the switch is free, and more where the chain does worse than its skills alone. */
export declare const pairEntropy: ({ from, to, chain }: Accuracies) => number;
export interface RatedPair {
    from: string;
    to: string;
    entropy: number;
}
export type EntropyOf = (from: string, to: string) => number | undefined;
export declare const pairKey: (from: string, to: string) => string;
/** Staying with a skill is no switch, and so is free. */
export declare function entropyTable(pairs: readonly RatedPair[]): EntropyOf;
/** The mean over a sequence's switches. It has no value with no switch, or with one that is not known. */
export declare function taskEntropy(skills: readonly string[], entropyOf: EntropyOf): number | undefined;
/** The empirical distribution function. Sums in another order differ in their last bits, and must still tie. */
export declare function shareAtMost(values: readonly number[], limit: number): number;
export declare const LEVELS: readonly ["low", "mid", "high"];
export type Level = (typeof LEVELS)[number];
/** By rank, so that the thirds are of one size even where most values are equal. */
export declare function tertiles<T>(items: readonly T[], entropyOf: (item: T) => number): Record<Level, T[]>;
/** Two tasks' scores in one trial: each alone, and as the steps of one chain. */
export interface Sample {
    alone: readonly [number, number];
    chained: readonly [number, number];
}
export declare const lossOf: ({ alone, chained }: Sample) => number;
export declare const accuraciesOf: (samples: readonly Sample[]) => Accuracies;
/**
 * A 95% interval, from Bonett and Price's for a paired difference. It adds one loss and one gain to the samples, since
 * a few chains with no flip do not show that there is no noise.
 */
export declare function entropyInterval(samples: readonly Sample[]): {
    low: number;
    high: number;
};
/**
 * The highest value reached by bets that the chain does worse. Where the switch is free a loss is as likely as a gain,
 * so the chance of ever reaching `x` is at most `1 / x`. Only signs count, as each sample may be of other tasks.
 */
export declare function evidenceOfCost(samples: readonly Sample[]): number;
