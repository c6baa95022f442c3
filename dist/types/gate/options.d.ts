import type { Measurement } from "./measure.ts";
import type { ScoredEpisode, Side, TrialSeries, UnmeasuredEpisode } from "./series.ts";
export interface GateTask {
    checks: readonly {
        weight: number;
        aboutLoading?: boolean;
    }[];
    critical: boolean;
}
/**
 * Only `counted` tasks make the total and can settle the verdict. The others' losses are confirmed check by check, for
 * the caller to judge. A `guard` is searched for losses alone, and of a `shown` task it is also asked whether head passes.
 */
export type TaskRole = "counted" | "guard" | "shown";
export interface MeasureOptions<Task extends GateTask, T extends ScoredEpisode> {
    tasks: readonly Task[];
    run(task: Task, side: Side, trial: number): Promise<T | UnmeasuredEpisode>;
    /** The task's first trial with no skills. It only steers. */
    runWithoutSkills?(task: Task): Promise<ScoredEpisode | UnmeasuredEpisode>;
    /** Numbers the trials after the first. The same for the same two libraries, in either order. */
    firstFreshTrial: number;
    /** Whether the task is about a changed skill, and so counts as reached even if its first trial saw no change. */
    isTargeted(task: Task): boolean;
    roleOf?(task: Task): TaskRole;
    /** For a run's one further measurement, of guards that base is known to pass. It has an error rate of its own. */
    lossesOnly?: boolean;
    /** Whether what is confirmed so far blocks. By default, a net loss or a drop of the total does. */
    blocks?(sofar: Measurement<Task, T>): boolean;
    /** Where the tasks are a part of the sample: how many times larger that is. */
    scale?: number;
}
/** A task while it is measured. */
export interface TaskState<Task extends GateTask = GateTask, T extends ScoredEpisode = ScoredEpisode> {
    task: Task;
    role: TaskRole;
    series: TrialSeries<T>;
    reached: boolean;
    withoutSkills?: ScoredEpisode | UnmeasuredEpisode;
}
