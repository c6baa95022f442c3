import type { HarmChances } from "./doubt.ts";
import type { EpisodePair, ScoredEpisode } from "./series.ts";
type Weights = readonly {
    weight: number;
}[];
/** The weighted share of the checks that an episode passed. */
export declare function scoreOf({ scores }: ScoredEpisode, checks: Weights): number;
/** One task's scores, in each of its pairs. */
export type TaskScores = readonly {
    base: number;
    head: number;
}[];
export declare const rowOf: (pairs: readonly EpisodePair[], checks: Weights) => TaskScores;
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
export declare function totalOf(rows: readonly TaskScores[]): TotalChange;
/** The logarithm of what these pairs pay on a drop of the total, given what was expected of each check before they ran. */
export declare function logPayoffOf(pairs: readonly EpisodePair[], expected: readonly {
    check: number;
    doubt: HarmChances;
}[]): number;
export {};
