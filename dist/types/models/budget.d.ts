import type { TokenUsage } from "./model.ts";
/** Dollars per million tokens. */
export interface Price {
    input: number;
    output: number;
    cachedInput?: number;
    cacheWrite?: number;
    /** What a call costs instead when its input is longer than `after` tokens. */
    long?: Price & {
        after: number;
    };
}
export interface SpendingCaps {
    tokens: number;
    dollars?: number;
}
export interface Spending {
    paidCalls: number;
    replayedCalls: number;
    /** As `tokensFor` counts them. */
    tokens: number;
    dollars: number;
    /** Models that were paid for and have no known price, so that `dollars` leaves them out. */
    unpriced?: string[];
}
export declare function totalSpending(parts: readonly (Partial<Spending> | undefined)[]): Spending;
/** `share` of what `spent` leaves of the caps. Their other settings stay. */
export declare function partOf<Whole extends SpendingCaps>(caps: Whole, share: number, spent?: Partial<SpendingAmount>): Whole;
/** The tokens that count against the budget: those read from a cache or written to it count in proportion to their price. */
export declare function tokensFor(usage: TokenUsage, price?: Price): number;
/** A price that names no discount for the cache gets none, so that a cap in money errs on the safe side. */
export declare function dollarsFor(usage: TokenUsage, price?: Price): number;
/** Where a price is unknown, money is left out of a report, since a part of the bill would read as the whole. */
export declare const priced: (spent: Spending) => Omit<Spending, "dollars"> & {
    dollars?: number;
};
/** Some local servers report no usage, and a cap must hold there too. */
export declare const billedUsage: ({ usage }: {
    usage: TokenUsage;
}, expected: TokenUsage) => TokenUsage;
/** A call that is about to be made. */
interface Purchase {
    model: string;
    price?: Price;
    expected: TokenUsage;
}
export declare const UNITS: readonly ["tokens", "dollars"];
export type SpendingUnit = (typeof UNITS)[number];
export type SpendingAmount = Record<SpendingUnit, number>;
export declare const inWords: (amount: number, unit: SpendingUnit) => string;
/** Counts what one part of a run spends, and stops it at its caps. */
export declare class Budget {
    #private;
    readonly spent: Spending;
    /** `setting` is what gave the caps, where that is not their own key under `budget`. */
    constructor(caps: SpendingCaps, setting?: string);
    /** Holds `expected` while the call runs, so that many calls at once cannot pass a cap together. */
    pay<T extends {
        usage: TokenUsage;
    }>({ model, price, expected }: Purchase, call: () => Promise<T>): Promise<T>;
    cap(unit: SpendingUnit): number;
    /** The cap that this much more would pass, if any. */
    passedBy(more: SpendingAmount): SpendingUnit | undefined;
    /** Diagnosis gets `share` of these caps, or what is left of them. */
    forDiagnosis(share: number): Budget;
}
export {};
