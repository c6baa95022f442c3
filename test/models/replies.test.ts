// Each kind of reply, as the built-in agent gets it through the real SDKs.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { limitKeyOf } from "../../src/models/chat/request.ts";
import { spokenPart, withoutThoughts } from "../../src/models/thoughts.ts";
import { modelServer, refuse, say, use } from "../support/model-server.ts";
import { HELLO, openGateway, PROTOCOL_NAMES } from "./kit.ts";

async function open(name, step, options = {}) {
  const model = await modelServer(() => step);
  return { model, ...openGateway(name, model.env, options) };
}

const TOOLS = [{ name: "bash", description: "Runs.", parameters: { type: "object", properties: {}, required: [] } }];
const LS = use("bash", { command: "ls" });
const CALL = { id: "call_1", type: "function", function: { name: "bash", arguments: '{"command":"ls"}' } };
const chatReply = (message, finish_reason = "stop") => ({ fields: { choices: [{ message, finish_reason }] } });
const said = (text, phase) => ({ type: "message", role: "assistant", phase, content: [{ type: "output_text", text }] });
const after = (reply, ...more) => ({ messages: [...HELLO.messages, { role: "assistant", ...reply }, ...more] });

test.each([
  ["anthropic", { ...LS, fields: { stop_reason: "refusal", stop_details: { explanation: "No." } } }, "No."],
  ["openai", { fields: { output: [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }] } }, "No."],
  ["openai", { ...LS, fields: { incomplete_details: { reason: "content_filter" } } }, "content_filter"],
  ["openai-compatible", chatReply({ content: null, refusal: "No." }), "No."],
  ["openai-compatible", chatReply({ tool_calls: [CALL] }, "content_filter"), "content_filter"],
])("a refusal by %s is marked, has no call, and replays", async (provider, step, refused) => {
  const { ask, folder } = await open(`${provider}/m`, step);
  expect(await ask()).toMatchObject({ refused, calls: [] });
  expect(await openGateway(`${provider}/m`, {}, { folder }).ask()).toMatchObject({ refused });
});

test("moderation's 403 refuses one request, and neither ends the run nor stays on the tape", async () => {
  const { ask, model, taped } = await open("openai-compatible/m", refuse(403, { message: "Your input was flagged." }));
  expect(await ask()).toMatchObject({ refused: expect.stringContaining("flagged") });
  expect(taped()).toBe("");
  model.script = () => say("Four.");
  expect(await ask({}, 1)).toMatchObject({ text: "Four." });
});

test.each([
  ["anthropic", { ...LS, fields: { stop_reason: "max_tokens" } }],
  ["openai", { ...LS, fields: { incomplete_details: { reason: "max_output_tokens" } } }],
  ["openai-compatible", chatReply({ tool_calls: [CALL] }, "length")],
])("a call in a reply that %s cut is dropped, from the history too", async (provider, step) => {
  const { ask, model } = await open(`${provider}/m`, step);
  const reply = await ask();
  expect(reply).toMatchObject({ cutOff: "call", calls: [] });
  await ask(after(reply, { role: "user", text: "Go on." }));
  expect(JSON.stringify(model.requests[1].body)).not.toMatch(/call_1|bash/);
});

test("a reply that OpenAI cuts short at its own deadline is no score", async () => {
  const { ask } = await open("openai/m", { fields: { incomplete_details: { reason: "reasoning_deadline_exceeded" } } });
  await expect(ask()).rejects.toMatchObject({ persistence: "lasting" });
});

test.each([
  [[said("Checking 9.", "commentary"), said("4", "final_answer")], "4"],
  [[said("Checking 9.", "commentary"), said("4")], "4"],
  [[said("One.", "commentary"), said("Two.", "commentary")], "One.\nTwo."],
])("commentary is no part of an answer: %#", async (output, text) => {
  expect(await (await open("openai/m", { fields: { output } })).ask()).toMatchObject({ text });
});

test("a request that is too large for the rate limit is not asked again", async () => {
  const message = "Request too large for m on tokens per min (TPM): Limit 100, Requested 900.";
  const { ask, model } = await open("openai/m", refuse(429, { message }));
  await expect(ask()).rejects.toMatchObject({ persistence: "lasting", message: expect.stringContaining("Raise that") });
  expect(model.attempts).toBe(1);
});

