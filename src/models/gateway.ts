import { digest, digestBytes } from "../digest.ts";
import { InputError, Unmeasured } from "../errors.ts";
import { type Budget, billedUsage, type Price } from "./budget.ts";
import { ProviderConnection } from "./connection.ts";
import { ProviderFault } from "./faults.ts";
import {
  estimateTokens,
  type Model,
  NO_USAGE,
  type Reply,
  type ReplyWithUsage,
  type SamplingSettings,
  type TokenUsage,
} from "./model.ts";
import { priceOf } from "./prices.ts";
import { addressOf, endpointOf, PROTOCOLS, splitModel } from "./providers/index.ts";
import type { Environment } from "./providers/provider.ts";
import { ModelQueue, type RetryLimits } from "./queue.ts";
import { DEFAULT_OUTPUT_TOKENS } from "./settings.ts";
import type { ReplySource, Tape } from "./tape.ts";

/** The part of the config that model calls depend on. */
export interface ModelConfig extends SamplingSettings {
  concurrency: number;
  prices: Record<string, Price>;
  limits: { outputTokens: number; callSeconds: number };
}

/** Who is calling: the trial that keys the call, the budget that pays, and its place in the queue. */
export interface CallContext {
  trial: number;
  budget: Budget;
  priority: number;
  /** Set for a run that may only replay. Hears of each call that it would have paid for. */
  onMiss?: (key: string, expected: TokenUsage) => void;
  onReplay?: (usage: TokenUsage) => void;
  onPaid?: (usage: TokenUsage, price?: Price) => void;
}

export interface ModelExchange<T extends ReplyWithUsage> {
  /** The configured model, with its provider. */
  name: string;
  /** Everything that can change the reply, and nothing unstable. */
  request: unknown;
  /** One attempt. */
  send(connection: ProviderConnection, signal: AbortSignal): Promise<T>;
  /** What stands for a reply when the request does not fit the model's context, or moderation stops it. */
  declined(fault: ProviderFault): T;
  /** Whether a reply is worth recording, and a recorded one still holds. By default, all do. */
  lasts?(reply: T): boolean;
}

/** All that calls to one model share. */
interface Route {
  connection: ProviderConnection;
  queue: ModelQueue;
  price?: Price;
}

const USUAL_OUTPUT_TOKENS = 300;
/** Calls under the default limit keep the keys that they had when this was the default, so that older tapes replay. */
const FIRST_DEFAULT_OUTPUT_TOKENS = 8192;

export const declinedReply = ({ kind, message }: ProviderFault): Reply => ({
  text: "",
  calls: [],
  model: "",
  usage: NO_USAGE,
  ...(kind === "context" ? { outOfContext: true } : { refused: message }),
});

/** A server that is unwell may answer with nothing, and that must not outlast the run. */
export const saysSomething = ({ text, calls, refused, cutOff, outOfContext }: Reply): boolean =>
  Boolean(text.trim() || calls.length > 0 || refused || cutOff || outOfContext);

/** Every model call passes through here: the tape first, then the budget and the provider. */
export class Gateway {
  readonly #config: ModelConfig;
  readonly #env: Environment;
  readonly #tape: Tape;
  readonly #patience?: RetryLimits;
  readonly #sources = new Map<string, ReplySource>();
  readonly #routes = new Map<string, Promise<Route>>();
  /** Calls that are under way, and replies that hold for this run alone. */
  readonly #offTape = new Map<string, Promise<ReplyWithUsage>>();
  #closed = false;

  constructor(config: ModelConfig, env: Environment, tape: Tape, patience?: RetryLimits) {
    this.#patience = patience;
    this.#config = config;
    this.#env = env;
    this.#tape = tape;
  }

  model(name: string, caller: CallContext, { temperature, effort }: SamplingSettings = {}): Model {
    const { outputTokens } = this.#config.limits;
    const keyed = outputTokens === DEFAULT_OUTPUT_TOKENS ? FIRST_DEFAULT_OUTPUT_TOKENS : outputTokens;
    const { model, protocol: protocolName } = splitModel(name);
    const protocol = PROTOCOLS[protocolName];
    return {
      name,
      complete: (request) =>
        this.exchange<Reply & { limit?: number }>(caller, {
          name,
          request: [{ outputTokens: keyed, temperature, effort }, request],
          async send(connection, signal) {
            const { baseURL } = connection.endpoint.defaults;
            const body = await protocol.write(request, { model, baseURL, outputTokens });
            const { reply } = await connection.complete(protocol, protocol.tuned(body, { temperature, effort }), {
              signal,
            });
            return isWithin(reply, keyed) || keyed === outputTokens ? reply : { ...reply, limit: outputTokens };
          },
          declined: declinedReply,
          // Two limits share these keys, and a reply that reached the lower holds only under its own.
          lasts: (reply) => saysSomething(reply) && (isWithin(reply, keyed) || (reply.limit ?? keyed) === outputTokens),
        }),
    };
  }

