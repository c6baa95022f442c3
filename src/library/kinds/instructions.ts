// Files such as CLAUDE.md and AGENTS.md, which an agent reads at the start of every task in a project.
import { posix } from "node:path";
import { type Files, isBinary, textOf } from "../../files.ts";
import { joined } from "../../paths.ts";
import { type ComponentKind, NO_TEXT } from "../component.ts";
import { importsIn } from "../references.ts";
import { NOT_TEXT } from "../skill.ts";

/** Claude Code follows no more. */
const MOST_HOPS = 5;

export const instructions: ComponentKind<"instruction file"> = {
  name: "instruction file",
  inProject:
    /^((\.claude\/)?CLAUDE(\.local)?|AGENTS(\.override)?|GEMINI|\.claude\/rules\/.*|\.github\/(copilot-instructions|instructions\/.*\.instructions))\.md$/,
  parse: (file, { path }) => (isBinary(file) ? NOT_TEXT : { ...NO_TEXT, name: path, body: textOf(file).trim() }),
};

/** Each instruction file, followed by the files that it imports with `@path`. No text comes twice. */
export function instructionsOf(library: {
  components: readonly { kind: string; path: string }[];
  files: Files;
}): { path: string; text: string }[] {
  const pathOfText = new Map<string, string>();
  function add(path: string, hops: number): void {
    const file = library.files.get(path);
    const text = file && !isBinary(file) ? textOf(file).trim() : "";
    if (text === "" || pathOfText.has(text)) return;
    pathOfText.set(text, path);
    if (hops < MOST_HOPS) for (const name of importsIn(text)) add(joined(posix.dirname(path), name), hops + 1);
  }
  for (const { kind, path } of library.components) if (kind === instructions.name) add(path, 0);
  return [...pathOfText].map(([text, path]) => ({ path, text }));
}
