import { join } from "node:path";
import { expect, test } from "vitest";
import { HARMLESS, openShop } from "../support/shop.ts";

test("a rejection that nothing handles is no block", async () => {
  const { repo, model } = await openShop({ changes: HARMLESS });
  const fault = `require("node:diagnostics_channel").subscribe("undici:request:create", () => Promise.reject(new Error("Stray.")));`;
  repo.write({ "fault.cjs": fault });
  const env = { ...model.env, NODE_OPTIONS: `--require ${join(repo.root, "fault.cjs")}` };
  const { status, stderr, report } = await repo.cli(["check", "--base", "main"], env);
  expect([status, report]).toEqual([3, undefined]);
  expect(stderr).toMatch(/no finding.*Stray/s);
});
