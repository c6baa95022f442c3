import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseHarness } from "../../../src/harness/file.ts";
import { ruleName } from "../../../src/harness/schema.ts";
import { NO_SKILLS } from "../../../src/library/library.ts";
import { range } from "../../../src/lists.ts";
import { adaptHarness } from "../../../src/research/adapt/adapt.ts";
import { describeAdaptation } from "../../../src/research/adapt/describe.ts";
import { HarnessDraft } from "../../../src/research/adapt/draft.ts";
import { evaluate } from "../../../src/research/adapt/held-out.ts";
import { changeOf, rateOf } from "../../../src/research/adapt/intervals.ts";
import { leakFinder } from "../../../src/research/adapt/leaks.ts";
import { splitTasks } from "../../../src/research/adapt/split.ts";
import { asStep, chainOf } from "../../../src/tasks/chain.ts";
import type { Task } from "../../../src/tasks/task.ts";
import { FILE, harness, openStall, stallFiles, stallholder } from "../../harness/kit.ts";
import { refuse, say, use } from "../../support/model-server.ts";

async function adapted(files, script = stallholder) {
  const stall = await openStall(files, script);
  const result = await adaptHarness(stall.options, stall.options);
  return { ...stall, result, path: join(stall.repo.root, FILE) };
}

test("adapt mends what recurs, keeps the person's file, and measures a second model", async () => {
  const own = "# Ours.\r\nversion: 1\r\ntrajectory:\r\n  repeatAfter: 3 # on purpose\r\n";
  const { repo, model } = await openStall({ ...stallFiles({ misnaming: 4, looping: 4 }), [FILE]: own });
  chmodSync(join(repo.root, FILE), 0o600);
  const { status, stdout, read } = await repo.cli(["adapt", "--transfer", "anthropic/other"], model.env);
  const { heldOut, transfer } = JSON.parse(read("adapt.json"));
  const text = readFileSync(join(repo.root, FILE), "utf8");
  expect(status).toBe(0);
  expect([text.startsWith(own), statSync(join(repo.root, FILE)).mode & 0o777]).toEqual([true, 0o600]);
  expect(parseHarness(text)).toMatchObject({
    action: { arguments: { read_file: { filename: "path" } } },
    trajectory: { repeat: expect.any(String), repeatAfter: 3 },
  });
  for (const { scores } of [heldOut, transfer]) expect([scores.before.value, scores.after.value]).toEqual([0, 1]);
  expect(heldOut.scores.layers.map(({ layer }) => layer)).toEqual(["action", "trajectory"]);
  expect(stdout).toMatch(/From action .*share.*Transfer, anthropic\/other/s);
});

test("a file that git checked out with CRLF is added to, and keeps its line ends", async () => {
  const { repo, options } = await openStall({ ...stallFiles({ wordy: 4 }), [FILE]: harness() });
  repo.git("config", "core.autocrlf", "true");
  repo.write({ [FILE]: null });
  repo.git("checkout", FILE);
  expect((await adaptHarness(options, options)).unsaved).toBeUndefined();
  expect(readFileSync(join(repo.root, FILE), "utf8")).toBe("version: 1\r\naction:\r\n  rescue: true\r\n");
});

test("faults that hide one another are mended together, before any held-out task is run", async () => {
  const { result, model } = await adapted(stallFiles({ stubborn: 2 }));
  expect(result.added.map(({ path }) => path[0])).toEqual(["procedure", "action", "trajectory", "trajectory"]);
  expect(result.heldOut.scores.after.value).toBe(1);
  const isHeldOut = model.requests.map(({ users }) => users[0].includes(result.split.heldOut[0]));
  expect(isHeldOut.indexOf(true)).toBeGreaterThan(isHeldOut.lastIndexOf(false));
});

test("a lucky first trial is not kept", async () => {
  let first: string;
  const { result, path } = await adapted(stallFiles({ wordy: 2 }), (view) => {
    first ??= view.system;
    return view.system === first || view.users.length === 1 ? stallholder(view) : say("1");
  });
  expect(result.steps).toMatchObject([{ result: "not confirmed", risen: 1, gains: 0 }]);
  expect(existsSync(path)).toBe(false);
});