  /** A key is asked once, and other callers wait for that answer. */
  async exchange<T extends ReplyWithUsage>(caller: CallContext, exchange: ModelExchange<T>): Promise<T> {
    const { key, tokens } = keyOf([exchange.name, caller.trial, exchange.request]);
    const known = this.#offTape.get(key) ?? this.#tape.find(this.#sourceOf(exchange.name), key, exchange.lasts);
    if (known) {
      const reply = (await known) as T;
      caller.budget.spent.replayedCalls++;
      caller.onReplay?.(reply.usage);
      return reply;
    }
    const output = Math.min(USUAL_OUTPUT_TOKENS, this.#config.limits.outputTokens);
    const expected = { ...NO_USAGE, input: tokens, output };
    if (caller.onMiss || this.#closed) {
      caller.onMiss?.(key, expected);
      throw new Unmeasured("The tape has no reply for this call, and this run only replays.", "halted");
    }
    const asked = this.#ask(caller, exchange, key, expected).catch((error: unknown) => {
      this.#offTape.delete(key);
      throw error;
    });
    this.#offTape.set(key, asked);
    return asked;
  }

  close(): void {
    this.#closed = true;
    const reason = new Unmeasured("The run was stopped.", "halted");
    // A route that could not be opened has told its callers so.
    for (const route of this.#routes.values()) route.then(({ queue }) => queue.stop(reason)).catch(() => {});
  }

  async #ask<T extends ReplyWithUsage>(
    caller: CallContext,
    exchange: ModelExchange<T>,
    key: string,
    expected: TokenUsage,
  ): Promise<T> {
    const { name } = exchange;
    const route = this.#routes.get(name) ?? this.#open(name);
    this.#routes.set(name, route);
    const { connection, queue, price } = await route;
    const attempt = (signal: AbortSignal): Promise<T> =>
      caller.budget.pay({ model: name, price, expected }, () => exchange.send(connection, signal));
    try {
      const reply = await queue.send(attempt, caller.priority);
      if (exchange.lasts?.(reply) !== false) {
        this.#tape.record(this.#sourceOf(name), key, reply);
        this.#offTape.delete(key);
      }
      caller.onPaid?.(billedUsage(reply, expected), price);
      return reply;
    } catch (error) {
      if (!(error instanceof ProviderFault)) throw error;
      // Kept off the tape: asking again is free, and the server may have a larger context by then.
      return exchange.declined(error);
    }
  }

  async #open(name: string): Promise<Route> {
    const endpoint = endpointOf(name, this.#env);
    const [{ guardedFetch }, price] = await Promise.all([
      import("./transport.ts"),
      priceOf(this.#config, name, this.#env),
    ]);
    return {
      connection: new ProviderConnection(endpoint, this.#config.limits.callSeconds, guardedFetch(this.#env)),
      queue: new ModelQueue(name, endpoint, this.#config.concurrency, this.#patience),
      price,
    };
  }

  #sourceOf(name: string): ReplySource {
    const source = this.#sources.get(name) ?? { name, server: serverOf(name, this.#env) };
    this.#sources.set(name, source);
    return source;
  }
}

const isWithin = ({ cutOff, usage }: Reply, limit: number): boolean => !cutOff && usage.output < limit;

/** A function of its own, so that no call which waits holds on to the text. */
function keyOf(call: unknown): { key: string; tokens: number } {
  const text = JSON.stringify(call);
  return { key: digestBytes(text), tokens: estimateTokens(text) };
}

/** With no address set, it is the provider's own server, unless the run has no key either, as on a fork. */
function serverOf(name: string, env: Environment): string | undefined {
  const address = addressOf(name, env);
  try {
    if (!address) endpointOf(name, env);
    return digest(address).slice(0, 12);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
