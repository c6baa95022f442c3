import { posix } from "node:path";
import type { InputError } from "../errors.ts";
import { ErrorInFile, type FileLine, UnsupportedInput } from "../input/text.ts";
import { groupBy, unique } from "../lists.ts";
import { listed } from "../words.ts";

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
export function unreadableFrom(error: InputError, about: Omit<UnreadableTask, "kind" | "reason">): UnreadableTask {
  const kind = error instanceof UnsupportedInput ? "unsupported" : "mistake";
  return error instanceof ErrorInFile
    ? { ...about, ...error.place, kind, reason: error.reason }
    : { ...about, kind, reason: error.message };
}

/** The mistakes that head brings in. One that only moved, to another line or with its folder, is not new. */
export function newMistakes(base: readonly UnreadableTask[], head: readonly UnreadableTask[]): UnreadableTask[] {
  const keyOf = ({ file, id = "", reason }: UnreadableTask): string =>
    `${posix.basename(file)} ${id} ${reason}`.replace(/[^\s/]*\/|:\d+/g, "");
  const known = groupBy(base, keyOf);
  return head.filter((task) => task.kind === "mistake" && !known.get(keyOf(task))?.pop());
}

export const placesOf = (places: readonly FileLine[]): string =>
  listed(unique(places.map(({ file, line }) => `${file}:${line}`)));

/** One line for each reason. */
export const describeUnreadable = (tasks: readonly UnreadableTask[]): string[] =>
  [...groupBy(tasks, (task) => task.reason)].map(([reason, same]) => `Left out ${placesOf(same)}: ${reason}`);
