import { expect, test } from "vitest";
import { crowdingNotes } from "../../src/compare/crowding.ts";
import { config, HARMFUL, LINES, openShop, shopkeeper } from "../support/shop.ts";

/** The config's own model never hears the harmful line, and the second one does. */
const script = (view) =>
  shopkeeper(
    view.body.model === "scripted"
      ? { ...view, outputs: view.outputs.map((output) => output.replace(LINES.grounding, "")) }
      : view,
  );

const withAlso = (...lines) => ({ "regression-tax.yml": config(...lines) });

test("each model gets a row in one comment, and any of them can block", async () => {
  const { model, repo, check } = await openShop({
    base: withAlso("also: [{ model: anthropic/second }]"),
    changes: HARMFUL,
    script,
  });
  expect((await check("--plan")).stdout.match(/^built-in with /gm)).toHaveLength(2);
  const { status, report, read } = await check();
  expect(status).toBe(1);
  expect(report.runs).toMatchObject([
    { model: "anthropic/second", verdict: "block", net: -2 },
    { model: "openai-compatible/scripted", verdict: "pass", net: 0 },
  ]);
  expect(report.cost.paidCalls).toBe(model.requests.length);
  expect(report.fixes[0].tasks).toEqual(["tea [anthropic/second]", "jam [anthropic/second]"]);
  expect(read("comment.md")).toMatch(/^### ❌ Net gain −2.*with anthropic\/second\n.*\| block \|.*\| pass \|/s);
  expect((await repo.cli(["explain", "tea [anthropic/second]"])).stdout).toContain("Grounding");
});

test.each([
  ["also: [{ model: openai-compatible/scripted }]", /regression-tax\.yml:4: .*repeats another/],
  ["also: [{ agent: claude-code }]", /regression-tax\.yml:4: .*cannot speak to/],
])("%s is refused before any call", async (line, message) => {
  const { model, check } = await openShop({ base: withAlso(line), changes: HARMFUL });
  expect(await check()).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(model.attempts).toBe(0);
});

test("the report says which new skill pushed which description out of an agent's listing", () => {
  const side = (...crowdedOut) => ({ trace: { crowdedOut } });
  const comparison = { config: { agent: "codex" }, changes: [{ head: { name: "wrap", description: "Wraps gifts." } }] };
  expect(crowdingNotes(comparison, [{ pairs: [{ base: side("old"), head: side("old", "stock") }] }])).toEqual([
    "On head, codex no longer lists the whole description of stock, pushed out by wrap.",
  ]);
});
