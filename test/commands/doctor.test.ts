import { expect, test } from "vitest";
import { examine, renderFindings } from "../../src/commands/doctor.ts";
import { configSchema } from "../../src/config/schema.ts";
import { KEY, modelServer, refuse, say } from "../support/model-server.ts";
import { repository, temporaryFolder } from "../support/repository.ts";

const examined = async (settings, env) =>
  renderFindings(await examine(configSchema.parse(settings), { stateFolder: temporaryFolder(), env })).split("\n");

test("each model gets one call on every run, and has a line, as the sandbox and the agent do", async () => {
  const model = await modelServer(() => say("Ready."));
  const settings = { model: "anthropic/claude-haiku-5-5", judge: "openai/stern", also: [{ model: "openai/other" }] };
  const { cli } = repository({ "regression-tax.yml": JSON.stringify(settings) });
  const { status, stdout } = await cli(["doctor"], model.env);
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^✓ Model anthropic\/claude-haiku-5-5: .*ANTHROPIC_API_KEY.*\$0\.1 in and \$0\.5 out/),
    expect.stringMatching(/^✓ Model openai\/other: .*No price is known/),
    expect.stringMatching(/^✓ Judge openai\/stern/),
    expect.stringMatching(/^✓ Sandbox/),
    expect.stringMatching(/^✓ Agent built-in/),
  ]);
  model.script = () => refuse(401);
  expect([status, (await cli(["doctor"], model.env)).status, model.attempts]).toEqual([0, 2, 6]);
});

test.each([
  ["a refused key", refuse(401, { message: `Bad ${KEY}` }), /refused OPENAI_API_KEY.*\[key\]/],
  ["an outage", refuse(503), /Check OPENAI_BASE_URL/],
  ["a rate limit", refuse(429, {}, { "retry-after": "30" }), /rate limit/],
  ["a server with no tools", refuse(400, { message: "tools need --jinja" }), /tools need --jinja/],
  ["an empty reply", say(""), /empty/],
])("%s fails at the first attempt, and the other lines still come", async (_, step, words) => {
  const model = await modelServer(() => step);
  const [first, ...rest] = await examined({ model: "openai-compatible/m" }, model.env);
  expect([first[0], first, rest.length, model.attempts]).toEqual(["✗", expect.stringMatching(words), 2, 1]);
});

test("a missing key is named", async () => {
  expect((await examined({ model: "anthropic/m" }, {}))[0]).toMatch(/^✗.*ANTHROPIC_API_KEY is not set/);
});
