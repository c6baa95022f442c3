import PQueue from "p-queue";
import * as z from "zod";
import { messageOf, Unmeasured } from "../../errors.ts";
import type { Files, StoredFile } from "../../files.ts";
import { isCode, isNear, onlyNumber } from "../../input/numbers.ts";
import { clipped, listed } from "../../words.ts";
import {
  type CellRange,
  cellsIn,
  MOST_CELLS,
  nameOf,
  parseArea,
  positionsIn,
  serialOfDate,
} from "../spreadsheets/address.ts";
import type { CellValue, Recalculated } from "../spreadsheets/recalculate.ts";
import type { Workbook } from "../spreadsheets/xlsx.ts";
import { defineGrader, type Grade, passIf } from "./grader.ts";
import { tolerance } from "./number.ts";
import { bestFile, workspaceGlob } from "./target.ts";
import { withinSeconds } from "./time-limit.ts";

const DAYS_TO_1904 = serialOfDate("1904-01-01");
const MOST_SECONDS = 60;
const ADVICE = `Give addresses such as B2 or 'Q1 sales'!B2:C9, of up to ${MOST_CELLS} cells.`;

const address = z.string().refine((text) => {
  const area = parseArea(text);
  return area && cellsIn(area) <= MOST_CELLS;
}, ADVICE);

const schema = z
  .object({
    cells: z
      .union(
        [z.record(address, z.union([z.string(), z.number(), z.boolean(), z.null()])), address, z.array(address)],
        ADVICE,
      )
      .describe("Values by address, or with `like` the addresses to compare."),
    in: workspaceGlob.describe("The .xlsx file in the workspace."),
    like: z.string().min(1).optional().describe("A workbook with the right values, relative to the task file."),
    tolerance,
  })
  .refine((spec) => addressesOf(spec).length > 0, { path: ["cells"], error: ADVICE })
  .refine(({ cells, like }) => isAddresses(cells) === (like !== undefined), {
    path: ["cells"],
    error: 'Give either values, as in { B2: 5 }, or addresses and a workbook in "like".',
  });

type CellsOptions = z.output<typeof schema>;

const isAddresses = (cells: unknown): cells is string | string[] => typeof cells === "string" || Array.isArray(cells);

const addressesOf = ({ cells }: { cells: string | object }): string[] =>
  isAddresses(cells) ? [cells].flat() : Object.keys(cells);

const areasOf = (spec: CellsOptions): CellRange[] => addressesOf(spec).map((text) => parseArea(text) as CellRange);

interface Engine {
  read(file: StoredFile): Workbook;
  recalculate(workbook: Workbook, areas: readonly CellRange[]): Recalculated;
}

// One at a time, since a workbook that stops the engine makes the next wait for a fresh one.
const turns = new PQueue({ concurrency: 1 });

/** The engine is two megabytes that most runs never need. */
const withEngine = <T>(file: string, work: (engine: Engine) => T): Promise<T> =>
  turns.add(async () => {
    const { readWorkbook } = await import("../spreadsheets/xlsx.ts");
    const { soundEngine } = await import("../spreadsheets/recalculate.ts");
    const engine: Engine = { read: ({ bytes }) => readWorkbook(bytes), recalculate: await soundEngine() };
    return withinSeconds(MOST_SECONDS, `The spreadsheet engine cannot recalculate ${file}`, () => work(engine));
  });

function wantedValues(spec: CellsOptions, engine: Engine, answerKey?: Files): CellValue[][] {
  const areas = areasOf(spec);
  const key = spec.like && answerKey?.get(spec.like);
  if (!key) {
    const given = Object.values(spec.cells);
    return areas.map((area, index) => positionsIn(area).map(() => given[index] ?? ""));
  }
  const { values, beyondEngine } = engine.recalculate(engine.read(key), areas);
  if (beyondEngine) throw new Error(`it does not know ${clipped(beyondEngine, 200)}`);
  return values.map((found, index) => {
    if (!found) throw new Error(`it has no sheet "${areas[index]?.sheet}"`);
    return found;
  });
}

function isSame(found: CellValue, wanted: CellValue, within: number, from1904: boolean): boolean {
  if (typeof found !== "number") return typeof found === typeof wanted && `${found}`.trim() === `${wanted}`.trim();
  const text = String(wanted);
  const written = typeof wanted === "string" && isCode(text) ? undefined : onlyNumber(text);
  const day = /^\d{4}-\d\d-\d\d$/.test(text) ? serialOfDate(text) : undefined;
  // The engine's own dates count from 1900 in any workbook.
  if (from1904 && found + DAYS_TO_1904 === day) return true;
  const number = day ?? (written && written.value * written.scale);
  // Sums in another order differ in their last digits.
  return number !== undefined && isNear(found, number, within + 1e-9 * Math.max(1, Math.abs(number)));
}

function compare(spec: CellsOptions, wanted: CellValue[][], workbook: Workbook, engine: Engine): Grade {
  const { values, beyondEngine } = engine.recalculate(workbook, areasOf(spec));
  const faults = areasOf(spec).flatMap((area, index) => {
    const found = values[index];
    if (!found) return [`there is no sheet "${area.sheet}"`];
    return positionsIn(area).flatMap((position, place) => {
      const [has, needs] = [found[place] ?? "", wanted[index]?.[place] ?? ""];
      if (isSame(has, needs, spec.tolerance, workbook.from1904)) return [];
      return [`${nameOf(position)} is ${JSON.stringify(has)} in place of ${JSON.stringify(needs)}`];
    });
  });
  if (faults.length > 0 && beyondEngine) throw new Error(`it does not know ${clipped(beyondEngine, 200)}`);
  return passIf(faults.length === 0, listed(faults, 3) || undefined);
}

function gradeWorkbook(spec: CellsOptions, wanted: CellValue[][], engine: Engine, file: StoredFile): Grade {
  let workbook: Workbook;
  try {
    workbook = engine.read(file);
  } catch (error) {
    if (error instanceof Unmeasured) throw error;
    return { score: 0, note: `${spec.in} is no workbook: ${messageOf(error)}.`, moot: true };
  }
  return compare(spec, wanted, workbook, engine);
}

export const cells = defineGrader({
  kind: "cells",
  schema,
  label: (spec) =>
    `${spec.in} has ${spec.like ? `the right values in ${listed(addressesOf(spec))}` : clipped(JSON.stringify(spec.cells), 120)}`,
  needs: ({ like }) => (like ? [like] : []),
  async verify(spec, answerKey) {
    if (!spec.like) return;
    await withEngine(spec.like, (engine) => wantedValues(spec, engine, answerKey)).catch((error: unknown) => {
      throw new Error(`${messageOf(error)} Save it as .xlsx, with values in place of such formulas.`);
    });
  },
  grade: (specs, { files, task }) =>
    Promise.all(
      specs.map((spec) =>
        withEngine(spec.in, (engine) => {
          const wanted = wantedValues(spec, engine, task.answerKey);
          return bestFile(files, spec.in, (file) => gradeWorkbook(spec, wanted, engine, file));
        }),
      ),
    ),
});
