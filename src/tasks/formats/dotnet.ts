import { posix } from "node:path";
import * as z from "zod";
import { type KeyPath, valueAt } from "../../input/values.ts";
import { command } from "../graders/command.ts";
import { file as fileGrader } from "../graders/file.ts";
import { checkOf } from "../graders/index.ts";
import { judge } from "../graders/judge.ts";
import { loads } from "../graders/loads.ts";
import { regex } from "../graders/regex.ts";
import { contains, escapePattern } from "../graders/text.ts";
import { tool } from "../graders/tools.ts";
import type { Check } from "../task.ts";
import { type TaskFile, tidyPath } from "../task-file.ts";
import {
  count,
  givesAnAnswer,
  type InputFile,
  oneOrMore,
  someItemHas,
  someText,
  type TaskFormat,
  taskId,
  textAt,
  translatedCheck,
} from "./format.ts";

const assertion = z.object({
  type: someText,
  path: z.string().optional(),
  value: z.string().optional(),
  pattern: z.string().optional(),
  command_to_run: z.string().optional(),
  command_arguments: z.string().optional(),
  expected_exit_code: z.int().optional(),
  expected_std_output_contains: z.string().optional(),
  expected_std_output_matches: z.string().optional(),
});

const setup = z.object({
  copy_test_files: z.boolean().default(false),
  files: oneOrMore(z.object({ path: someText, source: z.string().optional(), content: z.string().optional() })),
  commands: oneOrMore(z.string()),
});

const scenario = z.object({
  name: someText,
  prompt: someText,
  setup: setup.nullish(),
  assertions: z.array(assertion).nullish(),
  rubric: z.array(someText).nullish(),
  expect_tools: oneOrMore(z.string()),
  reject_tools: oneOrMore(z.string()),
  expect_activation: z.boolean().default(true),
  max_turns: count,
  max_tokens: count,
  timeout: count,
});

export const dotnet: TaskFormat = {
  name: "dotnet/skills' scenarios",
  places: ["**/{tests,evals}/**/eval.{yaml,yml}"],
  claims: ({ path, document }) =>
    /\.ya?ml$/.test(path) && someItemHas(valueAt(document.value, ["scenarios"]), ["prompt"]),
  async read(file) {
    const skill = await file.skill();
    const about = (entry: unknown) => ({ id: taskId(skill, textAt(entry, "name"), ""), skill });
    return file.readTasks(["scenarios"], about, (written, at) => {
      const entry = file.document.parse(scenario, written, at);
      const tools = (key: "expect_tools" | "reject_tools"): Check[] =>
        entry[key].flatMap((name) =>
          translatedCheck([file, [...at, key]], tool, { tool: name }, { negated: key === "reject_tools" }),
        );
      if (entry.max_tokens) file.skip([...at, "max_tokens"], "max_tokens");
      const checks = [
        ...(entry.assertions ?? []).flatMap((one, place) => readAssertion(file, [...at, "assertions", place], one)),
        ...(entry.rubric ?? []).map((text) => checkOf(judge, { judge: text })),
        ...tools("expect_tools"),
        ...tools("reject_tools"),
        // False only waives the need to load. It does not forbid it.
        ...(entry.expect_activation && skill ? [checkOf(loads, { loads: [skill] })] : []),
      ];
      return {
        id: taskId(skill, entry.name, entry.prompt),
        skill,
        prompt: entry.prompt,
        inputs: entry.setup ? inputsOf(file, entry.setup) : [],
        // A command may fail on purpose, as a build does that is to leave a log of its errors.
        setup: entry.setup?.commands.map((command) => `(\n${command}\n) || true`).join("\n") || undefined,
        limits: { steps: entry.max_turns, commandSeconds: entry.timeout },
        checks,
        source: file.place(at),
      };
    });
  },
};

function readAssertion(file: TaskFile, at: KeyPath, entry: z.output<typeof assertion>): Check[] {
  const { type, path, value, pattern } = entry;
  const where: [TaskFile, KeyPath] = [file, at];
  const options = { negated: type.includes("_not_") };
  const given = (key: string, text?: string): string => file.document.parse(z.string().min(1), text, [...at, key]);
  switch (type.replace("_not_", "_")) {
    case "output_contains":
      return translatedCheck(where, contains, { contains: given("value", value), verbatim: true }, options);
    case "output_matches":
      return translatedCheck(where, regex, { regex: given("pattern", pattern), flags: "i" }, options);
    case "file_exists":
      return translatedCheck(where, fileGrader, { file: given("path", path) }, options);
    case "file_contains":
      return translatedCheck(
        where,
        contains,
        { contains: given("value", value), in: given("path", path), matchCase: true, verbatim: true },
        options,
      );
    case "exit_success":
      return givesAnAnswer();
    case "run_command_and_assert": {
      const { expected_std_output_contains: text, expected_std_output_matches: source } = entry;
      return translatedCheck(where, command, {
        command: `${given("command_to_run", entry.command_to_run)} ${entry.command_arguments ?? ""}`.trim(),
        exitCode: entry.expected_exit_code,
        prints: [source ?? [], text ? escapePattern(text) : []].flat(),
      });
    }
    default:
      return file.skip(at, `the assertion "${type}"`);
  }
}

function inputsOf(file: TaskFile, { copy_test_files, files }: z.output<typeof setup>): InputFile[] {
  const folders = [file.tree.skillFolderOf(file.path) ?? file.folder, file.folder];
  return [
    ...(copy_test_files ? [{ path: ".", from: [file.folder] }] : []),
    ...files.map(({ path, source = path, content }) =>
      content === undefined
        ? { path, from: folders.map((folder) => tidyPath(posix.join(folder, source))) }
        : { path, content },
    ),
  ];
}
