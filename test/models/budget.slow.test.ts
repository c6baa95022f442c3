import { expect, test } from "vitest";
import { checkComparison } from "../../src/commands/check/comparison.ts";
import { oddsAgainst } from "../../src/compare/early-refusal.ts";
import { recordShare } from "../../src/compare/shards.ts";
import { range, sortBy, sum } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";
import { say, use } from "../support/model-server.ts";
import { temporaryFolder } from "../support/repository.ts";
import { config, HARMFUL, HARMLESS, LINES, openShop, PRICES, prices, skillFile } from "../support/shop.ts";

const withConfig = (...lines) => ({ "regression-tax.yml": config(...lines) });
const PRICE = "prices: { openai-compatible/scripted: { input: 10, output: 50 } }";

test("at its cap a run is inconclusive, and later runs go on from its tape", async () => {
  const { model, check } = await openShop({ base: withConfig("budget: { tokens: 12000 }"), changes: HARMLESS });
  let result = await check();
  expect(result).toMatchObject({ status: 3, report: { problems: [expect.stringContaining("budget.tokens")] } });
  expect(result.report.cost.tokens).toBeLessThanOrEqual(12_000);
  for (let run = 0; run < 5 && result.status === 3; run++) result = await check();
  expect(result.status).toBe(0);
  expect(new Set(model.requests.map(({ body }) => JSON.stringify(body))).size).toBe(model.requests.length);
});

test("a cap in money holds", async () => {
  // The whole run would cost about $0.40.
  const price = "prices: { openai-compatible/scripted: { input: 25, output: 10 } }";
  const { check } = await openShop({ base: withConfig("budget: { dollars: 0.3 }", price), changes: HARMLESS });
  const { status, report } = await check();
  expect(status).toBe(3);
  expect(report.cost.dollars).toBeGreaterThan(0.1);
  expect(report.cost.dollars).toBeLessThanOrEqual(0.3);
});

test("a run that clearly cannot fit says so before it spends", async () => {
  const { model, check } = await openShop({ base: withConfig("budget: { tokens: 700 }"), changes: HARMLESS });
  expect(await check()).toMatchObject({ status: 3, stdout: expect.stringContaining("budget of 700 tokens") });
  expect(model.attempts).toBe(0);
});

/** 200 tasks of one edited skill. Their first trials cost 1.8 million tokens, and their first requests a twentieth of that. */
function openReformat(
  settings,
  script = ({ calls }) => (calls.length === 0 ? use("skill", { name: "rules" }) : say("4")),
) {
  const rules = (line) => ({
    "skills/rules/SKILL.md": skillFile("rules", "Some rules.", "A rule. ".repeat(2000), line),
  });
  const tasks = range(200).map((id) => ({
    id: `t${id}`,
    skill: "rules",
    prompt: `Ask ${id}.`,
    expect: { number: 4 },
  }));
  const base = { ...rules(""), ...withConfig(...settings), "evals/tasks.yml": JSON.stringify(tasks) };
  return openShop({ base, changes: rules(LINES.harmless), script });
}

test.each([
  ["tokens", ["budget: { tokens: 900000 }"], 900_000],
  ["dollars", ["budget: { dollars: 9 }", PRICE], 9],
])("a run that needs twice its %s stops early, and names a budget that is enough", async (unit, settings, cap) => {
  const { repo, check } = await openReformat(settings);
  const { status, stdout, report } = await check();
  expect([status, stdout]).toEqual([3, expect.stringContaining(`${report.cost.paidCalls} model calls paid`)]);
  expect(report.cost[unit]).toSatisfy((spent) => spent > 0 && spent < cap / 3);

  const [, enough] = new RegExp(`budget.${unit} on base to give it \\$?([\\d,.]+)`).exec(report.problems[0]);
  repo.write(withConfig(`budget: { ${unit}: ${enough.replaceAll(",", "")} }`, PRICE));
  repo.git("commit", "-m", "Raise the budget", "regression-tax.yml");
  expect((await check()).status).toBe(0);
});

test("where a run stops early does not depend on the order of the replies", async () => {
  const stop = async (concurrency) => {
    const { model, check } = await openReformat(["budget: { tokens: 900000 }", `concurrency: ${concurrency}`]);
    await check();
    return model.requests.map(({ users, outputs }) => JSON.stringify([users, outputs])).sort();
  };
  expect(await stop(32)).toEqual(await stop(1));
});

test("a shard whose tasks cannot fit its part of the budget stops early too", async () => {
  const { repo, model } = await openReformat(["budget: { tokens: 1000000 }"]);
  const comparison = await checkComparison({ root: repo.root, base: "main" });
  const { tokens } = await recordShare(
    comparison,
    { stateFolder: temporaryFolder(), env: model.env },
    { index: 1, count: 2 },
  );
  expect(tokens).toSatisfy((spent) => spent > 0 && spent < 250_000);
});

test("a run that only just fits is not refused", async () => {
  const { check } = await openReformat(["budget: { tokens: 1840000 }"]);
  const { status, report } = await check();
  expect([status, report.cost.tokens]).toEqual([0, expect.toSatisfy((tokens) => tokens > 1_795_000)]);
});

test("a request that base and head share is counted once", async () => {
  const { check } = await openReformat(["budget: { tokens: 90000 }"], () => say("4"));
  expect((await check()).status).toBe(0);
});

test.each([
  ["a few cost nearly all", (index) => (index < 4 ? 1000 : 1)],
  ["a few cost nearly nothing", (index) => (index < 20 ? 1 : 1000)],
])("tasks that fit exactly, where %s, give odds of 20 in at most one order in 20", (_, costOf) => {
  const random = seededRandom("orders");
  const reaches = range(1000).filter(() => {
    const costs = sortBy(range(100).map(costOf), random);
    return range(50).some((seen) => oddsAgainst(sum(costs), costs.slice(0, seen), costs.length) >= 20);
  });
  expect(reaches.length).toBeLessThanOrEqual(50);
});

test("diagnosis has its own budget, and never changes the verdict", async () => {
  const { check } = await openShop({ base: withConfig("budget: { diagnosis: 0 }"), changes: HARMFUL });
  const { status, report } = await check();
  expect([status, report.net, report.cost.diagnosis.paidCalls, report.fixes]).toEqual([1, -2, 0, []]);
  expect(report.tasks[0].cause).toMatchObject({ mechanism: "unclassified", suggestion: "grounding", culprit: [] });
  expect(report.notes.join()).toContain("budget.diagnosis");
});

test("a plan makes no call, and with base on the tape comes close to the bill", async () => {
  const { model, repo, check } = await openShop({ base: withConfig(PRICE), changes: HARMLESS });
  const planned = async () => Number(/(\d+) calls/.exec((await check("--plan")).stdout)[1]);
  expect((await check("--plan")).stdout).toMatch(/5 tasks sampled, 2 of them reached.*\n.*\$\d/);
  expect(model.attempts).toBe(0);
  await check();
  expect(await planned()).toBe(0);

  repo.write({ [PRICES]: prices({ second: ["Be quick."] }) });
  const ratio = (await planned()) / (await check()).report.cost.paidCalls;
  expect(ratio).toBeGreaterThan(0.8);
  expect(ratio).toBeLessThan(1.4);
});
