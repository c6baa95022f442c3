import { posix } from "node:path";
import { type Files, type StoredFile, textFile } from "../files.ts";
import { errorAt, UnsupportedInput } from "../input/text.ts";
import { sum } from "../lists.ts";
import { leavesRepository } from "../paths.ts";
import type { Input, TaskDraft } from "./formats/format.ts";
import { graderOf } from "./graders/index.ts";
import { checkInputs } from "./limits.ts";
import { tidyPath } from "./task-file.ts";
import type { Tree } from "./tree.ts";

type Wanted = [name: string, file: StoredFile | Promise<StoredFile>];

const leavesFolder = (path: string): boolean => leavesRepository(tidyPath(path));

const gather = async (wanted: readonly Wanted[]): Promise<Files> =>
  new Map(await Promise.all(wanted.map(async ([name, file]) => [name, await file] as const)));

/** The files that the task's graders need: their names in the checks, and their paths in the repository. */
export function answerKeyPaths({ checks, source }: TaskDraft): [name: string, path: string][] {
  const names = checks.flatMap((check) => graderOf(check).needs?.(check.spec) ?? []);
  return names.map((name) => [name, tidyPath(posix.join(posix.dirname(source.file), name))]);
}

export function readAnswerKey(tree: Tree, draft: TaskDraft): Promise<Files> {
  return gather(
    answerKeyPaths(draft).map(([name, path]) => {
      if (leavesFolder(name) || !tree.has(path)) {
        throw errorAt(draft.source, `There is no file "${name}" under this file's folder. Correct the path.`);
      }
      return [name, tree.read(path)];
    }),
  );
}

/** The workspace's files. A folder comes without the `answers` in it. */
export async function readInputs(tree: Tree, draft: TaskDraft, answers: ReadonlySet<string>): Promise<Files> {
  function expand(input: Input): Wanted[] {
    const name = tidyPath(input.path);
    if (leavesFolder(name)) {
      throw errorAt(draft.source, `"${input.path}" would lie outside the workspace. Move it under this file's folder.`);
    }
    if ("content" in input) return [[name, textFile(input.content)]];
    for (const from of input.from) {
      if (answers.has(from)) {
        throw errorAt(
          draft.source,
          `"${input.path}" holds expected answers, so no agent may get it. Remove it from the files.`,
        );
      }
      if (tree.has(from)) return [[name, tree.read(from)]];
      const inside = tree.under(from);
      if (inside.length === 0) continue;
      return inside
        .filter((path) => !answers.has(path))
        .map((path) => [posix.join(name, posix.relative(from, path)), tree.read(path)]);
    }
    if (input.from.some((from) => tree.isElsewhere(from))) {
      throw new UnsupportedInput(draft.source, `"${input.path}" is a link or in a submodule. Commit the file itself.`);
    }
    const message = `There is no file "${input.path}" (looked for ${input.from[0]}; ignored files do not count). Correct the path.`;
    throw errorAt(draft.source, message);
  }
  const files = await gather(draft.inputs.flatMap(expand));
  checkInputs(`${draft.source.file}:${draft.source.line}`, sum([...files.values()].map(({ bytes }) => bytes.length)));
  return files;
}
