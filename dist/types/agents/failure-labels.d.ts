import type { Trace } from "./agent.ts";
import { type ToolCallStep } from "./tool-names.ts";
export declare const LABELS: readonly ["action", "contract", "trajectory", "reasoning"];
export type FailureLabel = (typeof LABELS)[number];
/** In the order in which they are tried. */
declare const PATTERNS: {
    readonly "call written as text": "action";
    readonly "unknown tool": "action";
    readonly "bad JSON": "action";
    readonly "wrong arguments": "action";
    readonly "no call": "action";
    readonly "no such skill": "contract";
    readonly "no such file": "contract";
    readonly "missing program": "contract";
    readonly "refused call": "contract";
    readonly "repeated call": "trajectory";
    readonly "cut-off reply": "trajectory";
    readonly "empty reply": "trajectory";
    readonly "out of steps": "trajectory";
    readonly "out of context": "trajectory";
    readonly "wrong result": "reasoning";
};
export type FailurePattern = keyof typeof PATTERNS;
export interface Failure {
    label: FailureLabel;
    pattern: FailurePattern;
    evidence: string;
    /** The call that shows it. */
    call?: ToolCallStep;
}
/** Why an episode of any agent failed: the first label that fits. `files` are the task's inputs. */
export declare function labelFailure({ steps, answer, ending, cutOff }: Pick<Trace, "steps" | "answer" | "ending" | "cutOff">, files?: readonly string[]): Failure;
export {};
