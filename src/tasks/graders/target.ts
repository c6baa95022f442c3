import { posix } from "node:path";
import picomatch from "picomatch";
import * as z from "zod";
import type { Trace } from "../../agents/agent.ts";
import { WORKSPACE } from "../../agents/sandbox/sandbox.ts";
import { type Files, type StoredFile, textOf } from "../../files.ts";
import { leavesRepository } from "../../paths.ts";
import type { Grade, Grading } from "./grader.ts";

/** As the workspace's files are named. Prompts give their paths in full, and Windows users with backslashes. */
const fromWorkspace = (pattern: string): string =>
  posix.normalize(pattern.replace(/\\(?=[\w*])/g, "/")).replace(new RegExp(`^${WORKSPACE}/(?=.)`), "");

/** One that no file could ever match would fail every episode, or under `not` pass every one. */
export const workspaceGlob = z
  .string()
  .min(1)
  .max(4096)
  .refine(
    (pattern) => !leavesRepository(fromWorkspace(pattern)),
    "Give a path inside the workspace, such as out/a.md.",
  );

/** The option that turns a check from the answer to a file. */
export const targetOptions = {
  in: workspaceGlob.optional().describe("A file or glob in the workspace to look at, in place of the answer."),
  ifPresent: z.boolean().optional().describe("Under `not`, pass where there is no such file."),
};

export interface CheckTarget {
  in?: string;
  ifPresent?: boolean;
}

export const about = (spec: CheckTarget, label: string): string => (spec.in ? `${spec.in} ${label}` : label);

export function filesMatching(files: Files, pattern: string): [string, StoredFile][] {
  const isMatch = picomatch(fromWorkspace(pattern).replace(/\/$/, "/**"), { dot: true });
  return [...files].filter(([path]) => isMatch(path));
}

/** The best grade among the files that `pattern` matches. */
export function bestFile(files: Files, pattern: string, grade: (file: StoredFile) => Grade): Grade {
  const [best] = filesMatching(files, pattern)
    .map(([, file]) => grade(file))
    .sort((a, b) => b.score - a.score);
  return best ?? { score: 0, note: `There is no file ${pattern}.`, moot: true };
}

/** For a check on the form of an answer, which an earlier question to the user is no part of. */
export function lastWords({ steps, answer }: Trace): string {
  const last = steps.at(-1);
  return last?.kind === "agent" ? last.text : answer;
}

/** Makes a grader's `grade` from a test of one text: the answer, or the file that the check names. */
export function gradeText<Options extends CheckTarget>(
  test: (spec: Options, text: string) => Grade,
  answerOf: (trace: Trace, spec: NoInfer<Options>) => string = (trace) => trace.answer,
): (specs: readonly Options[], grading: Grading) => Grade[] {
  return (specs, { trace, files }) =>
    specs.map((spec) => {
      if (!spec.in) return test(spec, answerOf(trace, spec));
      const grade = bestFile(files, spec.in, (file) => test(spec, textOf(file)));
      return spec.ifPresent ? { ...grade, moot: false } : grade;
    });
}
