// What a schema found wrong, in words for whoever wrote the file.
import * as z from "zod";
import { sortBy } from "../lists.ts";
import type { KeyPath } from "./values.ts";

const ZOD_DEFAULT = "Invalid input";

const FORMS: Record<string, string> = {
  number: "Write a number, with no unit and nothing between the thousands.",
  int: "Write a whole number.",
  boolean: "Write true or false.",
  string: "Give text, in quotes if it starts with a symbol or holds a colon.",
  array: "Give a list, such as [a, b].",
  object: 'Give keys with values, as "key: value" with a space after the colon.',
};

/** For a schema with no message of its own. */
export const plainWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "invalid_type") return FORMS[issue.expected];
  if (issue.code === "invalid_value") return `Use one of: ${issue.values.join(", ")}.`;
  if (issue.code === "unrecognized_keys") return unknownKey(issue.keys[0] ?? "", issue.inst);
  if (issue.code === "too_big" && issue.origin === "number") {
    return issue.inclusive ? `The most is ${issue.maximum}. Lower it.` : `It must be under ${issue.maximum}.`;
  }
  if (issue.code === "too_small" && issue.origin === "number") {
    return issue.inclusive ? `The least is ${issue.minimum}. Raise it.` : `It must be over ${issue.minimum}.`;
  }
  return undefined;
};

function shapeOf(schema: unknown): z.ZodRawShape {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault) return shapeOf(schema.unwrap());
  return schema instanceof z.ZodObject ? schema.shape : {};
}

function unknownKey(key: string, schema: unknown): string {
  const shape = shapeOf(schema);
  const known = Object.keys(shape);
  const home = known.find((heading) => Object.hasOwn(shapeOf(shape[heading]), key));
  const fix = home ? `Indent it under "${home}:".` : `Remove it, or use one of: ${known.join(", ")}.`;
  return `"${key}" is not a known key here. ${fix}`;
}

/** The place and the words of the issue that says most. */
export function explain(issues: readonly z.core.$ZodIssue[], path: KeyPath): [KeyPath, string] {
  // A misspelt key also makes the right one missing, and the misspelling is the more useful news.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const where = [...path, ...issue.path];
  if (issue.code === "invalid_union" && issue.message === ZOD_DEFAULT && issue.errors.length > 0) {
    // The form that the value went furthest into is the one that was meant.
    return explain(sortBy(issue.errors, ([first]) => -(first?.path.length ?? 0))[0] ?? [], where);
  }
  if (issue.code === "unrecognized_keys") return [[...where, issue.keys[0] ?? ""], issue.message];
  const name = where.findLast((key) => typeof key === "string") ?? "the file";
  if (issue.input === undefined) return [where, `"${name}" is missing. Add it.`];
  if (issue.input === null) {
    if (where.length === 0) return [where, "The file is empty. Fill it in or remove it."];
    return [where, `"${name}" has no value. Remove it or give it one, in quotes if it starts with "#".`];
  }
  return [where, `${name}: ${issue.message}`];
}
