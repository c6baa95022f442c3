// What the graders that run a task's own code have in common.
import { posix } from "node:path";
import { runScript } from "../../agents/sandbox/script.ts";
import { Unmeasured } from "../../errors.ts";
import type { Files, StoredFile } from "../../files.ts";
import { isWithin } from "../../paths.ts";
import { clipped } from "../../words.ts";
import type { Task } from "../task.ts";
import type { Grading } from "./grader.ts";

const GRADER_FOLDER = ".grader";

export const staged = (name: string): string => posix.join(GRADER_FOLDER, name.replaceAll("\\", "/"));

export const lastLine = (output: string): string => clipped(output.trim().split("\n").at(-1) ?? "", 200);

interface GradingProgram {
  /** How a message starts that is about it. */
  name: string;
  command: string;
  /** By their names under the grader's folder. */
  own: [string, StoredFile][];
}

/** Runs it on the agent's files, less any that the agent left where the program's own go. */
export function runOnWork({ name, command, own }: GradingProgram, grading: Grading): ReturnType<typeof runScript> {
  const files: Files = new Map([
    ...[...grading.files].filter(([path]) => !isWithin(path, GRADER_FOLDER)),
    ...own.map(([path, file]) => [staged(path), file] as const),
  ]);
  return runScript(grading.sandbox, { name, command, files, task: grading.task });
}

/** For a program that has not passed the work. A module whose file the prompt names was the agent's to write. */
export function refuseLackingModule(name: string, output: string, { prompt }: Task): void {
  const [, lacking] = /No module named '?(\w+)/.exec(output) ?? [];
  if (lacking && !prompt.includes(`${lacking}.py`)) {
    throw new Unmeasured(`${name} needs the Python module ${lacking}, which the sandbox lacks.`, "lasting");
  }
}
