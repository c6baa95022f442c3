import { expect, test } from "vitest";
import { seededRandom } from "../../src/random.ts";
import { openCafe, skill, taskFile } from "../support/cafe.ts";
import { say } from "../support/model-server.ts";
import {
  HARMFUL,
  LINES,
  openShop,
  PRICES,
  prices,
  STOCK,
  shopkeeper,
  skillFile,
  stock,
  TASKS,
} from "../support/shop.ts";

test("an audit gives gains, regressions, tax, mechanisms and what each skill earns", async () => {
  const base = {
    ...HARMFUL,
    [STOCK]: stock({ lines: [LINES.gain] }),
    "skills/wrap/SKILL.md": skillFile("wrap", "Wraps gifts.", "Use paper."),
    "evals/tasks.yml": `${TASKS}- id: loads\n  prompt: Any stock?\n  expect: { loads: stock }\n`,
  };
  const { repo, model } = await openShop({ base });
  const { status, report, stdout } = await repo.cli(["audit"], model.env);
  expect(status).toBe(0);
  expect(report).toMatchObject({ gains: 2, regressions: 2, net: 0, tax: 1 });
  expect(report.tasks.map(({ id }) => id)).not.toContain("loads");
  expect(report.tasks[0].cause).toMatchObject({ mechanism: "grounding", file: PRICES, line: 9 });
  expect(report.skills).toMatchObject([
    { skill: "stock", wins: ["crate", "shelf"], breaks: [] },
    { skill: "wrap", tasks: 0, wins: [], breaks: [] },
    { skill: "prices", wins: [], breaks: ["tea", "jam"] },
  ]);
  expect(stdout).toMatch(/prices +harms/);
});

test("libraries are ranked by net gain, not by gains", async () => {
  const base = {
    ...HARMFUL,
    [STOCK]: stock({ lines: [LINES.gain] }),
    "modest/prices/SKILL.md": prices(),
    "modest/stock/SKILL.md": stock(),
  };
  const { repo, model } = await openShop({ base });
  const { read } = await repo.cli(["audit", "--library", "skills", "modest"], model.env);
  expect(JSON.parse(read("ranking.json")).ranking).toMatchObject([
    { library: "modest", gains: 1, net: 1 },
    { library: "skills", gains: 2, net: 0 },
  ]);
});

test("calibrate finds the flaky task, the tasks that no library affects, and the false blocks to expect", async () => {
  const script = (view) =>
    view.users[0].includes("Quote") ? say(seededRandom(view.system)() < 0.5 ? "30" : "31") : shopkeeper(view);
  const { repo, model } = await openShop({ script });
  const { status, read, stdout } = await repo.cli(["calibrate"], model.env);
  const calibration = JSON.parse(read("calibration.json"));
  expect(status).toBe(0);
  expect(calibration).toMatchObject({ placeboVerdict: "pass", flakiest: [{ id: "quote", trials: 10 }] });
  expect(calibration.unaffected).toEqual([
    { id: "tea", always: "passes" },
    { id: "jam", always: "passes" },
    { id: "crate", always: "fails" },
  ]);
  expect(calibration.flipRate).toBeGreaterThan(0.05);
  expect(calibration.falseBlocks.gate).toBeLessThanOrEqual(0.02);
  expect(calibration.falseBlocks.oneRun).toBeGreaterThan(0.1);
  expect(stdout).toContain("simulated");
});

test("after an edit of one skill, an audit replays its retries of the others", async () => {
  const { repo, model } = await openShop();
  expect((await repo.cli(["audit"], model.env)).report.gains).toBe(1);
  repo.write({ [PRICES]: prices({ second: [LINES.harmless] }) });
  model.requests.length = 0;
  expect((await repo.cli(["audit"], model.env)).report.gains).toBe(1);
  expect(model.requests.length).toBeGreaterThan(0);
  expect(model.requests.filter(({ users }) => !users[0].includes("price of"))).toEqual([]);
});

test("a model's name with no provider is refused", async () => {
  const { repo } = await openShop();
  const refusal = { status: 2, stderr: expect.stringContaining("provider/model") };
  expect(await repo.cli(["audit", "--model", "gpt"])).toMatchObject(refusal);
  expect(await repo.cli(["adapt", "--transfer", "gpt"])).toMatchObject(refusal);
});

test("an audit of trigger tasks says which requests load their skill", async () => {
  const tasks = [
    { id: "wanted", prompt: "A cup of tea.", expect: { loads: "tea" } },
    { id: "missed", prompt: "A cup of chai.", expect: { loads: "tea" } },
    { id: "unwanted", prompt: "A stain of tea.", expect: { not: { loads: "tea" } } },
  ];
  const { repo, model } = await openCafe({ ...skill("tea"), ...taskFile("tea", tasks) });
  const { status, report } = await repo.cli(["audit"], model.env);
  expect([status, report.tasks.map(({ outcome }) => outcome)]).toEqual([0, ["gain", "residual", "regression"]]);
});
