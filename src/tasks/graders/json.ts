import * as z from "zod";
import type { Trace } from "../../agents/agent.ts";
import { messageOf } from "../../errors.ts";
import { isRecord, nestsDeeperThan } from "../../input/values.ts";
import { clipped } from "../../words.ts";
import { defineGrader, type Grade, passIf } from "./grader.ts";
import { about, type CheckTarget, gradeText, lastWords, targetOptions } from "./target.ts";
import { withinSeconds } from "./time-limit.ts";

const NO_JSON = passIf(false, "There is no JSON.");

/** How often a text may be gone through, so that an answer full of open brackets costs little. */
const MOST_PASSES = 50;
const MOST_LEVELS = 500;

function parsed(text: string): unknown[] {
  try {
    const value = JSON.parse(text);
    return nestsDeeperThan(value, MOST_LEVELS) ? [] : [value];
  } catch {
    return [];
  }
}

/** Where the bracket at `start` closes, or else the text's end. */
function closingOf(text: string, start: number): number {
  let depth = 0;
  let isQuoted = false;
  for (let at = start; at < text.length; at++) {
    const mark = text[at];
    if (mark === '"') isQuoted = !isQuoted;
    else if (isQuoted) {
      if (mark === "\n") return at;
      if (mark === "\\") at++;
    } else if (mark === "[" || mark === "{") depth++;
    else if ((mark === "]" || mark === "}") && --depth === 0) return at + 1;
  }
  return text.length;
}

/** The text as JSON, or else the outermost objects and lists that stand in it. */
export function jsonIn(text: string): unknown[] {
  const found = parsed(text);
  if (found.length > 0) return found;
  const opening = /\{(?=\s*["}])|\[(?=\s*(?:[-\d"[\]{]|true|false|null))/g;
  let allowance = MOST_PASSES * text.length;
  for (let match = opening.exec(text); match && allowance > 0; match = opening.exec(text)) {
    const end = closingOf(text, match.index);
    const value = parsed(text.slice(match.index, end));
    found.push(...value);
    if (value.length > 0) opening.lastIndex = end;
    allowance -= end - match.index;
  }
  return found;
}

const whole = z.boolean().optional().describe("Allow no text around the JSON. A file never may have any.");

const answerOf = (trace: Trace, spec: CheckTarget & { whole?: boolean }): string =>
  spec.whole ? lastWords(trace) : trace.answer;

function gradeJson(
  spec: CheckTarget & { whole?: boolean },
  text: string,
  faultOf: (value: unknown) => string | undefined,
): Grade {
  const faults = (spec.whole || spec.in ? parsed(text) : jsonIn(text)).map(faultOf);
  return faults.length === 0 ? NO_JSON : faults.includes(undefined) ? passIf(true) : passIf(false, faults.at(-1));
}

/** Objects may have more keys than are asked for. Lists must be as long, and in the same order. */
function differenceOf(found: unknown, wanted: unknown, path: string): string | undefined {
  const sameShape = Array.isArray(wanted)
    ? Array.isArray(found) && found.length === wanted.length
    : isRecord(wanted) && isRecord(found);
  if (!sameShape) {
    return found === wanted ? undefined : `${path} is ${clipped(JSON.stringify(found) ?? "missing", 80)}.`;
  }
  return Object.entries(wanted as object)
    .map(([key, value]) => differenceOf((found as Record<string, unknown>)[key], value, `${path}.${key}`))
    .find(Boolean);
}

export const json = defineGrader({
  kind: "json",
  schema: z.object({
    json: z
      .union(
        [z.record(z.string(), z.unknown()), z.array(z.unknown())],
        'Give an object or a list. For any JSON, write "jsonSchema: {}".',
      )
      .describe("JSON that the answer holds. Its objects may have more keys."),
    whole,
    ...targetOptions,
  }),
  label: (spec) => about(spec, `has the JSON ${clipped(JSON.stringify(spec.json), 120)}`),
  grade: gradeText((spec, text) => gradeJson(spec, text, (value) => differenceOf(value, spec.json, "$")), answerOf),
});

type Validator = (value: unknown) => string | undefined;

/** Any other `format` is an annotation, as JSON Schema allows. */
const FORMATS = {
  date: z.iso.date(),
  "date-time": z.iso.datetime({ offset: true }),
  email: z.email({ pattern: z.regexes.rfc5322Email }),
  uri: z.url(),
  uuid: z.guid(),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
};

const validators = new Map<string, Validator>();

async function validatorOf(schema: Record<string, unknown>): Promise<Validator> {
  const key = JSON.stringify(schema);
  const known = validators.get(key);
  if (known) return known;
  const Ajv = /20(19|20)-/.test(String(schema.$schema))
    ? (await import("ajv/dist/2020.js")).default.Ajv2020
    : (await import("ajv")).default.Ajv;
  const ajv = new Ajv({ strict: false, logger: false });
  for (const [name, format] of Object.entries(FORMATS)) ajv.addFormat(name, (text) => format.safeParse(text).success);
  // JSON Schema lets whatever is no object pass these, and so a footnote such as [1] would.
  const implied = schema.required || schema.properties ? { type: "object" } : {};
  const validate = ajv.compile({ ...implied, ...schema, $schema: undefined, $async: undefined });
  const validator: Validator = (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors));
  validators.set(key, validator);
  return validator;
}

export const jsonSchema = defineGrader({
  kind: "jsonSchema",
  schema: z.object({
    jsonSchema: z
      .record(z.string(), z.unknown())
      .describe("A JSON Schema that JSON in the answer fits. `{}` is any JSON."),
    whole,
    ...targetOptions,
  }),
  label: (spec) =>
    about(
      spec,
      `${spec.whole ? "is" : "has"} JSON${Object.keys(spec.jsonSchema).length > 0 ? " that fits the schema" : ""}`,
    ),
  async verify(spec) {
    await validatorOf(spec.jsonSchema).catch((error: unknown) => {
      throw new Error(`${messageOf(error)}. Correct the schema.`);
    });
  },
  async grade(specs, grading) {
    const ready = await Promise.all(
      specs.map(async (spec) => ({ ...spec, faultOf: await validatorOf(spec.jsonSchema) })),
    );
    type Ready = (typeof ready)[number];
    const grade = gradeText<Ready>((spec, text) => gradeJson(spec, text, spec.faultOf), answerOf);
    return withinSeconds(2, "The JSON Schema cannot be applied", () => grade(ready, grading));
  },
});
