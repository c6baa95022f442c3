import * as z from "zod";
import type { Trace } from "../../agents/agent.ts";
import { inputSpellings, KNOWN_TOOLS, type ToolCallStep, toolName } from "../../agents/tool-names.ts";
import { valueAt } from "../../input/values.ts";
import { counted } from "../../words.ts";
import { defineGrader, passIf } from "./grader.ts";
import { pattern, thoseMatching } from "./regex.ts";

const name = z
  .string()
  .refine(toolName, { error: ({ input }) => `"${input}" is none of the tools ${KNOWN_TOOLS}` })
  .refine((tool) => !tool.includes("("), 'Name the tool alone, and give a pattern for its arguments in "input"');

const use = {
  tool: z.union([name, z.array(name).min(1)]).describe("A tool that the agent calls, or a list of which it calls one."),
  arguments: z
    .record(z.string(), pattern)
    .optional()
    .describe("A pattern for each of these arguments, such as `command`."),
  output: pattern.optional().describe("A pattern that the call's output matches."),
  input: pattern.optional().describe("A pattern that the call's input matches, as JSON."),
};

type ToolUse = z.output<z.ZodObject<typeof use>>;

function described({ tool, input, arguments: named = {} }: ToolUse): string {
  const patterns = [input ?? [], Object.values(named)].flat().map((source) => `/${source}/`);
  return [[tool].flat().join(" or "), ...(patterns.length > 0 ? ["with", patterns.join(" and ")] : [])].join(" ");
}

/** By any agent's name for the argument. */
function argumentOf(call: ToolCallStep, key: string): string[] {
  const names = [
    ["path", "file_path", "filePath"],
    ["command", "cmd"],
    ["content", "file_text"],
    ["name", "skill"],
  ];
  const values = (names.find((same) => same.includes(key)) ?? [key]).flatMap((one) => valueAt(call.input, [one]) ?? []);
  return values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
}

/** The places in the trace of the calls that fit. */
function callsOf({ tool, input, arguments: named = {}, output }: ToolUse, { steps }: Trace): number[] {
  const tools = [tool].flat().map(toolName);
  const conditions: [string | undefined, (call: ToolCallStep) => string[]][] = [
    [input, inputSpellings],
    [output, (call) => [call.output]],
    ...Object.entries(named).map(([key, source]): [string, (call: ToolCallStep) => string[]] => [
      source,
      (call) => argumentOf(call, key),
    ]),
  ];
  const calls = steps.filter(
    (step): step is ToolCallStep => step.kind === "call" && tools.includes(toolName(step.tool)),
  );
  return conditions
    .reduce((rest, [source, texts]) => (source ? thoseMatching(source, rest, texts) : rest), calls)
    .map((call) => steps.indexOf(call));
}

const times = z.int().nonnegative().optional();

export const tool = defineGrader({
  kind: "tool",
  schema: z
    .object({
      ...use,
      min: times.describe("The fewest calls. By default 1, or 0 with `max`."),
      max: times.describe("The most calls."),
    })
    .refine(({ min = 0, max = min }) => min <= max, { path: ["max"], error: "It is below min. Raise it." }),
  label: (spec) =>
    [
      `calls ${described(spec)}`,
      (spec.min ?? 0) > 1 && `at least ${spec.min}`,
      spec.max !== undefined && `at most ${spec.max}`,
    ]
      .filter(Boolean)
      .join(", "),
  grade: (specs, { trace }) =>
    specs.map(({ max, min = max === undefined ? 1 : 0, ...spec }) => {
      const { length } = callsOf(spec, trace);
      return passIf(length >= min && length <= (max ?? length), `${counted(length, "such call")}.`);
    }),
});

export const toolOrder = defineGrader({
  kind: "toolOrder",
  schema: z.object({
    toolOrder: z
      .array(
        z.union(
          [name.transform((one): ToolUse => ({ tool: one })), z.strictObject(use)],
          `Name tools among ${KNOWN_TOOLS}`,
        ),
      )
      .min(2)
      .describe("Tools whose first calls come in this order."),
  }),
  label: (spec) => `calls ${spec.toolOrder.map(described).join(" before ")}`,
  grade: (specs, { trace }) =>
    specs.map((spec) => {
      const firsts = spec.toolOrder.map((one) => callsOf(one, trace)[0] ?? -1);
      const absent = spec.toolOrder[firsts.indexOf(-1)];
      if (absent) return passIf(false, `It never calls ${described(absent)}.`);
      return passIf(firsts.every((place, index) => place > (firsts[index - 1] ?? -1)));
    }),
});
