import type { Episode, GradedEpisode } from "../episodes/episode.ts";
import { type EpisodeRunner, PRIORITY } from "../episodes/runner.ts";
import { type Measurement, measure } from "../gate/measure.ts";
import type { MeasureOptions } from "../gate/options.ts";
import type { Side } from "../gate/series.ts";
import { smallestHarmOf } from "../gate/simulate.ts";
import { type Condition, underEachCondition } from "../library/conditions.ts";
import { type Library, NO_SKILLS } from "../library/library.ts";
import type { Task } from "../tasks/task.ts";
import { listed } from "../words.ts";
import { type Comparison, roleIn, targetedBy } from "./comparison.ts";
import { decideOnCounted, withoutFalseFindings } from "./verdict.ts";

export type FirstTrial = Record<Side, Partial<Record<Condition, Episode>>>;

export interface Trials {
  measurement: Measurement<Task, GradedEpisode>;
  firsts: Map<Task, FirstTrial>;
  notes: string[];
}

export async function runTrials(runner: EpisodeRunner, comparison: Comparison): Promise<Trials> {
  const trials = await runOnce(runner, comparison);
  const retired = runner.tape.retiredModels();
  if (retired.length === 0) return trials;
  // The tape now misses the old model's replies and has the new one's, so this pays only for what was stale.
  runner.forgetEpisodes();
  const notes = [`The provider no longer answers with ${listed(retired)}, so its recorded episodes were run again.`];
  return { ...(await runOnce(runner, comparison)), notes };
}

async function runOnce(runner: EpisodeRunner, comparison: Comparison): Promise<Trials> {
  const measurement = await runGate(runner, comparison);
  // The other two conditions help to explain a change, so a run that confirms none does not pay for them.
  const changed = measurement.total.dropped || measurement.findings.some(({ confirmed }) => confirmed.length > 0);
  const firsts = await runConditions(runner, comparison, changed || comparison.explain.earnings);
  const total = {
    ...measurement.total,
    smallestHarm: changed ? undefined : await smallestHarmOf(measurement.findings),
  };
  return { measurement: { ...measurement, total }, firsts, notes: [] };
}

export const gateOn = (runner: EpisodeRunner, comparison: Comparison): MeasureOptions<Task, GradedEpisode> => ({
  tasks: comparison.tasks,
  run: (task, side, trial) =>
    runner.run({ task, variant: comparison[side], trial, priority: trial === 0 ? PRIORITY.first : PRIORITY.retry }),
  firstFreshTrial: comparison.firstFreshTrial,
  isTargeted: targetedBy(comparison),
  runWithoutSkills: (task) =>
    runner.run({
      task,
      variant: { ...comparison.base, library: NO_SKILLS },
      trial: 0,
      priority: PRIORITY.retry,
    }),
  roleOf: (task) => roleIn(comparison, task),
  blocks: (sofar) => decideOnCounted(comparison, withoutFalseFindings(comparison, sofar)).verdict === "block",
});

export const runGate = async (runner: EpisodeRunner, comparison: Comparison): Promise<Trials["measurement"]> =>
  measure(gateOn(runner, comparison));

async function runConditions(runner: EpisodeRunner, comparison: Comparison, all: boolean): Promise<Trials["firsts"]> {
  const { base, head, tasks } = comparison;
  const others = all ? { base: underEachCondition(base.library), head: underEachCondition(head.library) } : undefined;
  async function runSide(task: Task, side: Side): Promise<FirstTrial[Side]> {
    const run = (library: Library): Promise<Episode> =>
      runner.run({
        task,
        variant: { ...comparison[side], library },
        trial: 0,
        priority: PRIORITY.shown,
      });
    const { library } = comparison[side];
    if (!others) return { full: await run(library) };
    const [none, descriptions, full] = await Promise.all([
      run(others[side].none),
      run(others[side].descriptions),
      run(library),
    ]);
    return { none, descriptions, full };
  }
  const rows = tasks.map(async (task): Promise<[Task, FirstTrial]> => {
    const [onBase, onHead] = await Promise.all([runSide(task, "base"), runSide(task, "head")]);
    return [task, { base: onBase, head: onHead }];
  });
  return new Map(await Promise.all(rows));
}
