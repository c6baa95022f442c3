import { type ScorePair } from "./evidence.ts";
import type { TaskState } from "./options.ts";
import type { EpisodePair, Side } from "./series.ts";
export declare const DIRECTIONS: readonly ["lost", "won"];
export type Direction = (typeof DIRECTIONS)[number];
/** That one check of a task was lost, or won. */
export interface CheckChange {
    check: number;
    direction: Direction;
}
export declare const SIDES_OF: Record<Direction, {
    better: Side;
    worse: Side;
}>;
export declare const contrastsOf: (pairs: readonly EpisodePair[], { check, direction }: CheckChange) => ScorePair[];
/** A check that is not yet bet on, and how much it is suspected. */
export interface SuspectedCheck {
    state: TaskState;
    check: number;
    suspicion: number;
}
/**
 * The one error budget for changes in one direction: a sum of 1, staked on checks and on the total. Where the sides
 * are alike, it ever grows to `1 / errorRate` with a chance of at most `errorRate`, and nothing is confirmed before that.
 */
export declare class ErrorBudget {
    #private;
    constructor(direction: Direction, errorRate: number, onTotal?: number);
    /** Stakes on the tasks whose first fresh pair comes next, each check by its share of all suspicion. */
    stake(suspects: readonly SuspectedCheck[], starting: ReadonlySet<TaskState>): void;
    /** Confirms what the pairs so far allow. `total` is what a stake of 1 on a drop of the total has become. */
    confirm(total?: number): void;
    confirmedOf(state: TaskState): CheckChange[];
    /** Whether a change is proved that the named checks do not account for. `total` is over the `rest` of the tasks. */
    provesMore(rest: ReadonlySet<TaskState>, total: number): boolean;
}