describe.each(PROTOCOL_NAMES)("%s", (provider) => {
  test("gets the effort only where it is set, and the tape tells the two apart", async () => {
    const { ask, model, folder } = await open(`${provider}/m`, say("Four."));
    await ask();
    await openGateway(`${provider}/m`, model.env, { folder, tuning: { effort: "low" } }).ask();
    const effortIn = ({ body }) => body.output_config?.effort ?? body.reasoning?.effort ?? body.reasoning_effort;
    expect(model.requests.map(effortIn)).toEqual([undefined, "low"]);
  });

  test("takes a turn of the agent that we wrote ourselves", async () => {
    const { ask, model } = await open(`${provider}/m`, say("Four."));
    const calls = [{ id: "start0001", name: "skill", arguments: '{"name":"tea"}' }];
    await ask(after({ text: "", calls }, { role: "tool", callId: "start0001", text: "Brew." }));
    expect(model.requests[0]).toMatchObject({ calls: [{ name: "skill", input: { name: "tea" } }], outputs: ["Brew."] });
  });

  test("counts an estimate where the server reports no usage", async () => {
    const { ask, spent } = await open(`${provider}/m`, { text: "Four.", fields: { usage: undefined } });
    expect(await ask()).toMatchObject({ text: "Four." });
    expect(spent.tokens).toBeGreaterThan(300);
  });
});

test.each([
  ["openai/m", ({ instructions, input }) => [instructions, input[0]]],
  ["openai-compatible/gpt-5.6", ({ messages }) => [messages[0].content, messages[1]]],
])("%s gets the same instructions in every trial, and the nonce as a user's item", async (name, partsOf) => {
  const { ask, model } = await open(name, say("Four."));
  await ask({ nonce: "Session: bcdfgh" });
  expect(partsOf(model.requests[0].body)).toEqual([HELLO.system, { role: "user", content: "Session: bcdfgh" }]);
});

test("Anthropic is asked to cache the system prompt and the conversation's end", async () => {
  const { ask, model } = await open("anthropic/m", LS);
  const result = { role: "tool", callId: "call_1", text: "a.txt" };
  await ask({ ...after(await ask({ tools: TOOLS }), result), tools: TOOLS, nonce: "Session: bcdfgh" });
  const { system, messages } = model.requests[1].body;
  const blocks = [...system, ...messages.flatMap(({ content }) => content)];
  expect(blocks.filter((block) => block.cache_control)).toEqual([blocks[0], blocks.at(-1)]);
});

test("calls that wait for the prompt cache do not sit out a silent first call's timeout", async () => {
  const model = await modelServer(({ users }) => (users[0] === "first" ? new Promise(() => {}) : say("Here.")));
  const { ask } = openGateway("anthropic/m", model.env);
  const askLong = (text) => ask({ system: "word ".repeat(2000), messages: [{ role: "user", text }] });
  await ask();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  askLong("first").catch(() => {});
  const second = askLong("second");
  await vi.waitUntil(() => model.attempts === 2);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await second).toMatchObject({ text: "Here." });
});

describe("other servers of Chat Completions", () => {
  const name = "openai-compatible/m";

  test("may give content in parts, arguments as an object and calls with no id", async () => {
    const call = { function: { name: "bash", arguments: { command: "ls" } } };
    const content = [{ type: "thinking" }, { type: "text", text: "Looking." }];
    const { text, calls } = await (await open(name, chatReply({ content, tool_calls: [call, call] }))).ask();
    expect([text, calls[1].arguments]).toEqual(["Looking.", '{"command":"ls"}']);
    expect(calls.map(({ id }) => id)).toEqual(["call_2_0", "call_2_1"]);
  });

  test.each([
    { reasoning_content: "Hm.", tool_calls: [CALL] },
    { reasoning_details: [{ type: "reasoning.encrypted", data: "x" }], tool_calls: [CALL] },
    { tool_calls: [{ ...CALL, extra_content: { google: { thought_signature: "x" } } }] },
  ])("get their reasoning back: %#", async (message) => {
    const { ask, model } = await open(name, chatReply(message));
    await ask(after(await ask()));
    expect(model.requests[1].body.messages[2]).toMatchObject(message);
  });

  test("may report a spent quota under status 200", async () => {
    const { ask } = await open(name, { fields: { error: { code: 402, message: "Out of credits" } } });
    await expect(ask()).rejects.toMatchObject({ persistence: "halted", message: expect.stringContaining("credits") });
  });

  test.each([
    ["gpt-5", "http://localhost:4000/v1", "max_completion_tokens"],
    ["o3", "http://localhost:4000/v1", "max_completion_tokens"],
    ["my-deployment", "https://example.openai.azure.com/openai/v1", "max_completion_tokens"],
    ["gpt-oss:20b", "http://localhost:11434/v1", "max_tokens"],
    ["olmo2", "http://localhost:11434/v1", "max_tokens"],
  ])("%s at %s gets its limit as %s", (model, baseURL, key) => expect(limitKeyOf({ model, baseURL })).toBe(key));
});

test.each([
  ["<think>It is 9.</think>\n\n4", "4"],
  ["It is 9.\n</think>\n\n4", "4"],
  ["<think>It is 9, but", ""],
])("thoughts are no part of what was said: %j", (reply, spoken) => {
  expect([spokenPart(reply), withoutThoughts(reply).trim()]).toEqual([spoken, spoken]);
});

test("an answer about the tags of thoughts is kept whole", () => {
  const answer = "Put <think> before it, and </think> after.";
  expect(spokenPart(answer)).toBe(answer);
});
