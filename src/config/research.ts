import * as z from "zod";
import { modelName } from "../models/providers/index.ts";

const entropy = z.strictObject({
  neighbours: z
    .int()
    .nonnegative()
    .default(0)
    .describe("On a pull request, how many of each changed skill's hardest switches join the tasks."),
  trials: z.int().positive().max(20).default(2).describe("Chains for each pair of skills, before any retry."),
  allPairsUpTo: z
    .int()
    .nonnegative()
    .default(24)
    .describe("With more skills than this, pairs are predicted by domain and only the worst are measured."),
  domains: z
    .record(z.string(), z.array(z.string().min(1), "Give a list of skills' names or globs."))
    .default({})
    .describe("Skills' names or globs by domain, in place of metadata and folders."),
  acrossPlugins: z.boolean().default(false).describe("Install all plugins together, and measure pairs between them."),
  embeddings: modelName
    .refine((name) => !name.startsWith("anthropic/"), "Anthropic has no embeddings. Name another provider's model.")
    .optional()
    .describe("The model that matches skills' names in the training reward. For `openai/…`, a small one by default."),
});

export const entropySettings = { entropy: entropy.prefault({}) };

const count = z.int().positive();

/** The config's keys for what surrounds the built-in agent. */
export const harnessSettings = {
  listing: z
    .strictObject({
      retrieve: count.optional().describe("List only this many skills, the task's best BM25 matches. By default, all."),
    })
    .prefault({}),
  adapt: z
    .strictObject({
      train: z.number().gt(0).lt(1).default(0.5).describe("The share of the sample that `adapt` learns from."),
      candidates: count.default(30).describe("The most interventions that `adapt` tries."),
      trials: count.max(100).default(3).describe("Trials of each held-out task, before and after."),
    })
    .prefault({}),
};
