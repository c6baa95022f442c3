import type { Config } from "../config/schema.ts";
import type { EpisodeRunner } from "../episodes/runner.ts";
import { type Variant } from "../episodes/variant.ts";
import type { Files } from "../files.ts";
import type { TaskRole } from "../gate/options.ts";
import { type ChangedFile } from "../library/changed-files.ts";
import { type ComponentChange } from "../library/changes.ts";
import type { Report } from "../report/schema.ts";
import { type Task } from "../tasks/task.ts";
import type { UnreadableTask } from "../tasks/unreadable.ts";
/** A task as the pull request has it. */
export interface AuthorsTask {
    task: Task;
    /** Base's version, where it is a rewrite. */
    replaces?: Task;
}
/** The config's, and what follows from who sent the change. */
export type VerdictRules = Config["gate"] & {
    trustsAuthor?: boolean;
};
/** Two variants and the tasks to compare them on: all that a run needs, read and found sound. */
export interface Comparison {
    base: Variant;
    head: Variant;
    tasks: Task[];
    rules: VerdictRules;
    /** How episodes are run and paid for. */
    config: Config;
    /** Numbers the trials after the first. */
    firstFreshTrial: number;
    /** What to work out once the verdict is known. */
    explain: {
        fixes: boolean;
        earnings: boolean;
    };
    /** Goes into the report as it is. */
    heading: Pick<Report, "command" | "revisions">;
    changes: ComponentChange[];
    /** The same, file by file. */
    files: ChangedFile[];
    /** Valid on base, and not on head. */
    broken: Report["invalid"];
    /** Changed, and left out of head's library. */
    unseen: Report["coverage"];
    /** New on head, found with no model, and likely to hurt users. */
    faults: Report["lint"];
    /** The other lint findings that are new on head. */
    lint: Report["lint"];
    suiteSize: number;
    /** The rest of the suite, from which the run may take more. */
    unsampled: Task[];
    /** The author's own tasks, which are among `tasks`. */
    proposals: AuthorsTask[];
    /** Skills that were removed with their tasks. */
    retired: NonNullable<Report["retired"]>;
    unreadable: readonly UnreadableTask[];
    /** The pull request's own version of each file that head has merged with base's later edits. */
    unmerged: Files;
    /** Adds tasks that it takes episodes to choose. */
    addTasks?(runner: EpisodeRunner, comparison: Comparison): Promise<Comparison>;
    /** Tasks that end with another task, by that one's id. */
    echoes?: ReadonlyMap<Task, string>;
    notes: string[];
}
type Essentials = Pick<Comparison, "base" | "head" | "tasks" | "config" | "heading">;
/** What is not given follows from the two variants, or is empty. */
export declare function comparisonOf(given: Essentials & Partial<Comparison>): Comparison;
/** With no change, a broken component or no tasks, the verdict needs no model. */
export declare const needsEpisodes: (comparison: Comparison) => boolean;
export declare const wantsDrafts: ({ config, changes }: Comparison) => boolean;
export declare const changesLibrary: (comparison: Comparison) => boolean;
export declare const changesModel: ({ base, head }: Comparison) => boolean;
export declare const changesHarness: ({ base, head }: Comparison) => boolean;
export declare const changedNames: (changes: readonly ComponentChange[]) => Set<string>;
export declare const roleIn: ({ proposals }: Comparison, task: Task) => TaskRole;
/** Tells whether a task is about what changed. */
export declare function targetedBy(comparison: Comparison): (task: Task) => boolean;
/** The pull request's files as its author has them. */
export declare const ownFilesOf: ({ head, unmerged }: Comparison) => Files;
export {};
