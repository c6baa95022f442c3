import fc from "fast-check";
import { expect, test } from "vitest";
import { renderHtml } from "../../src/report/html/page.ts";
import { markup } from "../../src/report/markup.ts";
import { legible } from "../../src/report/plain.ts";
import { nodesOf, outlineOf, textOf } from "./support/dom.ts";
import { anyVariant, hostileText, reportFilledWith, VARIANTS } from "./support/hostile.ts";
import { REPORTS } from "./support/reports.ts";

test("a value in a template comes back as it went in, from an attribute and from text", () => {
  fc.assert(
    fc.property(hostileText, (text) => {
      const { source } = markup`<p title="${text}" lang='${text}'>${[markup`${text}`, false, undefined, 0]}</p>`;
      const paragraph = nodesOf(source).find(({ nodeName }) => nodeName === "p");
      expect(outlineOf(source)).toEqual(["html", "head", "body", "p title lang"]);
      expect(paragraph.attrs.map(({ value }) => value)).toEqual([legible(text), legible(text)]);
      expect(textOf(paragraph)).toBe(`${legible(text)}0`);
    }),
    { numRuns: 300 },
  );
});

test("no text in any field adds an element or an attribute to the page", () => {
  // Text of many lines is folded, which is why the kinds are compared and not their number.
  const kindsFor = (text: string, variant: number) => new Set(outlineOf(renderHtml(reportFilledWith(text, variant))));
  const known = VARIANTS.map((variant) => kindsFor("word", variant));
  fc.assert(
    fc.property(hostileText, anyVariant, (text, variant) => {
      expect([...kindsFor(text, variant)].filter((kind) => !known[variant].has(kind))).toEqual([]);
    }),
    { numRuns: 8 },
  );
});

test.each(Object.entries(REPORTS))("the headings of the page: %s", (_, report) => {
  const headings = nodesOf(renderHtml(report)).filter(({ nodeName }) => /^h[12]$/.test(nodeName));
  expect(headings.map(textOf)).toMatchSnapshot();
});

test.each(Object.entries(REPORTS))("every link leads to a place on the page: %s", (_, report) => {
  const attributes = nodesOf(renderHtml(report)).flatMap(({ attrs = [] }) => attrs);
  const values = (wanted: string) => attributes.filter(({ name }) => name === wanted).map(({ value }) => value);
  expect(values("id").map((id) => `#${id}`)).toEqual(
    expect.arrayContaining(values("href").filter((href) => !href.startsWith("data:"))),
  );
});
