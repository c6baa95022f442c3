import { range } from "../../lists.ts";

export interface CellPosition {
  /** Both from 1. */
  row: number;
  column: number;
}

export interface CellRange {
  /** Absent: the first. */
  sheet?: string;
  from: CellPosition;
  to: CellPosition;
}

export const MOST_CELLS = 100_000;

const AREA = /^(?:(?:'(.+)'|([^'!]+))!)?\$?([A-Z]{1,3})\$?([1-9]\d{0,6})(?::\$?([A-Z]{1,3})\$?([1-9]\d{0,6}))?$/i;

const columnNumber = (letters: string): number =>
  [...letters.toUpperCase()].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

const columnLetters = (column: number): string =>
  column === 0 ? "" : columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

export const nameOf = ({ row, column }: CellPosition): string => `${columnLetters(column)}${row}`;

/** Reads `B2`, `B2:C9` or `'Q1 sales'!B2`. */
export function parseArea(text: string): CellRange | undefined {
  const [, quoted, bare, left, top, right = left, bottom = top] = AREA.exec(text.trim()) ?? [];
  if (!left || !right) return undefined;
  const from = { row: Number(top), column: columnNumber(left) };
  const to = { row: Number(bottom), column: columnNumber(right) };
  if (to.row < from.row || to.column < from.column) return undefined;
  return { sheet: quoted?.replaceAll("''", "'") ?? bare, from, to };
}

export const sizeOf = ({ from, to }: CellRange): { width: number; height: number } => ({
  width: to.column - from.column + 1,
  height: to.row - from.row + 1,
});

export const cellsIn = (area: CellRange): number => sizeOf(area).width * sizeOf(area).height;

export function positionsIn(area: CellRange): CellPosition[] {
  const { width, height } = sizeOf(area);
  return range(height).flatMap((down) =>
    range(width).map((across) => ({ row: area.from.row + down, column: area.from.column + across })),
  );
}

/** Spreadsheets count days from the end of 1899. */
export const serialOfDate = (iso: string): number =>
  (Date.parse(iso.includes("T") && !iso.endsWith("Z") ? `${iso}Z` : iso) - Date.UTC(1899, 11, 30)) / 86_400_000;
