import { unique } from "../lists.ts";
import type { Step } from "./agent.ts";

/** The built-in agent's tools, and what other agents call them. */
const SPELLINGS = {
  skill: ["skill"],
  read_file: ["read_file", "read", "view"],
  write_file: ["write_file", "write", "edit", "multiedit", "create", "apply_patch"],
  bash: ["bash", "shell", "powershell", "exec", "exec_command", "command_execution"],
};

export type ToolName = keyof typeof SPELLINGS;

const NAMES = Object.keys(SPELLINGS) as ToolName[];

export const KNOWN_TOOLS = NAMES.join(", ");

/** Our name for any agent's tool, or for a permission such as `Bash(git *)`. */
export function toolName(spelling: string): ToolName | undefined {
  const bare = spelling.replace(/\(.*/s, "").trim().toLowerCase();
  return NAMES.find((name) => SPELLINGS[name].includes(bare));
}

/** Skills are what is under test, so no task goes without the means to load them. */
export const isAllowed = (tool: string, allowed?: readonly string[]): boolean =>
  !allowed || ["skill", ...allowed].some((other) => toolName(other) === toolName(tool));

/** A task's tools by one agent's names. A name that is not one of ours may be one of that agent's own. */
export const toolsAllowed = (allowed: readonly string[], names: Record<ToolName, string[]>): string[] =>
  unique(["skill", ...allowed].flatMap((name) => names[toolName(name) as ToolName] ?? name.replace(/\(.*/s, "")));

export type ToolCallStep = Step & { kind: "call" };

/** A call's input as JSON, as it was made and as Claude Code would spell it, since patterns are written for either. */
export function inputSpellings({ tool, input }: ToolCallStep): string[] {
  const renamed: Record<string, string> =
    toolName(tool) === "skill" ? { name: "skill" } : { path: "file_path", filePath: "file_path", cmd: "command" };
  const entries = Object.entries(input).map(([key, value]) => [renamed[key] ?? key, value]);
  return [JSON.stringify(input), JSON.stringify(Object.fromEntries(entries))];
}
