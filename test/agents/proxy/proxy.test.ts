import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { recordingProxy } from "../../../src/agents/proxy/proxy.ts";
import { configSchema } from "../../../src/config/schema.ts";
import { Budget } from "../../../src/models/budget.ts";
import { Gateway } from "../../../src/models/gateway.ts";
import { PROTOCOLS } from "../../../src/models/providers/index.ts";
import { Tape } from "../../../src/models/tape.ts";
import { refuse, say, use } from "../../support/model-server.ts";
import { temporaryFolder } from "../../support/repository.ts";
import { KEY, streamingModel } from "./streaming-model.ts";

const HELLO = [{ role: "user", content: "Hello" }];

async function openProxy(provider, ...steps) {
  const model = await streamingModel(() => (steps.length > 1 ? steps.shift() : steps[0]));
  const config = configSchema.parse({ model: `${provider}/m` });
  const folder = temporaryFolder();
  const tape = new Tape({ folder });
  const gateway = new Gateway(config, model.env, tape);
  const budget = new Budget(config.budget);
  const heard = [];
  const refusals = [];
  onTestFinished(() => {
    model.close();
    tape.close();
  });

  async function post(fields = {}, { agent = "agent 1", unsteady = {}, path = PROTOCOLS[provider].relay.path } = {}) {
    const server = recordingProxy({
      config,
      gateway,
      caller: { trial: 0, priority: 0, budget },
      agent,
      unsteady,
      onRefusal: (reason) => refusals.push(reason),
      onCall: ({ ask }) =>
        ask().then(
          (reply) => heard.push(reply) && reply,
          (error) => void heard.push(error),
        ),
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const body = { model: "m", stream: true, [provider === "openai" ? "input" : "messages"]: HELLO, ...fields };
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, {
      method: "POST",
      headers: { authorization: "Bearer own", "x-api-key": "own", "openai-organization": "other" },
      body: JSON.stringify(body),
    });
    return { status: response.status, text: await response.text(), keepAlive: response.headers.get("keep-alive") };
  }
  const taped = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  return { post, config, model, heard, refusals, budget, taped };
}

describe.each(Object.keys(PROTOCOLS))("%s", (provider) => {
  test.each([true, false])("reads, meters and replays a reply (stream: %s)", async (stream) => {
    const { post, model, heard, budget, taped } = await openProxy(
      provider,
      use("bash", { command: "ls" }),
      say("Four."),
    );
    const first = await post({ stream });
    expect(await post({ stream })).toEqual(first);
    await post({ stream }, { agent: "agent 2" });
    expect(heard).toMatchObject([
      { calls: [{ id: "call_1", name: "bash", arguments: '{"command":"ls"}' }], model: "scripted-1" },
      { text: "" },
      { text: "Four.", calls: [] },
    ]);
    expect(budget.spent).toMatchObject({ paidCalls: 2, replayedCalls: 1, tokens: 220 });
    const { headers, text } = model.requests[0];
    expect(text).toMatch(/Session: \w{6}/);
    expect(JSON.stringify(headers)).toContain(KEY);
    expect(JSON.stringify(headers)).not.toMatch(/own|other/);
    expect(first.text + taped()).not.toContain(KEY);
  });

  test("asks again after a broken stream, and shows the agent only the whole one", async () => {
    const overloaded = { type: "error", error: { type: "overloaded_error", message: "Busy" } };
    const edit = provider === "anthropic" ? (events) => [events[0], overloaded] : (events) => events.slice(0, 2);
    const { post, model, heard } = await openProxy(provider, { text: "Lost.", edit }, say("Four."));
    expect((await post()).text).not.toMatch(/Los|Busy/);
    expect(heard).toMatchObject([{ text: "Four." }]);
    expect(model.requests).toHaveLength(2);
  });

  test("keeps a stream that spells the key in pieces from the agent and the tape", async () => {
    // The stream cuts these arguments after the key's first character. Responses repeats them whole at the end.
    const { post, heard, taped } = await openProxy(provider, use("a", { [KEY]: 1 }));
    expect([(await post()).status, taped()]).toEqual([400, []]);
    expect(heard).toMatchObject([{ message: "The reply repeats a credential." }]);
  });

  test("sends the config's effort, and records no empty reply", async () => {
    const { post, config, model, taped } = await openProxy(provider, say(""));
    config.effort = "low";
    await post();
    expect(JSON.stringify(model.requests[0].body)).toContain('effort":"low"');
    expect(taped()).toEqual([]);
  });

  test("reads a reply with Unicode's line separators", async () => {
    const text = "One\u2028two\u2029three";
    const { post, heard } = await openProxy(provider, say(text));
    await post();
    expect(heard).toMatchObject([{ text }]);
  });

  test("shows the model an alias for a random name, and gives the agent its own name back", async () => {
    const { post, model } = await openProxy(provider);
    // The stream cuts these arguments after `{"` and one character of the alias.
    model.script = ({ text }) => use("read", { [/saved as (\w+)/.exec(text)[1]]: true });
    for (const name of ["kq7wz01xx", "m3vvp82yy"]) {
      const messages = [{ role: "user", content: `It is saved as ${name}.` }];
      const fields = { [provider === "openai" ? "input" : "messages"]: messages };
      const { text } = await post(fields, { unsteady: { names: /(?<=saved as )\w{9}/g } });
      const { fold, read } = PROTOCOLS[provider];
      expect(read(await fold(new Response(text)), {}).calls[0].arguments).toBe(`{"${name}":true}`);
    }
    expect(model.requests).toHaveLength(1);
  });
});

const endingIn = (reason) => ({
  text: "Lost.",
  edit: (events) =>
    events.map((event) => {
      if (event.type === "message_delta") return { ...event, delta: { stop_reason: reason } };
      if (event.choices?.[0]?.finish_reason) return { ...event, choices: [{ delta: {}, finish_reason: reason }] };
      if (event.type !== "response.completed") return event;
      return { type: "response.incomplete", response: { ...event.response, incomplete_details: { reason } } };
    }),
});

test.each([
  ["anthropic", "schema_enforcement_failed", { text: "Four." }],
  ["anthropic", "max_tokens", { text: "Lost.", cutOff: "text" }],
  ["anthropic", "refusal", { text: "Lost.", refused: expect.any(String) }],
  ["openai", "content_filter", { text: "Lost.", refused: "content_filter" }],
  ["openai", "max_output_tokens", { text: "Lost.", cutOff: "text" }],
  ["openai-compatible", "content_filter", { text: "Lost.", refused: "content_filter" }],
  ["openai-compatible", "abort", { text: "Four." }],
  ["openai-compatible", "insufficient_system_resource", { text: "Four." }],
  ["openai-compatible", "length", { text: "Lost.", cutOff: "text" }],
])("%s: a reply that ends in %s gives %j", async (provider, reason, result) => {
  const { post, heard, taped } = await openProxy(provider, endingIn(reason), say("Four."));
  await post();
  expect(heard).toMatchObject([result]);
  expect(taped().join().includes("Lost.")).toBe(result.text === "Lost.");
});

test("refuses too long a stream, and does not ask again", async () => {
  const edit = (events) => [...Array(65).fill({ filler: "x".repeat(2 ** 20) }), ...events];
  const { post, model, heard } = await openProxy("openai-compatible", { text: "Four.", edit });
  await post();
  expect(heard).toMatchObject([{ persistence: "lasting", message: expect.stringContaining("64 MiB") }]);
  expect(model.requests).toHaveLength(1);
});

test("asks again when a reply takes too long", async () => {
  const { post, heard, config } = await openProxy("openai", new Promise(() => {}), say("Four."));
  config.limits.callSeconds = 1;
  await post();
  expect(heard).toMatchObject([{ text: "Four." }]);
});

test("tells apart calls that a server gives the same index", async () => {
  const call = (id) => ({ index: 0, id, function: { name: "bash", arguments: `{"command":"${id}"}` } });
  const chunks = ["a", "b"].map((id) => ({ choices: [{ delta: { tool_calls: [call(id)] } }] }));
  const edit = (events) => [...chunks, ...events.slice(2)];
  const { post, heard } = await openProxy("openai-compatible", { text: "", edit });
  await post();
  expect(heard[0].calls.map((one) => one.arguments)).toEqual(['{"command":"a"}', '{"command":"b"}']);
});

test("sets no time at which it would close an idle connection", async () => {
  const { post } = await openProxy("openai", say("Four."));
  expect(await post()).toMatchObject({ status: 200, keepAlive: null });
});

test("an error that quotes the key reaches neither the agent nor a message", async () => {
  const { post, heard } = await openProxy("anthropic", refuse(401, { message: `Bad key ${KEY}` }));
  expect(await post()).toMatchObject({ status: 400, text: expect.not.stringContaining("key") });
  expect(heard[0].message).toMatch(/refused ANTHROPIC_API_KEY.*\[key\]/);
});

test("a stream that fails for the context's length is a result", async () => {
  const edit = () => [{ type: "response.failed", response: { error: { code: "context_length_exceeded" } } }];
  const { post, heard } = await openProxy("openai", { text: "", edit });
  await post();
  expect(heard).toMatchObject([{ outOfContext: true }]);
});

const showing = (part) => [{ role: "user", content: [part] }];
const URL = "https://example.com/a.png";

test.each([
  ["another model", "anthropic", { model: "larger" }],
  ["a provider's tool", "anthropic", { tools: [{ type: "web_fetch_20250910", name: "web_fetch" }] }],
  ["a remote server", "anthropic", { mcp_servers: [{ url: URL }] }],
  ["an address in a result", "anthropic", { messages: showing({ content: [{ source: { type: "url", url: URL } }] }) }],
  ["a nested provider's tool", "openai", { input: [{ tools: [{ type: "namespace", tools: [{ type: "mcp" }] }] }] }],
  ["a stored response", "openai", { previous_response_id: "resp_1" }],
  ["a stored file", "openai", { input: showing({ type: "input_file", file_id: "file-1" }) }],
  ["an image's address", "openai-compatible", { messages: showing({ image_url: { url: URL } }) }],
])("refuses %s", async (_, provider, fields) => {
  const { post, model, refusals } = await openProxy(provider, say("Four."));
  expect((await post(fields)).status).toBe(400);
  expect((await post({}, { path: "/v1/files" })).status).toBe(404);
  expect(model.requests).toEqual([]);
  expect(refusals).toHaveLength(1);
});

test("allows inline images, and addresses in a tool's arguments", async () => {
  const { post } = await openProxy("anthropic", say("Four."));
  const content = [
    { type: "tool_use", input: { url: URL } },
    { type: "image", source: { type: "base64", data: "AA==" } },
  ];
  expect((await post({ messages: [{ role: "assistant", content }] })).status).toBe(200);
});