test.each([
  ["Copy the figure as it stands.", "kept"],
  ["Copy the figure, such as 701.", "might leak"],
])("the model's lesson %j is %s", async (advice, outcome) => {
  const { result, model } = await adapted(stallFiles({ careless: 4 }), (view) =>
    view.tools.length === 0 ? say(`<advice>${advice}</advice>`) : stallholder(view),
  );
  expect(result.steps).toMatchObject([{ pattern: "wrong result", result: outcome }]);
  expect(JSON.stringify([result.text, result.steps]).includes(advice)).toBe(outcome === "kept");
  const [shown] = model.requests.find(({ tools }) => tools.length === 0).users;
  expect(shown).not.toMatch(new RegExp(["70\\d", ...result.split.heldOut].join("|")));
});

test("a switch that a person turned off stays off, and with nothing to mend nothing is written", async () => {
  const own = harness("action: {rescue: false}");
  const { result, path } = await adapted({ ...stallFiles({ wordy: 2, plain: 2 }), [FILE]: own });
  expect([result.added, readFileSync(path, "utf8")]).toEqual([[], own]);
});

test("an edit made during the run is not overwritten", async () => {
  const { repo, model, options } = await openStall(stallFiles({ wordy: 2 }));
  model.script = (view) => {
    repo.write({ [FILE]: "# mine\n" });
    return stallholder(view);
  };
  const result = await adaptHarness(options, options);
  expect([result.unsaved, result.added.map(ruleName)]).toEqual(["it was edited during the run", ["action › rescue"]]);
  expect(readFileSync(join(repo.root, FILE), "utf8")).toBe("# mine\n");
});

test("a spent budget keeps nothing unconfirmed, and a refusing provider gives no score", async () => {
  const poor = await adapted(stallFiles({ wordy: 2 }, "budget: { tokens: 3000 }"));
  expect(poor.result).toMatchObject({
    added: [],
    stopped: "interrupted",
    interruption: expect.stringContaining("budget"),
  });
  expect(poor.result.cost.tokens).toBeLessThanOrEqual(3000);
  const { result } = await adapted(stallFiles({ wordy: 2 }), () => refuse(400));
  expect([result.stopped, result.heldOut.scores, result.heldOut.complete]).toEqual(["interrupted", undefined, false]);
});

test("a rule that loses a critical check is not kept, though that task gains two others", async () => {
  const files = stallFiles({ wordy: 8 });
  files["regression-tax.yml"] = files["regression-tax.yml"].replace("trials: 1", "trials: 1, train: 0.9");
  files["evals/tasks.yml"] = files["evals/tasks.yml"].replace(
    /expect: \{ number: (70[67]) \}/g,
    "critical: true, expect: [{ number: $1 }, { contains: $1 }, { contains: arguments }]",
  );
  const { result } = await adapted(files);
  expect(result.steps[0]).toMatchObject({ result: "not confirmed", risen: 7 });
  expect(result.added).toEqual([]);
});

test("a candidate whose episodes were lost is not called no better, and the search is not called finished", async () => {
  const files = stallFiles({ wordy: 4, plain: 4 });
  files["evals/tasks.yml"] = files["evals/tasks.yml"].replace(/number: \d+/g, "judge: Gives a price.");
  const { result } = await adapted(files, (view) => {
    if (view.tools.length > 0) return stallholder(view);
    const [work] = view.users;
    return say(work.includes("plain") ? "1: PASS" : work.includes('"tool"') ? "Hm." : "1: FAIL");
  });
  expect(result.steps[0].result).toBe("not measured");
  expect(result).toMatchObject({ stopped: "interrupted", interruption: expect.stringContaining("no grade") });
});

test("training tasks that the provider refuses are named, and not counted as learnt from", async () => {
  const { result } = await adapted(stallFiles({ wordy: 4, plain: 4 }), (view) =>
    view.users[0].includes("wordy") ? refuse(400) : stallholder(view),
  );
  const lost = result.split.training.filter((id) => id.startsWith("wordy"));
  expect(describeAdaptation(result)).toContain(`from ${4 - lost.length} task`);
  expect(describeAdaptation(result)).toContain(`could not be measured: ${lost.join(", ")}.`);
});

