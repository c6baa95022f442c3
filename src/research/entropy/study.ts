import { EpisodeRunner, type RunnerOptions } from "../../episodes/runner.ts";
import { InputError } from "../../errors.ts";
import { sortBy, unique } from "../../lists.ts";
import { priced } from "../../models/budget.ts";
import { counted, listed } from "../../words.ts";
import type { RatedPair } from "../switches/formulas.ts";
import { type ChainContext, samplerOn } from "../switches/sampler.ts";
import { survey } from "../switches/survey.ts";
import { runBenchmark } from "./benchmark.ts";
import { type ChainRecipe, compose } from "./compose.ts";
import { factorisationError, hardestSwitches, pairReports } from "./pairs.ts";
import type { Study } from "./prepare.ts";
import type { EntropyReport } from "./schema.ts";
import { exportablePool, exportTraining, type TrainingSet } from "./training/export.ts";

const BENCHMARK_STEPS = 4;
const TRAINING_STEPS = [2, 3, 4];

export interface ChainExportOptions {
  /** How many chains to compose into a benchmark. */
  compose?: number;
  /** How many chains to export for training. */
  export?: number;
  /** The length of those chains. */
  steps?: number;
}

export interface StudyResults {
  report: EntropyReport;
  training?: TrainingSet;
}

/** The way through: pairs → hardest switches → benchmark and training set. */
export async function runStudy(
  study: Study,
  extras: ChainExportOptions,
  options: RunnerOptions,
): Promise<StudyResults> {
  refuseImpossible(study, extras);
  return EpisodeRunner.with(study.config, options, async (runner) => {
    const ground = { runner, variant: study.variant, pool: study.pool };
    const findings = await runOnce(ground, study, extras);
    if (runner.tape.retiredModels().length === 0) return findings;
    // An old model's tasks alone must not be compared with a new one's chains.
    runner.forgetEpisodes();
    return runOnce(ground, study, extras);
  });
}

/** Before any call is paid for. */
function refuseImpossible({ pool, design }: Study, extras: ChainExportOptions): void {
  const free = (): RatedPair[] => design.pairs.map((pair) => ({ ...pair, entropy: 1 }));
  const wanted = [
    { asked: extras.compose, pool: () => pool, steps: extras.steps ?? BENCHMARK_STEPS },
    { asked: extras.export, pool: () => exportablePool(pool), steps: extras.steps ?? 2 },
  ];
  for (const { asked, pool, steps } of wanted) {
    if (asked === undefined || compose(pool(), free(), { chains: 3, steps: [steps], seed: 0 }).length > 0) continue;
    throw new InputError(`There are too few tasks for a chain of ${steps} steps. Add tasks, or lower --steps.`);
  }
}

async function runOnce(ground: ChainContext, study: Study, extras: ChainExportOptions): Promise<StudyResults> {
  const { config, design, pool } = study;
  const surveyed = await survey(design, samplerOn(ground));
  const { ledger } = surveyed;
  const pairs = pairReports(design.pairs, surveyed);
  const hardest = await hardestSwitches(ground, surveyed);
  const recipe = (chains: number, usual: number[]): ChainRecipe => ({
    chains,
    steps: extras.steps ? [extras.steps] : usual,
    seed: config.seed,
  });
  // With no pair there is no chain, and an empty file would take the place of an earlier run's.
  const canGoOn = !ledger.halt && pairs.length > 0;
  const composed =
    extras.compose === undefined || !canGoOn
      ? undefined
      : await runBenchmark(ground, compose(pool, pairs, recipe(extras.compose, [BENCHMARK_STEPS])));
  const exported =
    extras.export === undefined || !canGoOn
      ? undefined
      : await exportTraining(ground, { config, pairs, recipe: recipe(extras.export, TRAINING_STEPS) });

  const failures = [...(composed?.failures ?? []), ...(exported?.failures ?? [])];
  const halt = ledger.halt ?? failures.find(({ persistence }) => persistence === "halted")?.failure;
  const reasons = unique([...ledger.failures, ...failures.map(({ failure }) => failure)]).filter((one) => one !== halt);
  const missing = design.pairs.length - pairs.length;
  const isPartial =
    composed?.benchmark.chains.some(({ samples }) => samples === 0) ||
    exported?.failures.some(({ persistence }) => persistence !== "lasting");
  const domains = surveyed.factorisation?.domains ?? design.domains;
  const skills = [...domains].map(([name, domain]) => ({ name, domain, tasks: pool.tasks.get(name)?.length ?? 0 }));
  const neverPass = [...design.domains.keys()].filter((name) => ledger.passesAlone.get(name) === false);
  const cost = priced(ground.runner.budget.spent);
  const notes = [
    halt,
    missing > 0 && `${counted(missing, "pair")} could not be measured.`,
    reasons.length > 0 && `Some chains were left out. ${listed(reasons.sort(), 3)}`,
    neverPass.length > 0 && `No task passed alone, so no switch to these could look costly: ${listed(neverPass)}.`,
    ...(exported?.notes ?? []),
    ...study.notes,
  ];
  const report: EntropyReport = {
    version: 1,
    model: config.model,
    agent: config.agent,
    revision: study.revision,
    complete: !halt && missing === 0 && !isPartial,
    skills: sortBy(skills, ({ domain, name }) => `${domain}\n${name}`),
    pairs,
    hardest,
    chains: { run: ledger.chains, allPairs: design.pairs.length * design.trials },
    factorisation: factorisationError(surveyed),
    benchmark: composed?.benchmark,
    cost,
    notes: notes.filter((note) => typeof note === "string"),
  };
  return { report, training: exported?.set };
}
