import { readFileSync } from "node:fs";
import { initSync, Model } from "@ironcalc/wasm";
import enginePath from "@ironcalc/wasm/wasm_bg.wasm";
import { type CellPosition, type CellRange, nameOf, positionsIn, sizeOf } from "./address.ts";
import type { Cell, Workbook } from "./xlsx.ts";

/** An empty cell is the empty text. */
export type CellValue = string | number | boolean;

export interface Recalculated {
  /** For each area, its values row by row, or nothing where there is no such sheet. */
  values: (CellValue[] | undefined)[];
  /** A formula that the engine cannot work out, though a spreadsheet program might. */
  beyondEngine?: string;
}

/** What the spreadsheet function TYPE gives. */
const NUMBER = 1;
const LOGICAL = 4;
const ALL_DIGITS = "0.00000000000000E+00";

initSync({ module: readFileSync(new URL(enginePath, import.meta.url)) });

/** A crash, as on a long chain of formulas, or a timeout leaves the engine's memory in any state. */
let isSound = true;
let successor: Promise<{ soundEngine: typeof soundEngine }> | undefined;

/** The engine starts only once in a module, so a fresh one takes a fresh copy of this part of the bundle. */
export async function soundEngine(): Promise<typeof recalculate> {
  if (isSound) return recalculate;
  successor ??= import(`${import.meta.url}?again`);
  return (await successor).soundEngine();
}

function recalculate(workbook: Workbook, areas: readonly CellRange[]): Recalculated {
  isSound = false;
  const model = new Model("book", "en", "UTC", "en");
  model.pauseEvaluation();
  fill(model, workbook);
  model.evaluate();
  const values = areas.map((area) => {
    const sheet = workbook.sheets.findIndex(({ name }) => name.toLowerCase() === (area.sheet ?? name).toLowerCase());
    return sheet < 0 ? undefined : positionsIn(area).map((position) => valueAt(model, sheet, position));
  });
  const beyondEngine = findUnsupported(model, workbook);
  model.free();
  isSound = true;
  return { values, beyondEngine };
}

function fill(model: Model, { sheets, names }: Workbook): void {
  for (const [sheet, { name }] of sheets.entries()) {
    if (sheet > 0) model.newSheet();
    model.renameSheet(sheet, name);
  }
  // Those that start so are print areas and filters.
  for (const { name, sheet, formula } of names.filter(({ name }) => !name.startsWith("_xl"))) {
    try {
      model.newDefinedName(name, sheet, formula);
    } catch {
      // Workbooks are full of dead names. A formula that needs this one gives #NAME?, which is reported.
    }
  }
  for (const [sheet, { cells }] of sheets.entries()) for (const cell of cells) enter(model, sheet, cell);
}

function enter(model: Model, sheet: number, { row, column, input, fills, copyOf }: Cell): void {
  if (fills) {
    const { width, height } = sizeOf(fills);
    model.setUserArrayFormula(sheet, row, column, width, height, input);
  } else if (copyOf) {
    model.setSelectedSheet(sheet);
    model.setSelectedCell(copyOf.row, copyOf.column);
    const { range, data } = model.copyToClipboard();
    model.setSelectedCell(row, column);
    model.pasteFromClipboard(sheet, range, data, false);
  } else {
    model.setUserInput(sheet, row, column, input);
  }
}

function valueAt(model: Model, sheet: number, { row, column }: CellPosition): CellValue {
  const shown = model.getFormattedCellValue(sheet, row, column);
  const type = model.getCellType(sheet, row, column);
  if (type === LOGICAL) return shown === "TRUE";
  if (type !== NUMBER || shown === "") return shown;
  // The engine gives values only as it shows them.
  model.updateRangeStyle({ sheet, row, column, width: 1, height: 1 }, "num_fmt", ALL_DIGITS);
  return Number(model.getFormattedCellValue(sheet, row, column));
}

function findUnsupported(model: Model, { sheets }: Workbook): string | undefined {
  for (const [sheet, { name, cells }] of sheets.entries()) {
    const cell = cells.find(({ row, column, input }) => {
      if (!input.startsWith("=")) return false;
      // The engine writes the functions that it does not know in small letters. IFERROR would hide their errors.
      const unknown = /[a-z][\w.]{0,99}\(/.test(
        model.getCellContent(sheet, row, column).replace(/"[^"]*"|'[^']*'/g, ""),
      );
      return unknown || /^#(NAME\?|N\/IMPL|ERROR!)/.test(model.getFormattedCellValue(sheet, row, column));
    });
    if (cell) return `${name}!${nameOf(cell)} ${cell.input}`;
  }
  return undefined;
}
