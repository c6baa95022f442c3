import MarkdownIt from "markdown-it";
import { type StoredFile, textOf } from "../files.ts";
import { findFrontMatter } from "../library/front-matter.ts";

export interface PathMention {
  kind: "link" | "code";
  text: string;
  line: number;
}

/** What a body says outside its code blocks, which hold examples. */
export interface MarkdownOutline {
  mentions: PathMention[];
  /** The lines of numbered items and of headings such as "Step 2". */
  steps: number[];
}

// Inline parsing is most of the cost, so it is kept for the blocks that could name a file.
const blocks = new MarkdownIt().disable(["inline", "text_join"]);
const inlines = new MarkdownIt();
const MAY_NAME_A_FILE = /\][([]|\/[^\s`/]*`/;
const outlines = new WeakMap<StoredFile, MarkdownOutline>();

export function outlineOf(file: StoredFile): MarkdownOutline {
  const outline = outlines.get(file) ?? readOutline(textOf(file));
  outlines.set(file, outline);
  return outline;
}

function readOutline(text: string): MarkdownOutline {
  const headerLines = findFrontMatter(text)?.header.trimEnd().split("\n").length ?? 0;
  const outline: MarkdownOutline = { mentions: [], steps: [] };
  const definitions = {};
  const tokens = blocks.parse(text.split("\n").slice(headerLines).join("\n"), definitions);
  let line = headerLines + 1;
  for (const [index, token] of tokens.entries()) {
    if (token.map) line = headerLines + 1 + token.map[0];
    const isStepHeading =
      token.type === "heading_open" && /^(step\s*\d|\d+[.)] )/i.test(tokens[index + 1]?.content ?? "");
    if (isStepHeading || (token.type === "list_item_open" && token.info !== "")) outline.steps.push(line);
    if (token.type !== "inline" || !MAY_NAME_A_FILE.test(token.content)) continue;
    for (const child of inlines.parseInline(token.content, definitions)[0]?.children ?? []) {
      const address = child.attrGet("href") ?? child.attrGet("src");
      if (address) outline.mentions.push({ kind: "link", text: String(address), line });
      else if (child.type === "code_inline") outline.mentions.push({ kind: "code", text: child.content, line });
      else if (child.type.endsWith("break")) line++;
    }
  }
  return outline;
}
