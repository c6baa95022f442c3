import type { Config } from "../config/schema.ts";
import type { EpisodeRunner } from "../episodes/runner.ts";
import { firstFreshTrial, type Variant } from "../episodes/variant.ts";
import { harnessId } from "../harness/file.ts";
import { compareLibraries, type SkillChange } from "../library/changes.ts";
import type { InvalidSkill } from "../library/library.ts";
import type { Report } from "../report/schema.ts";
import { skillsOf, type Task } from "../tasks/task.ts";

/** A task as the pull request has it. */
export interface Proposal {
  kind: "added" | "edited";
  task: Task;
}

/** Two variants and the tasks to compare them on: all that a run needs, read and found sound. */
export interface Comparison {
  base: Variant;
  head: Variant;
  /** The sample. */
  tasks: Task[];
  rules: Config["gate"];
  /** How episodes are run and paid for. */
  config: Config;
  /** Numbers the trials after the first. */
  firstFreshTrial: number;
  /** What to work out once the verdict is known. */
  explain: { fixes: boolean; earnings: boolean };
  /** Goes into the report as it is. */
  heading: Pick<Report, "command" | "revisions">;
  changes: SkillChange[];
  /** Valid on base, and not on head. */
  broken: InvalidSkill[];
  /** Changed, and left out of head's library. */
  unseen: Report["coverage"];
  /** Lint findings that are new on head. */
  lint: Report["lint"];
  suiteSize: number;
  proposals: Proposal[];
  /** Adds tasks that it takes episodes to choose. */
  addTasks?(runner: EpisodeRunner, comparison: Comparison): Promise<Comparison>;
  /** Tasks that end with another task, by that one's id. */
  echoes?: ReadonlyMap<Task, string>;
  notes: string[];
}

type Essentials = Pick<Comparison, "base" | "head" | "tasks" | "config" | "heading">;

/** What is not given follows from the two variants, or is empty. */
export function comparisonOf(given: Essentials & Partial<Comparison>): Comparison {
  const { base, head, tasks, config } = given;
  return {
    rules: config.gate,
    firstFreshTrial: firstFreshTrial(base, head),
    explain: { fixes: true, earnings: false },
    broken: [],
    unseen: [],
    lint: [],
    suiteSize: tasks.length,
    proposals: [],
    notes: [],
    ...given,
    changes: given.changes ?? compareLibraries(base.library, head.library),
  };
}

/** With no change, or a broken skill, the verdict needs no model. */
export const needsEpisodes = (comparison: Comparison): boolean =>
  (comparison.changes.length > 0 || changesHarness(comparison)) && comparison.broken.length === 0;

export const changesHarness = ({ base, head }: Comparison): boolean =>
  harnessId(base.harness) !== harnessId(head.harness);

export const changedNames = (changes: readonly SkillChange[]): Set<string> =>
  new Set(changes.flatMap(({ base, head }) => [base, head].flatMap((skill) => skill?.name ?? [])));

/** Tells whether a task is about one of the changed skills. */
export function targetedBy(changes: readonly SkillChange[]): (task: Task) => boolean {
  const changed = changedNames(changes);
  return (task) => skillsOf(task).some((name) => changed.has(name));
}
