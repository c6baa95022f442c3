import type { z } from "zod";
import type { InputError } from "../errors.ts";
import { explain, plainWords } from "./issues.ts";
import { type ParsedText, parseTree } from "./syntax.ts";
import { errorAt } from "./text.ts";
import { isBare, type KeyPath, valueAt } from "./values.ts";

/** A parsed file that can still tell on which line each value stands. */
export interface InputDocument {
  value: unknown;
  lineOf(path: KeyPath): number;
  error(path: KeyPath, message: string): InputError;
  /** Validates `value`, which stands at `path`. Where the schema wants text, `007` is the text it spells, and where it wants a number, `"5"` is 5. */
  parse<T>(schema: z.ZodType<T>, value: unknown, path?: KeyPath): T;
}

// Base and head have nearly all their files in common.
const lastParsed = new Map<string, { text: string; document: InputDocument }>();

/** Reads YAML, or JSON where the name says so. Callers share the result, and must not change its value. */
export function parseInput(file: string, text: string): InputDocument {
  const known = lastParsed.get(file);
  if (known?.text === text) return known.document;
  const document = documentOf(file, parseTree(file, text));
  lastParsed.set(file, { text, document });
  return document;
}

export function documentOf(file: string, { value, lineOf, spelling }: ParsedText): InputDocument {
  const error = (path: KeyPath, message: string): InputError => errorAt({ file, line: lineOf(path) }, message);

  function parse<T>(schema: z.ZodType<T>, value: unknown, path: KeyPath = [], tried = new Set<string>()): T {
    const result = schema.safeParse(value, { reportInput: true, error: plainWords });
    if (result.success) return result.data;
    const { issues } = result.error;
    const respelt = wrongTypes(issues).flatMap(({ place, expected }): [KeyPath, unknown][] => {
      const given = valueAt(value, place);
      if (tried.has(place.join("\n"))) return [];
      if (expected === "string" && isBare(given)) return [[place, String(spelling?.([...path, ...place]) ?? given)]];
      return expected === "number" && typeof given === "string" && /^-?\d+(\.\d+)?$/.test(given)
        ? [[place, Number(given)]]
        : [];
    });
    if (respelt.length === 0) throw error(...explain(issues, path));
    const copy = { value: structuredClone(value) };
    for (const [place, other] of respelt) {
      const keys = ["value", ...place];
      Object.assign(valueAt(copy, keys.slice(0, -1)) as object, { [keys.at(-1) as PropertyKey]: other });
      tried.add(place.join("\n"));
    }
    return parse(schema, copy.value, path, tried);
  }

  return { value, lineOf, error, parse };
}

function wrongTypes(issues: readonly z.core.$ZodIssue[], outer: KeyPath = []): { place: KeyPath; expected: string }[] {
  return issues.flatMap((issue) => {
    const place = [...outer, ...issue.path];
    if (issue.code === "invalid_union") return wrongTypes(issue.errors.flat(), place);
    return issue.code === "invalid_type" ? [{ place, expected: issue.expected }] : [];
  });
}
