import { describe, expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import {
  config,
  HARMFUL,
  HARMLESS,
  LINES,
  openShop,
  outcomesOf,
  PRICES,
  prices,
  STOCK,
  shopkeeper,
  skillFile,
  stock,
  TASKS,
} from "../support/shop.ts";

describe.each(["openai-compatible", "openai", "anthropic"])("with %s", (provider) => {
  test("a harmful line is blocked, and the same check again is free", async () => {
    const base = { "regression-tax.yml": config().replace("openai-compatible", provider) };
    const { model, repo, check } = await openShop({ base, changes: HARMFUL });

    const first = await check();
    expect(first.status).toBe(1);
    expect(first.report).toMatchObject({ verdict: "block", net: -2, cost: { paidCalls: model.requests.length } });
    expect(outcomesOf(first.report)).toEqual({
      tea: "regression",
      jam: "regression",
      crate: "residual",
      shelf: "retained",
      quote: "retained",
    });
    expect(first.report.tasks[0].cause).toMatchObject({
      mechanism: "grounding",
      skill: "prices",
      file: PRICES,
      line: 9,
    });
    expect(first.stdout).toContain(`The cause is at ${PRICES}:9`);

    const again = await repo.cli(["check", "--base", "main"]);
    expect(again.report.cost.paidCalls).toBe(0);
    expect(again.report.tasks).toEqual(first.report.tasks);

    const { body } = model.requests.find(({ calls }) => calls.length > 0);
    expect(body).not.toHaveProperty("temperature");
    if (provider !== "openai-compatible") expect(JSON.stringify(body)).toContain("sealed-call_");
    if (provider === "openai") expect(body.store).toBe(false);
    if (provider === "anthropic")
      expect(body.system.map((block) => block.cache_control?.type)).toEqual(["ephemeral", undefined]);
  });
});

test("a change outside the library passes with no call", async () => {
  const { model, check } = await openShop({ changes: { "README.md": "Hello\n" } });
  expect(await check()).toMatchObject({ status: 0, report: { verdict: "pass", tasks: [] } });
  expect(model.attempts).toBe(0);
});

test("a confirmed change is shown under all three conditions, and every trial is a real draw with its own nonce", async () => {
  const { model, check } = await openShop({ changes: HARMFUL });
  const { status, report } = await check();
  expect(status).toBe(1);
  expect(report.tasks.find(({ id }) => id === "shelf").first.head).toEqual({
    none: 0,
    descriptions: 1,
    full: 1,
  });
  const openings = model.requests.filter(
    ({ users, calls, tools }) => users[0].includes("tea") && calls.length === 0 && tools.includes("skill"),
  );
  expect(report.tasks[0].trials).toBeGreaterThan(3);
  expect(openings.length).toBeGreaterThanOrEqual(report.tasks[0].trials);
  expect(new Set(openings.map(({ body }) => JSON.stringify(body))).size).toBe(openings.length);
  expect(model.requests.some(({ outputs }) => outputs[0] === "This skill has no further instructions.")).toBe(true);
});

test("with base on the tape, a body edit pays only for the tasks that load that skill", async () => {
  const { model, repo, check } = await openShop({ changes: HARMLESS });
  await check();
  model.requests.length = 0;
  repo.write({ [PRICES]: prices({ second: ["Be quick."] }) });
  await check();
  expect(model.requests.length).toBeGreaterThan(0);
  expect(model.requests.filter(({ users }) => !users[0].includes("price of"))).toEqual([]);
});

test("swapping base and head changes the net gain's sign", async () => {
  const { model, repo } = await openShop();
  const before = repo.git("rev-parse", "HEAD");
  const after = repo.commit(HARMFUL);
  const forward = await repo.cli(["check", "--base", before, "--head", after], model.env);
  const backward = await repo.cli(["check", "--base", after, "--head", before], model.env);
  expect([forward.report.net, backward.report.net, backward.status]).toEqual([-2, 2, 0]);
});

test("a changed skill that no task tests does not look green, and can be made to block", async () => {
  const changes = { "skills/wrap/SKILL.md": skillFile("wrap", "Wraps gifts.", "Use paper.") };
  const lenient = await (await openShop({ changes })).check();
  expect(lenient.status).toBe(0);
  expect(lenient.read("comment.md")).toMatch(/^### ⚠️ Not tested: wrap\n/);
  const strict = await (
    await openShop({ base: { "regression-tax.yml": config("gate: { untested: block }") }, changes })
  ).check();
  expect(strict).toMatchObject({ status: 1, report: { grounds: ["untested"] } });
});

test.each([
  [
    "a file that no episode reads",
    { "skills/prices/notes.md": "One.\n" },
    { "skills/prices/notes.md": "Two.\n" },
    "no task read or ran it",
  ],
  [
    "a body whose tasks only ask for the load",
    { "evals/tasks.yml": "- id: load\n  prompt: What is the price of tea?\n  expect: { loads: prices }\n" },
    HARMFUL,
    "its tasks pass only checks on whether it is loaded",
  ],
])("a change to %s is not tested", async (_, base, changes, gap) => {
  const { report, read } = await (await openShop({ base, changes })).check();
  expect(report.coverage).toMatchObject([{ skill: "prices", gap }]);
  expect(read("comment.md")).not.toMatch(/would probably|small test/);
});

test("a task that base almost never passes tests nothing", async () => {
  let answers = 0;
  const script = (view) =>
    view.outputs.length > 0 && view.users[0].includes("price of") ? say(answers++ === 0 ? "4" : "0") : shopkeeper(view);
  const { report } = await (
    await openShop({ changes: HARMLESS, script: (view) => (view.tools.includes("skill") ? script(view) : say("0")) })
  ).check();
  expect(report.coverage).toMatchObject([{ skill: "prices", gap: expect.stringContaining("seldom or never") }]);
});

test("an edit of the config that is not yet on base is named, as is the model in use", async () => {
  const { check } = await openShop({
    changes: { ...HARMLESS, "regression-tax.yml": config("seed: 2") },
  });
  const { report, stderr } = await check();
  expect(stderr).toContain("Using openai-compatible/scripted");
  expect(report.notes).toEqual([expect.stringContaining("edits regression-tax.yml")]);
});

const needsCompiler = (view) => {
  if (!view.outputs[0]?.includes("fortran")) return shopkeeper(view);
  return view.calls.length === 1
    ? { call: { name: "bash", input: { command: "fortran price.f" } } }
    : say("It would not run.");
};

test("doing without a program that the sandbox lacks is no gain, and pays for no regression", async () => {
  const base = { [PRICES]: prices({ first: ["Run fortran."] }) };
  const changes = { [PRICES]: prices(), [STOCK]: stock({ description: `Counts stock. ${LINES.osmosis}` }) };
  const { check } = await openShop({ base, changes, script: needsCompiler });
  expect((await check()).report).toMatchObject({ verdict: "block", gains: 0, regressions: 1 });
});

test("a failure for want of a program is no regression", async () => {
  const script = needsCompiler;
  const { check } = await openShop({ changes: { [PRICES]: prices({ first: ["Run fortran."] }) }, script });
  const { status, report } = await check();
  expect(status).toBe(3);
  expect(report.problems).toEqual(["Head needs fortran, which the sandbox does not have."]);
});

test("a task that the pull request adds or edits is run and shown, and excuses no other", async () => {
  const edited = `${TASKS.replace("number: 4", "number: 8")}- id: extra\n  prompt: Quote for two hours.\n  expect: { number: 60 }\n`;
  const { check } = await openShop({
    changes: { [PRICES]: prices({ first: [LINES.method] }), "evals/tasks.yml": edited },
  });
  const { report } = await check();
  expect([report.verdict, report.net]).toEqual(["block", -1]);
  expect(report.proposed).toMatchObject([
    { id: "tea", kind: "edited", passed: true },
    { id: "extra", kind: "added", passed: false },
  ]);
});

test("a model that changes behind its name is not blamed on the pull request", async () => {
  const { model, repo, check } = await openShop({ changes: HARMLESS });
  await check();
  model.name = "scripted-2";
  model.script = (view) => (view.users[0].includes("tea") ? say("No tea.") : shopkeeper(view));
  repo.write({ [STOCK]: stock({ description: "Counts stock. Politely." }) });
  const { status, report } = await check();
  expect([status, outcomesOf(report).tea]).toEqual([0, "residual"]);
  expect(report.conditions.base.full).toEqual(report.conditions.head.full);
  expect(report.notes.join()).toContain("scripted-1");
});

test("nor is one that changes without saying so", async () => {
  const { model, repo, check } = await openShop({ changes: HARMLESS });
  await check();
  model.script = () => say("Closed.");
  repo.write({ [STOCK]: stock({ description: "Counts stock. Politely." }) });
  expect((await check()).report).toMatchObject({ verdict: "pass", regressions: 0 });
});

test.each([
  ["an unknown revision", {}, ["--head", "nowhere"], /no commit "nowhere"/],
  ["a misspelt key", { "regression-tax.yml": config("treshold: 1") }, [], /regression-tax\.yml:4: "treshold"/],
  [
    "an unknown provider",
    { "regression-tax.yml": "model: gpt\n" },
    [],
    /regression-tax\.yml:1: model: .*provider\/model/,
  ],
  [
    "a glob that matches nothing",
    { "regression-tax.yml": config().replace("tasks.yml", "*.toml") },
    [],
    /regression-tax\.yml.*evals\/\*\.toml/,
  ],
  [
    "a task with no checks",
    { "evals/tasks.yml": `${TASKS}- id: bare\n  prompt: Hello\n` },
    [],
    /evals\/tasks\.yml:22: .*no checks/,
  ],
  ["an unknown option", {}, ["--fast"], /unknown option/],
])("%s exits with 2 before any call", async (_, changes, args, message) => {
  const { model, check } = await openShop({ changes: { ...HARMFUL, ...changes } });
  const { status, stderr } = await check(...args);
  expect(stderr).toMatch(message);
  expect([status, model.attempts]).toEqual([2, 0]);
});

test("a cap in money with no price exits with 2 before any call", async () => {
  const { model, check } = await openShop({
    base: { "regression-tax.yml": config("budget: { dollars: 5 }") },
    changes: HARMFUL,
  });
  expect(await check()).toMatchObject({ status: 2, stderr: expect.stringMatching(/needs a price.*Add prices:/) });
  expect(model.attempts).toBe(0);
});
