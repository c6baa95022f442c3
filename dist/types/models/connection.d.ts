import { type Reply } from "./model.ts";
import { type JsonBody, type Protocol } from "./protocol.ts";
import type { Endpoint } from "./providers/index.ts";
import type { Fetch } from "./providers/provider.ts";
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
export declare class ProviderConnection {
    #private;
    readonly endpoint: Endpoint;
    constructor(endpoint: Endpoint, seconds: number, fetch: Fetch);
    /** A stream is read to its end first, so that a broken one is asked again and never reaches an agent. */
    complete(protocol: Protocol, body: JsonBody, options: CallOptions): Promise<ProviderAnswer>;
    /** Throws a `Fault` where the attempt fails, in `read` too. */
    post<T>(path: string, body: JsonBody, options: CallOptions, read: (raw: string, unhidden: string) => T | Promise<T>): Promise<T>;
}
