import { episodesOf, type TaskFinding } from "../episodes/episode.ts";
import type { Variant } from "../episodes/variant.ts";
import { Unmeasured } from "../errors.ts";
import { isUnchanged } from "../gate/measure.ts";
import type { Side } from "../gate/series.ts";
import { rowOf, scoreOf, type TaskScores, totalOf } from "../gate/total-test.ts";
import { mean, sortBy } from "../lists.ts";
import {
  DECISIVE,
  type DiagnosisContext,
  type Harm,
  ifMeasured,
  type PassCount,
  TOO_FEW,
  thenFresh,
} from "./experiment.ts";

/** Fewer episodes than this tell the sides apart too seldom to be worth a look. */
const LEAST_EPISODES = 20;

/** One of the tasks whose total dropped. */
interface Member extends TaskFinding {
  row: TaskScores;
}

export interface BroadHarm extends Harm {
  /** Each side's mean score. */
  rates: Record<Side, number>;
}

const rateOn = (side: Side, row: TaskScores): number => mean(row.map((pair) => pair[side]));

/** The drop of the total, over the tasks that have a pass to lose. Those that fell most come first. */
export function broadHarmOf(context: DiagnosisContext, findings: readonly TaskFinding[]): BroadHarm {
  const open = findings.filter(({ reached, outcome }) => reached && isUnchanged(outcome));
  const leastPairs = open.some(({ pairs }) => pairs.length > 1) ? 2 : 1;
  const members = open
    .filter(({ pairs }) => pairs.length >= leastPairs)
    .map((finding): Member => ({ ...finding, row: rowOf(finding.pairs, finding.task.checks) }))
    .filter(({ row }) => row.some(({ base, head }) => base + head > 0));
  const overall = (side: Side): number => mean(members.map(({ row }) => rateOn(side, row)));
  return {
    tasks: sortBy(members, ({ row }) => rateOn("head", row) - rateOn("base", row)).map(({ task }) => task.id),
    loaded: new Set(members.flatMap(episodesOf).flatMap(({ trace }) => trace.loaded)),
    rates: { base: overall("base"), head: overall("head") },
    under: (variant) => resemblesInTotal(context, members, variant),
  };
}

/** Runs whole passes, on the gate's own trials first and about as many, until their total looks like one side's. */
async function resemblesInTotal(
  context: DiagnosisContext,
  members: readonly Member[],
  variant: Variant,
): Promise<PassCount & { side: Side }> {
  const { change, standardError } = totalOf(members.map(({ row }) => row));
  const passes = Math.round(mean(members.map(({ row }) => row.length)));
  const varianceOfPass = standardError ** 2 / mean(members.map(({ row }) => 2 / row.length));
  const step = Math.ceil(LEAST_EPISODES / members.length);
  const tally = { passed: 0, trials: 0 };
  let [aboveMiddle, forBase] = [0, 0];
  for (let done = 0; done < passes && Math.abs(forBase) < DECISIVE; done += step) {
    const trials = members.flatMap((member) =>
      thenFresh(context, member, member.pairs, passes)
        .slice(done, done + step)
        .map(async (trial) => ({
          member,
          episode: ifMeasured(await context.run({ task: member.task, variant, trial })),
        })),
    );
    for (const { member, episode } of await Promise.all(trials)) {
      if (!episode) continue;
      const score = scoreOf(episode, member.task.checks);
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
