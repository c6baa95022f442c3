import * as z from "zod";
import { configSchema } from "../src/config/schema.ts";
import { harnessSchema } from "../src/harness/schema.ts";
import { reportSchema } from "../src/report/schema.ts";
import {
  modifiers,
  nativeChain,
  nativeStep,
  nativeTask,
  stepList,
  stepReference,
} from "../src/tasks/formats/native.ts";
import { GRADERS } from "../src/tasks/graders/index.ts";

/** Editors support draft 7 best. */
const forEditors = (schema: z.ZodType, title: string): object => ({
  title,
  ...z.toJSONSchema(schema, { target: "draft-7", io: "input" }),
});

/** By file name. */
export function jsonSchemas(): Record<string, object> {
  // Reversed, so that an option that several graders have is described by the first.
  const fields = GRADERS.toReversed().flatMap((grader) => Object.entries(grader.schema.shape));
  const checks: z.ZodType = z.lazy(() => z.union([check, z.array(check)])).describe("A check, or a list of checks.");
  const check = z
    .strictObject({
      ...Object.fromEntries(fields),
      weight: modifiers.shape.weight,
      label: modifiers.shape.label,
      not: checks,
    })
    .partial()
    .meta({ minProperties: 1 });
  const step = z.union([nativeStep.extend({ expect: checks.optional() }), stepReference]);
  const task = z.union([nativeTask.extend({ expect: checks }), nativeChain.extend({ steps: stepList(step) })]);
  return {
    "config.schema.json": forEditors(configSchema, "regression-tax.yml"),
    "harness.schema.json": forEditors(harnessSchema, "regression-tax.harness.yml"),
    "report.schema.json": forEditors(reportSchema, "report.json"),
    "tasks.schema.json": forEditors(z.array(task), "regression-tax tasks"),
  };
}
