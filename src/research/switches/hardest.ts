import type { Comparison } from "../../compare/comparison.ts";
import { digest } from "../../digest.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { sortBy, unique } from "../../lists.ts";
import { switchName } from "../../tasks/chain.ts";
import type { Task } from "../../tasks/task.ts";
import { listed } from "../../words.ts";
import { chainFrom, pairsOf, poolOf } from "./pool.ts";
import { samplerOn, tasksOf } from "./sampler.ts";
import { measurePairs, mostTelling } from "./survey.ts";
import { ChainTally, costliestFirst, retryCostly, type SkillPair } from "./tally.ts";

/** Keeps the bill in bounds for a change to many skills of a large library. */
const MOST_PAIRS = 200;
const MOST_CHAINS = 6;

/**
 * Adds a chain for each of the changed skills' hardest switches. The tasks are base's. They are screened on head, since
 * a switch that the change has just broken looks like any other on base. The gate's evidence is later trials alone.
 */
export async function withHardestSwitches(runner: EpisodeRunner, comparison: Comparison): Promise<Comparison> {
  const { config, base, head, changes } = comparison;
  const { neighbours, trials } = config.entropy;

  const pool = poolOf(base.library, comparison.tasks, config);
  const changed = unique(changes.flatMap((change) => (change.head ? (change.base ?? change.head).name : [])));
  const involves = (name: string) => (pair: SkillPair) => pair.from === name || pair.to === name;
  const pairs = sortBy(pairsOf(pool), (pair) => digest(config.seed, pair));
  const most = Math.max(neighbours, Math.floor(MOST_PAIRS / changed.length));
  const screened = unique(changed.flatMap((name) => pairs.filter(involves(name)).slice(0, most)));
  const ledger = new ChainTally(samplerOn({ runner, variant: head, pool }));
  const tallies = await measurePairs(ledger, screened, trials);
  await retryCostly(ledger, tallies, { least: trials, most: MOST_CHAINS });

  const hardest = unique(
    changed.flatMap((name) => costliestFirst(tallies).filter(involves(name)).slice(0, neighbours)),
  );
  const seconds = new Map(
    hardest.map((tally): [Task, string] => {
      const tasks = tasksOf(pool, mostTelling(tally) ?? tally.draw(0));
      const chain = chainFrom(tasks);
      // The first step is a task of the sample already, and is no part of the switch.
      const checks = chain.checks.filter(({ step }) => step === 1);
      const skill = changed.includes(tally.to) ? tally.to : tally.from;
      return [{ ...chain, id: switchName(tally.from, tally.to), skill, checks }, (tasks[1] as Task).id];
    }),
  );
  const without = changed.filter((name) => !pairs.some(involves(name)));
  const lost = tallies.filter(({ samples }) => samples.length === 0).map(({ from, to }) => switchName(from, to));
  const notes = [
    without.length > 0 && `No switch was tried for ${listed(without)}: base has no tasks to make a chain of.`,
    !ledger.halt && lost.length > 0 && `The search for the hardest switches could not measure ${listed(lost)}.`,
    ledger.halt && `The search for the hardest switches did not finish. ${ledger.halt}`,
  ];
  return {
    echoes: seconds,
    ...comparison,
    tasks: [...comparison.tasks, ...seconds.keys()],
    suiteSize: comparison.suiteSize + seconds.size,
    notes: [...comparison.notes, ...notes.filter((note) => typeof note === "string")],
  };
}
