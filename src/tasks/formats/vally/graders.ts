import * as z from "zod";
import { quoted } from "../../../agents/sandbox/sandbox.ts";
import { toolName } from "../../../agents/tool-names.ts";
import type { KeyPath } from "../../../input/values.ts";
import { groupBy, unique } from "../../../lists.ts";
import { command } from "../../graders/command.ts";
import { file as fileGrader } from "../../graders/file.ts";
import type { Grader } from "../../graders/grader.ts";
import type { CheckOptions } from "../../graders/index.ts";
import { judge } from "../../graders/judge.ts";
import { loads } from "../../graders/loads.ts";
import { pattern, regex, thoseMatching } from "../../graders/regex.ts";
import { contains, escapePattern } from "../../graders/text.ts";
import { tool, toolOrder } from "../../graders/tools.ts";
import type { Check } from "../../task.ts";
import type { TaskFile } from "../../task-file.ts";
import { count, givesAnAnswer, oneOrMore, someText, translatedCheck } from "../format.ts";

const names = oneOrMore(someText);

const grader = z.object({
  type: someText,
  turn: z.int().nonnegative().optional(),
  scope: z.unknown().optional(),
  config: z.looseObject({}).nullish(),
});

export const gradingFields = {
  graders: z.array(grader).nullish(),
  rubric: names,
  constraints: z
    .object({
      max_turns: count,
      max_tokens: count,
      expect_skills: names,
      reject_skills: names,
      expect_tools: names,
      reject_tools: names,
    })
    .nullish(),
};

type StimulusGrading = z.output<z.ZodObject<typeof gradingFields>>;

interface SuiteSettings {
  /** By the type of grader. */
  weights: Record<string, number>;
  /** Vally's own gives the last message as the output. A library's own is taken to give all messages, as Azure's does. */
  hasOwnExecutor: boolean;
  hasGraderFiles: boolean;
}

interface GraderContext extends SuiteSettings {
  rubric: string[];
  /** The grader's type has `-not-` in it, unless its config says otherwise. */
  negated: boolean;
  config<T>(schema: z.ZodType<T>): T;
  check(grader: Grader, fields: object, options?: CheckOptions): Check[];
  skip(what: string): [];
}

const text = z.string().min(1);

const toolCall = z.looseObject({
  name: text.default("bash"),
  command: text.optional(),
  path: text.optional(),
  args: z.record(z.string(), text).optional(),
  pattern: text.optional(),
  result: text.optional(),
  min_count: count,
  description: z.unknown().optional(),
});

const toolCalls = oneOrMore(z.union([text.transform((name) => toolCall.parse({ name })), toolCall]));

const criterion = z.union([someText, z.object({ description: someText }).transform((one) => one.description)]);

const CONFIGS = {
  pattern: z.object({ pattern: text }),
  skills: z.object({ required: names, disallowed: names }),
  path: z.object({ path: text }),
  fileText: z.object({ path: text, value: text }),
  filePattern: z.object({ path: text, pattern: text }),
  calls: z.object({ required: toolCalls, disallowed: toolCalls, sequence: toolCalls, parallel: toolCalls }),
  judge: z.object({ prompt: someText.optional(), criteria: oneOrMore(criterion) }),
  substring: z.object({ substring: text, case_sensitive: z.boolean().optional() }),
  command: z.looseObject({
    command: text,
    args: oneOrMore(z.string()),
    expected_exit_code: z.int().optional(),
    stdout_contains: text.optional(),
    stdout_matches: text.optional(),
    timeout: z.unknown().optional(),
  }),
};

/** What Copilot CLI and other agents call the tools, for a pattern to choose from. */
const TOOL_NAMES =
  "bash powershell shell view read read_file create edit write write_file apply_patch skill task".split(" ");

// A suite has the same few patterns hundreds of times.
const toolsByPattern = new Map<string, string[]>();

function toolsMatching(source: string): string[] {
  if (!toolsByPattern.has(source)) {
    const spellings = pattern.safeParse(source).success ? thoseMatching(source, TOOL_NAMES, (name) => [name]) : [];
    toolsByPattern.set(source, unique(spellings.flatMap((name) => toolName(name) ?? [])));
  }
  return toolsByPattern.get(source) as string[];
}

function inMessages({ config, check, negated }: GraderContext): Check[] {
  const { substring: wanted, case_sensitive } = config(CONFIGS.substring);
  const fields = { regex: escapePattern(wanted), flags: case_sensitive ? "" : "i", over: "messages" };
  return check(regex, fields, { negated, label: `${negated ? "never says" : "says"} "${wanted}"` });
}

const matching = ({ config, check, negated }: GraderContext, over?: string): Check[] =>
  check(regex, { regex: config(CONFIGS.pattern).pattern, over }, { negated });

function judged({ config, check, rubric }: GraderContext): Check[] {
  const { prompt, criteria } = config(CONFIGS.judge);
  const statements = criteria.length > 0 ? criteria : rubric;
  if (statements.length === 0) return check(judge, { judge: prompt ?? "The agent does the task correctly." });
  return statements.flatMap((statement) => check(judge, { judge: statement, reference: prompt }));
}

