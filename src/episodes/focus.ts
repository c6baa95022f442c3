import { unique } from "../lists.ts";
import type { GradedEpisode, TaskFinding } from "./episode.ts";

/**
 * A chain's finding as if the chain ended with the first step that changed. Experiments then pay for no later step,
 * a probe's words go to that step, and the traces that suggest a mechanism are that step's.
 */
export function focusOnChangedStep(finding: TaskFinding): TaskFinding {
  const { task, pairs } = finding;
  if (!task.steps || finding.confirmed.length === 0) return finding;
  const stepOf = (check: number): number => task.checks[check]?.step ?? 0;
  const step = Math.min(...finding.confirmed.map(({ check }) => stepOf(check)));

  function narrowed(episode: GradedEpisode): GradedEpisode {
    const parts = episode.parts?.slice(0, step + 1) ?? [];
    // An earlier step's skill is still in context, and may be the culprit.
    const loaded = unique(parts.flatMap((part) => part.loaded));
    return { ...episode, trace: { ...(parts.at(-1) ?? episode.trace), loaded } };
  }

  return {
    ...finding,
    task: { ...task, checks: task.checks.filter((_, check) => stepOf(check) <= step) },
    confirmed: finding.confirmed.filter(({ check }) => stepOf(check) === step),
    episodes: { base: finding.episodes.base.map(narrowed), head: finding.episodes.head.map(narrowed) },
    pairs: pairs.map((pair) => ({ ...pair, base: narrowed(pair.base), head: narrowed(pair.head) })),
  };
}
