import { Document } from "yaml";
import type { GradedEpisode } from "../../episodes/episode.ts";
import type { UnmeasuredEpisode } from "../../gate/series.ts";
import { mean, range, sum } from "../../lists.ts";
import { LEVELS } from "../switches/formulas.ts";
import { type ChainContext, type ChainRun, runBothWays, scoresOf } from "../switches/sampler.ts";
import type { ComposedChain } from "./compose.ts";
import type { Benchmark, BenchmarkResult } from "./schema.ts";

/** As in the paper. */
const SAMPLES = 4;
/** Past the survey's trials, whose luck chose the levels. */
const FIRST_TRIAL = 100;

/** Asks each chain step by step in isolation, and as one conversation. */
export async function runBenchmark(
  ground: ChainContext,
  composed: readonly ComposedChain[],
): Promise<{ benchmark: Benchmark; failures: UnmeasuredEpisode[] }> {
  const played = await Promise.all(
    composed.map(async (chain) => {
      const results = await Promise.all(range(SAMPLES).map((n) => runBothWays(ground, chain.tasks, FIRST_TRIAL + n)));
      const failures = results.filter((result) => "failure" in result);
      return { ...chain, runs: results.filter((result) => "tasks" in result), failures };
    }),
  );
  const resultOver = (chains: typeof played): BenchmarkResult => resultOf(chains.flatMap(({ runs }) => runs));
  const levels = LEVELS.flatMap((level) => {
    const own = played.filter((chain) => chain.level === level);
    const entropies = own.map(({ entropy }) => entropy);
    const entropy = { low: Math.min(...entropies), high: Math.max(...entropies) };
    return own.length > 0 ? [{ level, chains: own.length, entropy, ...resultOver(own) }] : [];
  });
  const chains = played.map(({ level, entropy, skills, tasks, runs }) => ({
    level,
    entropy,
    skills,
    tasks: tasks.map(({ id }) => id),
    ...resultOf(runs),
  }));
  return { benchmark: { ...resultOver(played), levels, chains }, failures: played.flatMap(({ failures }) => failures) };
}

function resultOf(runs: readonly ChainRun[]): BenchmarkResult {
  const [alone = [], chained = []] = (["alone", "chained"] as const).map((way) =>
    runs.map((run) => scoresOf(run, way)),
  );
  const share = (values: number[]): number | null => (values.length > 0 ? mean(values) : null);
  const summary = (scores: number[][], wrong: (run: ChainRun) => number): BenchmarkResult["alone"] => ({
    accuracy: share(scores.flat()),
    complete: share(scores.map((own) => Number(own.every((score) => score === 1)))),
    wrongSkill: sum(runs.map(wrong)),
  });
  const at = (scores: number[][], step: number): number => mean(scores.flatMap((own) => own[step] ?? []));
  const longest = runs.reduce((most, { tasks }) => Math.max(most, tasks.length), 0);
  return {
    samples: runs.length,
    steps: alone.flat().length,
    alone: summary(alone, (run) => countWrong(run, (step) => run.alone.slice(step, step + 1))),
    chained: summary(chained, (run) => countWrong(run, (step) => run.chained.slice(0, step + 1))),
    byStep: range(longest).map((step) => ({ alone: at(alone, step), chained: at(chained, step) })),
  };
}

/** A step used the wrong skill if its conversation so far holds another skill's body, and not its own. */
function countWrong({ tasks }: ChainRun, conversationTo: (step: number) => GradedEpisode[]): number {
  return tasks.filter(({ skill = "" }, step) => {
    const loaded = conversationTo(step).flatMap(({ trace }) => trace.loaded);
    return loaded.length > 0 && !loaded.includes(skill);
  }).length;
}

/** A task file whose steps name the suite's own tasks, so it holds no copy that could go stale. */
export function benchmarkFile({ chains }: Benchmark): string {
  const tasks = LEVELS.flatMap((level) =>
    chains
      .filter((chain) => chain.level === level)
      .map((chain, index) => ({ id: `${level}-entropy-${index + 1}`, steps: chain.tasks.map((task) => ({ task })) })),
  );
  const document = new Document(tasks);
  document.commentBefore =
    " Put this file beside your other tasks, as evals/chains.tasks.yml, to have the gate run it.";
  return document.toString();
}
