import { getInput } from "@actions/core";
import * as z from "zod";
import { InputError } from "../errors.ts";

const shard = z
  .string()
  .regex(/^\d+\/\d+$/, 'Write it as "2/8".')
  .transform((text) => {
    const [index = 0, count = 0] = text.split("/").map(Number);
    return { index, count };
  })
  .refine(({ index, count }) => index >= 1 && index <= count, "Shards are numbered from 1 to their count.");

/** action.yml describes these, and gives the defaults. */
export const inputsSchema = z
  .object({
    config: z.string(),
    name: z.string().optional(),
    "github-token": z.string("Give a token."),
    "bot-login": z.string(),
    "report-only": z.stringbool("Give true or false."),
    doctor: z.stringbool("Give true or false."),
    "progress-seconds": z.coerce.number("Give a number.").min(0).max(3600),
    "badge-branch": z.string().optional(),
    shard: shard.optional(),
    shards: z.coerce.number("Give a number.").int().min(1).max(256).optional(),
  })
  .refine(({ shard, shards }) => !(shard && shards), {
    path: ["shards"],
    error: 'It is for the job that joins the shards. Remove it where "shard" is set.',
  });

export type ActionInputs = z.output<typeof inputsSchema>;

export function readInputs(): ActionInputs {
  const given = Object.keys(inputsSchema.shape).map((name) => [name, getInput(name) || undefined]);
  const { data, error } = inputsSchema.safeParse(Object.fromEntries(given));
  if (data) return data;
  throw new InputError(
    error.issues.map(({ path, message }) => `The input "${path[0]?.toString()}": ${message}`).join("\n"),
  );
}
