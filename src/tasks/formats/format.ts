import { posix } from "node:path";
import * as z from "zod";
import { knowingOwnPath, quoted, WORKSPACE } from "../../agents/sandbox/sandbox.ts";
import type { FileLine } from "../../input/text.ts";
import { isBare, isRecord, type KeyPath, valueAt } from "../../input/values.ts";
import type { ChainSettings } from "../chain.ts";
import type { Grader } from "../graders/grader.ts";
import { type CheckOptions, checkOf } from "../graders/index.ts";
import { skillsNamedBy } from "../graders/loads.ts";
import { regex } from "../graders/regex.ts";
import type { Check, Task } from "../task.ts";
import type { TaskFile } from "../task-file.ts";

/** A file or folder for the workspace: the first of `from` that exists in the repository, or the given text. */
export type InputFile = { path: string; from: readonly string[] } | { path: string; content: string };

/** A task whose files are named, and not yet read. */
export interface TaskDraft extends Omit<Task, "files" | "answerKey" | "critical" | "steps"> {
  inputs: readonly InputFile[];
  critical?: boolean;
}

/** A step that is another task of the suite. */
export interface TaskReference {
  task: string;
  source: FileLine;
}

export interface ChainDraft extends ChainSettings {
  steps: readonly (TaskDraft | TaskReference)[];
}

export interface TaskFormat {
  name: string;
  /** Globs of the files that are looked at when the config names none. */
  places: readonly string[];
  /** Its ids must be unique in the whole suite. Those of other formats are made so. */
  strictIds?: boolean;
  claims(file: TaskFile): boolean;
  read(file: TaskFile): Promise<(TaskDraft | ChainDraft)[]>;
}

/** A check from another tool's format. One that is valid there and not here, such as a .NET pattern, is named. */
export function translatedCheck(
  [file, at]: [TaskFile, KeyPath],
  grader: Grader,
  fields: object,
  options?: CheckOptions,
): Check[] {
  const { data, error } = grader.schema.safeParse(fields);
  return error
    ? file.skip(at, `a ${grader.kind} check (${error.issues[0]?.message})`)
    : [checkOf(grader, data, options)];
}

/** From the task's own id or name, or else from its prompt, so that it stays when other tasks are added above it. */
export function taskId(skill: string | undefined, own: string | undefined, prompt: string): string {
  const words = prompt
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["task"];
  const name = own?.trim() || [...words.slice(0, 8).join("-")].slice(0, 60).join("");
  return skill ? `${skill}/${name}` : name;
}

/** The first of `keys` that holds text or a number, in an entry that may be faulty otherwise. */
export function textAt(entry: unknown, ...keys: readonly string[]): string | undefined {
  const texts = keys.map((key) => valueAt(entry, [key])).filter((value) => typeof value === "string" || isBare(value));
  return texts.map((value) => String(value).trim()).find(Boolean);
}

export const someText = z.string().trim().min(1, "Give some text.");

export const count = z.int().positive().optional();

export const truth = z.union([z.boolean(), z.stringbool()], "Give true or false.");

/** Formats allow keys of one's own. One that may hold a check is named, and the rest are passed over. */
export const soundsLikeACheck = (key: string): boolean =>
  /expect|assert|check|criteri|rubric|must|should|forbid|grade|answer/i.test(key);

/** The agent would need what such a key holds, beside the prompt. */
export const isPartOfPrompt = (key: string): boolean =>
  /^(context|passage|choices?|options?|instructions?|system(_prompt)?|setup|turns|fixtures?|input_files)$/.test(key);

/** One value or a list of them, read as a list. */
export const oneOrMore = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .union([z.array(item), item.transform((one) => [one])])
    .nullish()
    .transform((list) => list ?? []);

export const hasKey = (value: unknown, keys: readonly string[]): boolean =>
  isRecord(value) && keys.some((key) => key in value);

export const someItemHas = (list: unknown, keys: readonly string[]): boolean =>
  Array.isArray(list) && list.some((item) => hasKey(item, keys));

export const givesAnAnswer = (): Check[] => [
  checkOf(regex, { regex: "\\S", flags: "", over: "messages" }, { label: "gives an answer" }),
];

/** The one skill that the checks want loaded, if there is such a one. */
export function skillLoadedBy(checks: readonly Check[]): string | undefined {
  const [name] = checks.filter((check) => !check.negated).flatMap(skillsNamedBy);
  return name?.includes("*") ? undefined : name;
}

/** A task that asks only what its prompt loads needs no reply from the user, and no finished answer. */
export const onlyAboutLoading = (checks: readonly Check[]): Pick<Task, "reply" | "gradeUnfinished"> =>
  checks.every((check) => check.aboutLoading) ? { reply: false, gradeUnfinished: true } : {};

const CASE_FOLDER = ".case";

/** A script that asks where it lies wants the fixtures beside it. They are there while it runs, and no longer. */
export function setUpBy({ path, text }: TaskFile, folder: string): Pick<TaskDraft, "inputs" | "setup"> {
  if (!/\$\{?0\b|BASH_SOURCE/.test(text)) return { inputs: [], setup: text };
  const script = posix.join(CASE_FOLDER, posix.relative(folder, path));
  return {
    inputs: [
      { path: CASE_FOLDER, from: [folder] },
      { path: script, content: knowingOwnPath(text) },
    ],
    setup: `bash ${quoted(posix.join(WORKSPACE, script))} && rm -rf ${WORKSPACE}/${CASE_FOLDER}`,
  };
}
