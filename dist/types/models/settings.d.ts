import * as z from "zod";
/** Leaves room for reasoning, and is as much as Anthropic advises for a reply that is not streamed. */
export declare const DEFAULT_OUTPUT_TOKENS = 16000;
declare const effort: z.ZodEnum<{
    high: "high";
    low: "low";
    max: "max";
    medium: "medium";
    minimal: "minimal";
    none: "none";
    xhigh: "xhigh";
}>;
export type Effort = z.output<typeof effort>;
/** The config's keys that tune the agent's model. */
export declare const modelSettings: {
    effort: z.ZodOptional<z.ZodEnum<{
        high: "high";
        low: "low";
        max: "max";
        medium: "medium";
        minimal: "minimal";
        none: "none";
        xhigh: "xhigh";
    }>>;
};
export {};
