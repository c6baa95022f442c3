import type { InputError } from "../errors.ts";
import { type FileLine } from "../input/text.ts";
/** A task, or a whole file of them, that is left out of the suite. */
export interface UnreadableTask extends FileLine {
    /** Absent where the whole file is left out. */
    id?: string;
    skill?: string;
    /**
     * Only a `mistake` is its author's fault. What is `unsupported` is sound for the tool that it was written for, and a file of an
     * `unknown format` looks like tasks for some other tool.
     */
    kind: "mistake" | "unsupported" | "unknown format";
    /** Whole sentences, with the fix where there is one. */
    reason: string;
}
/** `about` gives the place where the error has none. */
export declare function unreadableFrom(error: InputError, about: Omit<UnreadableTask, "kind" | "reason">): UnreadableTask;
/** The mistakes that head brings in. One that only moved, to another line or with its folder, is not new. */
export declare function newMistakes(base: readonly UnreadableTask[], head: readonly UnreadableTask[]): UnreadableTask[];
export declare const placesOf: (places: readonly FileLine[]) => string;
/** One line for each reason. */
export declare const describeUnreadable: (tasks: readonly UnreadableTask[]) => string[];
