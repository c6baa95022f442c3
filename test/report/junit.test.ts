import fc from "fast-check";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { renderJUnit } from "../../src/report/junit.ts";
import { legible } from "../../src/report/plain.ts";
import { anyVariant, hostileText, reportFilledWith } from "./support/hostile.ts";
import { REPORTS } from "./support/reports.ts";

/** All but the `Char` production of XML 1.0, which the validator does not check. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "",
  trimValues: false,
  htmlEntities: true,
  isArray: (name) => name === "testsuite" || name === "testcase",
});

const statusOf = (testCase) => ["failure", "error", "skipped"].find((status) => status in testCase) ?? "passed";

function parsed(xml: string) {
  const { testsuites } = parser.parse(xml);
  return { totals: testsuites, cases: testsuites.testsuite.flatMap(({ testcase }) => testcase) };
}

test.each([
  ["passed", { verdict: "passed", milk: "passed", crate: "passed" }],
  ["traded", { verdict: "skipped", tea: "skipped", crate: "passed", oats: "skipped" }],
  ["inconclusive", { verdict: "error", milk: "passed", oats: "error" }],
  ["untested", { verdict: "skipped", salt: "skipped" }],
  ["invalid", { verdict: "failure" }],
  ["unchanged", { verdict: "passed" }],
])("the cases of the %s report", (name, statuses) => {
  const { cases } = parsed(renderJUnit(REPORTS[name]));
  expect(Object.fromEntries(cases.map((testCase) => [testCase.name, statusOf(testCase)]))).toEqual(statuses);
});

test("with any text it is well formed, keeps the text, and agrees with the verdict", () => {
  const property = fc.property(hostileText, anyVariant, (text, variant) => {
    const report = reportFilledWith(text, variant);
    const xml = renderJUnit(report);
    expect(XMLValidator.validate(xml)).toBe(true);
    expect(xml).not.toMatch(FORBIDDEN);

    const { totals, cases } = parsed(xml);
    const count = (status) => cases.filter((testCase) => statusOf(testCase) === status).length;
    expect(cases.slice(1).map(({ name }) => name)).toEqual(report.tasks.map(() => legible(text)));
    expect([totals.tests, totals.failures, totals.errors, totals.skipped].map(Number)).toEqual([
      cases.length,
      ...["failure", "error", "skipped"].map(count),
    ]);
    expect(count("failure") > 0).toBe(report.verdict === "block");
    expect(count("error") > 0).toBe(report.verdict === "inconclusive");
    expect(statusOf(cases[1 + report.tasks.findIndex(({ outcome }) => outcome === "unmeasured")])).not.toBe("passed");
  });
  fc.assert(property, { numRuns: 30 });
});
