import type { ToolCall, ToolDefinition } from "../../models/model.ts";
import type { Harness } from "../schema.ts";
import { type ReviewedCall } from "./action.ts";
import { type Setting } from "./context.ts";
import { type Answer } from "./trajectory.ts";
/** How a call's output reads outside a tool's message. */
export declare const resultText: ({ name }: Pick<ToolCall, "name">, output: string) => string;
/**
 * The four layers for one episode of any agent loop. They only add to a conversation and never edit it, which some
 * providers refuse. With no rules, every method gives back what it was given. `stepsLeft` counts model calls.
 */
export declare class Layers {
    #private;
    /** To be offered to the model in place of the setting's. */
    readonly tools: ToolDefinition[];
    constructor(harness: Harness, setting: Setting);
    /** For a further task in the same conversation, before its first turn. */
    startTask(files: readonly string[]): void;
    /** A user's turn as it is to be sent. `task` is what `{task}` stands for, where the turn holds more than that. */
    startTurn(text: string, task?: string): string;
    /** For a reply with no call. Run what it gives, and send the results as a user's turn. */
    rescue(text: string): ToolCall[];
    beforeCall(call: ToolCall): ReviewedCall;
    /** The output as it is to be sent. */
    afterCall(call: ToolCall, output: string, stepsLeft: number): string;
    /** A user's turn to send in place of accepting the answer. */
    afterAnswer(answer: Answer, stepsLeft: number): string | undefined;
    /** Before a model call: the one message of a new conversation with no tools, whose reply is the answer. */
    conclusion(stepsLeft: number): string | undefined;
}
