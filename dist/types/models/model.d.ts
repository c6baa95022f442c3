import type { Effort } from "./settings.ts";
export interface ToolCall {
    id: string;
    name: string;
    /** JSON as the model wrote it, which may not parse. */
    arguments: string;
}
export interface ToolDefinition {
    name: string;
    description: string;
    parameters: {
        type: "object";
        properties: Record<string, unknown>;
        required: string[];
    };
}
export interface TokenUsage {
    /** All input tokens, with those read from and written to the provider's cache. */
    input: number;
    cachedInput: number;
    cacheWrite: number;
    output: number;
}
export interface AssistantTurn {
    text: string;
    calls: ToolCall[];
    /** The provider's own form, which must go back unchanged because it can hold reasoning. A turn that we write has none. */
    native?: unknown;
}
export type Message = {
    role: "user";
    text: string;
} | ({
    role: "assistant";
} & AssistantTurn) | {
    role: "tool";
    callId: string;
    text: string;
};
export interface ModelRequest {
    system: string;
    /** Follows the system prompt, outside the part that the provider caches. */
    nonce?: string;
    messages: readonly Message[];
    tools: readonly ToolDefinition[];
}
/** What the tape and the budget need from any kind of reply. */
export interface ReplyWithUsage {
    /** The model that the provider says answered. */
    model: string;
    usage: TokenUsage;
}
/** A reply with any of these marks has no calls, since a call that was cut or refused must not be run. */
export interface Reply extends AssistantTurn, ReplyWithUsage {
    /** The conversation does not fit the model's context. */
    outOfContext?: true;
    /** The model or its provider's filter declined, and this is the reason that it gave. */
    refused?: string;
    /** The limit on a reply's tokens ended it, in its text or in a call. */
    cutOff?: "text" | "call";
}
/** What the config may set for the agent's model. Each is sent only when it is set. */
export interface SamplingSettings {
    temperature?: number;
    effort?: Effort;
}
/** A model within one trial. Throws `Unmeasured` when no reply can be had. */
export interface Model {
    name: string;
    complete(request: ModelRequest): Promise<Reply>;
}
export declare const NO_USAGE: TokenUsage;
/** The usual four characters a token. Good for plans; a bill uses the provider's own count. */
export declare const estimateTokens: (text: string) => number;
export declare function argumentsOf(call: ToolCall): Record<string, unknown>;
