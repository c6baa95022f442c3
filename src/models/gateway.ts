import { digestBytes } from "../digest.ts";
import { Unmeasured } from "../errors.ts";
import { type Budget, billedUsage, type Price } from "./budget.ts";
import { type Billed, estimateTokens, type Model, NO_USAGE, type Reply, type Usage } from "./model.ts";
import { type Endpoint, endpointOf } from "./providers/index.ts";
import type { Environment, Send } from "./providers/provider.ts";
import { ModelQueue, OutOfContext } from "./queue.ts";
import type { Tape } from "./tape.ts";

/** The part of the config that model calls depend on. */
export interface ModelConfig {
  concurrency: number;
  prices: Record<string, Price>;
  limits: { outputTokens: number; callSeconds: number };
}

/** Who is calling: the trial that keys the call, the budget that pays, and its place in the queue. */
export interface Caller {
  trial: number;
  budget: Budget;
  priority: number;
  /** Set for a run that may only replay. Hears of each call that it would have paid for. */
  onMiss?: (key: string, expected: Usage) => void;
  onReplay?: (usage: Usage) => void;
  onPaid?: (usage: Usage, price?: Price) => void;
}

export interface Exchange<T extends Billed> {
  /** The configured model, with its provider. */
  name: string;
  /** Everything that can change the reply, and nothing unstable. */
  request: unknown;
  /** One attempt. Errors need the `status` and `headers` that the SDKs' errors have. */
  send(endpoint: Endpoint, signal: AbortSignal): Promise<T>;
  /** What stands for a reply when the request does not fit the model's context. */
  outOfContext(message: string): T;
}

const USUAL_OUTPUT_TOKENS = 300;

/** Every model call passes through here: the tape first, then the budget and the provider. */
export class Gateway {
  readonly #config: ModelConfig;
  readonly #env: Environment;
  readonly #tape: Tape;
  readonly #lines = new Map<string, ModelQueue>();
  readonly #senders = new Map<string, Promise<Send>>();
  readonly #pending = new Map<string, Promise<Billed>>();
  /** Kept off the tape: asking again is free, and the server may have a larger context by then. */
  readonly #tooLong = new Map<string, Billed>();
  #closed = false;

  constructor(config: ModelConfig, env: Environment, tape: Tape) {
    this.#config = config;
    this.#env = env;
    this.#tape = tape;
  }

  model(name: string, caller: Caller, temperature?: number): Model {
    const settings = { outputTokens: this.#config.limits.outputTokens, temperature };
    const connect = ({ provider, ...endpoint }: Endpoint): Promise<Send> => {
      const id = `${name} ${temperature}`;
      const timeout = this.#config.limits.callSeconds * 1000;
      const sender = this.#senders.get(id) ?? provider.connect({ ...endpoint, ...settings, timeout });
      this.#senders.set(id, sender);
      return sender;
    };
    return {
      name,
      complete: (request) =>
        this.exchange<Reply>(caller, {
          name,
          request: [settings, request],
          send: async (endpoint, signal) => (await connect(endpoint))(request, signal),
          outOfContext: () => ({ text: "", calls: [], model: "", usage: NO_USAGE, outOfContext: true }),
        }),
    };
  }

  /** A key is asked once, and other callers wait for that answer. */
  async exchange<T extends Billed>(caller: Caller, exchange: Exchange<T>): Promise<T> {
    const text = JSON.stringify([exchange.name, caller.trial, exchange.request]);
    const key = digestBytes(text);
    const known = this.#tape.find(exchange.name, key) ?? this.#pending.get(key) ?? this.#tooLong.get(key);
    if (known) {
      const reply = (await known) as T;
      caller.budget.spent.replayedCalls++;
      caller.onReplay?.(reply.usage);
      return reply;
    }
    const output = Math.min(USUAL_OUTPUT_TOKENS, this.#config.limits.outputTokens);
    const expected = { ...NO_USAGE, input: estimateTokens(text), output };
    if (caller.onMiss || this.#closed) {
      caller.onMiss?.(key, expected);
      throw new Unmeasured("The tape has no reply for this call, and this run only replays.", "halted");
    }
    const asked = this.#ask(caller, exchange, expected).then(
      (reply) => {
        this.#tape.record(exchange.name, key, reply);
        caller.onPaid?.(billedUsage(reply, expected), this.#config.prices[exchange.name]);
        return reply;
      },
      (error: unknown) => {
        if (!(error instanceof OutOfContext)) throw error;
        const reply = exchange.outOfContext(error.message);
        this.#tooLong.set(key, reply);
        return reply;
      },
    );
    this.#pending.set(key, asked);
    return asked.finally(() => this.#pending.delete(key));
  }

  close(): void {
    this.#closed = true;
    for (const line of this.#lines.values()) line.stop(new Unmeasured("The run was stopped.", "halted"));
  }

  async #ask<T extends Billed>({ budget, priority }: Caller, exchange: Exchange<T>, expected: Usage): Promise<T> {
    const { name } = exchange;
    const line = this.#lines.get(name) ?? new ModelQueue(name, endpointOf(name, this.#env), this.#config.concurrency);
    this.#lines.set(name, line);
    const price = this.#config.prices[name];
    return line.send((signal) => budget.pay(expected, price, () => exchange.send(line.endpoint, signal)), priority);
  }
}