function calls({ config, check, skip }: GraderContext): Check[] {
  const lists = config(CONFIGS.calls);
  function useOf(call: z.output<typeof toolCall>): object[] {
    const unread = Object.keys(call).find((key) => !Object.hasOwn(toolCall.shape, key));
    if (unread) return skip(`a tool call's "${unread}"`);
    const tools = toolsMatching(call.name);
    if (tools.length === 0) return skip(`a check on the tool ${call.name}`);
    const { command, path } = call;
    const args = { ...(command && { command }), ...(path && { path }), ...call.args };
    return [{ tool: tools.length > 1 ? tools : tools[0], input: call.pattern, arguments: args, output: call.result }];
  }
  if (lists.parallel.length > 0) skip("a check on parallel tool calls");
  const sequence = lists.sequence.flatMap(useOf);
  return [
    ...lists.required.flatMap((call) => useOf(call).flatMap((use) => check(tool, { ...use, min: call.min_count }))),
    ...lists.disallowed.flatMap(useOf).flatMap((use) => check(tool, use, { negated: true })),
    ...(sequence.length > 1 ? check(toolOrder, { toolOrder: sequence }) : sequence.flatMap((use) => check(tool, use))),
  ];
}

function ranCommand({ config, check, skip, hasGraderFiles }: GraderContext): Check[] {
  const given = config(CONFIGS.command);
  const unread = Object.keys(given).find((key) => !Object.hasOwn(CONFIGS.command.shape, key));
  if (unread || hasGraderFiles) return skip(`a run-command grader with ${unread ?? "grading_environment"}`);
  const prints = [given.stdout_matches ?? [], given.stdout_contains ? escapePattern(given.stdout_contains) : []].flat();
  const line = [given.command, ...given.args.map(quoted)].join(" ");
  return check(command, { command: line, exitCode: given.expected_exit_code, prints });
}

/** By type, without the `not-` of its opposite. */
const TYPES: Record<string, (context: GraderContext) => Check[]> = {
  "skill-invocation": ({ config, check }) => {
    const { required, disallowed } = config(CONFIGS.skills);
    return [
      ...required.flatMap((name) => check(loads, { loads: name })),
      ...disallowed.flatMap((name) => check(loads, { loads: name }, { negated: true })),
    ];
  },
  "output-contains": (context) => {
    if (context.hasOwnExecutor) return inMessages(context);
    const { substring: wanted, case_sensitive: matchCase } = context.config(CONFIGS.substring);
    return context.check(contains, { contains: wanted, matchCase, verbatim: true }, { negated: context.negated });
  },
  "output-matches": (context) => matching(context, context.hasOwnExecutor ? "messages" : undefined),
  "transcript-contains": inMessages,
  "transcript-matches": (context) => matching(context, "messages"),
  "file-exists": ({ config, check, negated }) => check(fileGrader, { file: config(CONFIGS.path).path }, { negated }),
  "file-contains": ({ config, check, negated }) => {
    const { path, value } = config(CONFIGS.fileText);
    return check(
      contains,
      { contains: value, in: path, ifPresent: true, matchCase: true, verbatim: true },
      { negated },
    );
  },
  "file-matches": ({ config, check, negated }) => {
    const given = config(CONFIGS.filePattern);
    return check(regex, { regex: given.pattern, in: given.path, ifPresent: true }, { negated });
  },
  completed: givesAnAnswer,
  "exit-success": givesAnAnswer,
  prompt: judged,
  panel: judged,
  "tool-calls": calls,
  "shell-command-invoked": calls,
  "run-command": ranCommand,
};

/** The checks of the stimulus at `at`. That of a grader for one turn has it as its `step`. */
export function readGraders(file: TaskFile, at: KeyPath, entry: StimulusGrading, settings: SuiteSettings): Check[] {
  const { constraints: limits, rubric } = entry;
  if (limits?.max_tokens) file.skip([...at, "constraints", "max_tokens"], "max_tokens");
  const written = (entry.graders ?? []).map((one, index) => ({ ...one, at: [...at, "graders", index] }));
  // Earlier releases of Vally had these as constraints.
  const exactly = (tools: string[] = []): string[] => tools.map((name) => `^${escapePattern(name)}$`);
  const earlier = [
    { type: "skill-invocation", config: { required: limits?.expect_skills, disallowed: limits?.reject_skills } },
    {
      type: "tool-calls",
      config: { required: exactly(limits?.expect_tools), disallowed: exactly(limits?.reject_tools) },
    },
  ].map((one): (typeof written)[number] => ({ ...one, at: [...at, "constraints"] }));
  const read = [...written, ...(limits ? earlier : [])].flatMap(({ type, turn, scope, config, at }) => {
    const name = type.replace("-not-", "-");
    const skip = (what: string): [] => file.skip(at, what);
    if (!Object.hasOwn(TYPES, name)) return skip(`the grader "${type}"`);
    if (scope && scope !== "parent") return skip("a grader for a subagent");
    const checks = TYPES[name]?.({
      ...settings,
      rubric,
      negated: typeof config?.negate === "boolean" ? config.negate : name !== type,
      config: (schema) => file.document.parse(schema, config ?? {}, [...at, "config"]),
      check: (grader, fields, options) => translatedCheck([file, at], grader, fields, options),
      skip,
    });
    return (checks ?? []).map((check) => ({ type, check: { ...check, step: turn } }));
  });
  // A type's graders share its weight, and a type that the weights do not list has none.
  const isWeighted = Object.keys(settings.weights).length > 0;
  const byType = groupBy(read, ({ type }) => type);
  const checks = read.map(({ type, check }) =>
    isWeighted ? { ...check, weight: (settings.weights[type] ?? 0) / (byType.get(type)?.length ?? 1) } : check,
  );
  return [...groupBy(checks, (check) => JSON.stringify(check)).values()].map(([first]) => first as Check);
}
