// Each route through its maker's SDK. All credentials are made up, and every request ends on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { Socket } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { MissingKeyError } from "../../src/errors.ts";
import { ProviderConnection } from "../../src/models/connection.ts";
import { supplyIdentityTokens } from "../../src/models/providers/identity.ts";
import { credentialsFor, endpointOf, PROTOCOLS, splitModel } from "../../src/models/providers/index.ts";
import { guardedFetch } from "../../src/models/transport.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { WIRES } from "../support/wires.ts";
import { HELLO, json, serve } from "./kit.ts";

const KEY = "made-up-key-0123456789";
const ACCESS = "made-up-access-0123456789";
const FOUR = { text: "Four.", id: "1", model: "m-1", tokens: 9 };

let audiences = [];

/** The clouds' libraries make some requests with clients of their own, which must not leave this machine either. */
const onLoopbackOnly = (connect) =>
  function (...given) {
    const [{ host }] = given.flat();
    if (host !== "127.0.0.1") throw new Error(`A test tried to reach ${host}.`);
    return connect.apply(this, given);
  };

beforeEach(() => {
  const guarded = onLoopbackOnly(Socket.prototype.connect);
  vi.spyOn(Socket.prototype, "connect").mockImplementation(guarded);
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  vi.stubEnv("METADATA_SERVER_DETECTION", "none");
  audiences = [];
  supplyIdentityTokens(async (audience) => `oidc-${audiences.push(audience)}`);
});

