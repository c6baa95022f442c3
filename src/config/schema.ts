import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { agentConflict, agentSettings } from "../agents/settings.ts";
import { modelName, splitModel } from "../models/providers/index.ts";
import { DEFAULT_OUTPUT_TOKENS, modelSettings } from "../models/settings.ts";
import { draftingSettings } from "./drafting.ts";
import { entropySettings, harnessSettings } from "./research.ts";
import { choicesOf } from "./runs.ts";

export const CONFIG_FILE = "regression-tax.yml";

const paths = z
  .union([z.string().min(1), z.array(z.string().min(1)).min(1)], "Give a path or a list of paths.")
  .transform((value) => [value].flat().map(tidyPath));

const tidyPath = (path: string): string => path.replaceAll("\\", "/").replace(/^\.?\/|\/+$/g, "") || ".";

const count = z.int().positive();

const price = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
});

const budget = z.strictObject({
  tokens: count
    .default(20_000_000)
    .describe("The most paid tokens in one run. Cached ones count in proportion to their price."),
  dollars: z.number().positive().optional().describe("The most money in one run."),
  diagnosis: z
    .number()
    .min(0)
    .max(1)
    .default(0.25)
    .describe("The share of those caps that diagnosis may use, from what the verdict leaves. 0 allows no paid call."),
});

const gate = z.strictObject({
  threshold: z.int().default(0).describe("Block when the net gain is below this."),
  maxRegressions: z.int().nonnegative().optional().describe("Block when there are more regressions than this."),
  untested: z.enum(["pass", "block"]).default("pass").describe("The verdict when a changed file was not tested."),
  costlier: z
    .enum(["pass", "block"])
    .default("pass")
    .describe("The verdict when tasks take half as many tokens or steps again."),
});

const limits = z.strictObject({
  steps: count.default(20).describe("Model calls in one turn of an episode. Running out fails the task."),
  outputTokens: count.default(DEFAULT_OUTPUT_TOKENS).describe("Tokens in one reply, reasoning included."),
  callSeconds: count.max(1800).default(600).describe("How long to wait for one reply before asking again."),
  commandSeconds: count.default(30).describe("How long one shell command may run. Past it, the episode is unmeasured."),
});

const further = z.strictObject({
  agent: agentSettings.agent.unwrap().optional(),
  model: modelName.optional(),
  agentVersion: agentSettings.agentVersion,
  agentCommand: agentSettings.agentCommand,
});

export const configSchema = z
  .strictObject({
    model: modelName.describe("The agent's model, as [`provider/name`](models.md)."),
    judge: modelName.optional().describe("The model that grades prose checks. By default, `model`."),
    temperature: z.number().min(0).max(2).optional().describe("Sent to the agent's model only when set."),
    ...modelSettings,
    skills: paths.optional().describe("Folders that hold skills. Found automatically when absent."),
    tasks: paths.optional().describe("Task files or globs. Found automatically when absent."),
    sample: z
      .union([count, z.literal("all")], 'Give a number of tasks or "all".')
      .default(40)
      .describe("How many tasks are pinned, or `all`."),
    seed: z.int().default(1).describe("Chooses the sample."),
    concurrency: count.max(256).default(8).describe("The most model calls at once."),
    ...agentSettings,
    also: z
      .array(further)
      .max(8)
      .default([])
      .describe("Further agents or models to check, such as `[{ agent: codex, model: openai/… }]`."),
    ...draftingSettings,
    ...harnessSettings,
    ...entropySettings,
    gate: gate.prefault({}),
    budget: budget.prefault({}),
    prices: z
      .record(z.string(), price)
      .default({})
      .describe(
        "In place of the built-in table, dollars per million tokens by model: `input`, `output`, and optionally `cachedInput`, `cacheWrite`.",
      ),
    limits: limits.prefault({}),
  })
  .superRefine((config, context) => {
    const choices = choicesOf(config);
    for (const [index, choice] of choices.entries()) {
      const at = index === 0 ? [] : ["also", index - 1];
      const conflict = agentConflict({ ...config, ...choice });
      if (conflict) context.addIssue({ code: "custom", path: [...at, conflict.key], message: conflict.message });
      if (choices.slice(0, index).some((earlier) => isDeepStrictEqual(earlier, choice))) {
        context.addIssue({
          code: "custom",
          path: at,
          message: "This entry repeats another. Change its agent or model.",
        });
      }
    }
    const models = choices.map(({ model }) => model);
    if (config.temperature !== undefined && models.every((model) => splitModel(model).protocol === "anthropic")) {
      context.addIssue({ code: "custom", path: ["temperature"], message: "Anthropic's API refuses it. Remove it." });
    }
  });

export type Config = z.output<typeof configSchema> & {
  /** Found from the library and the tasks once they are read. It chooses the sandbox where `sandbox` does not. */
  needsPrograms?: boolean;
};
