import type { GradedEpisode } from "../../episodes/episode.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { listingFor, type Variant } from "../../episodes/variant.ts";
import { isScored, type UnmeasuredEpisode } from "../../gate/series.ts";
import { scoreOf } from "../../gate/total-test.ts";
import type { Task } from "../../tasks/task.ts";
import { chainFrom, installedTogether, type TaskPool, taskFor } from "./pool.ts";
import type { ChainDraw, Sampler } from "./tally.ts";

/** Some tasks in one trial: each alone, and all as one chain. */
export interface ChainRun {
  tasks: readonly Task[];
  alone: GradedEpisode[];
  /** The chain's episode, step by step. */
  chained: GradedEpisode[];
}

/** Where chains are run. */
export interface ChainContext {
  runner: EpisodeRunner;
  variant: Variant;
  pool: TaskPool;
}

export const tasksOf = (pool: TaskPool, { from, to, trial }: ChainDraw): Task[] =>
  [from, to].map((skill) => taskFor(pool, skill, trial));

/** The tasks alone go first: the chain then replays its first step, and is not paid for if they cannot be measured. */
export async function runBothWays(
  { runner, variant }: ChainContext,
  tasks: readonly Task[],
  trial: number,
): Promise<ChainRun | UnmeasuredEpisode> {
  const { library } = variant;
  const chain = chainFrom(tasks);
  const listing = listingFor(library, chain);
  // A skill of two plugins brings both listings to a chain, and the other task must see them alone too.
  const isUsual = tasks.every((task) => listingFor(library, task).id === listing.id);
  const given = isUsual ? variant : { ...variant, library: installedTogether(listing) };
  const alone = await Promise.all(tasks.map((task) => runner.run({ task, variant: given, trial })));
  if (!alone.every(isScored)) return alone.find((episode) => !isScored(episode)) as UnmeasuredEpisode;
  const episode = await runner.runAnew({ task: chain, variant: given, trial });
  if (!isScored(episode)) return episode;
  const chained = tasks.map((_, step): GradedEpisode => {
    const own = <T>(values: readonly T[]): T[] => values.filter((_, check) => chain.checks[check]?.step === step);
    const trace = episode.parts?.[step] ?? { ...episode.trace, steps: [], loaded: [] };
    return { ...episode, trace, scores: own(episode.scores), notes: own(episode.notes) };
  });
  return { tasks, alone, chained };
}

export const scoresOf = (run: ChainRun, way: "alone" | "chained"): number[] =>
  run[way].map((episode, step) => scoreOf(episode, run.tasks[step]?.checks ?? []));

export function samplerOn(ground: ChainContext): Sampler {
  return async (draw) => {
    const run = await runBothWays(ground, tasksOf(ground.pool, draw), draw.trial);
    if ("failure" in run) return run;
    return { alone: scoresOf(run, "alone") as [number, number], chained: scoresOf(run, "chained") as [number, number] };
  };
}
