import { styleText } from "node:util";
import { counted } from "../words.ts";
import type { Cause } from "./schema.ts";

const MOST_CULPRIT_LINES = 5;

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

export const noPaint: Paint = (_, text) => text;

export const paintFor = (stream: NodeJS.WriteStream): Paint =>
  stream.isTTY && stream.hasColors() ? styleText : noPaint;

/** Controls, the marks that reorder text, and what is no character. XML forbids most of them. */
const ILLEGIBLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufffe\uffff\p{Cs}]/gu;

export const legible = (untrusted: string): string => untrusted.replaceAll("\r\n", "\n").replace(ILLEGIBLE, "�");

/** For a terminal or a CI log: it can move no cursor, and start none of a runner's commands. */
export const inert = (untrusted: string): string =>
  legible(untrusted).replace(/^([^\S\n]*:)(?=:)|(##)(?=\w*\[)/gm, "$1$2\u200b");

export const indented = (text: string, depth = 2): string => text.replace(/^(?=.)/gm, " ".repeat(depth));

/** At most `most` lines, and a last one that counts the rest. */
export const firstLines = (lines: readonly string[], most: number, noun = "more line"): string[] => [
  ...lines.slice(0, most),
  ...(lines.length > most ? [`… ${counted(lines.length - most, noun)}`] : []),
];

/** Aligned columns with a heading row. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => inert(cell).replace(/[\n\t]/g, " ")));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("   ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}

type Place = Cause["culprit"][number];

/** Blank lines only take room, unless they are all there is. */
function written(lines: readonly string[]): readonly string[] {
  const rest = lines.filter((line) => line.trim());
  return rest.length > 0 ? rest : lines;
}

/** The lines at fault, as a small diff. */
export const culpritLines = ({ added, removed }: Place): string[] => [
  ...firstLines(written(removed), MOST_CULPRIT_LINES).map((line) => `- ${line}`),
  ...firstLines(written(added), MOST_CULPRIT_LINES).map((line) => `+ ${line}`),
];

export const paintedCulprit = (place: Place, paint: Paint): string[] =>
  culpritLines(place).map((line) => paint(line.startsWith("-") ? "red" : "green", inert(line)));