afterEach(() => {
  supplyIdentityTokens(undefined);
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const AWS_SESSION = `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>ROLEKEY</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>${ACCESS}</SessionToken><Expiration>2099-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`;

/** Answers as every provider and every exchange of tokens does. */
function answer(response, { url, body }) {
  if (body.includes("AssumeRoleWithWebIdentity")) return response.end(AWS_SESSION);
  if (url.endsWith("generateAccessToken"))
    return json(response, { accessToken: `${ACCESS}-account`, expireTime: "2099-01-01T00:00:00Z" });
  if (/\/token\b/.test(url)) return json(response, { access_token: ACCESS, token_type: "Bearer", expires_in: 3600 });
  json(response, WIRES[url.endsWith("/responses") ? "/v1/responses" : "/v1/messages"].write(FOUR));
}

/** Whatever address the SDK chooses, the request goes to a server on loopback. `asked` has the addresses. */
async function openRoute(name, envFor, respond = answer) {
  const { url, seen } = await serve(respond);
  const asked = [];
  const fetch = (address, init) => {
    asked.push(String(address));
    return guardedFetch({})(url + new URL(address).pathname, init);
  };
  const connection = new ProviderConnection(endpointOf(name, envFor(url)), 30, fetch);
  const { model, protocol: protocolName } = splitModel(name);
  const protocol = PROTOCOLS[protocolName];
  async function call(fields = {}, headers = {}) {
    const body = { ...(await protocol.write(HELLO, { model, outputTokens: 10 })), ...fields };
    return (await connection.complete(protocol, body, { signal: new AbortController().signal, headers })).reply;
  }
  return { call, asked, seen };
}

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const ANTHROPIC = "https://api.anthropic.com/v1/messages";
const BEDROCK = "https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/invoke";
const AZURE = "https://example.openai.azure.com/openai/v1/responses";
const FOUNDRY = "https://example.services.ai.azure.com/anthropic/v1/messages";
const VERTEX =
  "https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/anthropic/models/m:rawPredict";
const POOL = "projects/1/locations/global/workloadIdentityPools/pool/providers/ci";
const inPool = (url) => ({
  ANTHROPIC_VERTEX_PROJECT_ID: "p",
  GOOGLE_WORKLOAD_IDENTITY_PROVIDER: POOL,
  GOOGLE_STS_TOKEN_URL: `${url}/token`,
});
const RULE = { ANTHROPIC_FEDERATION_RULE_ID: "fdrl_1", ANTHROPIC_ORGANIZATION_ID: "org" };

test.each([
  ["anthropic", { ANTHROPIC_API_KEY: KEY, ANTHROPIC_WORKSPACE_ID: "w" }, ANTHROPIC, { "anthropic-workspace-id": "w" }],
  ["anthropic", { ANTHROPIC_API_KEY: " ", ANTHROPIC_AUTH_TOKEN: KEY }, ANTHROPIC, bearer(KEY)],
  ["openai", { OPENAI_API_KEY: `${KEY}\n` }, "https://api.openai.com/v1/responses", bearer(KEY)],
  [
    "azure",
    { AZURE_OPENAI_ENDPOINT: "https://example.openai.azure.com/", AZURE_OPENAI_API_KEY: KEY },
    AZURE,
    bearer(KEY),
  ],
  ["foundry", { ANTHROPIC_FOUNDRY_RESOURCE: "example", ANTHROPIC_FOUNDRY_API_KEY: KEY }, FOUNDRY, { "x-api-key": KEY }],
  ["bedrock", { AWS_REGION: "eu-west-1", AWS_BEARER_TOKEN_BEDROCK: KEY }, BEDROCK, bearer(KEY)],
  [
    "bedrock",
    { AWS_REGION: "eu-west-1", AWS_ACCESS_KEY_ID: "OWNKEY", AWS_SECRET_ACCESS_KEY: KEY },
    BEDROCK,
    { authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=OWNKEY\/\d+\/eu-west-1\/bedrock/) },
  ],
])("%s is reached with %j", async (provider, env, address, headers) => {
  const { call, asked, seen } = await openRoute(`${provider}/m`, () => env);
  expect(await call()).toMatchObject({ text: "Four." });
  expect([asked, audiences]).toEqual([[address], []]);
  expect(seen[0].headers).toMatchObject(headers);
});

test.each([
  ["anthropic", () => RULE, "https://api.anthropic.com", ANTHROPIC, bearer(ACCESS)],
  [
    "openai",
    () => ({ OPENAI_IDENTITY_PROVIDER_ID: "idp", OPENAI_SERVICE_ACCOUNT_ID: "account" }),
    "https://api.openai.com/v1",
    "https://api.openai.com/v1/responses",
    bearer(ACCESS),
  ],
  [
    "bedrock",
    (url) => ({ AWS_REGION: "eu-west-1", AWS_ROLE_ARN: "arn:aws:iam::1:role/ci", AWS_ENDPOINT_URL_STS: url }),
    "sts.amazonaws.com",
    BEDROCK,
    { "x-amz-security-token": ACCESS, authorization: expect.stringContaining("ROLEKEY") },
  ],
  ...["", "ci@example.com"].map((GOOGLE_SERVICE_ACCOUNT) => [
    "vertex",
    (url) => ({ ...inPool(url), GOOGLE_SERVICE_ACCOUNT }),
    `https://iam.googleapis.com/${POOL}`,
    VERTEX,
    bearer(GOOGLE_SERVICE_ACCOUNT ? `${ACCESS}-account` : ACCESS),
  ]),
])("%s exchanges one OIDC token for many calls: %#", async (provider, envFor, audience, address, headers) => {
  const { call, asked, seen } = await openRoute(`${provider}/m`, envFor);
  expect(await Promise.all([call(), call()])).toMatchObject([{ text: "Four." }, { text: "Four." }]);
  expect([audiences, asked.at(-1)]).toEqual([[audience], address]);
  expect(seen[0].body).toContain("oidc-1");
  expect(seen.at(-1).headers).toMatchObject(headers);
});

test("Anthropic gets a new OIDC token for each renewal, and keeps an agent's betas", async () => {
  const { call, seen } = await openRoute(
    "anthropic/m",
    () => RULE,
    (response, request) =>
      request.url.endsWith("/token")
        ? json(response, { access_token: ACCESS, expires_in: 1 })
        : answer(response, request),
  );
  await call();
  await call({}, { "anthropic-beta": "agents-own" });
  expect(seen.flatMap(({ body }) => JSON.parse(body).assertion ?? [])).toEqual(["oidc-1", "oidc-2"]);
  expect(seen.at(-1).headers["anthropic-beta"]).toContain("agents-own");
});

test.each([
  ["anthropic", () => RULE],
  ["openai", () => ({ OPENAI_IDENTITY_PROVIDER_ID: "idp", OPENAI_SERVICE_ACCOUNT_ID: "account" })],
  ["vertex", inPool],
  [
    "bedrock",
    (url) => ({ AWS_REGION: "eu-west-1", AWS_ROLE_ARN: "arn:aws:iam::1:role/ci", AWS_ENDPOINT_URL_STS: url }),
  ],
])("an exchange that %s refuses is a fault of the set-up, and no outage", async (provider, envFor) => {
  const { call, seen } = await openRoute(`${provider}/m`, envFor, (response) =>
    json(response, { error: "no_match" }, 400),
  );
  await expect(call()).rejects.toSatisfy(({ kind, message }) => kind === "key" || /Could not sign in/.test(message));
  expect(seen[0].body).toContain("oidc-1");
});

test("a token that an exchange gave is hidden like a key", async () => {
  const { call } = await openRoute(
    "anthropic/m",
    () => RULE,
    (response, request) =>
      request.url.endsWith("/token") ? answer(response, request) : json(response, { error: { message: ACCESS } }, 400),
  );
  await expect(call()).rejects.toThrow("[key]");
});

test("Vertex takes Google's file of credentials", async () => {
  const [file, token] = ["credentials.json", "token"].map((name) => join(temporaryFolder(), name));
  const { call, seen } = await openRoute("vertex/m", (url) => {
    const account = { type: "external_account", audience: POOL, subject_token_type: "jwt", token_url: `${url}/token` };
    writeFileSync(file, JSON.stringify({ ...account, credential_source: { file: token } }));
    writeFileSync(token, "from-a-file");
    return { ANTHROPIC_VERTEX_PROJECT_ID: "p", GOOGLE_APPLICATION_CREDENTIALS: file };
  });
  await call({}, { "anthropic-version": "2023-06-01" });
  expect(seen.at(-1).headers).toMatchObject(bearer(ACCESS));
  expect(JSON.parse(seen.at(-1).body).anthropic_version).toBe("vertex-2023-10-16");
});

/** Microsoft's library speaks to Entra over TLS alone. */
async function openEntra() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(temporaryFolder(), name));
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"];
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  const forms = [];
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const at = `https://${request.headers.host}/tenant`;
    const endpoints = {
      token_endpoint: `${at}/token`,
      authorization_endpoint: `${at}/authorize`,
      jwks_uri: `${at}/keys`,
    };
    if (request.method === "GET") return json(response, { ...endpoints, issuer: `${at}/v2.0` });
    forms.push(Object.fromEntries(new URLSearchParams(await text(request))));
    answer(response, { url: "/token", body: "" });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const authority = `https://127.0.0.1:${server.address().port}`;
  return { forms, env: { AZURE_TENANT_ID: "tenant", AZURE_CLIENT_ID: "client", AZURE_AUTHORITY_HOST: authority } };
}

