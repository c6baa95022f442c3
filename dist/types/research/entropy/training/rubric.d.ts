import * as z from "zod";
import type { Check } from "../../../tasks/task.ts";
/** A completion has no workspace and no tool calls, and the reward runs no script. */
export declare const suitsCompletion: (check: Pick<Check, "kind" | "spec">) => boolean;
/** `rubric.json`: all that the reward needs, so that it runs where the repository is not. */
export declare const rubricSchema: z.ZodObject<{
    version: z.ZodLiteral<1>;
    judge: z.ZodString;
    embeddings: z.ZodOptional<z.ZodString>;
    skills: z.ZodArray<z.ZodString>;
    pairs: z.ZodArray<z.ZodObject<{
        from: z.ZodString;
        to: z.ZodString;
        entropy: z.ZodNumber;
    }, z.core.$strip>>;
    tasks: z.ZodArray<z.ZodObject<{
        skill: z.ZodString;
        prompt: z.ZodString;
        checks: z.ZodArray<z.ZodObject<{
            kind: z.ZodString;
            spec: z.ZodRecord<z.ZodString, z.ZodUnknown>;
            negated: z.ZodOptional<z.ZodBoolean>;
            weight: z.ZodNumber;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    chains: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        entropy: z.ZodNumber;
        tasks: z.ZodArray<z.ZodInt>;
    }, z.core.$strip>>;
}, z.core.$strip>;
export type Rubric = z.output<typeof rubricSchema>;
