import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { range } from "../../src/lists.ts";
import { explainTask } from "../../src/report/explain.ts";
import { modelServer } from "../support/model-server.ts";
import { repository, runCli, temporaryFolder } from "../support/repository.ts";
import { LINES, PRICES, prices, shopFiles, shopkeeper, TASKS } from "../support/shop.ts";
import { REPORTS, report, task } from "./support/reports.ts";

test("after a check, the bundle has written every rendering and explains a regression", async () => {
  const model = await modelServer(shopkeeper);
  const repo = repository(shopFiles({ "evals/tasks.yml": TASKS.slice(0, TASKS.indexOf("- id: jam")) }));
  repo.write({ [PRICES]: prices({ first: [LINES.grounding] }) });
  await repo.cli(["check", "--base", "main"], model.env);

  const { status, stdout, read } = await repo.cli(["explain", "tea"]);
  expect(status).toBe(0);
  expect(stdout).toContain(`At ${PRICES}:9\n  + ${LINES.grounding}`);
  expect(stdout).toMatch(/Tested fix.*\nBefore.*tea\.txt.*\nAfter.*summary\.txt/s);
  expect(read("report.html")).toContain(LINES.grounding);
  expect(read("junit.xml")).toContain('failures="2"');
});

test.each([
  ["a report", JSON.stringify(REPORTS.blocked), 0, "Task tea"],
  ["no file", undefined, 2, 'Run "regression-tax check"'],
  ["a later version", '{"version":2}', 2, "not a report of this version"],
])("--out works outside a repository, given %s", async (_, content, status, words) => {
  const folder = temporaryFolder();
  if (content) writeFileSync(join(folder, "report.json"), content);
  const result = await runCli(folder, ["explain", "tea", "--out", "."]);
  expect(result.status).toBe(status);
  expect(result.stdout + result.stderr).toContain(words);
});

test.each([
  ["blocked", "crates", "The nearest ids: crate."],
  ["blocked", "zzzzzz", "Name one of these: milk, tea, jam, crate, salt and 2 more."],
  ["blocked", "honey", "The change adds it"],
  ["unchanged", "tea", "That run needed no task."],
])("in the %s report, the unknown task %s is bad input", (name, id, words) => {
  expect(() => explainTask(REPORTS[name], id)).toThrow(InputError);
  expect(() => explainTask(REPORTS[name], id)).toThrow(words);
});

test("a long episode loses its middle and keeps its answer", () => {
  const long = task("tea", "regression");
  long.episodes.head.steps.splice(2, 0, ...range(30).map(() => ({ kind: "agent" as const, text: "Thinking." })));
  expect(explainTask(report([long]), "tea")).toContain("… 21 steps left out\n  34. agent\n     │ It costs 99.");
});

test("equal episodes are not said to part", () => {
  const same = task("tea", "flaky");
  same.episodes = { base: same.episodes.base, head: same.episodes.base, parting: 4 };
  expect(explainTask(report([same]), "tea")).toContain("the same steps");
});

test("what the agent is given, and how it words its remarks, are not where it first acts differently", () => {
  const wordy = task("tea", "regression");
  wordy.episodes.base.steps.splice(2, 0, { kind: "agent", text: "Let me look." });
  wordy.episodes.head.steps.splice(2, 0, { kind: "agent", text: "I will look." });
  expect(explainTask(report([wordy]), "tea")).toContain(
    "given different text at step 2. It first acts differently at step 4.",
  );

  wordy.episodes.head.steps[3] = wordy.episodes.base.steps[3];
  expect(explainTask(report([wordy]), "tea")).toContain("makes the same calls, but answers differently at step 5.");
});

test("a task that ran once speaks of no retries", () => {
  const once = { ...task("rice", "flaky"), trials: 1 };
  expect(explainTask(report([once]), "rice")).toContain("differed in its only run");
});
