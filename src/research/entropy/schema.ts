import * as z from "zod";
import { spending } from "../../report/schema.ts";
import { LEVELS } from "../switches/formulas.ts";

const count = z.int().nonnegative();

const pair = z.object({
  from: z.string(),
  to: z.string(),
  entropy: z.number(),
  basis: z.enum(["measured", "predicted"]),
  chains: count.describe("How many of this pair's own chains the figure rests on."),
  confirmed: z.boolean().describe("The cost is beyond chance."),
  interval: z.object({ low: z.number(), high: z.number() }).optional().describe("95%, for a measured pair."),
  accuracy: z
    .object({ from: z.number(), to: z.number(), chain: z.number(), second: z.number() })
    .optional()
    .describe("Each skill alone, both steps of the chain, and its second step."),
  predicted: z.number().optional().describe("What the factorisation gave for a pair that was then measured."),
});

const episode = z.object({
  task: z.string(),
  loaded: z.array(z.string()),
  steps: z.array(z.object({ title: z.string(), text: z.string() })).describe("Long texts are cut short."),
  grades: z.array(z.object({ label: z.string(), score: z.number(), note: z.string().optional() })),
});

const hardSwitch = pair.extend({
  episodes: z
    .object({ first: episode, second: episode, alone: episode })
    .optional()
    .describe("A chain that lost, and its second task alone in the same trial."),
});

const way = z.object({
  accuracy: z.number().nullable().describe("The mean score of a step. Null with no sample."),
  complete: z.number().nullable().describe("The share of samples in which every step passed."),
  wrongSkill: count.describe("Steps that loaded another skill and not their own, or went on with an earlier one."),
});

const result = z.object({
  samples: count,
  steps: count.describe("Over all samples."),
  alone: way,
  chained: way,
  byStep: z.array(z.object({ alone: z.number(), chained: z.number() })).describe("Accuracy by place in the chain."),
});

const level = z.enum(LEVELS);

const benchmark = result.extend({
  levels: z.array(result.extend({ level, chains: count, entropy: z.object({ low: z.number(), high: z.number() }) })),
  chains: z.array(
    result.extend({ level, entropy: z.number(), skills: z.array(z.string()), tasks: z.array(z.string()) }),
  ),
});

export const entropyReportSchema = z.object({
  version: z.literal(1),
  model: z.string(),
  agent: z.string(),
  revision: z.string(),
  complete: z.boolean().describe("False when the budget or an outage left pairs or chains without a figure."),
  skills: z.array(z.object({ name: z.string(), domain: z.string(), tasks: count })),
  pairs: z.array(pair).describe("Highest entropy first. A pair that could not be measured is absent."),
  hardest: z.array(hardSwitch).describe("Measured pairs that look costly, confirmed ones first."),
  chains: z.object({ run: count, allPairs: count.describe("What all pairs would take before any retry.") }),
  factorisation: z
    .object({ spotChecks: count, meanError: z.number().optional() })
    .optional()
    .describe("How far predictions were from pairs measured at random, whose own noise is included."),
  benchmark: benchmark.optional(),
  cost: spending,
  notes: z.array(z.string()),
});

export type EntropyReport = z.output<typeof entropyReportSchema>;
export type PairReport = z.output<typeof pair>;
export type HardSwitch = z.output<typeof hardSwitch>;
export type StepEpisode = z.output<typeof episode>;
export type Benchmark = z.output<typeof benchmark>;
export type BenchmarkResult = z.output<typeof result>;
