import { messageOf } from "../errors.ts";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { MOST_LEVELS, nestsDeeperThan } from "../input/values.ts";
import type { ParseFailure } from "./front-matter.ts";

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** As strict as agents are: no comments, and no comma after the last item. */
export function parseJson(text: string): { value: unknown } | ParseFailure {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    // V8 gives either a position, or a quotation that starts ten characters before it.
    const message = messageOf(error);
    const position = /at position (\d+)/.exec(message)?.[1];
    const [, token = "", cut, quoted] = /token '(.+?)', (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid/s.exec(message) ?? [];
    const ofQuoted = quoted && text.indexOf(quoted) + (cut ? 10 : quoted.indexOf(token));
    const cause = message.replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, "").replace(/\s+/g, " ");
    return {
      reason: `it is not valid JSON (${cause})`,
      line: lineAt(text, Number(position ?? ofQuoted ?? text.trimEnd().length)),
    };
  }
}

const parsed = new WeakMap<StoredFile, { values: Record<string, unknown> } | ParseFailure>();

export function parseJsonObject(file: StoredFile): { values: Record<string, unknown> } | ParseFailure {
  const result = parsed.get(file) ?? readObject(file);
  parsed.set(file, result);
  return result;
}

function readObject(file: StoredFile): { values: Record<string, unknown> } | ParseFailure {
  if (isBinary(file)) return { reason: "it is not saved as UTF-8 text", line: 1 };
  const json = parseJson(textOf(file));
  if ("reason" in json) return json;
  if (!isObject(json.value)) return { reason: "it is not a JSON object", line: 1 };
  if (nestsDeeperThan(json.value, MOST_LEVELS)) return { reason: `it nests over ${MOST_LEVELS} levels deep`, line: 1 };
  return { values: json.value };
}
