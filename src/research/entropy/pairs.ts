import type { Step } from "../../agents/agent.ts";
import type { GradedEpisode } from "../../episodes/episode.ts";
import { mean, sortBy } from "../../lists.ts";
import type { Task } from "../../tasks/task.ts";
import { clipped } from "../../words.ts";
import { accuraciesOf, entropyInterval, pairKey } from "../switches/formulas.ts";
import { type ChainContext, runBothWays, tasksOf } from "../switches/sampler.ts";
import { mostTelling, type PairTally, type Survey } from "../switches/survey.ts";
import { entropyOf, looksCostly, type MeasuredChain, type SkillPair } from "../switches/tally.ts";
import type { EntropyReport, HardSwitch, PairReport, StepEpisode } from "./schema.ts";

const MOST_SWITCHES = 10;
const MOST_CHARACTERS = 4000;

const hasSamples = ({ samples }: PairTally): boolean => samples.length > 0;

function measuredReport(tally: PairTally, { factorisation }: Survey): PairReport {
  const { from, to, samples, confirmed = false } = tally;
  return {
    from,
    to,
    entropy: entropyOf(tally),
    basis: "measured",
    chains: samples.length,
    confirmed,
    interval: entropyInterval(samples),
    accuracy: { ...accuraciesOf(samples), second: mean(samples.map(({ chained }) => chained[1])) },
    predicted: factorisation?.predict(tally),
  };
}

export function pairReports(pairs: readonly SkillPair[], survey: Survey): PairReport[] {
  const measured = new Map(survey.measured.filter(hasSamples).map((tally) => [pairKey(tally.from, tally.to), tally]));
  const reports = pairs.flatMap(({ from, to }): PairReport[] => {
    const tally = measured.get(pairKey(from, to));
    if (tally) return [measuredReport(tally, survey)];
    const entropy = survey.factorisation?.predict({ from, to });
    return entropy === undefined ? [] : [{ from, to, entropy, basis: "predicted", chains: 0, confirmed: false }];
  });
  return sortBy(reports, ({ entropy }) => -entropy);
}

export function factorisationError({ measured, factorisation }: Survey): EntropyReport["factorisation"] {
  if (!factorisation) return undefined;
  const errors = measured.flatMap((tally) => {
    const predicted = tally.isSpotCheck && hasSamples(tally) ? factorisation.predict(tally) : undefined;
    return predicted === undefined ? [] : Math.abs(predicted - entropyOf(tally));
  });
  return { spotChecks: errors.length, meanError: errors.length > 0 ? mean(errors) : undefined };
}

/** A survey keeps only scores, so the episodes are played once more, from the tape. */
export function hardestSwitches(ground: ChainContext, survey: Survey): Promise<HardSwitch[]> {
  const costly = survey.measured.filter((tally) => tally.confirmed || looksCostly(tally));
  const ranked = sortBy(
    sortBy(costly, (tally) => -entropyOf(tally)),
    ({ confirmed }) => Number(!confirmed),
  );
  return Promise.all(
    ranked.slice(0, MOST_SWITCHES).map(async (tally): Promise<HardSwitch> => {
      const draw = mostTelling(tally) as MeasuredChain;
      const run = await runBothWays(ground, tasksOf(ground.pool, draw), draw.trial);
      if ("failure" in run) return measuredReport(tally, survey);
      const shown = (way: "alone" | "chained", step: number): StepEpisode =>
        stepEpisode(run.tasks[step] as Task, run[way][step] as GradedEpisode);
      const episodes = { first: shown("chained", 0), second: shown("chained", 1), alone: shown("alone", 1) };
      return { ...measuredReport(tally, survey), episodes };
    }),
  );
}

function stepEpisode({ id, checks }: Task, { trace, scores, notes }: GradedEpisode): StepEpisode {
  const partsOf = (step: Step): string[] =>
    step.kind === "call" ? [`${step.tool} ${JSON.stringify(step.input)}`, step.output] : [step.kind, step.text];
  const steps = trace.steps.map((step) => {
    const [title = "", text = ""] = partsOf(step).map((part) => clipped(part, MOST_CHARACTERS));
    return { title, text };
  });
  const grades = checks.map(({ label }, check) => ({ label, score: scores[check] ?? 0, note: notes[check] }));
  return { task: id, loaded: trace.loaded, steps, grades };
}
