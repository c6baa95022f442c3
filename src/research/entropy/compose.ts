import { groupBy, range } from "../../lists.ts";
import { pick, seededRandom } from "../../random.ts";
import type { Task } from "../../tasks/task.ts";
import { entropyTable, LEVELS, type Level, type RatedPair, taskEntropy, tertiles } from "../switches/formulas.ts";
import type { TaskPool } from "../switches/pool.ts";

const LEAST_CANDIDATES = 2000;

export interface ComposedChain {
  tasks: Task[];
  skills: string[];
  entropy: number;
  level: Level;
}

export interface ChainRecipe {
  chains: number;
  /** The lengths to draw from. */
  steps: readonly number[];
  seed: number | string;
}

/**
 * Draws many chains at random, and takes equally many from each third of their task entropies, spread from its lowest
 * to its highest. A library with few tasks may give fewer than were asked for.
 */
export function compose({ tasks: pool }: TaskPool, pairs: readonly RatedPair[], recipe: ChainRecipe): ComposedChain[] {
  const random = seededRandom(recipe.seed, "compose");
  const usable = pairs.filter(({ from, to }) => pool.has(from) && pool.has(to));
  const onward = groupBy(usable, ({ from }) => from);
  const entropyOf = entropyTable(usable);

  function walk(length: number): Task[] | undefined {
    const tasks: Task[] = [];
    let choices = [...onward.keys()];
    while (tasks.length < length) {
      // A task that came before would only have to be remembered.
      const isUnused = (task: Task): boolean => !tasks.includes(task);
      const open = choices.filter((skill) => pool.get(skill)?.some(isUnused));
      if (open.length === 0) return undefined;
      const skill = pick(open, random);
      tasks.push(pick(pool.get(skill)?.filter(isUnused) ?? [], random));
      choices = onward.get(skill)?.map(({ to }) => to) ?? [];
    }
    return tasks;
  }

  const walks = range(Math.max(LEAST_CANDIDATES, 3 * recipe.chains))
    .map(() => walk(pick(recipe.steps, random)))
    .filter((tasks) => tasks !== undefined);
  const distinct = new Map(walks.map((tasks) => [JSON.stringify(tasks.map(({ id }) => id)), tasks]));
  const candidates = [...distinct.values()].map((tasks) => {
    const skills = tasks.map(({ skill }) => skill as string);
    return { tasks, skills, entropy: taskEntropy(skills, entropyOf) as number };
  });
  const thirds = tertiles(candidates, ({ entropy }) => entropy);
  return LEVELS.flatMap((level, index) =>
    spread(thirds[level], Math.floor((recipe.chains + index) / 3)).map((chain) => ({ ...chain, level })),
  );
}

/** At even distances from the last to the first. */
function spread<T>(items: readonly T[], count: number): T[] {
  if (items.length <= count) return [...items];
  const last = items.length - 1;
  return range(count)
    .map((place) => items[last - Math.round((place * last) / Math.max(1, count - 1))] as T)
    .reverse();
}
