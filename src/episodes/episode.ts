import type { Trace } from "../agents/agent.ts";
import { type Failure, labelFailure } from "../agents/failure-labels.ts";
import type { Finding } from "../gate/measure.ts";
import { isScored, type ScoredEpisode, type UnmeasuredEpisode } from "../gate/series.ts";
import { counts, type Task } from "../tasks/task.ts";

export interface GradedEpisode extends ScoredEpisode {
  trace: Trace;
  /** What each check's grader said. */
  notes: readonly (string | undefined)[];
  /** In a chain, what the agent did in each step that it came to. */
  parts?: readonly Trace[];
}

export type Episode = GradedEpisode | UnmeasuredEpisode;

export type TaskFinding = Finding<Task, GradedEpisode>;

export const episodesOf = ({ episodes }: TaskFinding): GradedEpisode[] => [...episodes.base, ...episodes.head];

/** Undefined for an episode that passed every check that counts, and for one that was not measured. */
export function failureOf(task: Task, episode: Episode): Failure | undefined {
  if (!isScored(episode)) return undefined;
  const failed = task.checks.find((check, index) => counts(check) && (episode.scores[index] ?? 0) < 1);
  if (!failed) return undefined;
  // In a chain, it is the step with the first failed check that is labelled.
  const step = failed.step ?? 0;
  return labelFailure(episode.parts?.[step] ?? episode.trace, [...(task.steps?.[step] ?? task).files.keys()]);
}

/** Equal for failures that one rule might mend. */
export const patternName = ({ pattern, call }: Failure): string => (call ? `${pattern} (${call.tool})` : pattern);
