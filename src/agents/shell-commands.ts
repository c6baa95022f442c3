import { posix } from "node:path";
import { type ToolCallStep, toolName } from "./tool-names.ts";

/** One program's call within a shell command. */
export interface SimpleCommand {
  program: string;
  operands: string[];
}

const HERE_DOCUMENT = /(<<-?\s*['"]?(\w+)['"]?[^\n]*)\n[\s\S]*?\n\s*\2$/gm;
const TOKENS = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|()`<>])+|[;&|()`\n]/gs;
const SEPARATOR = /^[;&|()`\n]$/;
/** What may stand before the program's name. */
const PREFIX = /^(?:\w+=.*|if|then|else|do|while|[!{]|time|exec|env|timeout|[\d.]+[smh]?)$/s;

/** Programs that show a file or look at it from outside, and do no work with what it holds. */
const VIEWERS = new Set(
  `cat head tail sed awk grep egrep rg nl less more cut sort uniq tr wc diff ls find tree stat file du test [ [[ echo
  printf cd pwd which type command chmod mkdir dirname basename realpath readlink true export set for done fi }`.split(
    /\s+/,
  ),
);

export const onlyViews = ({ program }: SimpleCommand): boolean => VIEWERS.has(posix.basename(program));

/** Good enough to tell which files a command names, and to which program. It expands nothing. */
export function splitCommand(text: string): SimpleCommand[] {
  const commands: string[][] = [[]];
  for (const token of text.replace(HERE_DOCUMENT, "$1").match(TOKENS) ?? []) {
    const words = commands.at(-1) as string[];
    if (SEPARATOR.test(token)) commands.push([]);
    else if (words.length > 0 || !PREFIX.test(token)) words.push(token.replace(/['"]|\\(.)/gs, "$1"));
  }
  return commands.flatMap(([program, ...operands]) => (program ? [{ program, operands }] : []));
}

/** Newer Codex models write a script that calls the shell. */
const IN_SCRIPT = /\bcmd"?:\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1/gs;

/** What any agent's call to its shell runs. Other calls run nothing. */
export function commandsOf({ tool, input }: ToolCallStep): SimpleCommand[] {
  if (toolName(tool) !== "bash") return [];
  const text = [input.command ?? input.cmd ?? ""].flat().join(" ");
  const inScript = tool === "exec" ? [...text.matchAll(IN_SCRIPT)].map(([, , command = ""]) => command) : [];
  const move = typeof input.workdir === "string" ? [{ program: "cd", operands: [input.workdir] }] : [];
  return [...move, ...(inScript.length > 0 ? inScript.map(unescaped) : [text]).flatMap(splitCommand)];
}

/** The text of a JSON string. */
export const unescaped = (text: string): string =>
  text.replace(/\\(["\\nrt])/g, (_, mark: string) => ({ n: "\n", r: "\r", t: "\t" })[mark] ?? mark);
