import type { Trace } from "../agents/agent.ts";
import { type Failure } from "../agents/failure-labels.ts";
import type { Finding } from "../gate/measure.ts";
import { type ScoredEpisode, type UnmeasuredEpisode } from "../gate/series.ts";
import { type Task } from "../tasks/task.ts";
export interface GradedEpisode extends ScoredEpisode {
    trace: Trace;
    /** What each check's grader said. */
    notes: readonly (string | undefined)[];
    /** In a chain, what the agent did in each step that it came to. */
    parts?: readonly Trace[];
}
export type Episode = GradedEpisode | UnmeasuredEpisode;
export type TaskFinding = Finding<Task, GradedEpisode>;
export declare const episodesOf: ({ episodes }: TaskFinding) => GradedEpisode[];
/** Undefined for an episode that passed every check that counts, and for one that was not measured. */
export declare function failureOf(task: Task, episode: Episode): Failure | undefined;
/** Equal for failures that one rule might mend. */
export declare const patternName: ({ pattern, call }: Failure) => string;
