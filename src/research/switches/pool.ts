import type { Config } from "../../config/schema.ts";
import { digest } from "../../digest.ts";
import type { Library } from "../../library/library.ts";
import { installedFor, shareListing } from "../../library/plugins.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy, sortBy } from "../../lists.ts";
import { asStep, chainOf, promptWithInstructions, switchName } from "../../tasks/chain.ts";
import { counts, type Task } from "../../tasks/task.ts";
import type { SkillPair } from "./tally.ts";

/** The tasks that chains are built from. */
export interface TaskPool {
  /** Those that have tasks, one of each name. */
  skills: Skill[];
  /** By skill, in the order in which trials take them. */
  tasks: ReadonlyMap<string, readonly Task[]>;
}

export function poolOf(library: Library, suite: readonly Task[], config: Config): TaskPool {
  const bySkill = groupBy(
    suite.filter(({ steps }) => !steps),
    ({ skill }) => skill,
  );
  const usable = installedFor(library)
    .skills.map((skill) => ({ skill, tasks: usingTheSkill(bySkill.get(skill.name) ?? []) }))
    .filter(({ tasks }) => tasks.length > 0);
  const limits = widestLimits(
    usable.flatMap(({ tasks }) => tasks),
    config,
  );
  // A conversation has one system prompt and one set of tools. A task runs under the same ones alone as in a chain,
  // so that only the switch differs, and its recording serves as the first step before any other.
  const levelled = (task: Task): Task => ({
    ...task,
    prompt: promptWithInstructions(task),
    instructions: undefined,
    tools: undefined,
    limits,
  });
  const inOrder = (tasks: readonly Task[]): Task[] => sortBy(tasks, ({ id }) => digest(config.seed, id)).map(levelled);
  return {
    skills: usable.map(({ skill }) => skill),
    tasks: new Map(usable.map(({ skill, tasks }) => [skill.name, inOrder(tasks)])),
  };
}

/** Tasks that check the work, or else those that check that the skill is loaded. A near miss leaves no body behind. */
function usingTheSkill(tasks: readonly Task[]): Task[] {
  const working = tasks.filter(({ checks }) => checks.some((check) => counts(check) && !check.aboutLoading));
  return working.length > 0 ? working : tasks.filter(({ checks }) => checks.some((one) => counts(one) && !one.negated));
}

function widestLimits(tasks: readonly Task[], config: Config): Task["limits"] {
  const widest = (key: "steps" | "commandSeconds"): number =>
    tasks.reduce((most, { limits }) => Math.max(most, limits?.[key] ?? config.limits[key]), 1);
  return tasks.some(({ limits }) => limits)
    ? { steps: widest("steps"), commandSeconds: widest("commandSeconds") }
    : undefined;
}

/** Every ordered pair of skills that an agent is given together. */
export const pairsOf = ({ skills }: TaskPool): SkillPair[] =>
  skills.flatMap((a) => skills.filter((b) => a !== b && shareListing(a, b)).map((b) => ({ from: a.name, to: b.name })));

/** It depends on the skill and the trial alone, so one episode of it serves all the skill's pairs. */
export function taskFor({ tasks }: TaskPool, skill: string, trial: number): Task {
  const own = tasks.get(skill) ?? [];
  // Each pass starts further on, by the skill's own step, so that two skills' tasks do not always meet the same way.
  const step = Number.parseInt(digest(skill).slice(0, 4), 16);
  return own[(trial + step * Math.floor(trial / own.length)) % own.length] as Task;
}

export function chainFrom(tasks: readonly Task[]): Task {
  const { source, limits } = tasks.at(-1) as Task;
  return chainOf({ id: tasks.map(({ id }) => id).reduce(switchName), source, limits }, tasks.map(asStep));
}

/** The library as if all its plugins were installed at once. */
export function installedTogether(library: Library): Library {
  const whole = installedFor(library);
  const components = whole.components.map((component) => ({ ...component, plugins: [] }));
  return { ...whole, components, skills: components.filter(({ kind }) => kind === "skill"), plugins: [] };
}
