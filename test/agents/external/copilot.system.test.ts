import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { repository } from "../../support/repository.ts";
import { skillFile } from "../../support/shop.ts";
import { agentSuite, SHOP } from "../support/agent-suite.ts";
import { CACHE, inTurn, libraryOf, openBench, openModel } from "../support/kit.ts";

const settings = { agent: "copilot", model: "openai-compatible/scripted" };
const load = (skill) => use("skill", { skill });
const shell = (command) => use("bash", { command, description: "Runs a command" });

agentSuite({ settings, load, shell, mention: "/" });

test("blocks a planted harm", { timeout: 600_000 }, async () => {
  const model = await openModel(({ text, outputs }) =>
    outputs.length === 0 ? load("prices") : say(/Tea costs (\d+)/.exec(text)?.[1] ?? "No idea."),
  );
  const prices = (price) => ({ "skills/prices/SKILL.md": skillFile("prices", "Knows prices.", `Tea costs ${price}.`) });
  const repo = repository({
    "regression-tax.yml": JSON.stringify({ ...settings, concurrency: 2, draftTasks: false, budget: { diagnosis: 0 } }),
    "evals/tasks.yml": "- { id: tea, skill: prices, prompt: What does tea cost?, expect: { number: 4 } }",
    ...prices(4),
  });
  repo.write(prices(99));
  const { status, report } = await repo.cli(["check", "--base", "main"], { ...model.env, ...CACHE });
  expect([status, report.tasks[0].outcome]).toEqual([1, "regression"]);
});

/** Copilot CLI reads the reply from the last event, where OpenAI repeats it. */
const withWholeReply = (step) => ({
  ...step,
  edit(events) {
    const output = events.filter(({ type }) => type === "response.output_item.done").map(({ item }) => item);
    const last = events.at(-1);
    return last.response
      ? events.with(-1, { ...last, response: { ...last.response, status: "completed", output } })
      : events;
  },
});

test.each(["anthropic/claude-sonnet-4-6", "openai/gpt-5.5"])("speaks to %s, and replays", async (name) => {
  const model = await openModel(inTurn(...[load("prices"), say("Done.")].map(withWholeReply)));
  const { run } = await openBench({ ...settings, model: name }, model);
  expect((await run({ library: SHOP })).trace).toMatchObject({ answer: "Done.", loaded: ["prices"] });
  await run({ library: SHOP });
  expect(model.requests).toHaveLength(2);
});

test("has a plugin's commands and subagents, and replays them and a long output", async () => {
  const library = libraryOf({
    "shop/.claude-plugin/plugin.json": '{ "name": "shop" }',
    "shop/skills/stock/SKILL.md": skillFile("stock", "Counts stock.", "Count the shelf."),
    "shop/agents/counter.md": skillFile("counter", "Counts crates.", "You count crates."),
    "shop/commands/tally.md": "---\ndescription: Makes a tally.\n---\nTally it.\n",
  });
  const task = use("task", { name: "count", agent_type: "shop:counter", description: "Count", prompt: "Go." });
  const model = await openModel(({ text, outputs }) => {
    if (text.includes("You count crates.")) return say("12");
    const [, file] = /Saved to: (\S+)/.exec(outputs[2]) ?? [];
    return [load("tally"), task, shell("seq 20000"), shell(`tail -1 ${file}`)][outputs.length] ?? say(outputs[3]);
  });
  const { run } = await openBench(settings, model);
  const { trace } = await run({ library });
  expect(trace).toMatchObject({ loaded: ["tally"], takenIn: ["shop/agents/counter.md", "shop/commands/tally.md"] });
  expect(trace.answer).toMatch(/^20000/);
  expect((await run({ library })).trace).toEqual(trace);
  expect(model.requests).toHaveLength(6);
});
