import { posix } from "node:path";
import { XMLParser } from "fast-xml-parser";
import { strFromU8, unzipSync } from "fflate";
import { Unmeasured } from "../../errors.ts";
import {
  type CellPosition,
  type CellRange,
  cellsIn,
  MOST_CELLS,
  parseArea,
  positionsIn,
  serialOfDate,
} from "./address.ts";

export interface Cell extends CellPosition {
  /** As one would type it. A formula's stored result is never read: it may be absent, stale or made up. */
  input: string;
  /** The cells that an array formula fills. */
  fills?: CellRange;
  /** The cell whose formula this one repeats. */
  copyOf?: CellPosition;
}

export interface Workbook {
  sheets: { name: string; cells: Cell[] }[];
  names: { name: string; sheet?: number; formula: string }[];
  /** It counts days from 1904, as old Macs did. */
  from1904: boolean;
}

interface Element {
  $?: Record<string, string>;
  text?: string;
}

const MOST_MIB = 64;

/** Gives a function that counts, and throws past `most`. Such a workbook may well be right, so it gets no score. */
function counter(most: number, what: string): (amount: number) => true {
  let total = 0;
  return (amount) => {
    total += amount;
    if (total > most) throw new Unmeasured(`it has over ${what}`);
    return true;
  };
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  attributesGroupName: "$",
  textNodeName: "text",
  alwaysCreateTextNode: true,
  removeNSPrefix: true,
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

function below(element: Element, ...names: string[]): Element[] {
  const step = (parents: Element[], name: string): Element[] =>
    parents.flatMap((parent) => (parent as Record<string, Element[] | undefined>)[name] ?? []);
  return names.reduce(step, [element]);
}

const richText = (element: Element): string =>
  [...below(element, "t"), ...below(element, "r", "t")].map(({ text }) => text).join("");

/** Throws where the bytes are no workbook. */
export function readWorkbook(bytes: Uint8Array): Workbook {
  // Twice, since several sheets can name one part.
  const xml = (): ReturnType<typeof counter> => counter(MOST_MIB * 2 ** 20, `${MOST_MIB} MiB of XML`);
  const [unpack, parse, fill] = [xml(), xml(), counter(MOST_CELLS, `${MOST_CELLS} cells in array formulas`)];
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => /\.(xml|rels)$/.test(name) && unpack(originalSize),
  });
  function part(path: string): Element {
    if (!parts[path]) throw new Error(`it has no ${path}`);
    parse(parts[path].length);
    return parser.parse(strFromU8(parts[path]));
  }
  const links = below(part("xl/_rels/workbook.xml.rels"), "Relationships", "Relationship");
  const linked = (isIt: (link: Record<string, string>) => boolean): Element => {
    const target = links.find(({ $ = {} }) => isIt($))?.$?.Target;
    return target ? part(posix.resolve("/xl", target).slice(1)) : {};
  };
  const strings = below(
    linked(({ Type }) => Type?.endsWith("/sharedStrings") ?? false),
    "sst",
    "si",
  ).map(richText);
  const book = part("xl/workbook.xml");
  return {
    sheets: below(book, "workbook", "sheets", "sheet").map(({ $ = {} }) => ({
      name: $.name ?? "",
      cells: readCells(
        linked(({ Id }) => Id === $.id),
        strings,
        fill,
      ),
    })),
    names: below(book, "workbook", "definedNames", "definedName").map(({ $ = {}, text = "" }) => ({
      name: $.name ?? "",
      sheet: $.localSheetId === undefined ? undefined : Number($.localSheetId),
      formula: text,
    })),
    from1904: below(book, "workbook", "workbookPr").some(({ $ }) => /^(1|true)$/.test($?.date1904 ?? "")),
  };
}

function readCells(sheet: Element, strings: readonly string[], fill: (cells: number) => void): Cell[] {
  const cells: Cell[] = [];
  const shared = new Map<string | undefined, CellPosition>();
  const filled = new Set<string>();
  let position = { row: 0, column: 0 };
  for (const row of below(sheet, "worksheet", "sheetData", "row")) {
    // Addresses are optional, and then each row and cell follows the last.
    position = { row: Number(row.$?.r ?? position.row + 1), column: 0 };
    for (const cell of below(row, "c")) {
      position = parseArea(cell.$?.r ?? "")?.from ?? { ...position, column: position.column + 1 };
      if (filled.size > 0 && filled.has(`${position.row} ${position.column}`)) continue;
      const [{ text: formula, $: { t: kind, si, ref = "" } = {} } = {}] = below(cell, "f");
      const area = kind === "array" ? parseArea(ref) : undefined;
      if (area) {
        fill(cellsIn(area));
        for (const { row, column } of positionsIn(area)) filled.add(`${row} ${column}`);
      }
      // `cm` marks a formula that spills as far as it needs, whatever area was saved with it.
      const fills = cell.$?.cm ? undefined : area;
      if (kind === "shared" && formula) shared.set(si, position);
      const copyOf = kind === "shared" && !formula ? shared.get(si) : undefined;
      const input = formula ? `=${formula}` : constantOf(cell, strings);
      if (input || copyOf) cells.push({ ...position, input, fills, copyOf });
    }
  }
  return cells;
}

function constantOf(cell: Element, strings: readonly string[]): string {
  const stored = below(cell, "v")[0]?.text ?? "";
  const asText = (text = ""): string => text && `'${text}`;
  switch (cell.$?.t) {
    case "s":
      return asText(strings[Number.parseInt(stored, 10)]);
    case "inlineStr":
      return asText(below(cell, "is").map(richText).join(""));
    case "str":
      return asText(stored);
    case "b":
      return stored === "1" ? "TRUE" : "FALSE";
    case "d":
      return String(serialOfDate(stored));
    default:
      return stored;
  }
}
