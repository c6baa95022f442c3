import type { GateTask, MeasureOptions, TaskRole } from "./options.ts";
import { type EpisodePair, type ScoredEpisode, type Side, type StopReason } from "./series.ts";
import { type CheckChange } from "./task-test.ts";
import { type Total } from "./total-test.ts";
import { type UsageComparison } from "./usage.ts";
export declare const OUTCOMES: readonly ["regression", "gain", "retained", "residual", "flaky", "unmeasured"];
export type Outcome = (typeof OUTCOMES)[number];
export interface Finding<Task extends GateTask = GateTask, T extends ScoredEpisode = ScoredEpisode> {
    task: Task;
    role: TaskRole;
    outcome: Outcome;
    pairs: readonly EpisodePair<T>[];
    /** Those of the pairs, and those that a side ran alone. */
    episodes: Record<Side, readonly T[]>;
    reached: boolean;
    /** The checks that decide a regression or a gain. */
    confirmed: readonly CheckChange[];
    /** Their share of the task's score, negative for a loss. A won check on loading is worth nothing beside other checks. */
    scoreChange: number;
    stopReason?: StopReason;
}
export interface Measurement<Task extends GateTask = GateTask, T extends ScoredEpisode = ScoredEpisode> {
    findings: Finding<Task, T>[];
    /** Over the reached tasks that count and have no confirmed change. */
    total: Total;
    /** Over the reached tasks that count. */
    usage?: UsageComparison;
    /** Why a pass cannot be trusted: a halt left a doubt, or head alone kept losing trials. */
    interruption?: string;
}
/** Spends trials where the doubt is. Every choice follows from scores, never from timing, so a re-run is the same run. */
export declare function measure<Task extends GateTask, T extends ScoredEpisode>(options: MeasureOptions<Task, T>): Promise<Measurement<Task, T>>;
export declare const countOf: (findings: readonly {
    outcome: Outcome;
}[], outcome: Outcome) => number;
export declare const netOf: (findings: readonly {
    outcome: Outcome;
}[]) => number;
export declare const isUnchanged: (outcome: Outcome) => boolean;
