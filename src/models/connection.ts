import { Unmeasured } from "../errors.ts";
import { errorIn, failureOf } from "./faults.ts";
import { estimateTokens, type Reply } from "./model.ts";
import { type JsonBody, type Protocol, parsed } from "./protocol.ts";
import type { Endpoint } from "./providers/index.ts";
import type { Client, Fetch } from "./providers/provider.ts";
import { Secrets } from "./secrets.ts";

const LEAST_CACHED_TOKENS = 512;
/** The cache is filled once the prompt is read. Waiting for more would add a silent server's timeout to the others'. */
const LONGEST_WARMING = 20_000;

export interface CallOptions {
  signal: AbortSignal;
  headers?: Record<string, string>;
}

/** A reply, and the provider's own text of it. */
export interface ProviderAnswer {
  reply: Reply;
  raw: string;
  isStream: boolean;
}

/** Makes single attempts at one model through its maker's SDK. No credential leaves it, in a reply or in an error. */
export class ProviderConnection {
  readonly endpoint: Endpoint;
  readonly #seconds: number;
  readonly #fetch: Fetch;
  readonly #secrets = new Secrets();
  readonly #warming = new Map<string, Promise<unknown>>();
  #client?: Promise<Client>;

  constructor(endpoint: Endpoint, seconds: number, fetch: Fetch) {
    this.endpoint = endpoint;
    this.#seconds = seconds;
    this.#fetch = (url, init) => {
      this.#secrets.noteRequest(String(url), new Headers(init?.headers));
      return fetch(url, init);
    };
  }

  /** A stream is read to its end first, so that a broken one is asked again and never reaches an agent. */
  complete(protocol: Protocol, body: JsonBody, options: CallOptions): Promise<ProviderAnswer> {
    const read = async (raw: string, unhidden: string): Promise<ProviderAnswer> => {
      const isStream = Boolean(body.stream) && !raw.trimStart().startsWith("{");
      const whole = isStream ? await protocol.fold(new Response(unhidden)) : parsed(raw);
      const error = errorIn(whole);
      if (error) throw error;
      const reply = protocol.read(whole, body);
      // A stream can spell a key in pieces, which cannot be taken out of it.
      const said = isStream ? JSON.stringify(reply) : "";
      if (said !== this.#secrets.hideInReply(said)) throw new Unmeasured("The reply repeats a credential.", "lasting");
      return { reply, raw, isStream };
    };
    return this.#afterWarming(protocol.cachedPrefix?.(body) ?? "", () => this.post(protocol.path, body, options, read));
  }

  /** Throws a `Fault` where the attempt fails, in `read` too. */
  async post<T>(
    path: string,
    body: JsonBody,
    options: CallOptions,
    read: (raw: string, unhidden: string) => T | Promise<T>,
  ): Promise<T> {
    try {
      const { defaults, connect } = this.endpoint;
      this.#client ??= connect({ ...defaults, fetch: this.#fetch, timeout: this.#seconds * 1000, maxRetries: 0 });
      const headers = this.endpoint.provider.adaptHeaders?.(options.headers ?? {}) ?? options.headers;
      const response = await (await this.#client).post(path, { body, headers, signal: options.signal }).asResponse();
      const text = await response.text();
      return await read(this.#secrets.hideInReply(text), text);
    } catch (error) {
      throw failureOf(error, (text) => this.#secrets.hideInError(text));
    }
  }

  /** Requests that start together all miss the prompt cache, so the first one with each prefix goes alone. */
  #afterWarming<T>(prefix: string, send: () => Promise<T>): Promise<T> {
    if (estimateTokens(prefix) < LEAST_CACHED_TOKENS) return send();
    const first = this.#warming.get(prefix);
    if (first) return first.then(send);
    const reply = send();
    const warmed = new Promise((resolve) => setTimeout(resolve, LONGEST_WARMING).unref());
    this.#warming.set(prefix, Promise.race([reply.then(ignore, ignore), warmed]));
    return reply;
  }
}

function ignore(): void {}
