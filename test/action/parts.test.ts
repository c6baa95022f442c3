import fc from "fast-check";
import { XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { textFile } from "../../src/files.ts";
import { MOST_FINDINGS } from "../../src/github/acceptance.ts";
import { renderChart } from "../../src/github/badges/chart.ts";
import { renderBody, reportIn } from "../../src/github/comment.ts";
import { gateOf, parseCommand } from "../../src/github/gate.ts";
import { apiUrlOf } from "../../src/github/other-ci.ts";
import { suggestionsOf } from "../../src/github/review.ts";
import { NO_STATE, readState, writeState } from "../../src/github/thread.ts";

test("a suggestion, applied as GitHub applies it, makes the tested edit", () => {
  const lines = (minLength) =>
    fc.array(fc.constantFrom("", "a", "```", "````suggestion", " b "), { minLength, maxLength: 3 });
  fc.assert(
    fc.property(lines(0), lines(0), lines(0), lines(0), (before, remove, insert, after) => {
      const [head, wanted] = [remove, insert].map((middle) => [...before, ...middle, ...after]);
      const text = head.join("\n");
      // What follows the last line end is a line to an edit, and none to GitHub.
      for (const file of [head, wanted]) if (file.at(-1) === "") file.pop();
      fc.pre(head.length > 0);
      const edits = [{ file: "f", line: before.length + 1, remove, insert }];
      const fix = { kind: "revert", tasks: ["t"], passed: 3, trials: 3, gainsKept: 0, gainsTried: 0, patch: "", edits };
      const [{ firstLine, lastLine, body }] = suggestionsOf([fix], new Map([["f", textFile(text)]]));
      const [, , block] = /^(`{3,})suggestion\n([\s\S]*?)^\1`*$/m.exec(body);
      expect(lastLine).toBeLessThanOrEqual(head.length);
      head.splice(firstLine - 1, lastLine - firstLine + 1, ...block.split("\n").slice(0, -1));
      expect(head).toEqual(wanted);
    }),
    { numRuns: 500 },
  );
});

test("a fix that would write a control character is not suggested", () => {
  const fixWith = (line) => ({
    kind: "revert",
    tasks: ["t"],
    passed: 3,
    trials: 3,
    edits: [{ file: "f", line: 1, remove: ["a"], insert: [line] }],
  });
  const suggested = suggestionsOf(["b\u001b[0m", "c"].map(fixWith), new Map([["f", textFile("a\n")]]));
  expect(suggested).toMatchObject([{ body: expect.stringContaining("suggestion\nc\n") }]);
});

test("the largest report, state and acceptance fit in one comment, and the report can be taken out again", () => {
  const gate = gateOf("regression-tax.yml", "n".repeat(80));
  const url = `https://github.example.com/${"o".repeat(39)}/${"r".repeat(100)}/actions/runs/${10 ** 12}/artifacts/${10 ** 12}`;
  const scope = { change: "c".repeat(32), findings: Array(MOST_FINDINGS).fill("f".repeat(10)) };
  const place = { head: "h".repeat(64), base: "b".repeat(255), started: 10 ** 13, shown: 10 ** 13 };
  const result = {
    ...scope,
    ...place,
    verdict: "block",
    headline: "修".repeat(200),
    acceptable: true,
    reportUrl: url,
    diagnosing: url,
  };
  const state = { version: 1, result, acceptance: { ...scope, comment: 10 ** 12 } };
  const acceptance = { ...scope, by: "m".repeat(39), reason: "<@".repeat(9000), url };
  const report = "<!-- /report --> <!-- report -->".padEnd(55_000, "x");
  const body = `${writeState(gate, state)}\n\n${renderBody({ gate, reportOnly: true }, { markdown: report, summary: result, acceptance })}`;
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_536);
  expect([readState(gate, body), reportIn(body)]).toEqual([state, report]);
});

test("a damaged state, or one from a later release, is no state", () => {
  const gate = gateOf();
  const later = writeState(gate, { version: 2, acceptance: { change: "", findings: [], comment: 1 } });
  for (const body of [later, later.slice(0, 40)]) expect(readState(gate, body)).toBe(NO_STATE);
});

test.each([
  ["./regression-tax.yml", "regression-tax"],
  ["plugins/front desk/regression-tax.yml", "regression-tax/plugins-front-desk"],
  [".github/修复.yaml", "regression-tax/github-修复"],
])("the config %s has the status %s", (config, context) => {
  expect(gateOf(config).context).toBe(context);
});

test.each([
  ["/regression-tax Accept  It is planned. \r\nMore.", { verb: "accept", argument: "It is planned." }],
  ["/regression-tax:stock\nrun", { verb: "help", argument: "" }],
  ["/Regression-Tax:Stock run", { verb: "run", argument: "" }],
  ["/regression-tax:stocks run", undefined],
  ["/regression-taxes run", undefined],
  ["Try /regression-tax run", undefined],
])("the comment %j is the command %j", (body, command) => {
  expect(parseCommand(gateOf("stock/regression-tax.yml"), body)).toEqual(command);
});

test.each([
  ["https://github.com", "https://api.github.com"],
  ["https://example.ghe.com", "https://api.example.ghe.com"],
  ["https://git.example.com:8443/", "https://git.example.com:8443/api/v3"],
])("the API of %s is at %s", (server, api) => {
  expect(apiUrlOf(new URL(server))).toBe(api);
});

test("the chart keeps every point inside it, and leaves a gap where the tax has no value", () => {
  const entry = fc.record({
    committed: fc.constant("2027-01-01T00:00:00.000Z"),
    net: fc.integer({ min: -50, max: 50 }),
    tax: fc.option(fc.nat(30).map((tenths) => tenths / 10)),
  });
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1 }), (entries) => {
      const chart = renderChart(entries);
      expect(XMLValidator.validate(chart)).toBe(true);
      const points = [...chart.matchAll(/[ML]([\d.]+) ([\d.]+)h0/g)];
      expect(points).toHaveLength(entries.length + entries.filter(({ tax }) => tax !== null).length);
      expect(points.filter(([, x, y]) => Number(x) > 640 || Number(y) > 280)).toEqual([]);
    }),
  );
});