test.each([
  ["azure", { AZURE_OPENAI_ENDPOINT: "https://example.openai.azure.com/openai/v1/" }, AZURE, "cognitiveservices"],
  ["foundry", { ANTHROPIC_FOUNDRY_RESOURCE: "example" }, FOUNDRY, "ai"],
])("%s exchanges an OIDC token at Entra", async (provider, env, address, service) => {
  const entra = await openEntra();
  const { call, asked, seen } = await openRoute(`${provider}/m`, () => ({ ...env, ...entra.env }));
  await call();
  const forFirstCall = [...audiences];
  await call();
  expect([audiences[0], audiences, asked]).toEqual(["api://AzureADTokenExchange", forFirstCall, [address, address]]);
  expect(entra.forms).toMatchObject([{ client_assertion: "oidc-1", scope: expect.stringContaining(`//${service}.`) }]);
  expect(seen[1].headers).toMatchObject(bearer(ACCESS));
});

test("the bundle holds all that the clouds' libraries load, and signs in with tokens from files", async () => {
  const [{ url }, entra] = [await serve(answer), await openEntra()];
  const also = ["vertex/m", "azure/m", "foundry/m"].map((model) => ({ model }));
  const { cli, root } = repository({
    "regression-tax.yml": JSON.stringify({ model: "bedrock/m", also }),
    token: "oidc",
  });
  const addresses = ["BEDROCK", "VERTEX", "FOUNDRY"].map((cloud) => `ANTHROPIC_${cloud}_BASE_URL`);
  const files = ["AWS_WEB_IDENTITY", "GOOGLE_IDENTITY", "AZURE_FEDERATED"].map((start) => `${start}_TOKEN_FILE`);
  const { status, stdout } = await cli(["doctor"], {
    ...Object.fromEntries([...addresses, "AZURE_OPENAI_ENDPOINT", "AWS_ENDPOINT_URL_STS"].map((name) => [name, url])),
    ...Object.fromEntries(files.map((name) => [name, join(root, "token")])),
    ...entra.env,
    ...inPool(url),
    AWS_REGION: "eu-west-1",
    AWS_ROLE_ARN: "arn:aws:iam::1:role/ci",
    AWS_EC2_METADATA_DISABLED: "true",
    METADATA_SERVER_DETECTION: "none",
    NODE_TLS_REJECT_UNAUTHORIZED: "0",
    NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(`import { Socket } from "node:net"; Socket.prototype.connect = (${onLoopbackOnly})(Socket.prototype.connect);`)}`,
    HOME: temporaryFolder(),
  });
  expect([stdout.match(/^✓ Model/gm)?.length, status], stdout).toEqual([4, 0]);
});

/** One event in the binary framing of AWS's streams. */
function frame(event) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const summed = (...parts) => Buffer.concat([...parts, number(crc32(Buffer.concat(parts)))]);
  const header = (name, value) =>
    `${String.fromCharCode(name.length)}${name}\x07\0${String.fromCharCode(value.length)}${value}`;
  const headers = Buffer.from(header(":message-type", "event") + header(":event-type", "chunk"));
  const payload = Buffer.from(JSON.stringify({ bytes: btoa(JSON.stringify(event)) }));
  return summed(summed(number(16 + headers.length + payload.length), number(headers.length)), headers, payload);
}

test("an agent's stream comes from Bedrock as it would from Anthropic", async () => {
  const events = [
    { type: "message_start", message: { model: "m-1", content: [], usage: { input_tokens: 9 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Four." } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 2 } },
    { type: "message_stop" },
  ];
  const { call, asked, seen } = await openRoute(
    "bedrock/m",
    () => ({ AWS_REGION: "eu-west-1", AWS_BEARER_TOKEN_BEDROCK: KEY }),
    (response) =>
      response
        .writeHead(200, { "content-type": "application/vnd.amazon.eventstream" })
        .end(Buffer.concat(events.map(frame))),
  );
  const reply = await call({ stream: true }, { "anthropic-version": "2023-06-01" });
  expect(reply).toMatchObject({ text: "Four.", usage: { input: 9, output: 2 } });
  expect(asked).toEqual([`${BEDROCK}-with-response-stream`]);
  expect(JSON.parse(seen[0].body).anthropic_version).toBe("bedrock-2023-05-31");
});

test.each(["anthropic", "openai", "openai-compatible", "azure", "foundry", "bedrock", "vertex"])(
  "what a job is told to set for %s is enough, and with nothing set the key is missing",
  (provider) => {
    const name = `${provider}/m`;
    for (const keyless of [false, true]) {
      const { secrets, variables, identityToken } = credentialsFor(name, { keyless });
      const env = Object.fromEntries([...secrets, ...variables].map((variable) => [variable, "http://127.0.0.1"]));
      supplyIdentityTokens(identityToken ? async () => "oidc" : undefined);
      expect([...secrets, ...variables]).toContain(endpointOf(name, env).variable);
    }
    expect(() => endpointOf(name, {})).toThrow(MissingKeyError);
  },
);

test("a job with no right to OIDC tokens is as one with no key", () => {
  supplyIdentityTokens(undefined);
  expect(() => endpointOf("anthropic/m", RULE)).toThrow(MissingKeyError);
});

test("beside OpenAI, another server gets variables of its own", () => {
  const { secrets } = credentialsFor(["openai/m", "openai-compatible/m"]);
  expect(secrets).toEqual(["OPENAI_API_KEY", "OPENAI_COMPATIBLE_API_KEY", "OPENAI_COMPATIBLE_BASE_URL"]);
});

test.each([
  [{ OPENAI_API_KEY: KEY }, "OPENAI_BASE_URL is not set"],
  [{ OPENAI_BASE_URL: "localhost:8080/v1" }, "is not an address"],
  [{ OPENAI_BASE_URL: "http://127.0.0.1", OPENAI_API_KEY: "half\nkey" }, "OPENAI_API_KEY holds a line break"],
  [{ OPENAI_BASE_URL: "http://127.0.0.1", OPENAI_CUSTOM_HEADERS: "token" }, "one header on each line"],
])("%j is refused before any call", (env, words) =>
  expect(() => endpointOf("openai-compatible/m", env)).toThrow(words),
);
