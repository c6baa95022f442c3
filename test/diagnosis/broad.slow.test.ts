import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";
import { say, use } from "../support/model-server.ts";
import { config, LINES, openShop, PRICES, prices, STOCK, stock } from "../support/shop.ts";

const HURRY = "Always hurry.";
const tasks = [...range(40).map((n) => [`sum-${n}`, 1]), ["never", 2]]
  .map(([id, number]) => `- { id: ${id}, prompt: Work out ${id}., expect: { number: ${number} } }\n`)
  .join("");

const hasty = ({ system, body }, hurried = 0.36) =>
  say(seededRandom(body)() < (system.includes(HURRY) ? hurried : 0.65) ? "1" : "0");

const hurriedShop = (...lines) =>
  openShop({
    base: { "evals/tasks.yml": tasks, "regression-tax.yml": config("sample: all", ...lines) },
    changes: {
      [PRICES]: prices({ description: "Looks a price up.", first: [LINES.harmless] }),
      [STOCK]: stock({ description: `Counts stock. ${HURRY}`, lines: [LINES.harmless] }),
    },
    script: (view) => hasty(view),
  });

test("a broad harm gets its line among harmless edits, and a revert that applies", async () => {
  const { check, repo } = await hurriedShop();
  const { report, stdout } = await check();
  expect(report).toMatchObject({ grounds: ["total"], regressions: 0, fixes: [{ kind: "revert" }] });
  expect(report.total.harm.cause.culprit).toMatchObject([{ file: STOCK, line: 3 }]);
  expect(report.total.harm.tasks).not.toContain("never");
  expect(stdout).toContain(`${STOCK}:3`);
  expect((await repo.cli(["explain", report.total.harm.tasks[0]])).stdout).toContain(`${STOCK}:3`);
  repo.git("apply", ".regression-tax/report/fix-1.patch");
  expect((await check()).status).toBe(0);
});

test.each([
  ["head alone", (view) => view.system.includes(HURRY), () => say("1"), 3],
  ["both sides", () => true, (view) => hasty(view, 0.3), 1],
])("a drop in which %s would call a missing program", async (_, tries, otherwise, status) => {
  const { check, model } = await hurriedShop("budget: { diagnosis: 0 }", "sandbox: virtual");
  model.script = (view) => {
    if (view.calls.length > 0) return say("0");
    return tries(view) && seededRandom("python", view.body)() < 0.15
      ? use("bash", { command: "ruby sum.rb" })
      : otherwise(view);
  };
  const run = await check();
  expect([run.status, run.report.verdict === "inconclusive" && run.stdout.includes("ruby")]).toEqual([
    status,
    status === 3,
  ]);
});

test("with no budget for diagnosis, a broad harm still blocks and names its tasks", async () => {
  const { report } = await (await hurriedShop("budget: { diagnosis: 0 }")).check();
  expect(report).toMatchObject({ verdict: "block", fixes: [], total: { harm: { cause: { culprit: [] } } } });
  expect(report.total.harm.tasks.length).toBeGreaterThan(20);
});
