import { InputError } from "../errors.ts";
import type { Revision } from "../git/revision.ts";
import { type TaskSource } from "./find.ts";
import { type Task } from "./task.ts";
import { type UnreadableTask } from "./unreadable.ts";
export type { TaskSource };
export interface Suite {
    tasks: Task[];
    /** The files that define tasks or hold their answers. */
    answerFiles: string[];
    /** The parts of these tasks that are not supported. */
    notes: string[];
    /** What is left out of `tasks`, in the order of the files. */
    unreadable: UnreadableTask[];
}
/** A command needs tasks, and there are none. */
export declare class NoTasksError extends InputError {
}
/** Throws only where the config names files that are not there. A task that cannot be read is left out, and listed. */
export declare function readSuite(revision: Revision, source: TaskSource): Promise<Suite>;
/** For a command that can do nothing without tasks. */
export declare function noTasksError(suite: Suite, configFile: string): NoTasksError;
