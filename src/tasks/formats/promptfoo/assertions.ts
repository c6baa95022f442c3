import * as z from "zod";
import { parseTree } from "../../../input/syntax.ts";
import { isRecord, type KeyPath, valueAt } from "../../../input/values.ts";
import { clipped } from "../../../words.ts";
import type { Grader } from "../../graders/grader.ts";
import { jsonSchema } from "../../graders/json.ts";
import { agreesWith, judge } from "../../graders/judge.ts";
import { ANY_SKILL, loads } from "../../graders/loads.ts";
import { regex } from "../../graders/regex.ts";
import { contains, escapePattern, exact } from "../../graders/text.ts";
import { tool } from "../../graders/tools.ts";
import type { Check } from "../../task.ts";
import type { TaskFile } from "../../task-file.ts";
import { someText, translatedCheck } from "../format.ts";
import { listOf, NotSupported, render, resolveValue, textFor, type Vars } from "./values.ts";

export interface Assertion {
  file: TaskFile;
  at: KeyPath;
  value: unknown;
}

const assertion = z.object({
  type: someText,
  value: z.union([z.string(), z.array(z.string()), z.array(z.looseObject({})), z.looseObject({})]).nullish(),
  weight: z.number().nonnegative().optional(),
  threshold: z.unknown().optional(),
  transform: z.unknown().optional(),
  assert: z.array(z.unknown()).default([]),
});

type CheckRecipe = [grader: Grader, fields: object, label?: string, isOpposite?: boolean];

const anyOf = (value: unknown, flags: string): CheckRecipe => [
  regex,
  { regex: listOf(value).map(escapePattern).join("|"), flags },
  `contains one of ${listOf(value).join(", ")}`,
];

/** One pattern, since the opposite of "all of them" is not "none of them". */
const allOf = (value: unknown, flags: string): CheckRecipe => [
  regex,
  {
    regex: `^${listOf(value)
      .map((part) => `(?=.*${escapePattern(part)})`)
      .join("")}`,
    flags: `s${flags}`,
  },
  `contains all of ${listOf(value).join(", ")}`,
];

const eachNamed = (value: unknown): Record<string, unknown>[] =>
  [value].flat().map((one) => (isRecord(one) ? one : { name: one }));

function skillUse({ name, pattern, max, min = max === undefined ? 1 : 0 }: Record<string, unknown>): CheckRecipe {
  const isForbidden = min === 0 && max === 0;
  if (!isForbidden && (min !== 1 || max !== undefined)) throw new NotSupported("a count of a skill's uses");
  return [loads, { loads: textFor(name ?? pattern).replace(/^[\w-]+:/, "") }, undefined, isForbidden];
}

/** Character for character, and with no more keys than are asked for. */
function equalTo(value: unknown): CheckRecipe {
  if (typeof value !== "string") {
    return [
      jsonSchema,
      { jsonSchema: { const: value }, whole: true },
      `is the JSON ${clipped(JSON.stringify(value), 120)}`,
    ];
  }
  return value ? [exact, { exact: value, matchCase: true, verbatim: true }] : [regex, { regex: "^\\s*$" }, "is empty"];
}

/** promptfoo looks for objects only, so a footnote such as [1] is no JSON. */
const SOME_OBJECT = { type: ["object", "array"], contains: { type: "object" } };

const TYPES: Record<string, (value: unknown) => CheckRecipe[]> = {
  equals: (value) => [equalTo(value)],
  contains: (value) => [[contains, { contains: value, matchCase: true, verbatim: true }]],
  icontains: (value) => [[contains, { contains: value, verbatim: true }]],
  "contains-any": (value) => [anyOf(value, "")],
  "icontains-any": (value) => [anyOf(value, "i")],
  "contains-all": (value) => [allOf(value, "")],
  "icontains-all": (value) => [allOf(value, "i")],
  "starts-with": (value) => [
    [regex, { regex: `^${escapePattern(textFor(value))}` }, `starts with "${textFor(value)}"`],
  ],
  regex: (value) => [[regex, { regex: value }]],
  "is-json": (value) => [[jsonSchema, { jsonSchema: value || {}, whole: true }]],
  "contains-json": (value) => [
    value ? [jsonSchema, { jsonSchema: value }] : [jsonSchema, { jsonSchema: SOME_OBJECT }, "has JSON"],
  ],
  "llm-rubric": (value) => [[judge, { judge: textFor(value) }]],
  "model-graded-closedqa": (value) => [[judge, { judge: value }]],
  "g-eval": (value) => [value].flat().map((criterion) => [judge, { judge: criterion }]),
  factuality: (value) => [[judge, agreesWith(textFor(value))]],
  "model-graded-factuality": (value) => [[judge, agreesWith(textFor(value))]],
  "skill-used": (value) => eachNamed(value).map(skillUse),
  "trajectory:tool-used": (value) => eachNamed(value).map(({ name, min, max }) => [tool, { tool: name, min, max }]),
};

