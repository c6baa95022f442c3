import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { range } from "../../../src/lists.ts";
import { say } from "../../support/model-server.ts";
import { runTasks } from "../kit.ts";

/** Each sheet is a list of rows, and each row is its cells' XML. */
function workbook(sheets, names = "", properties = "") {
  const list = Object.entries<string[]>(sheets);
  const link = (id, type, target) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
  const parts = {
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${list.map(([name], id) => `<sheet name="${name}" r:id="s${id}"/>`).join("")}</sheets><definedNames>${names}</definedNames></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${list.map((_, id) => link(`s${id}`, "worksheet", `sheet${id}.xml`)).join("")}${link("t", "sharedStrings", "/xl/strings.xml")}</Relationships>`,
    "xl/strings.xml": "<sst><si><r><t>Tea </t></r><r><t>&amp; jam</t></r></si><si><t>007</t></si></sst>",
    ...Object.fromEntries(
      list.map(([, rows], id) => [
        `xl/sheet${id}.xml`,
        `<worksheet><sheetData>${rows.map((row) => `<row>${row}</row>`).join("")}</sheetData></worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

const value = (stored, type = "n") => `<c t="${type}"><v>${stored}</v></c>`;
const formula = (text, attributes = "") => `<c><f ${attributes}>${text}</f><v>999</v></c>`;

const BOOK = workbook(
  {
    Sheet2: [
      value(2) + formula("A1*$A$1", 't="shared" si="0" ref="B1:B2"') + formula("A1:A2*10", 't="array" ref="C1:C2"'),
      value(3) + formula("", 't="shared" si="0"') + value(999),
      value(0, "s") + value(1, "s") + value(1, "b"),
      '<c cm="1"><f t="array" ref="A4">_xlfn._xlws.SORT(A1:A2,1,-1)</f></c>',
    ],
    "Q1 sales": [formula("SUM(Sheet2!B1:B2)/3") + formula("Rate*2") + formula("DATE(2021,1,2)") + formula("1/0")],
  },
  '<definedName name="Rate">Sheet2!$A$2</definedName><definedName name="Dead">#REF!</definedName>',
);

test("cells are compared after recalculation, and the engine's own gaps are no failure", async () => {
  const task = (id, file, ...checks) => ({
    id,
    prompt: id,
    files: [file],
    expect: checks.map((check) => ({ in: file, ...check })),
  });
  const { results } = await runTasks(
    [
      task(
        "values",
        "book.xlsx",
        { cells: { B1: 4, B2: 6, A5: 2, C2: 30, A3: "Tea & jam", B3: "007", C3: true, "D1:D3": null } },
        {
          cells: {
            "'Q1 sales'!A1": 10 / 3,
            "Q1 sales!B1": "600%",
            "Q1 sales!C1": "2021-01-02",
            "Q1 sales!D1": "#DIV/0!",
          },
        },
        { cells: { "'Q1 sales'!A1": 3.33 }, tolerance: 0.01 },
        { cells: { B1: 999 } },
        { cells: { B3: 7 } },
        { cells: { A1: "002" } },
        { cells: { D1: 0 } },
        { cells: { "Gone!A1": 2 } },
      ),
      task("like", "book.xlsx", { cells: "A1:B2", like: "right.xlsx" }, { cells: ["C1"], like: "right.xlsx" }),
      task("mac", "mac.xlsx", { cells: { A1: "2021-01-02" } }),
      task("text", "text.xlsx", { cells: { A1: 2 } }),
      task("rare", "rare.xlsx", { cells: { A1: 2 } }),
    ],
    () => say("Done"),
    {
      files: {
        "evals/book.xlsx": BOOK,
        "evals/right.xlsx": workbook({ Answers: [value(2) + formula("2+2") + value(21), value(3) + value(6)] }),
        "evals/mac.xlsx": workbook({ One: [value(42736)] }, "", 'date1904="1"'),
        "evals/text.xlsx": "2",
        "evals/rare.xlsx": workbook({ One: [formula("IFERROR(CUBEVALUE(1),0)")] }),
      },
    },
  );
  expect(results).toEqual({
    values: [1, 1, 1, 0, 0, 0, 0, 0],
    like: [1, 0],
    mac: [1],
    text: [0],
    rare: expect.stringMatching(/cannot recalculate rare.xlsx.*One!A1 =IFERROR\(CUBEVALUE/),
  });
});

test("a workbook that is too much for the engine gets no score, and leaves the next one unharmed", async () => {
  const books = {
    deep: workbook({ One: range(5000).map((row) => formula(`A${row + 2}+1`)) }),
    wide: workbook({ One: [formula("1", 't="array" ref="A1:XFD1048576"')] }),
    swollen: zipSync({ "a.xml": new Uint8Array(33 * 2 ** 20), "b.xml": new Uint8Array(33 * 2 ** 20) }, { level: 1 }),
    plain: BOOK,
  };
  const { results } = await runTasks(
    Object.keys(books).map((id) => ({ id, prompt: id, files: [id], expect: { in: id, cells: { A1: 2 } } })),
    () => say("Done"),
    { files: Object.fromEntries(Object.entries(books).map(([id, bytes]) => [`evals/${id}`, bytes])) },
  );
  expect(results).toEqual({
    deep: expect.stringContaining("cannot recalculate deep"),
    wide: expect.stringContaining("cells in array formulas"),
    swollen: expect.stringContaining("over 64 MiB"),
    plain: [1],
  });
});
