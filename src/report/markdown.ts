import { markdownTable } from "markdown-table";
import { clipped } from "../words.ts";
import { legible } from "./plain.ts";
import type { Sentence } from "./wording/sentence.ts";

const INVISIBLE = "\u200b";

/** GitHub finds these after parsing, where a backslash is no help: mentions, issues, addresses and emoji. */
const FOUND_IN_PROSE = /@|[^\s<>](?=@)|(?:#|\bGH-)(?=\d)|\/(?=\/)|www(?=\.)|:(?=[\w+-]*:)/giu;

const oneLine = (text: string, most: number): string =>
  legible(clipped(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), most));

/** Shows as it is, on one line: it opens no markup, makes no link and mentions nobody. */
export function text(untrusted: string, most = 400): string {
  return oneLine(untrusted, most)
    .replace(FOUND_IN_PROSE, `$&${INVISIBLE}`)
    .replace(/[\\`*_[\]|~$#&]|^[-+=]|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/[<>]/g, (bracket) => (bracket === "<" ? "&lt;" : "&gt;"));
}

const fenceFor = (content: string, least: number): string =>
  "`".repeat((content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

/** Inline code that is safe in a table's cell too. A bar would end the cell, and its escape shows outside one. */
export function code(untrusted: string, most = 120): string {
  const content = oneLine(untrusted, most).replaceAll("|", "∣") || " ";
  const fence = fenceFor(content, 1);
  return content.includes("`") ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
}

/** `text` trims, so the spaces around a name are put back. */
export const prose = (sentence: Sentence): string =>
  sentence
    .map((piece) => {
      if (typeof piece !== "string") return code(piece.code);
      return `${piece.startsWith(" ") ? " " : ""}${text(piece, 800)}${piece.endsWith(" ") ? " " : ""}`;
    })
    .join("");

export function codeBlock(untrusted: string, language = ""): string {
  const fence = fenceFor(untrusted, 3);
  return `${fence}${language}\n${legible(untrusted).replace(/\n$/, "")}\n${fence}`;
}

/** The cells must be escaped already. */
export const table = (rows: string[][]): string => markdownTable(rows, { alignDelimiters: false });

/** `summary` must be our own words, since GitHub reads it as HTML. */
export const folded = (summary: string, ...blocks: string[]): string =>
  [`<details><summary>${summary}</summary>`, ...blocks.filter(Boolean), "</details>"].join("\n\n");

/** At most `most` lines, and a last one that counts the rest. */
export function bullets(lines: readonly string[], most = 20): string {
  const rest = lines.length > most ? [`${lines.length - most} more are in the full report.`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `- ${line}`).join("\n");
}
