import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ProviderConnection } from "../../src/models/connection.ts";
import { endpointOf } from "../../src/models/providers/index.ts";
import { guardedFetch } from "../../src/models/transport.ts";
import { KEY, modelServer, refuse, say } from "../support/model-server.ts";
import { json, openGateway, serve } from "./kit.ts";

const post = (url, env = {}) => guardedFetch(env)(url, { method: "POST", body: "asked" });

test.each(Object.entries({ gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync }))(
  "a reply that comes as %s is unpacked",
  async (encoding, pack) => {
    const { url } = await serve((response) =>
      response.writeHead(200, { "content-encoding": encoding }).end(pack('"é"')),
    );
    expect(await (await post(url)).json()).toBe("é");
  },
);

test("a reply that unpacks to more than the limit is no score", async () => {
  const packed = gzipSync(Buffer.alloc(8 * 2 ** 20 + 1, " "));
  const { url, seen } = await serve((response) => response.writeHead(200, { "content-encoding": "gzip" }).end(packed));
  const asked = openGateway("openai-compatible/m", { OPENAI_BASE_URL: url }).ask();
  await expect(asked).rejects.toMatchObject({ persistence: "lasting", message: expect.stringContaining("8 MiB") });
  expect(seen).toHaveLength(1);
});

test.each([
  [303, "GET "],
  [307, "POST asked"],
  [308, "POST asked"],
])("a %i within the same server is followed", async (status, heard) => {
  const { url } = await serve((response, { url, method, body }) =>
    url === "/answer" ? response.end(`${method} ${body}`) : response.writeHead(status, { location: "/answer" }).end(),
  );
  expect(await (await post(url)).text()).toBe(heard);
});

test.each(["anthropic", "openai"])("a redirect to another server is named, and %s's key stays", async (provider) => {
  const elsewhere = await serve((response) => response.end());
  const model = await modelServer(() => refuse(307, {}, { location: `${elsewhere.url}/v1?key=${KEY}` }));
  await expect(openGateway(`${provider}/m`, model.env).ask()).rejects.toThrow(`redirects to ${elsewhere.url}/v1. Set`);
  expect(elsewhere.seen).toEqual([]);
});

test.each(["anthropic", "openai"])("%s takes a cut or endless body for an outage", async (provider) => {
  async function faultAt(answer) {
    const { url } = await serve(answer);
    const env = { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY };
    const connection = new ProviderConnection(endpointOf(`${provider}/m`, env), 0.2, guardedFetch(env));
    return connection.post("/", {}, { signal: new AbortController().signal }, String).catch((fault) => fault);
  }
  expect(await faultAt((response) => response.write("{", () => response.destroy()))).toMatchObject({ kind: "outage" });
  expect(await faultAt((response) => response.write("{"))).toMatchObject({
    kind: "outage",
    message: expect.stringContaining("timed out"),
  });
});

test("HTTP_PROXY takes the call, unless NO_PROXY names the server", async () => {
  const model = await modelServer(() => say("Direct."));
  const proxy = await serve((response) => json(response, { choices: [{ message: { content: "Proxied." } }] }));
  const answer = async (env) => (await openGateway("openai-compatible/m", { ...model.env, ...env }).ask()).text;
  expect(await answer({ HTTP_PROXY: proxy.url })).toBe("Proxied.");
  expect(await answer({ http_proxy: new URL(proxy.url).host })).toBe("Proxied.");
  expect(await answer({ HTTP_PROXY: proxy.url, NO_PROXY: "localhost,127.0.0.1" })).toBe("Direct.");
  expect(proxy.seen[0].url).toBe(`${model.env.OPENAI_BASE_URL}/chat/completions`);
});

test("HTTPS_PROXY is asked for a tunnel, with its own password", async () => {
  const [target, proxy] = [new URL((await serve(() => {})).url).host, await serve(() => {})];
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await expect(post(`https://${target}/`, { HTTPS_PROXY: proxy.url.replace("//", "//me:word@") })).rejects.toThrow();
  expect(tunnels).toEqual([[target, `Basic ${btoa("me:word")}`]]);
});
