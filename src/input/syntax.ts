import { type Document, isAlias, isMap, isNode, isScalar, LineCounter, type Node, visit } from "yaml";
import { messageOf } from "../errors.ts";
import { errorAt, NOT_UTF8 } from "./text.ts";
import { isBare, type KeyPath, valueAt } from "./values.ts";
import { parseYaml, UnsupportedYaml } from "./yaml.ts";

export interface ParsedText {
  value: unknown;
  lineOf(path: KeyPath): number;
  /** How the number or truth value at `path` was written. */
  spelling?(path: KeyPath): unknown;
}

const YAML_ADVICE = "Check the indentation, and put quotes around text that holds a colon or starts with a symbol.";
const JSON_ADVICE = "JSON needs double quotes around text, commas between items, and no comments.";

/** Causes that are hard to see, or that the parser's own message does not name. */
const HINTS: [RegExp, string][] = [
  [/^(<{7}|>{7}) /m, "The file has the marks of a merge conflict. Resolve it."],
  [/^```/m, "The text stands in a Markdown code fence. Remove the lines that start with ```."],
  [/^[ \t]*\/[/*]/m, "This format has no comments that start with // or /*. Remove them."],
  [
    /^[ -]*([\w"-]+:)?\u00a0/m,
    "There is a no-break space here, as in text copied from a web page. Type a plain space.",
  ],
];

/** `text` is YAML, or JSON where the name says so, and starts on `firstLine` of the file. */
export function parseTree(file: string, text: string, firstLine = 1): Required<ParsedText> {
  if (text.includes("\0")) throw errorAt({ file, line: 1 }, NOT_UTF8);
  const isJson = /\.(jsonl?|ndjson)$/i.test(file);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  const schema = isJson ? "json" : "core";
  const tree = parseYaml(text.replace(/\r\n?/g, "\n"), { merge: true, schema }, lineCounter);
  const [syntax] = tree.errors;
  if (syntax) {
    const hint = HINTS.map(([pattern, message]) => ({ match: pattern.exec(text), message })).find(({ match }) => match);
    const advice = syntax instanceof UnsupportedYaml ? "" : ` ${isJson ? JSON_ADVICE : YAML_ADVICE}`;
    const line = lineAt(syntax.pos[0]);
    // The same marks may stand rightly inside some text elsewhere in the file.
    const isNearby = hint?.match && Math.abs(lineAt(hint.match.index) - line) <= 2;
    throw errorAt({ file, line }, isNearby ? hint.message : `${syntax.message}.${advice}`);
  }
  const misread = /[*!]| #\d/.test(text) && !isJson ? textTakenForSyntax(tree) : undefined;
  if (misread) throw errorAt({ file, line: lineAt(misread.offset) }, misread.message);

  function lineOf(path: KeyPath): number {
    if (path.length === 0) return firstLine;
    const parent = tree.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : tree.getIn(path, true);
    return isNode(node) && node.range ? lineAt(node.range[0]) : lineOf(path.slice(0, -1));
  }

  let spelt: unknown;
  function spelling(path: KeyPath): unknown {
    const node = tree.getIn(path, true);
    if (isScalar(node)) return node.source;
    // The way to it goes through an alias.
    spelt ??= asWritten(tree);
    return valueAt(spelt, path);
  }

  try {
    return { value: tree.toJS(), lineOf, spelling };
  } catch (cause) {
    throw errorAt({ file, line: firstLine }, `${messageOf(cause)}. Write the values out in place of aliases.`);
  }
}

/** The first place where YAML would drop a part of what was surely meant as text. */
function textTakenForSyntax(tree: Document): { offset: number; message: string } | undefined {
  const anchors = new Set<string | undefined>();
  let found: ReturnType<typeof textTakenForSyntax>;
  visit(tree, {
    Node(_, node) {
      const message = misreadingOf(node, anchors);
      anchors.add(node.anchor);
      if (message) found ??= { offset: node.range?.[0] ?? 0, message };
    },
  });
  return found;
}

function misreadingOf(node: Node, anchors: ReadonlySet<string | undefined>): string | undefined {
  const quote = "Put quotes around the text";
  if (isAlias(node)) {
    return anchors.has(node.source) ? undefined : `YAML takes "*${node.source}" for an alias. ${quote}.`;
  }
  if (!isScalar(node)) return undefined;
  if (node.tag?.startsWith("!") && node.tag !== "!") return `YAML takes "${node.tag}" for a tag. ${quote}.`;
  const isCut = node.type === "PLAIN" && typeof node.value === "string" && /^\d/.test(node.comment ?? "");
  return isCut ? `YAML takes "#${node.comment}" for a comment. ${quote}, or a space after the "#".` : undefined;
}

function asWritten(tree: Document): unknown {
  const copy = tree.clone();
  visit(copy, {
    Scalar(role, node) {
      if (role !== "key" && isBare(node.value)) node.value = node.source;
    },
  });
  return copy.toJS();
}
