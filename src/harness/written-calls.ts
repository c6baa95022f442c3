import { isRecord } from "../input/values.ts";
import type { ToolDefinition } from "../models/model.ts";
import { withoutThoughts } from "../models/thoughts.ts";
import { leadingObject, looseObject, QUOTED, unquoted } from "./loose-json.ts";

/** Bounds the work on a reply that is full of braces. */
const MOST_STARTS = 40;
const MOST_CHARACTERS = 200_000;

const NAME_KEYS = ["name", "tool", "tool_name", "function", "action"];
const INPUT_KEYS = ["arguments", "parameters", "input", "args", "action_input"];

export interface WrittenCall {
  name: string;
  input: Record<string, unknown>;
}

function callIn(value: unknown): WrittenCall | undefined {
  if (!isRecord(value)) return undefined;
  if (isRecord(value.function)) return callIn(value.function);
  const name = NAME_KEYS.map((key) => value[key]).find((found) => typeof found === "string");
  const given = INPUT_KEYS.map((key) => value[key]).find((found) => found !== undefined);
  const input = typeof given === "string" ? looseObject(given) : given;
  // A tool's definition has the same keys as a call.
  return name !== undefined && isRecord(input) && !isRecord(input.properties) ? { name, input } : undefined;
}

function jsonCalls(text: string): WrittenCall[] {
  const calls: WrittenCall[] = [];
  let start = text.indexOf("{");
  for (let tried = 0; start >= 0 && tried < MOST_STARTS; tried++) {
    const found = leadingObject(text.slice(start));
    const call = callIn(found?.value);
    if (call) calls.push(call);
    start = text.indexOf("{", start + (found && call ? found.length : 1));
  }
  return calls;
}

/** `<function=bash><parameter=command>ls</parameter></function>`, and the same with `name="…"`. */
function taggedCalls(text: string): WrittenCall[] {
  return text
    .split(/<(?:function=|invoke name=")/)
    .slice(1)
    .flatMap((piece) => {
      const [, name, body] = /^([\w.-]+)"?>(.*?)<\/(?:function|invoke)>/s.exec(piece) ?? [];
      if (name === undefined || body === undefined) return [];
      const entries = body.split("</parameter>").flatMap((part) => {
        const [, key, value = ""] = /^\s*<parameter(?:=| name=")([\w-]+)"?>\n?(.*?)\n?$/s.exec(part) ?? [];
        return key === undefined ? [] : [[key, value]];
      });
      return [{ name, input: entries.length > 0 ? Object.fromEntries(entries) : (looseObject(body) ?? {}) }];
    });
}

function reactCalls(text: string): WrittenCall[] {
  const [, name, rest = ""] = /^Action: *([\w.-]+) *\nAction Input:(.*)/ms.exec(text) ?? [];
  const input = looseObject(rest);
  return name !== undefined && input ? [{ name, input }] : [];
}

const ARGUMENT = new RegExp(String.raw`\s*(?:(\w+)\s*[=:]\s*)?(${QUOTED})\s*(?:,|$)`, "gy");

/** `read_file("a.txt")` on a line of its own. Within a sentence it is more likely talk about a call. */
function codeCalls(text: string, tools: readonly ToolDefinition[]): WrittenCall[] {
  return [...text.matchAll(/^[ \t]*`?(\w+)\((.*)\)[`;]? *$/gm)].flatMap(([, name = "", list = ""]) => {
    const order = tools.find((tool) => tool.name === name)?.parameters.required ?? [];
    const found = [...list.matchAll(ARGUMENT)];
    const entries = found.map(([, key, value = ""], place) => [key ?? order[place], unquoted(value)]);
    const isWhole = list !== "" && found.map(([all]) => all).join("") === list;
    return isWhole && entries.every(([key]) => key) ? [{ name, input: Object.fromEntries(entries) }] : [];
  });
}

/** The calls that a reply spells out in its text, in the first form that gives any to a tool that `isTool` knows. */
export function writtenCalls(
  reply: string,
  isTool: (name: string) => boolean,
  tools: readonly ToolDefinition[] = [],
): WrittenCall[] {
  // What a model only thought about is not what it asked for.
  const text = withoutThoughts(reply).slice(0, MOST_CHARACTERS);
  for (const form of [taggedCalls, reactCalls, jsonCalls, codeCalls]) {
    const calls = form(text, tools).filter(({ name }) => isTool(name));
    if (calls.length > 0) return calls;
  }
  return [];
}
