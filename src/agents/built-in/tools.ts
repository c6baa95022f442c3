import { posix } from "node:path";
import { isBinary, textOf } from "../../files.ts";
import type { Component } from "../../library/component.ts";
import type { Library } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import { argumentsOf, type ToolCall, type ToolDefinition } from "../../models/model.ts";
import { type ComponentInvocation, componentNamed, isManualOnly, withArguments } from "../invocation.ts";
import { loadedByCommand, namingFolders } from "../observations.ts";
import { LIBRARY, type Sandbox, staged, WORKSPACE, type Workspace } from "../sandbox/sandbox.ts";
import { ranPrograms } from "../taken-in.ts";
import { isAllowed, type ToolCallStep } from "../tool-names.ts";

const MOST_COMMAND_CHARACTERS = 30_000;
const MOST_FILE_CHARACTERS = 100_000;

/** What the tools work on, and what they note for the trace. */
export interface ToolContext {
  library: Library;
  workspace: Workspace;
  /** The task's own choice of tools. */
  allowed?: readonly string[];
  /** Whether there is anything for the `skill` tool to load. */
  canLoad: boolean;
  loaded: Set<Component>;
  /** The library's files whose text the `skill` tool gave, and those that programs opened. */
  given: Set<string>;
  opened: Set<string>;
  /** The component that the user has asked for by name, with the words that follow the name. */
  invoked?: ComponentInvocation;
}

interface Tool {
  definition: ToolDefinition;
  run(input: Record<string, string>, toolContext: ToolContext): Promise<string>;
}

function defineTool<Key extends string>(
  [name, description]: [string, string],
  required: Key[],
  run: (input: Record<Key, string>, toolContext: ToolContext) => Promise<string>,
): Tool {
  const properties = Object.fromEntries(required.map((key) => [key, { type: "string" }]));
  return { definition: { name, description, parameters: { type: "object", properties, required } }, run };
}

const cut = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}\n[${text.length - most} more characters are not shown.]` : text;

const skill = defineTool(["skill", "Load a skill's instructions."], ["name"], async ({ name }, toolContext) => {
  const { library, loaded, given, invoked } = toolContext;
  const isInvoked = invoked?.component.name === name;
  const found = isInvoked ? invoked.component : componentNamed(library, name);
  if (!found) return `Error: there is no skill named "${name}".`;
  if (isManualOnly(found) && !isInvoked && !loaded.has(found)) return `Error: only the user can start "${name}".`;
  loaded.add(found);
  given.add(found.path);
  const text = resolvedBody(found, LIBRARY);
  const body = isInvoked ? withArguments(text, invoked.words) : text;
  return found.resources.length > 0 ? `${body}\n\nThis skill's folder is ${staged(found.folder)}` : body;
});

const readFile = defineTool(["read_file", "Read a file."], ["path"], async ({ path }, toolContext) => {
  // A body names its own files relative to its folder, and models pass those names on as they are.
  for (const folder of [WORKSPACE, ...namingFolders(toolContext.library, [...toolContext.loaded])]) {
    const absolute = posix.resolve(folder, path);
    const file = await toolContext.workspace.read(absolute);
    if (!file) continue;
    for (const skill of toolContext.library.skills)
      if (absolute === `${LIBRARY}/${skill.path}`) toolContext.loaded.add(skill);
    return isBinary(file) ? `Error: ${path} is a binary file.` : cut(textOf(file), MOST_FILE_CHARACTERS);
  }
  return `Error: no such file: ${path}`;
});

const writeFile = defineTool(
  ["write_file", "Write a file."],
  ["path", "content"],
  async ({ path, content }, toolContext) =>
    (await toolContext.workspace.write(posix.resolve(WORKSPACE, path), content))
      ? `Wrote ${path}`
      : `Error: cannot write ${path}`,
);

const bash = defineTool(["bash", "Run a shell command."], ["command"], async ({ command }, toolContext) => {
  const { output, exitCode } = await toolContext.workspace.run(command);
  for (const skill of loadedByCommand(toolContext.library, command, output)) toolContext.loaded.add(skill);
  return cut(output, MOST_COMMAND_CHARACTERS) + (exitCode === 0 ? "" : `\nExit status ${exitCode}`);
});

export const BUILT_IN_TOOLS: ToolDefinition[] = [skill, readFile, writeFile, bash].map((tool) => tool.definition);

const toolsFor = ({ canLoad, allowed }: ToolContext): Tool[] =>
  [...(canLoad ? [skill] : []), readFile, writeFile, bash].filter(({ definition }) =>
    isAllowed(definition.name, allowed),
  );

/** The two sandboxes' shells are described apart, so that no reply on the tape serves both. */
export function toolDefinitions(toolContext: ToolContext, sandbox: Sandbox["kind"]): ToolDefinition[] {
  const real = { ...bash.definition, description: "Run a shell command. There are real programs, and no network." };
  return toolsFor(toolContext).map((tool) => (tool === bash && sandbox === "system" ? real : tool.definition));
}

/** A model's mistake goes back to it as the tool's output. */
export async function runTool(call: ToolCall, toolContext: ToolContext): Promise<ToolCallStep> {
  const input = argumentsOf(call);
  const tool = toolsFor(toolContext).find(({ definition }) => definition.name === call.name);
  const lacking = tool?.definition.parameters.required.find((key) => typeof input[key] !== "string");
  let output = `Error: there is no tool named "${call.name}".`;
  if (lacking) output = `Error: the arguments must be a JSON object with the string "${lacking}".`;
  else if (tool) output = (await tool.run(input as Record<string, string>, toolContext)) || "(no output)";
  const step: ToolCallStep = { kind: "call", tool: call.name, input, output };
  const opened = tool === bash ? toolContext.workspace.takeOpened() : [];
  if (ranPrograms(step)) for (const path of opened) toolContext.opened.add(path);
  return step;
}
