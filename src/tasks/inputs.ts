import { posix } from "node:path";
import { type Files, type StoredFile, textFile } from "../files.ts";
import { errorAt, UnsupportedInput } from "../input/text.ts";
import { sum } from "../lists.ts";
import { leavesRepository } from "../paths.ts";
import type { InputFile, TaskDraft } from "./formats/format.ts";
import { graderOf } from "./graders/index.ts";
import { checkInputs, type SuiteFiles } from "./suite-files.ts";
import { tidyPath } from "./task-file.ts";

type PendingFile = [name: string, file: StoredFile | Promise<StoredFile>];

const leavesFolder = (path: string): boolean => leavesRepository(tidyPath(path));

const gather = async (wanted: readonly PendingFile[]): Promise<Files> =>
  new Map(await Promise.all(wanted.map(async ([name, file]) => [name, await file] as const)));

/** Fails as the first of them does, so that the message does not depend on timing. */
export async function inOrder<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** The files that the task's graders need: their names in the checks, and their paths in the repository. */
export function answerKeyPaths({ checks, source }: TaskDraft): [name: string, path: string][] {
  const names = checks.flatMap((check) => graderOf(check).needs?.(check.spec) ?? []);
  return names.map((name) => [name, tidyPath(posix.join(posix.dirname(source.file), name))]);
}

export function readAnswerKey(tree: SuiteFiles, draft: TaskDraft): Promise<Files> {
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
export async function readInputs(tree: SuiteFiles, draft: TaskDraft, answers: ReadonlySet<string>): Promise<Files> {
  async function expand(input: InputFile): Promise<PendingFile[]> {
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
      const found = await tree.filesAt(from);
      if (found.length === 0) continue;
      return found
        .filter(([, real]) => !answers.has(real))
        .map(([path, real]) => [posix.join(name, posix.relative(from, path)), tree.read(real)]);
    }
    if (input.from.some((from) => tree.isElsewhere(from))) {
      throw new UnsupportedInput(
        draft.source,
        `"${input.path}" is in a submodule, or behind a link that is not followed. Commit the file itself.`,
      );
    }
    const message = `There is no file "${input.path}" (looked for ${input.from[0]}; ignored files do not count). Correct the path.`;
    throw errorAt(draft.source, message);
  }
  const files = await gather((await inOrder(draft.inputs.map(expand))).flat());
  checkInputs(`${draft.source.file}:${draft.source.line}`, sum([...files.values()].map(({ bytes }) => bytes.length)));
  return files;
}
