import type { Endpoint } from "./providers/index.ts";
export type RetryLimits = Record<"outage" | "rate", number>;
/** The way to one model: retries, a concurrency that gives way to rate limits, and a stop when it is down. */
export declare class ModelQueue {
    #private;
    constructor(name: string, endpoint: Endpoint, concurrency: number, patience?: RetryLimits);
    /** Throws the `ProviderFault` itself where it is a result: a full context, or a request that moderation stopped. */
    send<T>(attempt: (signal: AbortSignal) => Promise<T>, priority: number): Promise<T>;
    /** Ends every call, present and future, with `reason`. */
    stop(reason: Error): void;
}
