import { altersListing, type ComponentChange, changedComponent } from "../library/changes.ts";
import type { Library } from "../library/library.ts";
import { dependentsOf, nearestSkills, textMoves } from "../library/relations.ts";
import { groupBy } from "../lists.ts";
import { followRenames } from "../tasks/graders/loads.ts";
import { widenSample } from "../tasks/sample.ts";
import { skillsOf, type Task, taskDigest } from "../tasks/task.ts";
import { type AuthorsTask, type Comparison, changedNames } from "./comparison.ts";
import type { Project } from "./project.ts";

interface TaskChoice {
  /** Whose tasks count. */
  project: Project;
  /** Head's own project, where it is another. */
  own?: Project;
  base: Library;
  head: Library;
  changes: readonly ComponentChange[];
}

type ChosenTasks = Pick<Comparison, "tasks" | "proposals" | "retired" | "unsampled" | "suiteSize">;

/** The pinned sample, every task that the change could reach as far as the text tells, and the author's own tasks. */
export function chooseTasks({ project, own = project, base, head, changes }: TaskChoice): ChosenTasks {
  const { suite, sample } = project;
  const neighbours = nearestSkills(head.skills, changes.filter(altersListing).map(changedComponent));
  const dependents = dependentsOf(head, changes.map(changedComponent)).map(({ name }) => name);
  const affected = new Set([...changedNames(changes), ...neighbours, ...dependents]);
  const moves = changes.length > 0 ? textMoves(base, head) : new Map<string, string[]>();
  // A skill that took in another's text still holds its own.
  for (const name of [...moves.values()].flat())
    if (base.skills.some((skill) => skill.name === name) && !moves.has(name)) moves.set(name, [name]);
  const gone = new Set(
    changes.flatMap(({ kind, base }) => (kind === "deleted" && !moves.has(base.name) ? base.name : [])),
  );
  for (const { name } of head.components) gone.delete(name);

  const promptsOnHead = new Set(own.suite.tasks.map(({ prompt }) => prompt));
  const isRetired = (task: Task): boolean =>
    !task.critical && !promptsOnHead.has(task.prompt) && skillsOf(task).some((name) => gone.has(name));
  const remaining = suite.tasks.filter((task) => !isRetired(task));
  const followed = (task: Task): Task => (moves.size > 0 ? followRenames(task, moves) : task);
  const chosen = new Map(widenSample(remaining, sample, affected).map((task) => [task, followed(task)]));
  const isAffected = (task: Task): boolean =>
    skillsOf(task).length === 0 || skillsOf(task).some((name) => affected.has(name));
  const proposals = (own === project || changes.length === 0 ? [] : proposalsOf(own.suite.tasks, suite.tasks))
    .filter(({ task, replaces }) => (replaces ? chosen.has(replaces) : isAffected(task)))
    .map(({ task, replaces }) => ({ task, replaces: replaces && chosen.get(replaces) }));
  const retired = groupBy(
    suite.tasks.filter(isRetired),
    (task) => skillsOf(task).find((name) => gone.has(name)) as string,
  );
  return {
    tasks: [...chosen.values(), ...proposals.map(({ task }) => task)],
    proposals,
    retired: [...retired].map(([skill, tasks]) => ({ skill, tasks: tasks.map(({ id }) => id) })),
    unsampled: remaining.filter((task) => !chosen.has(task)).map(followed),
    suiteSize: suite.tasks.length,
  };
}

/** A task that only moved, with its skill or within its file, is still the same one. */
const contentOf = (task: Task): string => taskDigest({ ...task, id: "", skill: undefined });

/** Head's tasks that base lacks. Ids often count places in a file, so a task is known by its prompt first. */
function proposalsOf(onHead: readonly Task[], onBase: readonly Task[]): AuthorsTask[] {
  const [known, kept] = [onBase, onHead].map((tasks) => new Set(tasks.map(contentOf))) as [Set<string>, Set<string>];
  const fresh = onHead.filter((task) => !known.has(contentOf(task)));
  const lost = new Set(onBase.filter((task) => !kept.has(contentOf(task))));
  const replaced = new Map<Task, Task>();
  for (const keyOf of [
    ({ id, prompt }: Task) => `${id} ${prompt}`,
    ({ prompt }: Task) => prompt,
    ({ id }: Task) => id,
  ]) {
    const candidates = groupBy(lost, keyOf);
    for (const task of fresh) {
      const old = replaced.has(task) ? undefined : candidates.get(keyOf(task))?.shift();
      if (old && lost.delete(old)) replaced.set(task, old);
    }
  }
  const ids = new Set(onBase.map(({ id }) => id));
  return fresh.map((task) => {
    const replaces = replaced.get(task);
    return { task: !replaces && ids.has(task.id) ? { ...task, id: `${task.id} (new)` } : task, replaces };
  });
}
