import { expect, test } from "vitest";
import { config, HARMLESS, openShop } from "../../support/shop.ts";

test.each([
  ["agent: claude-code", "Claude Code cannot speak to openai-compatible/scripted. Use anthropic/…"],
  ["agent: command", "agentCommand"],
  ["agent: opencode\nsandbox: virtual", "runs no real programs"],
  ["agent: opencode\nagentVersion: latest", "exact version"],
])("refuses %j before any call", async (lines, message) => {
  const { check, model } = await openShop({ base: { "regression-tax.yml": config(lines) }, changes: HARMLESS });
  const { status, stderr } = await check();
  expect(stderr).toContain(message);
  expect([status, model.attempts]).toEqual([2, 0]);
});
