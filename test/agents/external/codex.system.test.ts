import { expect, test } from "vitest";
import { say, use } from "../../support/model-server.ts";
import { agentSuite, crowd, SHOP } from "../support/agent-suite.ts";
import { inTurn, openBench, openModel } from "../support/kit.ts";

const settings = { agent: "codex", model: "openai/gpt-5.5" };
const shell = (cmd) => use("exec_command", { cmd });
const script = (cmd) => use("exec", `text(await tools.exec_command(${JSON.stringify({ cmd })}))`);
const reading = (name) => `cat /home/agent/.agents/skills/${name}/SKILL.md`;

agentSuite({ settings, load: (name) => shell(reading(name)), shell, mention: "$" });

test("follows and replays a model that calls its tools from scripts", async () => {
  const model = await openModel(inTurn(script(reading("prices")), script("cat tea.txt"), say("4")));
  const { run } = await openBench({ ...settings, model: "openai/gpt-6.2-sol" }, model);
  const task = { library: SHOP, files: { "tea.txt": "4\n" } };
  const { trace } = await run(task);
  expect(trace).toMatchObject({ answer: "4", loaded: ["prices"], sources: ["tea.txt"] });
  expect((await run(task)).trace).toEqual(trace);
  expect(model.requests).toHaveLength(3);
});

const inNamespace = (namespace, name, input) => ({
  ...use(name, input),
  edit: (events) =>
    events.map((event) => (event.item?.name ? { ...event, item: { ...event.item, namespace } } : event)),
});

test.each([
  ["gpt-6.2-sol", script, "collaboration", { task_name: "count", fork_turns: "none" }, () => ({})],
  ["gpt-5.5", shell, "multi_agent_v1", {}, ({ agent_id }) => ({ targets: [agent_id] })],
])("replays a subagent of %s that is waited for", async (name, command, namespace, more, waitingFor) => {
  const model = await openModel(({ text, outputs: [started, waited] }) => {
    // A subagent that ended before its parent began to wait would show in an earlier request.
    if (!text.includes("Begin.")) return started ? say("Twelve.") : command("sleep 2");
    if (!started) return inNamespace(namespace, "spawn_agent", { message: "Count.", ...more });
    return waited ? say("Done.") : inNamespace(namespace, "wait_agent", waitingFor(JSON.parse(started)));
  });
  const { run } = await openBench({ ...settings, model: `openai/${name}` }, model);
  await run();
  expect(model.requests.at(-1).text).toContain("Twelve.");
  await run();
  expect(model.requests).toHaveLength(5);
});

test("names the skills whose descriptions were cut short", async () => {
  const model = await openModel(() => say("Done."));
  const { trace } = await (await openBench(settings, model)).run({ library: crowd(150) });
  expect(model.requests[0].text).toContain("s0: Handles one kind");
  expect(trace.crowdedOut).toContain("s0");
});
