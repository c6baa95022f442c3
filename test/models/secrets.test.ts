import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Secrets } from "../../src/models/secrets.ts";
import { modelServer, refuse, say } from "../support/model-server.ts";
import { json, openGateway, PROTOCOL_NAMES, serve } from "./kit.ts";

const SECRET = "made/up+0123456789key=";
const withKey = ({ env }, key) => ({ ...env, OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key });

test("a key is hidden as it is, URL-encoded and as JSON", () =>
  fc.assert(
    fc.property(fc.stringMatching(/^[!-~]{4,30}$/), (start) => {
      const key = `${start}0123456789`;
      const secrets = new Secrets();
      secrets.noteRequest("http://127.0.0.1/", new Headers({ authorization: `Bearer ${key}` }));
      const forms = [key, encodeURIComponent(key), JSON.stringify(key).replaceAll("/", "\\/")];
      for (const form of forms) expect(secrets.hideInReply(`Got ${form}.`)).not.toContain("0123456789");
    }),
  ));

describe.each(PROTOCOL_NAMES)("%s", (provider) => {
  test("an error that repeats the key shows none of it", async () => {
    const model = await modelServer(({ headers }) =>
      refuse(400, { message: encodeURIComponent(headers.authorization) }),
    );
    await expect(openGateway(`${provider}/m`, withKey(model, SECRET)).ask()).rejects.toThrow("Bearer%20[key]");
  });

  test("a reply that repeats the key reaches neither the agent nor the tape with it", async () => {
    const model = await modelServer(({ headers }) => say(`You sent ${headers.authorization}.`));
    const { ask, taped } = openGateway(`${provider}/m`, withKey(model, SECRET));
    expect(await ask()).toMatchObject({ text: "You sent Bearer [key]." });
    expect(taped()).not.toContain("0123456789");
  });

  test("a key in the address's query is sent, and not shown", async () => {
    const { url, seen } = await serve((response, request) => json(response, { error: { message: request.url } }, 404));
    const address = `${url}/v1?code=${encodeURIComponent(SECRET)}`;
    const env = withKey({ env: { OPENAI_BASE_URL: address, ANTHROPIC_BASE_URL: address } }, "other");
    await expect(openGateway(`${provider}/m`, env).ask()).rejects.toThrow("?code=[key]");
    expect(new URL(seen[0].url, url).searchParams.get("code")).toBe(SECRET);
  });

  test("a short key changes neither an answer nor the meaning of an error", async () => {
    const model = await modelServer(() => say("Let x be 4."));
    const { ask } = openGateway(`${provider}/m`, withKey(model, "x"));
    expect(await ask()).toMatchObject({ text: "Let x be 4." });
    model.script = () => refuse(400, { message: "The maximum context length is 4096." });
    expect(await ask({}, 1)).toMatchObject({ outOfContext: true });
  });
});

test("each server gets its own key, headers and organisation, and no other's", async () => {
  const [maker, other] = [await modelServer(() => say("Four.")), await modelServer(() => say("Four."))];
  const env = {
    ...withKey(maker, "makers-key"),
    OPENAI_CUSTOM_HEADERS: "x-team: makers",
    OPENAI_ORG_ID: "org-makers",
    OPENAI_PROJECT_ID: "project-makers",
    OPENAI_COMPATIBLE_BASE_URL: other.env.OPENAI_BASE_URL,
    OPENAI_COMPATIBLE_CUSTOM_HEADERS: "x-title: others\r\n",
    ANTHROPIC_CUSTOM_HEADERS: "x-team: makers",
    ANTHROPIC_FOUNDRY_BASE_URL: other.env.ANTHROPIC_BASE_URL,
    ANTHROPIC_FOUNDRY_API_KEY: "others-key",
  };
  // The SDKs look at the process's own variables.
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const provider of [...PROTOCOL_NAMES, "foundry"]) await openGateway(`${provider}/m`, env).ask();
  const headersAt = ({ requests }) => requests.map(({ headers }) => headers);
  expect(headersAt(maker)).toMatchObject([
    { "x-team": "makers" },
    { "x-team": "makers", "openai-organization": "org-makers", "openai-project": "project-makers" },
  ]);
  expect(headersAt(other)).toMatchObject([{ "x-title": "others" }, { "x-api-key": "others-key" }]);
  expect(JSON.stringify(headersAt(other))).not.toContain("makers");
  expect(JSON.stringify(headersAt(maker))).not.toContain("others");
});
