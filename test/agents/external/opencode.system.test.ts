import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { agentSuite, SHOP } from "../support/agent-suite.ts";
import { inTurn, openBench, openModel } from "../support/kit.ts";

const settings = { agent: "opencode", model: "openai-compatible/scripted" };
const load = (name) => use("skill", { name });
const shell = (command) => use("bash", { command, description: "Runs a command" });

agentSuite({ settings, load, shell, mention: "/" });

test.each(["anthropic/claude-sonnet-4-6", "openai/gpt-5.5"])("speaks to %s, and replays", async (name) => {
  const model = await openModel(inTurn(load("prices"), say("Done.")));
  const { run } = await openBench({ agent: "opencode", model: name }, model);
  expect((await run({ library: SHOP })).trace).toMatchObject({ answer: "Done.", loaded: ["prices"] });
  await run({ library: SHOP });
  expect(model.requests).toHaveLength(2);
});

test("replays a subagent that is resumed, and a long output whose file is read", async () => {
  const task = (prompt, task_id) => use("task", { description: "Count", prompt, subagent_type: "general", task_id });
  const model = await openModel(({ text, outputs }) => {
    if (!text.includes("Begin.")) return say(text.match(/Count \w+/g).join());
    const [, id] = /<task id="(\w+)"/.exec(outputs[0]) ?? [];
    const [, file] = /saved to: (\S+)/.exec(outputs[2]) ?? [];
    const steps = [
      task("Count crates"),
      task("Count boxes", id),
      shell("seq 20000"),
      shell(`test -s ${file} && echo kept`),
    ];
    return steps[outputs.length] ?? say("Done.");
  });
  const { run } = await openBench(settings, model);
  const { trace } = await run();
  expect(model.requests.at(-1).outputs[1]).toMatch(/Count crates.*Count boxes/);
  expect(model.requests.at(-1).outputs[2].slice(-13)).toBe("\n19999\n20000\n");
  expect(model.requests.at(-1).outputs[3]).toBe("kept\n");
  expect((await run()).trace).toEqual(trace);
  expect(model.requests).toHaveLength(7);
});
