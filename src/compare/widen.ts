import { type EpisodeRunner, PRIORITY } from "../episodes/runner.ts";
import { isScored } from "../gate/series.ts";
import { changedComponent } from "../library/changes.ts";
import { kindOf } from "../library/kinds/index.ts";
import { dependentsOf } from "../library/relations.ts";
import { sortBy } from "../lists.ts";
import { searchIn } from "../search.ts";
import { skillsOf, type Task } from "../tasks/task.ts";
import { counted } from "../words.ts";
import { type Comparison, changedNames } from "./comparison.ts";

/** Asking which skill a task loads is one call, which later pull requests replay. */
const MOST_ASKED = 200;

export async function withFurtherTasks(runner: EpisodeRunner, comparison: Comparison): Promise<Comparison> {
  const widened = await withRelyingTasks(runner, comparison);
  return (await comparison.addTasks?.(runner, widened)) ?? widened;
}

/** Adds the tasks outside the sample that are seen to rely on what changed. First trials choose, and are no evidence. */
async function withRelyingTasks(runner: EpisodeRunner, comparison: Comparison): Promise<Comparison> {
  const { base, head, tasks, unsampled, changes } = comparison;
  const changed = changes.map(changedComponent).filter((component) => kindOf(component).onDemand);
  if (unsampled.length === 0 || changed.length === 0) return comparison;
  const names = changedNames(changes);
  /** Where the run could not tell, the task is taken to rely on the change, so that its lack of a result shows. */
  async function loadsOf(task: Task): Promise<string[]> {
    const episodes = await Promise.all(
      [base, head].map((variant) => runner.run({ task, variant, trial: 0, priority: PRIORITY.first })),
    );
    return episodes.flatMap((episode) =>
      isScored(episode) ? episode.trace.loaded : episode.persistence === "lasting" ? [] : [...names],
    );
  }

  const partlySampled = new Set(unsampled.flatMap(skillsOf));
  const sampled = tasks.filter((task) => skillsOf(task).some((name) => partlySampled.has(name)));
  const unnamed = unsampled.filter((task) => skillsOf(task).length === 0);
  const asked = likeliestFirst(
    unnamed,
    changed.map(({ name, description }) => `${name} ${description}`),
  ).slice(0, MOST_ASKED);
  const [seen, routed] = await Promise.all([
    Promise.all(sampled.map(loadsOf)),
    Promise.all(asked.map((task) => loadsOf({ ...task, checks: [], steps: undefined, untilLoad: [] }))),
  ]);

  const relying = new Set([
    ...sampled.filter((_, index) => seen[index]?.some((name) => names.has(name))).flatMap(skillsOf),
    ...(asked.length > 0 ? [...names, ...dependentsOf(head.library, changed).map(({ name }) => name)] : []),
  ]);
  const added = new Set([
    ...unsampled.filter((task) => skillsOf(task).some((name) => relying.has(name))),
    ...asked.filter((_, index) => routed[index]?.some((name) => relying.has(name))),
  ]);
  const left = unnamed.length - asked.length;
  const notes =
    left > 0 ? [`${counted(left, "task")} with no "skill:" did not run, and may rely on what changed.`] : [];
  return { ...comparison, tasks: [...tasks, ...added], notes: [...comparison.notes, ...notes] };
}

function likeliestFirst(tasks: readonly Task[], descriptions: readonly string[]): readonly Task[] {
  if (tasks.length <= MOST_ASKED) return tasks;
  const scores = new Map(
    searchIn(tasks, ({ prompt }) => prompt)(descriptions.join(" ")).map(({ item, score }) => [item, score]),
  );
  return sortBy(tasks, (task) => -(scores.get(task) ?? 0));
}
