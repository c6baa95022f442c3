import { type ParserPlugin, parse } from "@babel/parser";
import type { SyntaxCheck } from "../rules/scripts.ts";

/** Lenient about all that depends on how the file is run: as a module or a script, or as a function's body. */
export const syntaxErrorIn: SyntaxCheck = (text, path) => {
  const dialect: ParserPlugin[] = /\.[cm]?ts$/.test(path)
    ? ["typescript"]
    : path.endsWith(".tsx")
      ? ["typescript", "jsx"]
      : ["jsx"];
  try {
    parse(text, {
      sourceType: "unambiguous",
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      plugins: [...dialect, "decorators-legacy", "decoratorAutoAccessors", "deprecatedImportAssert"],
    });
    return undefined;
  } catch (error) {
    const { message, loc, missingPlugin } = error as SyntaxError & { loc?: { line: number }; missingPlugin?: unknown };
    // Syntax that needs a plugin is a proposal, which the script's own runtime may have.
    return loc && !missingPlugin ? { line: loc.line, reason: message.replace(/\.? \(\d+:\d+\)$/, "") } : undefined;
  }
};
