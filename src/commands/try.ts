import { type LoadedRevision, loadRevision } from "../compare/load.ts";
import { episodeReport } from "../compare/task-report.ts";
import { EpisodeRunner, type RunnerOptions } from "../episodes/runner.ts";
import { InputError } from "../errors.ts";
import { isScored, type UnmeasuredEpisode } from "../gate/series.ts";
import { priced } from "../models/budget.ts";
import { nearestIds, showTriedTask, type TriedTask } from "../report/explain.ts";
import { inert, paintFor } from "../report/plain.ts";
import { clipped } from "../words.ts";
import { type CommonOptions, EXIT, placeOf, withProgress } from "./session.ts";

export async function tryOne(id: string, options: CommonOptions & { trial: number }): Promise<number> {
  const { root, configFile, stateFolder } = await placeOf(options);
  const loaded = await loadRevision({ root, configFile });
  for (const note of loaded.notes) console.error(inert(note));
  const tried = await withProgress({ stateFolder }, (runner) =>
    tryTask(loaded, { id, trial: options.trial - 1 }, runner),
  );
  if ("failure" in tried) {
    console.error(inert(`Not measured. ${tried.failure}`));
    return EXIT.inconclusive;
  }
  process.stdout.write(showTriedTask(tried, paintFor(process.stdout)));
  return EXIT.pass;
}

/** Runs one task once under the full library. Trial 0 is a check's first trial too, so either replays the other's. */
export async function tryTask(
  { project, variant }: LoadedRevision,
  { id, trial }: { id: string; trial: number },
  options: RunnerOptions,
): Promise<TriedTask | UnmeasuredEpisode> {
  const {
    config,
    suite: { tasks },
  } = project;
  const task = tasks.find((candidate) => candidate.id === id);
  if (!task) throw new InputError(`There is no task "${clipped(id, 100)}". ${nearestIds(tasks, id)}`);
  return EpisodeRunner.with(config, options, async (runner) => {
    const episode = await runner.run({ task, variant, trial });
    if (!isScored(episode)) return episode;
    const cost = priced(runner.budget.spent);
    return { id, checks: task.checks, episode: episodeReport(task, episode), cost };
  });
}
