import { type ToolCall } from "../../models/model.ts";
import { type Harness } from "../schema.ts";
import type { LayerContext } from "./context.ts";
type Rules = NonNullable<Harness["action"]>;
/** A call as it is to be run. With a `refusal`, that is its output and it is not run. */
export interface ReviewedCall {
    call: ToolCall;
    refusal?: string;
}
/** The calls that a reply wrote as text. */
export declare function rescueCalls(rules: Rules, text: string, { tools, note }: LayerContext): ToolCall[];
export declare function reviewCall(rules: Rules, asked: ToolCall, { tools, note }: LayerContext): ReviewedCall;
export {};
