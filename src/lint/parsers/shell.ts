import { readFile } from "node:fs/promises";
import { getProcessor, ParseError } from "sh-syntax";
import parserPath from "sh-syntax/main.wasm";
import type { SyntaxCheck } from "../rules/scripts.ts";

// The package declares this file free of side effects, so a bundler drops its plain import.
await import("sh-syntax/vendors/wasm_exec");

const parse = getProcessor(() => readFile(new URL(parserPath, import.meta.url)));

/**
 * Errors of structure, which Bash finds before it runs a line. The parser is stricter than Bash about the rest, such as
 * arithmetic and what stands inside `${…}`.
 */
const CERTAIN =
  /without closing quote|without matching `(\$?\(|\{)` with|must end with|can only be used|must be followed by (a statement|\W?(then|do|in)\b)|can only immediately follow|encountered/;

export const syntaxErrorIn: SyntaxCheck = async (text) => {
  try {
    await parse(text, { keepComments: false });
    return undefined;
  } catch (error) {
    if (!(error instanceof ParseError && error.Pos && CERTAIN.test(error.message))) return undefined;
    return { line: error.Pos.Line, reason: error.message };
  }
};
