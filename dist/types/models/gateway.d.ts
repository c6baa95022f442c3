import { type Budget, type Price } from "./budget.ts";
import { ProviderConnection } from "./connection.ts";
import { ProviderFault } from "./faults.ts";
import { type Model, type Reply, type ReplyWithUsage, type SamplingSettings, type TokenUsage } from "./model.ts";
import type { Environment } from "./providers/provider.ts";
import { type RetryLimits } from "./queue.ts";
import type { Tape } from "./tape.ts";
/** The part of the config that model calls depend on. */
export interface ModelConfig extends SamplingSettings {
    concurrency: number;
    prices: Record<string, Price>;
    limits: {
        outputTokens: number;
        callSeconds: number;
    };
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
export declare const declinedReply: ({ kind, message }: ProviderFault) => Reply;
/** A server that is unwell may answer with nothing, and that must not outlast the run. */
export declare const saysSomething: ({ text, calls, refused, cutOff, outOfContext }: Reply) => boolean;
/** Every model call passes through here: the tape first, then the budget and the provider. */
export declare class Gateway {
    #private;
    constructor(config: ModelConfig, env: Environment, tape: Tape, patience?: RetryLimits);
    model(name: string, caller: CallContext, { temperature, effort }?: SamplingSettings): Model;
    /** A key is asked once, and other callers wait for that answer. */
    exchange<T extends ReplyWithUsage>(caller: CallContext, exchange: ModelExchange<T>): Promise<T>;
    close(): void;
}
