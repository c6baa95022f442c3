import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { parseInput } from "../../src/input/document.ts";
import { lastNumber } from "../../src/input/numbers.ts";
import { parseTable } from "../../src/input/rows.ts";
import { jsonIn } from "../../src/tasks/graders/json.ts";

test.each([
  ["It is 1,234.5.", 1234.5],
  ["A change of −4.8", -4.8],
  ["**37.7%**", 37.7],
  ["It costs $12.", 12],
  ["-$12", -12],
  ["$-12", -12],
  ["USD12", 12],
  ["From 2019-2021", 2021],
  ["5%-7%", 7],
  ["- 12", 12],
  ["152 tonnes of CO2 in Q4", 152],
  ["1,2,3", 3],
  ["12,34,567", 1234567],
  ["1.234,56 €", 1234.56],
  ["0,125", 0.125],
  ["1.5e-3", 0.0015],
  ["about .5", 0.5],
  ["so...5", 5],
  ["答案是42", 42],
  ["答案是４２．５", 42.5],
  ["152 µg of PM2.5 in col_2", 152],
  ["It is _42_.", 42],
  ["__-42__", -42],
  ["25 m^2", 25],
  ["9.8 m s^{-2}", 9.8],
  ["$\\boxed{1{,}234}$", 1234],
  ["$1\\,234$", 1234],
  ["1.5 × 10^3", 1500],
  ["$1.5 \\times 10^{-3}$", 0.0015],
  ["6.02×10²³", 6.02e23],
  ["12e456", undefined],
  ["None.", undefined],
])("the last number of %j is %s", (text, value) => {
  expect(lastNumber(text)?.value).toBe(value);
});

test("a number with two decimals is read back from any of these locales", () => {
  const locales = fc.constantFrom("en-US", "en-IN", "de-DE", "de-CH", "fr-FR", "sv-SE");
  fc.assert(
    fc.property(fc.integer({ min: -1e11, max: 1e11 }), locales, (cents, locale) => {
      const text = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      expect(lastNumber(`In 2021 it was ${text}.`)?.value, text).toBe(cents / 100);
    }),
  );
});

test("JSON is read as JSON.parse reads it, and found inside prose", () => {
  const values = fc.array(fc.jsonValue({ stringUnit: "grapheme" }), { maxLength: 3 });
  fc.assert(
    fc.property(values, fc.constantFrom("", "\t", "  "), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parseInput("a.json", text).value).toEqual(JSON.parse(text));
      expect(jsonIn(`Here {it} is [see]:\n\`\`\`json\n${text}\n\`\`\``)).toEqual([JSON.parse(text)]);
    }),
  );
});

test("JSON is found after any number of links", () => {
  expect(jsonIn(`${"[the page](a) [1a](b) ".repeat(300)}{"a": 1}`)).toEqual([{ a: 1 }]);
});

test("a table's cells and lines are read back under any delimiter", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a é,;|\t"\n') }).map((text) => `x${text}x`);
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), fc.constantFrom(",", ";", "\t", "|"), (rows, delimiter) => {
      const lines = [["question", "answer"], ...rows].map((row) =>
        row.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter),
      );
      const table = parseTable("a.csv", lines.join("\n"), (key) => key === "question");
      expect(table.value).toEqual(rows.map(([question, answer]) => ({ question, answer })));
      for (const index of rows.keys()) {
        expect(table.lineOf([index])).toBe(
          lines
            .slice(0, index + 1)
            .join("\n")
            .split("\n").length + 1,
        );
      }
    }),
  );
});

test("any text is either read or refused with a line", () => {
  const noise = fc.string({ unit: fc.constantFrom(..."ab1 \n\t-:,;\"'[]{}&*!#|"), maxLength: 30 });
  const readers = [
    (text) => parseInput("a.yml", text),
    (text) => parseInput("a.json", text),
    (text) => parseTable("a.csv", `q,a\n${text}`, (key) => key === "q"),
  ];
  fc.assert(
    fc.property(noise, fc.constantFrom(...readers), (text, read) => {
      try {
        read(text);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^a\.\w+:[1-9]\d*: /);
      }
    }),
    { numRuns: 500 },
  );
});
