import { BUILT_IN_TOOLS } from "../../agents/built-in/tools.ts";
import type { Failure, FailurePattern } from "../../agents/failure-labels.ts";
import { type ToolCallStep, toolName } from "../../agents/tool-names.ts";
import type { HarnessRule } from "../../harness/schema.ts";

/** One intervention. `learned` holds its words that came from an episode or a model, and so might leak. */
export interface CandidateRules {
  rules: HarnessRule[];
  learned?: string[];
}

const rule = (value: HarnessRule["value"], ...path: HarnessRule["path"]): CandidateRules => ({
  rules: [{ path, value }],
});

const HOW_TO_READ = 'To read a file, reply with {"name": "read_file", "arguments": {"path": "{file}"}}';
/** Seeing the same output a second time already tells the agent nothing. */
const EARLY: HarnessRule = { path: ["trajectory", "repeatAfter"], value: 2 };
const CONCLUDE = rule("Answer from these results: {task}", "trajectory", "conclude");
const VALIDATE = rule(true, "action", "validate");
const REPAIR = rule(true, "action", "repair");

/** By the tool's name in other agents, or else by the one tool that takes just these arguments. */
function toolAlias({ tool, input }: ToolCallStep): CandidateRules[] {
  const keys = Object.keys(input).sort().join();
  const meant =
    toolName(tool) ?? BUILT_IN_TOOLS.find(({ parameters }) => parameters.required.toSorted().join() === keys)?.name;
  return meant && meant !== tool && tool.trim() ? [{ ...rule(meant, "action", "tools", tool), learned: [tool] }] : [];
}

/** Pairs the names that the tool lacks with those that it does not know, where only one pairing is plain. */
function argumentAliases({ tool, input }: ToolCallStep): CandidateRules[] {
  const required = BUILT_IN_TOOLS.find(({ name }) => name === tool)?.parameters.required ?? [];
  const lacking = required.filter((key) => !(key in input));
  const strange = Object.keys(input).filter((key) => !required.includes(key) && typeof input[key] === "string");
  const alike = (key: string): string | undefined => strange.find((other) => other.toLowerCase().includes(key));
  const left = strange.filter((other) => !lacking.some((key) => alike(key) === other));
  const isPlain = left.length === 1 && lacking.filter((key) => !alike(key)).length === 1;
  const pairs = lacking.flatMap((right) => {
    const wrong = alike(right) ?? (isPlain ? left[0] : undefined);
    return wrong?.trim() ? [{ wrong, right }] : [];
  });
  const rules = pairs.map(
    ({ wrong, right }): HarnessRule => ({ path: ["action", "arguments", tool, wrong], value: right }),
  );
  return rules.length > 0 ? [{ rules, learned: pairs.map(({ wrong }) => wrong) }] : [];
}

/** For each pattern, the earliest layer first. No hint goes on the tool that reads, where the paper saw them do harm. */
const REMEDIES: Record<FailurePattern, (call: ToolCallStep) => CandidateRules[]> = {
  "call written as text": () => [rule(true, "action", "rescue")],
  "unknown tool": (call) => [...toolAlias(call), VALIDATE],
  "bad JSON": () => [REPAIR, VALIDATE],
  "wrong arguments": (call) => [...argumentAliases(call), REPAIR, VALIDATE],
  "no call": () => [
    // The first turn of every task that has files holds these words.
    rule(HOW_TO_READ, "procedure", "lessons", "Files in the workspace"),
    rule(`You have not opened any input file. ${HOW_TO_READ}`, "trajectory", "noCall"),
  ],
  "no such skill": () => [
    rule("The name must be one of the listed skills, spelt as it is there.", "contract", "skill"),
    rule("Go on without it. The task's files are: {files}", "trajectory", "errors", "no skill named"),
  ],
  "no such file": ({ tool }) => [
    rule("The task's files are: {files}", "trajectory", "errors", tool === "bash" ? "No such file" : "no such file"),
  ],
  "missing program": () => [
    rule("Only standard shell tools are installed, such as awk, grep, sed and jq.", "contract", "bash"),
    rule("That program is not installed. Do without it.", "trajectory", "errors", "command not found"),
  ],
  "refused call": ({ tool }) =>
    tool === "write_file" ? [rule("The path must name a file inside the workspace.", "contract", tool)] : [],
  "repeated call": () =>
    [rule("You already have this result. Take the next step, or answer.", "trajectory", "repeat"), CONCLUDE].map(
      ({ rules }) => ({ rules: [...rules, EARLY] }),
    ),
  "cut-off reply": () => [rule("Your reply was cut off. Give a shorter one.", "trajectory", "cutOff")],
  "empty reply": () => [rule("Your reply was empty. Call a tool, or answer.", "trajectory", "empty")],
  "out of steps": () => [rule("This is your last step. Answer now.", "trajectory", "lastStep"), CONCLUDE],
  "out of context": () => [rule("Keep outputs short, with head or grep.", "contract", "bash")],
  "wrong result": () => [],
};

const NO_CALL: ToolCallStep = { kind: "call", tool: "", input: {}, output: "" };

/** What can be proposed for a failure by rule, with no model. */
export const remediesFor = ({ pattern, call = NO_CALL }: Failure): CandidateRules[] => REMEDIES[pattern](call);
