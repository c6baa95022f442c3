import type { ModelRequest, Reply, SamplingSettings } from "./model.ts";
/** A request or a reply as JSON. Nothing about it can be trusted. */
export type JsonBody = Record<string, unknown>;
export interface RequestSettings {
    /** The name that the provider knows. */
    model: string;
    baseURL?: string;
    outputTokens: number;
}
/** One API's form of requests and replies. The built-in agent and the proxy for other agents both go through it. */
export interface Protocol {
    /** From the base URL of its maker's SDK. */
    path: string;
    /** Our own request in this form. */
    write(request: ModelRequest, settings: RequestSettings): JsonBody | Promise<JsonBody>;
    /** Adds what the config sets. */
    tuned(body: JsonBody, tuning: SamplingSettings): JsonBody;
    /** What a stream comes to as one whole reply. Throws when it is not complete. */
    fold(stream: Response): Promise<object>;
    /** Throws when the server failed. `request` is what it answers. */
    read(reply: object, request: JsonBody): Reply;
    /** The start of a request that the provider is asked to cache, where calls that begin together would each pay for that. */
    cachedPrefix?(body: JsonBody): string;
    relay: RelayRules;
}
/** What the proxy has to know of a request that an agent wrote. */
export interface RelayRules {
    /** The one path that an agent may post to. */
    path: string;
    /** The agent's headers that can change the reply. They are passed on and are part of the tape's key. */
    headers: readonly string[];
    /** Fields that would have the provider reach out, use another model, or open what the account has stored. */
    forbidden: readonly string[];
    /** The types of tool that the agent runs itself. */
    ownTools: RegExp;
    /** Without the fields that differ from run to run. */
    steady(body: JsonBody): JsonBody;
    /** Adds the trial's words after the system prompt, where the provider can still cache what comes before. */
    withNonce(body: JsonBody, nonce: string): JsonBody;
    /** The results of tool calls, by the call's id. */
    outputs(body: JsonBody): [id: unknown, output: unknown][];
}
/** How a reply ended, where not in the ordinary way. */
export interface ReplyEnding {
    refused?: string;
    isCut?: boolean;
    outOfContext?: boolean;
}
export declare const isOrdinary: ({ refused, isCut, outOfContext }: ReplyEnding) => boolean;
/** Marks a reply with its ending. No call of a reply that did not end in the ordinary way is run. */
export declare function ended(reply: Reply, ending: ReplyEnding): Reply;
export declare const incomplete: () => Error;
export declare const recordsIn: (list: unknown) => JsonBody[];
/** The text of a message's content, which is a string or a list of parts. */
export declare const textIn: (content: unknown, separator?: string) => string;
/** What is no JSON object reads as an empty one. */
export declare function parsed(json: string): JsonBody;
