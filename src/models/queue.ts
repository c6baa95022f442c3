import PQueue from "p-queue";
import { InputError, UnknownModelError, Unmeasured } from "../errors.ts";
import { type FaultKind, ProviderFault } from "./faults.ts";
import type { Endpoint } from "./providers/index.ts";

const MOST_ATTEMPTS = 10;
const LONGEST_BACKOFF = 8_000;
/** How long nothing may succeed before the run stops. Rate limits renew by the minute, so they get several. */
const PATIENCE: RetryLimits = { outage: 40_000, rate: 300_000 };

export type RetryLimits = Record<"outage" | "rate", number>;

/** The way to one model: retries, a concurrency that gives way to rate limits, and a stop when it is down. */
export class ModelQueue {
  readonly #endpoint: Endpoint;
  readonly #name: string;
  readonly #patience: RetryLimits;
  readonly #ceiling: number;
  readonly #queue: PQueue;
  readonly #stop = new AbortController();
  readonly #inFlight = new Set<AbortController>();
  readonly #pauses = new Set<() => void>();
  #width: number;
  #narrowedAt = 0;
  #answeredAt = 0;
  /** By kind of fault, since when nothing has succeeded. */
  #failingSince: Partial<Record<FaultKind, number>> = {};

  constructor(name: string, endpoint: Endpoint, concurrency: number, patience = PATIENCE) {
    this.#patience = patience;
    this.#name = name;
    this.#endpoint = endpoint;
    this.#ceiling = concurrency;
    this.#width = concurrency;
    this.#queue = new PQueue({ concurrency });
  }

  /** Throws the `ProviderFault` itself where it is a result: a full context, or a request that moderation stopped. */
  async send<T>(attempt: (signal: AbortSignal) => Promise<T>, priority: number): Promise<T> {
    for (let failures = 0, waits = 0; ; waits++) {
      const backoff = Math.min(LONGEST_BACKOFF, 250 * 2 ** waits) * (0.5 + Math.random() / 2);
      const result = await this.#queue.add(() => this.#try(attempt, backoff), { priority });
      if ("value" in result) return result.value;
      const { kind, message, retryAfter } = result;
      if (kind === "context" || kind === "moderation") throw result;
      if (kind === "invalid") throw new Unmeasured(`${this.#name} refused the request: ${message}`, "lasting");
      if (kind === "oversized") {
        const fix = "Raise that limit, or lower limits.outputTokens, which may count towards it";
        throw new Unmeasured(
          `One request is more than the rate limit of ${this.#name}. ${fix}. (${message})`,
          "lasting",
        );
      }
      if (kind === "rate") continue;
      if (++failures === MOST_ATTEMPTS) throw new Unmeasured(`${this.#name} failed: ${message}`);
      await this.#pause(retryAfter ?? backoff);
    }
  }

  /** Ends every call, present and future, with `reason`. */
  stop(reason: Error): void {
    this.#stop.abort(reason);
    for (const call of this.#inFlight) call.abort();
    for (const end of this.#pauses) end();
  }

  async #try<T>(attempt: (signal: AbortSignal) => Promise<T>, backoff: number): Promise<{ value: T } | ProviderFault> {
    this.#stop.signal.throwIfAborted();
    const started = Date.now();
    // A signal for each call, since the SDKs leave a listener on the one that they are given.
    const call = new AbortController();
    this.#inFlight.add(call);
    try {
      const value = await attempt(call.signal);
      this.#answeredAt = Date.now();
      this.#failingSince = {};
      this.#resize(this.#width + 0.25);
      return { value };
    } catch (fault) {
      if (!(fault instanceof ProviderFault)) throw fault;
      const reason = this.#reasonToStop(fault, started);
      if (reason) this.stop(reason);
      this.#stop.signal.throwIfAborted();
      if (fault.kind !== "rate") return fault;
      // Calls that started before the last narrowing say nothing about the present width.
      if (started > this.#narrowedAt) {
        this.#narrowedAt = Date.now();
        this.#resize(this.#width * 0.6);
      }
      // It waits in its place, since the next call in line would meet the same limit.
      await this.#pause(Math.max(fault.retryAfter ?? 0, backoff));
      return fault;
    } finally {
      this.#inFlight.delete(call);
    }
  }

  #reasonToStop({ kind, message, retryAfter = 0 }: ProviderFault, started: number): Error | undefined {
    const { variable, urlVariable } = this.#endpoint;
    const mistakes: Partial<Record<FaultKind, string>> = {
      key: `refused ${variable}. Check it, and that it may use this model.`,
      workspace: "needs to know which workspace the key is used in. Set ANTHROPIC_WORKSPACE_ID to its id.",
      model: `was not found. Check its name and ${urlVariable}.`,
      output: "allows no reply this long. Lower limits.outputTokens.",
      effort: 'does not take this reasoning effort. Change or remove "effort" in the config.',
    };
    const advice = `${this.#name} ${mistakes[kind]} (${message})`;
    if (mistakes[kind]) return kind === "model" ? new UnknownModelError(this.#name, advice) : new InputError(advice);
    if (kind === "quota") return new Unmeasured(`The quota for ${this.#name} is spent: ${message}`, "halted");
    if (kind !== "outage" && kind !== "rate") return undefined;
    const since = this.#failingSince[kind];
    this.#failingSince[kind] ??= Math.max(started, this.#answeredAt);
    // One failure is no outage, however long the call hung.
    const waited = since === undefined ? 0 : Date.now() - since;
    if (waited + retryAfter < this.#patience[kind]) return undefined;
    const fix =
      kind === "rate" ? "Raise its rate limit, or try later" : `Check ${urlVariable} and the network, or try later`;
    return new Unmeasured(`${this.#name} is not answering. ${fix}. (${message})`, "halted");
  }

  /** A stop ends it early, and the next attempt throws the reason. */
  #pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#pauses.delete(end);
        resolve();
      };
      const timer = setTimeout(end, milliseconds);
      this.#pauses.add(end);
    });
  }

  #resize(width: number): void {
    this.#width = Math.min(this.#ceiling, Math.max(1, width));
    this.#queue.concurrency = Math.floor(this.#width);
  }
}
