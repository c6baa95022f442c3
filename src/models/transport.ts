import { pipeline, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Agent, type Dispatcher, EnvHttpProxyAgent, interceptors, request } from "undici";
import { InputError, Unmeasured } from "../errors.ts";
import type { Environment, Fetch } from "./providers/provider.ts";

/** The longest reply that any model may write is about a tenth of the first. A stream spends up to 300 bytes on a token. */
const MOST_MIB = { whole: 8, stream: 64 };

/** Each call has a time limit of its own, which may be longer than these are by default. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const following = interceptors.redirect({ maxRedirections: 20 });

/** No call asks for these, but a server may choose any where none is named. */
const UNPACKERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

/**
 * The `fetch` that the SDKs get. It goes through the environment's HTTP proxy, and follows no redirect to another server,
 * which would get the key. It ends only when the reply is whole, so the SDKs' timeouts cover the body too.
 * undici's own `fetch` would hold two more copies of each request, which in a long episode has megabytes.
 */
export function guardedFetch(env: Environment): Fetch {
  const agent = agentFor(env);
  return async (url, { method = "GET", headers: sent, body: json, signal } = {}) => {
    const { statusCode, headers, body } = await request(String(url), {
      method,
      headers: Object.fromEntries(new Headers(sent)),
      body: json as string | undefined,
      signal,
      dispatcher: agent.compose(stayingAt(new URL(String(url)).origin), following),
    });
    const unpack = UNPACKERS[String(headers["content-encoding"]).toLowerCase()];
    const mostMiB = MOST_MIB[/event-?stream/.test(String(headers["content-type"])) ? "stream" : "whole"];
    const bytes = await bytesOf(unpack ? pipeline(body, unpack(), () => {}) : body, mostMiB);
    return new Response(bytes.length > 0 ? bytes : null, {
      status: statusCode,
      headers: headers as Record<string, string>,
    });
  };
}

async function bytesOf(body: AsyncIterable<Buffer>, mostMiB: number): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    length += chunk.length;
    if (length > mostMiB * 2 ** 20)
      throw new Unmeasured(`The model's reply is over the limit of ${mostMiB} MiB.`, "lasting");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function agentFor(env: Environment): Dispatcher {
  const read = (name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();
  const address = (name: string): string => {
    // As for curl, a bare host and port will do.
    const url = read(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
    if (!url || URL.canParse(url)) return url;
    throw new InputError(`${name.toUpperCase()} is not an address. Write it as http://host:port.`);
  };
  const [httpProxy, httpsProxy] = [address("http_proxy"), address("https_proxy")];
  if (!httpProxy && !httpsProxy) return new Agent(NO_TIMEOUTS);
  // Many proxies open tunnels to port 443 alone, so plain HTTP is passed on as it is.
  const options = { ...NO_TIMEOUTS, httpProxy, httpsProxy, noProxy: read("no_proxy"), proxyTunnel: false };
  return new EnvHttpProxyAgent(options);
}

const stayingAt =
  (origin: string): Dispatcher.DispatcherComposeInterceptor =>
  (dispatch) =>
  (options, handler) => {
    if (String(options.origin) === origin) return dispatch(options, handler);
    const target = `${options.origin}${options.path.split("?")[0]}`;
    throw new InputError(`${origin} redirects to ${target}. Set the base URL to the address that answers.`);
  };
