import type { ToolCall } from "../../models/model.ts";
import type { Harness } from "../schema.ts";
import type { LayerContext } from "./context.ts";
/** How often one call gives one output before that is a loop. */
export declare const USUAL_REPEATS = 3;
export interface Answer {
    text: string;
    /** The limit on a reply's tokens ended it. */
    cutOff?: boolean;
}
/** Watches one user's turn. It gives one hint at a time, and never the same twice running. */
export declare class Trajectory {
    #private;
    constructor(rules: Harness["trajectory"], context: LayerContext);
    afterCall(call: ToolCall, output: string, stepsLeft: number): string | undefined;
    /** Each of these is said once a turn, so an agent that means its answer gets to give it. */
    afterAnswer({ text, cutOff }: Answer, skipsInput: boolean): string | undefined;
    /** The request for an answer, once hints have not ended a loop or the last step has come. */
    conclusion(stepsLeft: number): string | undefined;
}
