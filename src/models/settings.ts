import * as z from "zod";

/** Leaves room for reasoning, and is as much as Anthropic advises for a reply that is not streamed. */
export const DEFAULT_OUTPUT_TOKENS = 16_000;

const effort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);

export type Effort = z.output<typeof effort>;

/** The config's keys that tune the agent's model. */
export const modelSettings = {
  effort: effort.optional().describe("How hard the agent's model reasons. By default, as its provider chooses."),
};
