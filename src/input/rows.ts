import { CsvError, parse } from "csv-parse/sync";
import { groupBy } from "../lists.ts";
import { documentOf, type InputDocument } from "./document.ts";
import { parseTree } from "./syntax.ts";
import { errorAt, type FileLine } from "./text.ts";

export function parseJsonLines(file: string, text: string): InputDocument {
  if (/^\s*\[[ \t]*\n/.test(text)) {
    throw errorAt(
      { file, line: 1 },
      "This is one list, and JSON Lines has an object on each line. Rename it to .json.",
    );
  }
  const rows = text.split("\n").flatMap((line, index) => (line.trim() ? [parseTree(file, line, index + 1)] : []));
  return documentOf(file, {
    value: rows.map((row) => row.value),
    lineOf: ([row]) => rows[Number(row)]?.lineOf([]) ?? 1,
    spelling: ([row, ...rest]) => rows[Number(row)]?.spelling(rest),
  });
}

export interface Table extends InputDocument {
  delimiter: string;
}

/** `Expected Output` and `expected-output` are `expected_output`. */
export const columnKey = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

const DELIMITERS = [",", ";", "\t", "|"];

/**
 * A list with one object for each row, without its empty cells. The header is the first line that names a column which
 * `isKnown`, so a title may stand above it, and its delimiter is the file's.
 */
export function parseTable(file: string, text: string, isKnown: (key: string) => boolean): Table | undefined {
  if (text.startsWith("```")) {
    throw errorAt(
      { file, line: 1 },
      "The table stands in a Markdown code fence. Remove the lines that start with ```.",
    );
  }
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const delimiter = DELIMITERS.find((candidate) => {
      const names = line.replaceAll('"', "").split(candidate);
      return names.filter((name) => name.trim()).length > 1 && names.map(columnKey).some(isKnown);
    });
    if (delimiter) return readRows({ file, line: index + 1 }, lines.slice(index).join("\n"), delimiter);
  }
  return undefined;
}

function readRows(start: FileLine, text: string, delimiter: string): Table {
  const { file } = start;
  const [header, ...rows] = splitRows(start, text, delimiter).filter(({ cells }) => cells.some(Boolean));
  const names = header?.cells ?? [];
  const twice = [...groupBy(names.filter(Boolean), columnKey).values()].find((same) => same.length > 1)?.[1];
  if (twice) throw errorAt(start, `Two columns are named "${twice}". Rename one.`);
  const [heading, width] = [names.join(), names.findLastIndex(Boolean) + 1];
  const body = rows.filter(({ cells }) => cells.join() !== heading);
  const value = body.map(({ cells, line }) => {
    if (cells.slice(width).some(Boolean)) {
      const message = `This row has more cells than the header. Put double quotes around text that holds "${delimiter}".`;
      throw errorAt({ file, line }, message);
    }
    return Object.fromEntries(cells.flatMap((cell, index) => (cell && names[index] ? [[names[index], cell]] : [])));
  });
  return { ...documentOf(file, { value, lineOf: ([row]) => body[Number(row)]?.line ?? 1 }), delimiter };
}

function splitRows(
  { file, line: first }: FileLine,
  text: string,
  delimiter: string,
): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  let line = first;
  try {
    parse(text, {
      delimiter,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      on_record(cells: string[], { lines }) {
        rows.push({ cells: cells.map((cell) => cell.trim()), line });
        line = first + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw errorAt(
      { file, line },
      "A quoted cell in this row does not end well. Close it, and double any quote inside it.",
    );
  }
  return rows;
}
