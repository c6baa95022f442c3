import * as z from "zod";
import { modelName } from "../../../models/providers/index.ts";
import { GRADERS, readsOnlyAnswer } from "../../../tasks/graders/index.ts";
import { judge } from "../../../tasks/graders/judge.ts";
import type { Check } from "../../../tasks/task.ts";

/** A completion has no workspace and no tool calls, and the reward runs no script. */
export const suitsCompletion = (check: Pick<Check, "kind" | "spec">): boolean =>
  check.kind === judge.kind || readsOnlyAnswer(check);

const check = z
  .object({
    kind: z.string(),
    spec: z.record(z.string(), z.unknown()),
    negated: z.boolean().optional(),
    weight: z.number().positive(),
  })
  .refine(
    (one) => suitsCompletion(one) && GRADERS.find(({ kind }) => kind === one.kind)?.schema.safeParse(one.spec).success,
    "This check cannot grade a completion. Export again.",
  );

/** `rubric.json`: all that the reward needs, so that it runs where the repository is not. */
export const rubricSchema = z
  .object({
    version: z.literal(1),
    judge: modelName,
    embeddings: modelName.optional(),
    skills: z.array(z.string()),
    pairs: z.array(z.object({ from: z.string(), to: z.string(), entropy: z.number() })),
    tasks: z.array(z.object({ skill: z.string(), prompt: z.string(), checks: z.array(check).min(1) })),
    chains: z.array(z.object({ id: z.string(), entropy: z.number(), tasks: z.array(z.int().nonnegative()).min(2) })),
  })
  .refine(
    ({ tasks, chains }) => chains.every((chain) => chain.tasks.every((index) => index < tasks.length)),
    "A chain names a task that is not there. Export again.",
  );

export type Rubric = z.output<typeof rubricSchema>;
