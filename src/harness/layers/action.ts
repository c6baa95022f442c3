import { argumentsOf, type ToolCall, type ToolDefinition } from "../../models/model.ts";
import { looseObject } from "../loose-json.ts";
import { entryAt, type Harness } from "../schema.ts";
import { writtenCalls } from "../written-calls.ts";
import type { LayerContext } from "./context.ts";

type Rules = NonNullable<Harness["action"]>;
type Input = Record<string, unknown>;

/** A call as it is to be run. With a `refusal`, that is its output and it is not run. */
export interface ReviewedCall {
  call: ToolCall;
  refusal?: string;
}

/** The calls that a reply wrote as text. */
export function rescueCalls(rules: Rules, text: string, { tools, note }: LayerContext): ToolCall[] {
  if (!rules.rescue) return [];
  const isTool = (name: string): boolean => tools.some((tool) => tool.name === (entryAt(rules.tools, name) ?? name));
  return writtenCalls(text, isTool, tools).map(({ name, input }, index) => {
    note("action", `Rescued a call to ${name} that was written as text.`);
    return { id: `rescued-${index}`, name, arguments: JSON.stringify(input) };
  });
}

export function reviewCall(rules: Rules, asked: ToolCall, { tools, note }: LayerContext): ReviewedCall {
  const name = tools.some((tool) => tool.name === asked.name)
    ? asked.name
    : (entryAt(rules.tools, asked.name) ?? asked.name);
  const tool = tools.find((candidate) => candidate.name === name);
  const given = argumentsOf(asked);
  const renamed = rename((rules.repair && looseObject(asked.arguments)) || given, entryAt(rules.arguments, name));
  const input = rules.repair && tool ? retype(renamed, tool) : renamed;
  const isSame = name === asked.name && JSON.stringify(input) === JSON.stringify(given);
  if (!isSame) note("action", `Repaired this call: ${asked.name} ${asked.arguments}`);
  const call = isSame ? asked : { ...asked, name, arguments: JSON.stringify(input) };

  const values = Object.values(input).filter((value) => typeof value === "string");
  const [, forbidden] =
    Object.entries(entryAt(rules.refuse, name) ?? {}).find(([words]) => values.some((text) => text.includes(words))) ??
    [];
  const reason = forbidden ?? (rules.validate ? breachOfSchema(name, input, tools) : undefined);
  if (reason === undefined) return { call };
  note("action", `Refused a call to ${name}: ${reason}`);
  return { call, refusal: `Error: the call was refused. ${reason}` };
}

/** An argument that is there under its right name wins. */
const rename = (input: Input, names?: Record<string, string>): Input =>
  Object.fromEntries(
    Object.entries(input).map(([key, value]) => {
      const right = entryAt(names, key);
      return [right === undefined || Object.hasOwn(input, right) ? key : right, value];
    }),
  );

const typeOf = ({ parameters }: ToolDefinition, key: string): unknown =>
  (entryAt(parameters.properties, key) as { type?: unknown } | undefined)?.type;

/** Converts only where the meaning is plain: a list of words could be one command or several. */
function retype(input: Input, tool: ToolDefinition): Input {
  const converted = (type: unknown, given: unknown): unknown => {
    const value = type !== "array" && Array.isArray(given) && given.length === 1 ? given[0] : given;
    if (type === "string" && (typeof value === "number" || typeof value === "boolean")) return String(value);
    if (typeof value !== "string") return type === undefined ? given : value;
    if ((type === "number" || type === "integer") && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
    if (type === "boolean" && /^(true|false)$/.test(value)) return value === "true";
    return type === undefined ? given : value;
  };
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, converted(typeOf(tool, key), value)]));
}

/** JSON Schema lets a user's own tool leave this out. */
const requiredBy = ({ parameters: { required = [] } }: ToolDefinition): string[] => required;

const formOf = (tool: ToolDefinition): string =>
  `${tool.name} {${requiredBy(tool)
    .map((key) => `"${key}": …`)
    .join(", ")}}`;

function breachOfSchema(name: string, input: Input, tools: readonly ToolDefinition[]): string | undefined {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return `There is no tool named "${name}". Call one of these: ${tools.map(formOf).join("; ")}.`;
  const lacking = requiredBy(tool).find((key) =>
    typeOf(tool, key) === "string" ? typeof input[key] !== "string" : input[key] === undefined,
  );
  return lacking && `The arguments must be JSON with "${lacking}". Call it as ${formOf(tool)}.`;
}