/** The rest of promptfoo's types, which a cell must not be taken to expect as its answer. */
const OTHER_TYPES = [
  "fn eval javascript python ruby webhook similar levenshtein rouge-n bleu gleu meteor classifier moderation guardrails pi",
  "select-best max-score human latency cost perplexity perplexity-score word-count finish-reason tool-call-f1 agent-rubric search-rubric",
  "answer-relevance conversation-relevance context-faithfulness context-recall context-relevance",
  "is-html is-sql is-xml is-refusal contains-html contains-sql contains-xml",
  "is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call",
  "trace-error-spans trace-span-count trace-span-duration",
  "trajectory:goal-success trajectory:tool-args-match trajectory:step-count trajectory:tool-sequence",
].flatMap((names) => names.split(" "));

/** A CSV cell is `type: value`, or else the whole answer. */
export function assertionOfCell(cell: string): object {
  const [, not = "", name = "", threshold, value] =
    /^(not-)?((?:trajectory:)?[a-z\d-]+)(\([\d.]+\))?(?::\s*(.*))?$/s.exec(cell) ?? [];
  const type = name === "grade" ? "llm-rubric" : name;
  const isType =
    (Object.hasOwn(TYPES, type) || OTHER_TYPES.includes(type)) &&
    ((value ?? threshold) !== undefined || type.includes("-"));
  return isType ? { type: not + type, value } : { type: "equals", value: cell };
}

/** A suite of routing tests has a provider that answers with the name of the skill that it chose, or with "none". */
function routingCheck({ path, tree }: TaskFile, value: unknown): CheckRecipe[] | undefined {
  if (typeof value !== "string" || !/routing|trigger/i.test(path)) return undefined;
  if (tree.skillFolderNamed(value)) return [[loads, { loads: value }]];
  return value === "none" ? [[loads, { loads: ANY_SKILL }, undefined, true]] : undefined;
}

export async function readAssertion(
  { file, at, value: entry }: Assertion,
  config: TaskFile,
  vars: Vars,
): Promise<Check[]> {
  const reference = valueAt(entry, ["$ref"]);
  if (typeof reference === "string") {
    const path = reference.split("/").slice(1);
    const value = reference.startsWith("#/") ? valueAt(config.document.value, path) : undefined;
    if (!isRecord(value) || "$ref" in value || "assert" in value) return file.skip(at, `the reference ${reference}`);
    return readAssertion({ file: config, at: path, value }, config, vars);
  }
  const { type, value, weight, threshold, transform, assert } = file.document.parse(assertion, entry, at);
  if (type === "assert-set") {
    if (threshold !== undefined) return file.skip(at, "an assert-set with a threshold");
    const inner = assert.map((one, index) =>
      readAssertion({ file, at: [...at, "assert", index], value: one }, config, vars),
    );
    return (await Promise.all(inner)).flat().map((check) => ({ ...check, weight: check.weight * (weight ?? 1) }));
  }
  const name = type.replace(/^not-/, "");
  const translate = Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
  if (!translate) return file.skip(at, `the assertion "${type}"`);
  if (transform) return file.skip(at, "an assertion with a transform");
  if (threshold !== undefined) file.skip(at, "an assertion's threshold (the judge passes, half passes or fails it)");
  const isSchema = name.endsWith("-json");
  if (!value && !isSchema && !(name === "equals" && value === "")) {
    if (name === "llm-rubric") return file.skip(at, "a rubric that only rubricPrompt gives");
    throw file.document.error(at, `"${type}" has no value. Add "value".`);
  }
  try {
    const filled = async (one: unknown): Promise<unknown> => {
      const given = await resolveValue(config, one);
      return typeof given === "string" ? render(given, vars) : given;
    };
    let given = await (Array.isArray(value) ? Promise.all(value.map(filled)) : filled(value));
    if (isSchema && typeof given === "string") given = parseTree(file.path, given, file.place(at).line).value;
    const routed = name === "equals" ? routingCheck(config, given) : undefined;
    return (routed ?? translate(given)).flatMap(([grader, fields, label, isOpposite]) =>
      translatedCheck([file, at], grader, fields, {
        weight,
        label: label && `${name === type ? "" : "not: "}${label}`,
        negated: isOpposite || name !== type,
      }),
    );
  } catch (error) {
    if (error instanceof NotSupported) return file.skip(at, error.message);
    throw error;
  }
}
