// Through `agent: command`, this also covers what all external agents share.
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { InputError, Unmeasured } from "../../../src/errors.ts";
import { Budget } from "../../../src/models/budget.ts";
import { refuse, say, use } from "../../support/model-server.ts";
import { runTasks } from "../../tasks/kit.ts";
import { SHOP } from "../support/agent-suite.ts";
import { inTurn, libraryOf, openBench, openModel } from "../support/kit.ts";

const settings = { agent: "command", agentCommand: readFileSync("test/agents/support/small-agent.sh", "utf8") };
const shell = (command) => use("bash", { command });

/** `call` waits for a reply for so many seconds. */
const CALL_AND_HANG_UP = `call() {
  python3 -c 'import sys, urllib.request as web; web.urlopen(sys.argv[1], sys.argv[2].encode(), float(sys.argv[3]))' \\
    $OPENAI_BASE_URL/chat/completions '{"model":"scripted","messages":[]}' $1 || true
}; call 1`;

async function failureOf(script, task = {}, more = {}) {
  const model = await openModel(script);
  const { run } = await openBench({ ...settings, ...more }, model);
  return { error: await run(task).catch((error) => error), model };
}

test("a program that keeps to the contract is followed through its turns, and each trial is a new draw", async () => {
  const script = inTurn(shell("cat /library/skills/prices/SKILL.md"), say("4"));
  const model = await openModel((view) => (view.text.includes("Check it.") ? say("Still 4.") : script(view)));
  const { run } = await openBench(settings, model);
  const task = { library: SHOP, instructions: "Speak softly.", probe: { form: "turn", text: "Check it." } };
  const { trace } = await run(task);
  expect(trace).toMatchObject({ answer: "Still 4.", loaded: ["prices"] });
  expect(model.requests[0].text).toMatch(/Speak softly.*Looks up a/s);
  expect(model.requests[2].outputs).toHaveLength(1);
  await run({ ...task, caller: { trial: 1 } });
  expect(new Set(model.requests.map(({ text }) => /Session: (\w+)/.exec(text)[1])).size).toBe(2);
});

test("a crash and a slow command are unmeasured", async () => {
  const crash = await failureOf(say, {}, { agentCommand: "echo 4; echo broken >&2; exit 3" });
  expect(crash.error).toEqual(new Unmeasured("The agent's command exited with 3: broken 4"));
  const slow = await failureOf(() => shell("sleep 600"), { limits: { commandSeconds: 1 } });
  expect(slow.error).toEqual(new Unmeasured("A command ran for over 1 s (limits.commandSeconds).", "lasting"));
});

test("running out of steps or of context ends the episode", async () => {
  const model = await openModel(() => shell("true"));
  const { run } = await openBench(settings, model);
  expect((await run({ limits: { steps: 2 } })).trace.ending).toBe("out of steps");
  expect(model.requests).toHaveLength(2);
  model.script = () => refuse(400, { code: "context_length_exceeded" });
  expect((await run()).trace.ending).toBe("out of context");
});

test("the gateway's errors end the episode as they are, even where the program would carry on", async () => {
  const more = { agentCommand: `(${settings.agentCommand}\n); echo 4` };
  const failure = async (step, caller = {}) => (await failureOf(() => step, { caller }, more)).error;
  expect(await failure(refuse(401))).toBeInstanceOf(InputError);
  expect(await failure(refuse(400))).toMatchObject({ persistence: "lasting" });
  expect(await failure(refuse(500))).toMatchObject({ persistence: "passing" });
  expect(await failure(refuse(429, { code: "insufficient_quota" }))).toMatchObject({ persistence: "halted" });
  expect(await failure(say("4"), { budget: new Budget({ tokens: 1 }) })).toMatchObject({ persistence: "halted" });
  expect(await failure(say("4"), { onMiss() {} })).toMatchObject({ persistence: "halted" });
});

test.each([
  ["another model", 'episode["model"]', '"larger"', "Only the model scripted"],
  ["another API", "/chat/completions", "/responses", "is called at /v1/chat/completions"],
])("a call to %s is unmeasured, even where the program would carry on", async (_, from, to, reason) => {
  const { error } = await failureOf(
    say,
    {},
    { agentCommand: `(${settings.agentCommand.replace(from, to)}\n); echo 4` },
  );
  expect(error).toMatchObject({ persistence: "lasting", message: expect.stringContaining(reason) });
});

test.each([
  ["answers", "echo Sorry."],
  ["asks again", "call 60"],
])("a program that stops waiting for the model and %s is unmeasured", async (_, then) => {
  const agentCommand = `${CALL_AND_HANG_UP}\n${then}`;
  const { error } = await failureOf(() => delay(2500, say("4")), {}, { agentCommand });
  expect(error).toEqual(new Unmeasured("The agent stopped waiting for the model's reply."));
});

test("follows a server that gives every call the same id, and a skill saved on Windows and shown as JSON", async () => {
  const library = libraryOf({ "a/SKILL.md": "---\r\nname: a\r\ndescription: A.\r\n---\r\n# A\r\n\r\nBe brief.\r\n" });
  const asJson = `python3 -c 'import json; print(json.dumps(open("/library/a/SKILL.md", newline="").read()))'`;
  const script = inTurn(shell("echo first"), shell(asJson), say("4"));
  const model = await openModel((view) => ({ ...script(view), id: "call_0" }));
  expect((await (await openBench(settings, model)).run({ library })).trace.loaded).toEqual(["a"]);
});

test("a chain's steps are turns in one workspace, each with its own files", async () => {
  const steps = [
    { prompt: "echo 3 > sum.txt; ls", expect: { exact: "sum.txt" } },
    { prompt: "cat sum.txt more.txt", files: ["more.txt"], expect: { exact: "3\n4" } },
  ];
  const config = JSON.stringify({ model: "openai/unused", agent: "command", agentCommand: "head -1 | bash" });
  const files = { "regression-tax.yml": config, "evals/more.txt": "4\n" };
  expect((await runTasks([{ id: "chain", steps }], say, { files })).results).toEqual({ chain: [1, 1] });
});
