import type { Config } from "../config/schema.ts";
import type { Side } from "../gate/series.ts";
import type { SkillChange } from "../library/changes.ts";
import { type InvalidSkill, idOf, type Library } from "../library/library.ts";
import type { Report } from "../report/schema.ts";
import { skillsOf, type Task } from "../tasks/task.ts";

/** A task as the pull request has it. It is run and shown, and never counts. */
export interface Proposal {
  kind: "added" | "edited";
  task: Task;
}

/** Two libraries and the tasks to compare them on: all that a run needs, read and found sound. */
export interface Comparison {
  command: "check" | "audit";
  config: Config;
  revisions: Record<Side, string>;
  base: Library;
  head: Library;
  changes: SkillChange[];
  /** Valid on base, and not on head. */
  broken: InvalidSkill[];
  /** Changed, and left out of head's library. */
  unseen?: Report["coverage"];
  /** Lint findings that are new on head. */
  lint: Report["lint"];
  /** The sample. */
  tasks: Task[];
  suiteSize: number;
  proposals: Proposal[];
  notes: string[];
}

/** With no change, or a broken skill, the verdict needs no model. */
export const needsEpisodes = (comparison: Comparison): boolean =>
  (comparison.changes.length > 0 || changesHarness(comparison)) && comparison.broken.length === 0;

export const changesHarness = ({ base, head }: Pick<Comparison, Side>): boolean =>
  idOf([], base.harness) !== idOf([], head.harness);

export const changedNames = (changes: readonly SkillChange[]): Set<string> =>
  new Set(changes.flatMap(({ base, head }) => [base, head].flatMap((skill) => skill?.name ?? [])));

/** Tells whether a task is about one of the changed skills. */
export function targetedBy(changes: readonly SkillChange[]): (task: Task) => boolean {
  const changed = changedNames(changes);
  return (task) => skillsOf(task).some((name) => changed.has(name));
}
