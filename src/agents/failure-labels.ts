import { USUAL_REPEATS } from "../harness/layers/trajectory.ts";
import { writtenCalls } from "../harness/written-calls.ts";
import { groupBy, sortBy } from "../lists.ts";
import { clipped } from "../words.ts";
import type { Trace } from "./agent.ts";
import { type ToolCallStep, toolName } from "./tool-names.ts";

export const LABELS = ["action", "contract", "trajectory", "reasoning"] as const;
export type FailureLabel = (typeof LABELS)[number];

/** In the order in which they are tried. */
const PATTERNS = {
  "call written as text": "action",
  "unknown tool": "action",
  "bad JSON": "action",
  "wrong arguments": "action",
  "no call": "action",
  "no such skill": "contract",
  "no such file": "contract",
  "missing program": "contract",
  "refused call": "contract",
  "repeated call": "trajectory",
  "cut-off reply": "trajectory",
  "empty reply": "trajectory",
  "out of steps": "trajectory",
  "out of context": "trajectory",
  "wrong result": "reasoning",
} as const satisfies Record<string, FailureLabel>;

export type FailurePattern = keyof typeof PATTERNS;

export interface Failure {
  label: FailureLabel;
  pattern: FailurePattern;
  evidence: string;
  /** The call that shows it. */
  call?: ToolCallStep;
}

/** How our tools and other agents' word each error. The first that fits a call is its error. */
const ERRORS: [FailurePattern, RegExp][] = [
  ["unknown tool", /no tool named|no such tool|unknown tool|unavailable tool|unsupported call/i],
  ["wrong arguments", /arguments must be|InputValidationError|invalid arguments|parse function arguments/i],
  ["no such skill", /no skill named|unknown skill|skill .{1,80} not found/i],
  ["no such file", /no such file|file does not exist|file not found/i],
  ["missing program", /command not found/],
  ["refused call", /^(?:<tool_use_error>|Could not find|Error: (?:cannot write|the call was refused|.* is a binary))/],
];

/** A file that is read may well talk of errors, so only a line in the form of one counts. */
const ERROR_LINES = [
  /^(?:<tool_use_error>|error\b|unsupported call|failed to parse|file (?:does )?not)/i,
  /^(?:The arguments provided|The \w+ tool was called|Skill ".*" not found|Could not find oldString)/,
  /^[\w./-]+: .*(?:no such file|command not found)/i,
];

function errorOf(call: ToolCallStep): { pattern: FailurePattern; line: string } | undefined {
  const lines = call.output.trim().split("\n");
  // A shell prints its errors last, and any other tool first.
  const isError = (line: string): boolean => ERROR_LINES.some((form) => form.test(line));
  const telling = toolName(call.tool) === "bash" ? [lines[0] ?? "", ...lines.slice(-4)] : lines.slice(0, 1);
  for (const line of telling.map((text) => text.slice(0, 1000)).filter(isError)) {
    const pattern = ERRORS.find(([, words]) => words.test(line))?.[0];
    if (pattern)
      return { pattern: pattern === "wrong arguments" && "unparsed" in call.input ? "bad JSON" : pattern, line };
  }
  return undefined;
}

const shown = ({ tool, input }: ToolCallStep): string => clipped(`${tool} ${JSON.stringify(input)}`, 120);

type Sign = Omit<Failure, "label">;

/** An error that the agent got over, by a later sound call to that tool, is not why it failed. */
function lastingErrors(calls: readonly ToolCallStep[]): Sign[] {
  const errors = calls.map(errorOf);
  return calls.flatMap((call, index) => {
    const error = errors[index];
    if (!error) return [];
    const mends = (later: ToolCallStep, at: number): boolean =>
      at > index && !errors[at] && (error.pattern === "unknown tool" || later.tool === call.tool);
    const evidence = `${shown(call)} gave: ${clipped(error.line, 160)}`;
    return calls.some(mends) ? [] : [{ pattern: error.pattern, call, evidence }];
  });
}

/** Counting equal calls wherever they stand also finds an agent that goes back and forth between two. */
function repetition(calls: readonly ToolCallStep[]): Sign | undefined {
  const groups = groupBy(calls, ({ tool, input, output }) => JSON.stringify([tool, input, output]));
  const [most = []] = sortBy(groups.values(), ({ length }) => -length);
  const [call] = most;
  if (!call || most.length < USUAL_REPEATS) return undefined;
  return { pattern: "repeated call", call, evidence: `${shown(call)} gave the same output ${most.length} times.` };
}

/** Why an episode of any agent failed: the first label that fits. `files` are the task's inputs. */
export function labelFailure(
  { steps, answer, ending, cutOff }: Pick<Trace, "steps" | "answer" | "ending" | "cutOff">,
  files: readonly string[] = [],
): Failure {
  const calls = steps.filter((step) => step.kind === "call");
  const quoted = `"${clipped(answer.trim().replace(/\s+/g, " "), 160)}"`;
  const answered = ending === "answered";
  const isWritten =
    /<tool_call>|\[TOOL_CALLS\]/.test(answer) ||
    writtenCalls(answer, (name) => toolName(name) !== undefined).length > 0;
  const skipsInput = files.length > 0 && calls.every(({ tool }) => toolName(tool) === "skill");
  const signs: (Sign | false | undefined)[] = [
    isWritten && { pattern: "call written as text", evidence: `The answer is a call that nothing ran: ${quoted}` },
    answered && skipsInput && { pattern: "no call", evidence: `It opens no input file, and answers ${quoted}` },
    ...lastingErrors(calls),
    repetition(calls),
    answered && cutOff && { pattern: "cut-off reply", evidence: `The limit on tokens ends the answer: ${quoted}` },
    answered && !answer.trim() && { pattern: "empty reply", evidence: "The last reply has no text and no call." },
    ending === "out of tokens" && { pattern: "cut-off reply", evidence: "The limit on tokens ends a call." },
    ending === "refused" && { pattern: "wrong result", evidence: "The model refuses the task." },
    (ending === "out of steps" || ending === "out of context") && {
      pattern: ending,
      evidence: `It runs ${ending} after ${calls.length} calls.`,
    },
  ];
  const order = Object.keys(PATTERNS);
  const [first] = sortBy(
    signs.filter((sign) => typeof sign === "object"),
    ({ pattern }) => order.indexOf(pattern),
  );
  const sign = first ?? { pattern: "wrong result", evidence: `No fault shows in its calls. It answers ${quoted}` };
  return { label: PATTERNS[sign.pattern], ...sign };
}
