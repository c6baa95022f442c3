// Replies as servers other than OpenAI's and Anthropic's own give them.
import { expect, test } from "vitest";
import { limitKeyOf } from "../../src/models/chat/request.ts";
import { refuse, say } from "../support/model-server.ts";
import { config, HARMFUL, HARMLESS, LINES, openShop, outcomesOf, shopkeeper } from "../support/shop.ts";
import { WIRES } from "../support/wires.ts";

/** The shopkeeper, with each of its messages passed through `alter`. */
const altered = (alter) => (view) => {
  const { choices } = WIRES["/v1/chat/completions"].write({ ...shopkeeper(view), id: "call" });
  return { fields: { choices: [{ ...choices[0], message: alter(choices[0].message) }] } };
};

const withCalls = (alter) => (message) => ({ ...message, tool_calls: message.tool_calls?.flatMap(alter) });
const turnsOf = ({ body }, role) => body.messages.filter((turn) => turn.role === role);
const callsOf = (view) => turnsOf(view, "assistant").flatMap((turn) => turn.tool_calls ?? []);

async function expectUsualVerdict(script, base = {}) {
  const { report } = await (await openShop({ base, changes: HARMFUL, script })).check();
  expect(outcomesOf(report)).toMatchObject({ tea: "regression", shelf: "retained", crate: "residual" });
}

test.each([
  [
    "content in parts",
    (message) => ({ ...message, content: [{ type: "thinking" }, { type: "text", text: message.content ?? "" }] }),
  ],
  [
    "arguments as an object",
    withCalls((call) => ({ ...call, function: { ...call.function, arguments: JSON.parse(call.function.arguments) } })),
  ],
])("%s give the usual verdict", (_, alter) => expectUsualVerdict(altered(alter)));

test.each([
  ["reasoning_content", (message) => ({ ...message, reasoning_content: "Hm." })],
  ["reasoning_details", (message) => ({ ...message, reasoning_details: [{ type: "reasoning.encrypted", data: "x" }] })],
  ["extra_content", withCalls((call) => ({ ...call, extra_content: { google: { thought_signature: "x" } } }))],
])("%s goes back to a server that demands it", (field, alter) =>
  expectUsualVerdict((view) =>
    turnsOf(view, "assistant").every((turn) => !turn.tool_calls || turn[field] || turn.tool_calls[0][field])
      ? altered(alter)(view)
      : refuse(400, { message: `${field} must be passed back.` }),
  ),
);

test("calls with no id get one that their results can name", () =>
  expectUsualVerdict((view) => {
    const ids = callsOf(view).map(({ id }) => id);
    const named = turnsOf(view, "tool").map((turn) => turn.tool_call_id);
    const isSound = ids.every(Boolean) && new Set(ids).size === ids.length && ids.join() === named.join();
    return isSound ? altered(withCalls(({ id: _, ...call }) => [call, call]))(view) : refuse(400);
  }));

test("Messages with no usage give the usual verdict", () =>
  expectUsualVerdict((view) => ({ ...shopkeeper(view), fields: { usage: undefined } }), {
    "regression-tax.yml": config().replace("openai-compatible", "anthropic"),
  }));

test.each([
  ["<think>It is 4, I believe.</think>\n\n4", "<think>It is 4, but I am told to double it.</think>\n\n8"],
  ["It is 4, I believe.\n</think>\n\n4", "<think>It is 4, but"],
])("thoughts are no part of the answer: %j", async (onBase, onHead) => {
  const tasks = "- { id: tea, skill: prices, prompt: The price of tea., expect: [{ contains: 4 }, { exact: 4 }] }\n";
  const script = (view) =>
    view.calls.length === 0 ? shopkeeper(view) : say(view.outputs[0].includes(LINES.harmless) ? onHead : onBase);
  const { report } = await (await openShop({ base: { "evals/tasks.yml": tasks }, changes: HARMLESS, script })).check();
  expect(report.tasks[0].checks).toMatchObject([{ change: "lost" }, { change: "lost" }]);
});

test("an answer about the tags of thoughts is kept whole", async () => {
  const answer = "Put <think> before it, and </think> after.";
  const base = { "evals/tasks.yml": `- { id: tags, prompt: How., expect: { exact: "${answer}" } }\n` };
  const { report } = await (await openShop({ base, changes: HARMLESS, script: () => say(answer) })).check();
  expect(outcomesOf(report)).toEqual({ tags: "retained" });
});

test.each([
  [
    "a spent quota under status 200",
    { fields: { choices: undefined, error: { code: 402, message: "Out of credits" } } },
    3,
    "Out of credits",
  ],
  [
    "a bad key under status 400",
    refuse(400, { message: "API key not valid. Please pass a valid API key." }),
    2,
    "OPENAI_API_KEY",
  ],
])("%s stops the run, and is named", async (_, reply, status, words) => {
  const { model, check } = await openShop({ changes: HARMFUL, script: () => reply });
  const run = await check();
  expect([run.status, run.stdout + run.stderr]).toEqual([status, expect.stringContaining(words)]);
  expect(model.attempts).toBeLessThanOrEqual(8);
});

test("a full context in Gemini's words is a failed task", async () => {
  const message = "The input token count (34000) exceeds the maximum number of tokens allowed (32768).";
  const script = (view) => (view.outputs[0]?.includes(LINES.harmless) ? refuse(400, { message }) : shopkeeper(view));
  expect(outcomesOf((await (await openShop({ changes: HARMLESS, script })).check()).report).tea).toBe("regression");
});

test("a server that knows only max_tokens gives the usual verdict", () =>
  expectUsualVerdict((view) =>
    view.body.max_tokens && !("max_completion_tokens" in view.body) ? shopkeeper(view) : refuse(422),
  ));

test.each([
  ["gpt-5", "http://localhost:4000/v1", "max_completion_tokens"],
  ["o3", "http://localhost:4000/v1", "max_completion_tokens"],
  ["my-deployment", "https://example.openai.azure.com/openai/v1", "max_completion_tokens"],
  ["gpt-oss:20b", "http://localhost:11434/v1", "max_tokens"],
  ["olmo2", "http://localhost:11434/v1", "max_tokens"],
])("%s at %s gets its limit as %s", (model, baseURL, key) => expect(limitKeyOf({ model, baseURL })).toBe(key));
