import { comparisonOf } from "../../compare/comparison.ts";
import type { loadRevision } from "../../compare/load.ts";
import { runGate } from "../../compare/trials.ts";
import { decideOnTasks, type TaskRules, type Verdict } from "../../compare/verdict.ts";
import type { GradedEpisode } from "../../episodes/episode.ts";
import { EpisodeRunner, type RunnerOptions } from "../../episodes/runner.ts";
import type { Variant } from "../../episodes/variant.ts";
import { InputError } from "../../errors.ts";
import { textFile } from "../../files.ts";
import { measure } from "../../gate/measure.ts";
import { isScored, type UnmeasuredEpisode } from "../../gate/series.ts";
import { disagreement } from "../../gate/statistics.ts";
import { rowOf } from "../../gate/total-test.ts";
import { assembleLibrary, type Library, NO_SKILLS } from "../../library/library.ts";
import { formatSkill } from "../../library/skill.ts";
import { mean, range, sortBy, sum } from "../../lists.ts";
import type { Spending } from "../../models/budget.ts";
import { pick, seededRandom } from "../../random.ts";
import type { Task } from "../../tasks/task.ts";

const SIMULATED_PULL_REQUESTS = 500;

export interface Calibration {
  version: 1;
  tasks: number;
  /** On each of the library and the placebo. */
  trials: number;
  /** What the gate itself made of the placebo. */
  placeboVerdict: Verdict;
  /** The share of checks on which two runs disagree. */
  flipRate: number;
  flakiest: { id: string; check: string; passed: number; trials: number }[];
  /** Every trial gave the same grades with no skills as with the library. */
  unaffected: { id: string; always: "passes" | "fails" }[];
  unmeasured: { id: string; reason: string }[];
  /** Shares of simulated harmless pull requests, drawn from the measured episodes, that are blocked. */
  falseBlocks: { pullRequests: number; gate: number; oneRun: number };
  cost: Spending;
}

interface Sampled {
  task: Task;
  episodes: GradedEpisode[];
  withNoSkills: GradedEpisode[];
  failed?: UnmeasuredEpisode;
}

/** An edit that reaches every task and means nothing: one description gains or loses its full stop. */
function placeboOf(library: Library): Library {
  const [skill] = library.skills;
  if (!skill) throw new InputError('The library has no valid skill. Run "regression-tax lint" to see why.');
  const description = skill.description.endsWith(".") ? skill.description.slice(0, -1) : `${skill.description}.`;
  const text = formatSkill({ ...skill, description });
  return assembleLibrary(new Map([...library.files, [skill.path, textFile(text)]]));
}

/** Measures the noise of one revision's library and tasks. */
export function calibrate(
  { variant: base, tasks, project, revision }: Awaited<ReturnType<typeof loadRevision>>,
  trials: number,
  options: RunnerOptions,
): Promise<Calibration> {
  const { config } = project;
  const head = { ...base, library: placeboOf(base.library) };
  const heading = { command: "audit", revisions: { base: revision, head: "a placebo" } } as const;
  const comparison = comparisonOf({ base, head, tasks, config, heading });
  const numbers = range(trials).map((index) => (index === 0 ? 0 : comparison.firstFreshTrial + index));
  return EpisodeRunner.with(config, options, async (runner) => {
    async function sample(task: Task): Promise<Sampled> {
      const run = (variants: Variant[]) =>
        Promise.all(variants.flatMap((variant) => numbers.map((trial) => runner.run({ task, variant, trial }))));
      // With no skills nothing can be loaded, so a task about loading alone has nothing to show there.
      const withoutSkills = task.checks.every(({ aboutLoading }) => aboutLoading)
        ? []
        : [{ ...base, library: NO_SKILLS }];
      const [own, bare] = await Promise.all([run([base, head]), run(withoutSkills)]);
      const failed = [...own, ...bare].find((episode): episode is UnmeasuredEpisode => !isScored(episode));
      return { task, episodes: own.filter(isScored), withNoSkills: bare.filter(isScored), failed };
    }
    const [measurement, all] = await Promise.all([runGate(runner, comparison), Promise.all(tasks.map(sample))]);
    const measured = all.filter(({ episodes }) => episodes.length > trials);
    const noise = measured.flatMap(noiseOf);
    const worst = sortBy(
      noise.filter(({ flips }) => flips > 0),
      ({ flips }) => -flips,
    );
    return {
      version: 1,
      tasks: measured.length,
      trials,
      placeboVerdict: decideOnTasks(measurement, config.gate).verdict,
      flipRate: mean(noise.map(({ flips }) => flips)),
      flakiest: worst.slice(0, 10).map(({ flips: _, ...check }) => check),
      unaffected: measured.flatMap(unaffected),
      unmeasured: all
        .filter((entry) => !measured.includes(entry))
        .map(({ task, failed }) => ({ id: task.id, reason: failed?.failure ?? "" })),
      falseBlocks: await simulate(measured, config.gate),
      cost: runner.budget.spent,
    };
  });
}

function noiseOf({ task, episodes }: Sampled): (Calibration["flakiest"][number] & { flips: number })[] {
  return task.checks.flatMap(({ label, weight }, check) => {
    const scores = episodes.map((episode) => episode.scores[check] ?? 0);
    return weight > 0
      ? [{ id: task.id, check: label, passed: sum(scores), trials: scores.length, flips: disagreement(scores) }]
      : [];
  });
}

function unaffected({ task, episodes, withNoSkills }: Sampled): Calibration["unaffected"] {
  const grades = new Set([...episodes, ...withNoSkills].map(({ scores }) => scores.join()));
  if (withNoSkills.length === 0 || grades.size > 1) return [];
  return [{ id: task.id, always: withNoSkills[0]?.scores.every((score) => score === 1) ? "passes" : "fails" }];
}

async function simulate(sampled: readonly Sampled[], rules: TaskRules): Promise<Calibration["falseBlocks"]> {
  const random = seededRandom("calibrate");
  const tasks = sampled.map(({ task, episodes }) => ({ ...task, episodes }));
  const blocked = { gate: 0, oneRun: 0 };
  for (const _ of range(SIMULATED_PULL_REQUESTS)) {
    const measurement = await measure({
      tasks,
      run: async ({ episodes }) => pick(episodes, random),
      firstFreshTrial: 0,
      isTargeted: () => true,
    });
    blocked.gate += Number(decideOnTasks(measurement, rules).verdict === "block");
    const changes = measurement.findings.flatMap(({ task, pairs }) =>
      rowOf(pairs.slice(0, 1), task.checks).map(({ base, head }) => head - base),
    );
    blocked.oneRun += Number(sum(changes) < -1e-9);
  }
  const pullRequests = SIMULATED_PULL_REQUESTS;
  return { pullRequests, gate: blocked.gate / pullRequests, oneRun: blocked.oneRun / pullRequests };
}
