import { episodesOf, type TaskFinding } from "../episodes/episode.ts";
import type { Variant } from "../episodes/variant.ts";
import { Unmeasured } from "../errors.ts";
import { isUnchanged } from "../gate/measure.ts";
import { LEAST_PAIRS } from "../gate/screen.ts";
import type { Side } from "../gate/series.ts";
import { type Row, rowOf, scoreOf, totalOf } from "../gate/total-test.ts";
import { mean, sortBy } from "../lists.ts";
import type { Harm } from "./experiment.ts";
import { DECISIVE, type DiagnosisContext, ifMeasured, type Tally, TOO_FEW } from "./experiment.ts";

/** One of the tasks whose total dropped. */
interface Member extends TaskFinding {
  weights: number[];
  /** Whole passes only, since retries went to the tasks that flipped. */
  row: Row;
}

export interface BroadHarm extends Harm {
  /** Each side's mean score. */
  rates: Record<Side, number>;
}

const rateOn = (side: Side, row: Row): number => mean(row.map((pair) => pair[side]));

/** The drop of the total, over the tasks that have a pass to lose. Those that fell most come first. */
export function broadHarmOf(context: DiagnosisContext, findings: readonly TaskFinding[]): BroadHarm {
  const open = findings.filter(({ reached, outcome }) => reached && isUnchanged(outcome));
  const passes = Math.min(...open.map(({ pairs }) => pairs.length));
  const members = open
    .map((finding): Member => {
      const weights = finding.task.checks.map(({ weight }) => weight);
      return { ...finding, weights, row: rowOf(finding.pairs.slice(0, passes), weights) };
    })
    .filter(({ row }) => row.some(({ base, head }) => base + head > 0));
  const all = members.flatMap(({ row }) => row);
  return {
    tasks: sortBy(members, ({ row }) => rateOn("head", row) - rateOn("base", row)).map(({ task }) => task.id),
    loaded: new Set(members.flatMap(episodesOf).flatMap(({ trace }) => trace.loaded)),
    rates: { base: rateOn("base", all), head: rateOn("head", all) },
    under: (variant) => resemblesInTotal(context, members, passes, variant),
  };
}

/** Runs whole passes, on the gate's own trials and at most as many, until their total looks like one side's. */
async function resemblesInTotal(
  context: DiagnosisContext,
  members: readonly Member[],
  passes: number,
  variant: Variant,
): Promise<Tally & { side: Side }> {
  const { change, standardError } = totalOf(members.map(({ row }) => row));
  const varianceOfPass = (standardError ** 2 * passes) / 2;
  const step = Math.ceil(LEAST_PAIRS / members.length);
  const tally = { passed: 0, trials: 0 };
  let [aboveMiddle, forBase] = [0, 0];
  for (let done = 0; done < passes && Math.abs(forBase) < DECISIVE; done += step) {
    const trials = members.flatMap((member) =>
      member.pairs.slice(done, Math.min(passes, done + step)).map(async ({ trial }) => ({
        member,
        episode: ifMeasured(await context.run({ task: member.task, variant, trial })),
      })),
    );
    for (const { member, episode } of await Promise.all(trials)) {
      if (!episode) continue;
      const score = scoreOf(episode, member.weights);
      tally.passed += score;
      tally.trials++;
      aboveMiddle += score - (rateOn("base", member.row) + rateOn("head", member.row)) / 2;
    }
    // The middle is itself measured, from both sides' passes, and its error does not average out.
    forBase = (-change * aboveMiddle) / (varianceOfPass * (1 + tally.trials / members.length / (2 * passes)));
  }
  if (tally.trials < members.length) throw new Unmeasured(TOO_FEW);
  return { ...tally, side: forBase > 0 ? "base" : "head" };
}
