import { posix } from "node:path";
import * as z from "zod";
import { type KeyPath, valueAt } from "../../input/values.ts";
import { checkOf } from "../graders/index.ts";
import { judge } from "../graders/judge.ts";
import { loads } from "../graders/loads.ts";
import { regex } from "../graders/regex.ts";
import { contains } from "../graders/text.ts";
import type { Check } from "../task.ts";
import type { TaskFile } from "../task-file.ts";
import {
  givesAnAnswer,
  hasKey,
  type InputFile,
  oneOrMore,
  someText,
  type TaskDraft,
  type TaskFormat,
  taskId,
  textAt,
  translatedCheck,
} from "./format.ts";

const texts = oneOrMore(z.string().min(1));

const graders = z
  .array(z.object({ type: someText, weight: z.number().nonnegative().optional(), config: z.looseObject({}).nullish() }))
  .default([]);

const suite = z.object({ tasks: texts, graders });

const task = z.object({
  enabled: z.boolean().default(true),
  context_dir: someText.optional(),
  inputs: z.object({
    prompt: someText,
    files: oneOrMore(z.object({ path: someText, content: z.string().optional() })),
  }),
  expected: z
    .looseObject({
      output_contains: texts,
      output_not_contains: texts,
      should_trigger: z.boolean().optional(),
      outcomes: oneOrMore(z.object({ type: someText })),
    })
    .prefault({ output_contains: [], output_not_contains: [], outcomes: [] }),
  graders,
});

const TEXT_RULE = /^(?:(not_)?contains(_cs)?|regex_(not_)?match)$/;

export const waza: TaskFormat = {
  name: "Waza",
  places: ["**/evals/**/eval.{yaml,yml}"],
  claims: ({ document: { value } }) => hasKey(value, ["skill"]) && typeof valueAt(value, ["tasks", 0]) === "string",
  async read(file) {
    const { tasks: globs, graders } = file.document.parse(suite, file.document.value);
    const skill = (await file.skillCalled(textAt(file.document.value, "skill"))) ?? (await file.likelySkill());
    const shared = readGraders(file, graders);
    const paths = globs.flatMap((glob) => file.tree.matching(file.locate(glob)));
    const tasks = paths.map((path) =>
      file.readTask([], { skill }, async () =>
        readTask(await file.include(path), { folder: file.folder, skill, shared }),
      ),
    );
    return (await Promise.all(tasks)).flat();
  },
};

function readTask(
  file: TaskFile,
  { folder, skill, shared }: { folder: string; skill?: string; shared: Check[] },
): TaskDraft[] {
  const { value } = file.document;
  const { enabled, context_dir: fixtures = "fixtures", inputs, expected, graders } = file.document.parse(task, value);
  if (!enabled) return [];
  const {
    output_contains: wanted,
    output_not_contains: banned,
    should_trigger: should,
    outcomes,
    ...others
  } = expected;
  for (const key of Object.keys(others)) file.skip(["expected", key], `the key "${key}"`);
  const checks = [
    ...shared,
    ...readGraders(file, graders),
    ...textChecks(file, ["expected"], { contains: wanted, not_contains: banned }),
    ...outcomes.flatMap(({ type }) =>
      type === "task_completed" ? givesAnAnswer() : file.skip(["expected", "outcomes"], `the outcome "${type}"`),
    ),
    ...(should !== undefined && skill ? [checkOf(loads, { loads: [skill] }, { negated: !should })] : []),
  ];
  const files = inputs.files.map(
    ({ path, content }): InputFile =>
      content === undefined ? { path, from: [posix.join(folder, fixtures, path)] } : { path, content },
  );
  const id = taskId(skill, textAt(value, "id", "name"), inputs.prompt);
  return [{ id, skill, prompt: inputs.prompt, inputs: files, checks, reply: false, source: file.place([]) }];
}

function readGraders(file: TaskFile, list: z.output<typeof graders>): Check[] {
  return list.flatMap(({ type, weight, config }, index) => {
    const at = ["graders", index];
    const prompt = textAt(config, "prompt");
    const named = file.document.parse(texts, config?.required_skills, [...at, "config", "required_skills"]);
    if (type === "text") return textChecks(file, [...at, "config"], config ?? {}, weight);
    if (type === "prompt" && prompt) return [checkOf(judge, { judge: prompt }, { weight })];
    if (type === "skill_invocation" && named.length > 0)
      return named.map((name) => checkOf(loads, { loads: [name] }, { weight }));
    return file.skip(at, `the grader "${type}"`);
  });
}

function textChecks(file: TaskFile, at: KeyPath, rules: Record<string, unknown>, weight?: number): Check[] {
  return Object.entries(rules).flatMap(([rule, given]) => {
    if (!TEXT_RULE.test(rule)) return file.skip([...at, rule], `the key "${rule}"`);
    const options = { weight, negated: rule.includes("not_") };
    return file.document
      .parse(texts, given, [...at, rule])
      .flatMap((text) =>
        rule.startsWith("regex")
          ? translatedCheck([file, at], regex, { regex: text }, options)
          : translatedCheck(
              [file, at],
              contains,
              { contains: text, matchCase: rule.endsWith("_cs"), verbatim: true },
              options,
            ),
      );
  });
}
