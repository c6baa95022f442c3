import { readFileSync } from "node:fs";
import { parser as lezer } from "@lezer/python";
import grammarPath from "tree-sitter-python/tree-sitter-python.wasm";
import { Language, type Node, Parser } from "web-tree-sitter";
import runtimePath from "web-tree-sitter/web-tree-sitter.wasm";
import type { ParseFailure } from "../../library/front-matter.ts";
import { clipped } from "../../words.ts";
import type { SyntaxCheck } from "../rules/scripts.ts";

await Parser.init({ wasmBinary: readFileSync(new URL(runtimePath, import.meta.url)) });
const parser = new Parser().setLanguage(await Language.load(readFileSync(new URL(grammarPath, import.meta.url))));

/** Defaults of type parameters, from Python 3.13, which neither parser knows. */
const TOO_NEW = /^\s*(class|def|async def|type) \w+\[[^\]\n]*=/m;

/** Each parser refuses some valid Python, so an error counts only if both see one. */
export const syntaxErrorIn: SyntaxCheck = (text) => {
  const tree = parser.parse(text);
  if (!tree) return undefined;
  try {
    if (!tree.rootNode.hasError) return wrongIndentation(tree.rootNode, text.split("\n"));
    return !TOO_NEW.test(text) && lezerRefuses(text) ? firstError(tree.rootNode, text.split("\n")) : undefined;
  } finally {
    tree.delete();
  }
};

function lezerRefuses(text: string): boolean {
  const cursor = lezer.parse(text).cursor();
  while (!cursor.type.isError) if (!cursor.next()) return false;
  return true;
}

function firstError(root: Node, lines: readonly string[]): ParseFailure {
  let node = root;
  for (let child: Node | undefined = root; child; child = node.children.find((one) => one.hasError)) node = child;
  const { row } = node.startPosition;
  return { line: row + 1, reason: `there is a syntax error at or after "${clipped(lines[row]?.trim() ?? "", 60)}"` };
}

/** Tree-sitter takes any indentation, and an empty block. */
function wrongIndentation(root: Node, lines: readonly string[]): ParseFailure | undefined {
  for (const block of [root, ...root.descendantsOfType("block")]) {
    const statements = block.namedChildren.filter((node) => !node.isExtra);
    if (block !== root && statements.length === 0) {
      return { line: block.startPosition.row + 1, reason: "an indented block must follow this line" };
    }
    const starts = statements
      .map(({ startPosition }) => startPosition)
      .filter(
        ({ row, column }) => /^[ \t]*$/.test(lines[row]?.slice(0, column) ?? "") && !lines[row - 1]?.endsWith("\\"),
      );
    const odd = starts.find(({ column }) => column !== (block === root ? 0 : starts[0]?.column));
    if (odd) return { line: odd.row + 1, reason: "this line is indented otherwise than the others of its block" };
  }
  return undefined;
}
