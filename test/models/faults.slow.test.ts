import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/random.ts";
import { KEY, refuse, say } from "../support/model-server.ts";
import { startCli } from "../support/repository.ts";
import { config, HARMFUL, HARMLESS, LINES, openShop, outcomesOf, shopkeeper } from "../support/shop.ts";

const QUICKLY = { "retry-after-ms": "1" };
const onHead = ({ outputs }) => outputs.some((output) => output.includes(LINES.harmless));

test.each([
  ["openai", "OPENAI_API_KEY"],
  ["anthropic", "ANTHROPIC_API_KEY"],
])("a key that %s refuses stops the run at once, is named and is not shown", async (provider, variable) => {
  const base = { "regression-tax.yml": config("concurrency: 2").replace("openai-compatible", provider) };
  const { model, check } = await openShop({
    base,
    changes: HARMFUL,
    script: () => refuse(401, { message: `Bad key ${KEY}` }),
  });
  const { status, stderr } = await check();
  expect(status).toBe(2);
  expect(stderr).toContain(variable);
  expect(stderr).not.toContain(KEY);
  expect(model.attempts).toBeLessThanOrEqual(2);
});

test.each([
  [429, { type: "insufficient_quota" }],
  [400, { message: "You have reached your specified API usage limits." }],
])("a spent quota (%i) is not retried, and is no finding", async (status, error) => {
  const { model, check } = await openShop({ changes: HARMFUL, script: () => refuse(status, error) });
  const result = await check();
  expect(result).toMatchObject({ status: 3, report: { problems: [expect.stringContaining("quota")] } });
  expect(model.attempts).toBeLessThanOrEqual(8);
});

test("429s and 500s on a third of head's calls leave the verdict as it is", async () => {
  const random = seededRandom("faults");
  const script = (view) =>
    onHead(view) && random() < 0.3 ? refuse(random() < 0.5 ? 429 : 500, {}, QUICKLY) : shopkeeper(view);
  const [calm, stormy] = [await openShop({ changes: HARMLESS }), await openShop({ changes: HARMLESS, script })];
  expect((await stormy.check()).report.tasks).toEqual((await calm.check()).report.tasks);
  expect(stormy.model.attempts).toBeGreaterThan(stormy.model.requests.length);
});

test("a provider that fails on head alone gives no score, and the key reaches no file", async () => {
  const script = (view) => (onHead(view) ? refuse(500, { message: `Lost ${KEY}` }, QUICKLY) : shopkeeper(view));
  const { repo, check } = await openShop({ changes: HARMLESS, script });
  const { status, report, stdout } = await check();
  expect([status, outcomesOf(report).tea]).toEqual([3, "unmeasured"]);
  const files = readdirSync(join(repo.root, ".regression-tax"), { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  expect(stdout + files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join()).not.toContain(
    KEY,
  );
});

test("an error on a task that must not load a skill is unmeasured, not passed", async () => {
  const base = {
    "evals/tasks.yml": "- id: idle\n  prompt: Quote for one hour.\n  expect: { not: { loads: prices } }\n",
  };
  const { check } = await openShop({ base, changes: HARMLESS, script: () => refuse(500, {}, QUICKLY) });
  const { status, report } = await check();
  expect([status, outcomesOf(report).idle]).toEqual([3, "unmeasured"]);
});

test.each([
  ["context", () => refuse(400, { code: "context_length_exceeded" })],
  ["steps", () => ({ call: { name: "read_file", input: { path: "tea.txt" } } })],
])("running out of %s is a failed task", async (_, reply) => {
  const base = { "regression-tax.yml": config("limits: { steps: 5 }") };
  const { check } = await openShop({
    base,
    changes: HARMLESS,
    script: (view) => (onHead(view) ? reply() : shopkeeper(view)),
  });
  expect(outcomesOf((await check()).report).tea).toBe("regression");
});

test.each([
  ["gives no grade", () => say("Hard to say.")],
  ["times out", () => refuse(504, {}, QUICKLY)],
])("a judge that %s leaves the task unmeasured, and is named", async (_, judged) => {
  const base = {
    "regression-tax.yml": config("judge: openai/stern"),
    "evals/tasks.yml": "- id: note\n  prompt: Quote for one hour.\n  expect: { judge: Gives a price. }\n",
  };
  const { check } = await openShop({
    base,
    changes: HARMLESS,
    script: (view) => (view.body.model === "stern" ? judged() : shopkeeper(view)),
  });
  const { status, report } = await check();
  expect([status, report.tasks[0].outcome]).toEqual([3, "unmeasured"]);
  expect(report.tasks[0].reason).toContain("openai/stern");
});

test("a limit on output that the server refuses is bad input, not a failed task", async () => {
  const message = "'max_completion_tokens' is too large: 8192. This model's maximum context length is 8192 tokens.";
  const { check } = await openShop({ changes: HARMFUL, script: () => refuse(400, { message }) });
  expect(await check()).toMatchObject({ status: 2, stderr: expect.stringContaining("limits.outputTokens") });
});

test("a context that was too small is named, and does not outlive the server's mending", async () => {
  const { model, check } = await openShop({
    changes: HARMFUL,
    script: () => refuse(400, { code: "context_length_exceeded" }),
  });
  expect((await check()).stdout).toContain("do not fit the model's context");
  model.script = shopkeeper;
  expect((await check()).status).toBe(1);
});

test("a key that is refused during diagnosis leaves the block standing", async () => {
  const { check } = await openShop({
    changes: HARMFUL,
    script: (view) => (view.tools.length === 0 ? refuse(403) : shopkeeper(view)),
  });
  expect(await check()).toMatchObject({ status: 1, report: { net: -2 } });
});

test("Ctrl-C says how to resume, and that pays again only for the calls in flight", async () => {
  const whole = await openShop({ changes: HARMFUL });
  const expected = (await whole.check()).report;

  const { model, repo, check } = await openShop({ changes: HARMFUL });
  const child = startCli(repo.root, ["check", "--base", "main"], model.env);
  model.script = (view) => {
    if (model.attempts === 90) child.kill("SIGINT");
    return shopkeeper(view);
  };
  const [stderr, [, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([signal, stderr]).toEqual(["SIGINT", expect.stringMatching(/on the tape.*same command resumes/)]);
  expect((await check()).report.tasks).toEqual(expected.tasks);
  expect(model.requests.length).toBeLessThanOrEqual(whole.model.requests.length + 8);
});

test.each([
  ["on head alone is a finding", onHead, [1, "regression"]],
  ["on both sides is none", ({ users }) => /tea/.test(users[0]), [0, "residual"]],
])("a refusal %s", async (_, isRefused, expected) => {
  const { check } = await openShop({
    base: { "regression-tax.yml": config().replace("openai-compatible", "anthropic") },
    changes: HARMLESS,
    script: (view) => (isRefused(view) ? { text: "It costs 4", fields: { stop_reason: "refusal" } } : shopkeeper(view)),
  });
  const { status, report } = await check();
  expect([status, outcomesOf(report).tea]).toEqual(expected);
});
