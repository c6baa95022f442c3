import type { FailurePersistence } from "../errors.ts";
export declare const SIDES: readonly ["base", "head"];
export type Side = (typeof SIDES)[number];
export interface ScoredEpisode {
    /** One for each check, from 0 to 1. */
    scores: readonly number[];
    /** Equal on both sides when the change did not reach the episode. */
    fingerprint: string;
    /** What the agent used, where that is known. */
    tokens?: number;
    calls?: number;
}
export interface UnmeasuredEpisode {
    failure: string;
    persistence: FailurePersistence;
}
export declare const isScored: <T extends ScoredEpisode>(episode: T | UnmeasuredEpisode) => episode is T;
export interface EpisodePair<T extends ScoredEpisode = ScoredEpisode> {
    trial: number;
    base: T;
    head: T;
}
export interface StopReason extends UnmeasuredEpisode {
    /** Base cannot measure the task either, and never will, so it is no fault of the change. */
    excused: boolean;
}
/** How many trials to run on both sides, and on each alone. */
export type TrialBatch = Partial<Record<"pairs" | Side, number>>;
/** One task's trials. A trial that a side could not measure is passed over, never scored. */
export declare class TrialSeries<T extends ScoredEpisode = ScoredEpisode> {
    #private;
    /** Trials that were meant for both sides before either ran. */
    readonly pairs: EpisodePair<T>[];
    /** Those of the pairs, and those that a side ran alone. */
    readonly episodes: Record<Side, T[]>;
    readonly lostOnOneSide: (UnmeasuredEpisode & {
        side: Side;
    })[];
    /** How many episodes each side could not measure. */
    readonly unmeasured: Record<Side, number>;
    /** Why no more trials can be had. */
    stopReason?: StopReason;
    /** How many trials were asked for. */
    length: number;
    constructor(run: (side: Side, trial: number) => Promise<T | UnmeasuredEpisode>, firstFreshTrial: number);
    /** Runs the trials at once. Where one is lost, a pair takes its place, since only that can tell if one side is to blame. */
    run({ pairs, base, head }: TrialBatch): Promise<void>;
}