test("a transfer model that does not exist costs only its own figures", async () => {
  const { options } = await openStall(stallFiles({ wordy: 2 }), (view) =>
    view.body.model === "misspelt" ? refuse(404) : stallholder(view),
  );
  const { heldOut, transfer } = await adaptHarness({ ...options, transfer: "anthropic/misspelt" }, options);
  expect(heldOut.scores.after.value).toBe(1);
  expect(transfer).toMatchObject({ complete: false, problem: expect.stringContaining("was not found") });
});

test.each([
  [" ", { path: "a.txt" }],
  ["read_file", { " ": "a.txt" }],
])("a call to %j with %j gives no rule that the file cannot hold", async (name, input) => {
  const { result } = await adapted(stallFiles({ plain: 2 }), ({ calls }) =>
    calls.length ? say("1") : use(name, input),
  );
  expect([result.added, result.stopped]).toEqual([[], "nothing helps"]);
});

const task = (prompt, spec?) => ({ id: prompt, prompt, files: new Map(), checks: [{ spec }] }) as unknown as Task;

test("the split keeps copies together, and a new task moves at most one other", () => {
  const tasks = range(20).map((index) => task(`Question ${index}`));
  const { training } = splitTasks(tasks, 0.5, 1);
  const grown = splitTasks([...tasks, task("New"), ...tasks.map(({ prompt }) => task(`${prompt}?`))], 0.5, 1).training;
  expect(tasks.filter((one) => training.includes(one) !== grown.includes(one)).length).toBeLessThanOrEqual(1);
  expect(tasks.every((one) => grown.includes(one) === grown.some(({ id }) => id === `${one.id}?`))).toBe(true);
  expect(() => splitTasks(tasks.slice(0, 1), 0.5, 1)).toThrow("Add tasks");
});

test("no chain carries a task across the split, and a follow-up that chains share keeps none out", () => {
  const singles = range(8).map((index) => task(`Question ${index}`));
  const chain = (id, ...links) => chainOf({ id, source: { file: "", line: 1 } }, links);
  const joined = singles.slice(1).map((one, at) => chain(`joined ${at}`, asStep(singles[at]), asStep(one)));
  const { training, heldOut } = splitTasks([...singles, ...joined], 0.5, 1);
  const prompts = (tasks) => tasks.flatMap((one) => one.steps ?? one).map(({ prompt }) => prompt);
  expect(prompts(training).filter((prompt) => prompts(heldOut).includes(prompt))).toEqual([]);
  expect([...training, ...heldOut]).toEqual(expect.arrayContaining(singles));
  const written = singles.map((one) => chain(one.id, one, task("Now double it.")));
  expect(splitTasks(written, 0.5, 1).heldOut).toHaveLength(4);
});

test("a budget that ends among the held-out trials leaves them incomplete", async () => {
  const halted = { failure: "The budget is spent.", persistence: "halted" };
  const passed = { scores: [1], fingerprint: "" };
  const runner = { run: async ({ trial }) => (trial === 0 ? passed : halted) };
  const tasks = [{ ...task("Question"), checks: [{ weight: 1 }] }];
  const evaluation = await evaluate(new HarnessDraft(NO_SKILLS, FILE), { runner, tasks, trials: 3 });
  expect(evaluation).toMatchObject({ complete: false, problem: halted.failure });
});

test("expected words and held-out phrases are leaks, and plain advice is none", () => {
  const leaks = leakFinder({
    training: [task("Which port is the busiest?", { regex: "\\bRotterdam\\b" })],
    heldOut: [task("Name the longest river in the atlas.", { contains: ["Nile"] })],
  });
  const texts = ["Say ROTTERDAM.", "The Nile, mostly.", "Find the longest river in it.", "Read the atlas first."];
  expect(texts.map(leaks)).toEqual([true, true, true, false]);
});

test("intervals are Wilson's, and a change is never surer than its tasks allow", () => {
  const scores = (passed) => range(50).map((index) => Number(index < passed));
  expect(rateOf(scores(20))).toEqual({ value: 0.4, low: expect.closeTo(0.276, 3), high: expect.closeTo(0.538, 3) });
  const same = changeOf(scores(20), scores(20));
  expect([same.low < 0, same.high > 0, changeOf(scores(20), scores(40)).low > 0]).toEqual([true, true, true]);
});
