import type { Step } from "./agent.ts";
/** The built-in agent's tools, and what other agents call them. */
declare const SPELLINGS: {
    skill: string[];
    read_file: string[];
    write_file: string[];
    bash: string[];
};
export type ToolName = keyof typeof SPELLINGS;
export declare const KNOWN_TOOLS: string;
/** Our name for any agent's tool, or for a permission such as `Bash(git *)`. */
export declare function toolName(spelling: string): ToolName | undefined;
/** Skills are what is under test, so no task goes without the means to load them. */
export declare const isAllowed: (tool: string, allowed?: readonly string[]) => boolean;
/** A task's tools by one agent's names. A name that is not one of ours may be one of that agent's own. */
export declare const toolsAllowed: (allowed: readonly string[], names: Record<ToolName, string[]>) => string[];
export type ToolCallStep = Step & {
    kind: "call";
};
/** A call's input as JSON, as it was made and as Claude Code would spell it, since patterns are written for either. */
export declare function inputSpellings({ tool, input }: ToolCallStep): string[];
export {};
