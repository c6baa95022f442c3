import * as z from "zod";

export const draftingSettings = {
  draftTasks: z
    .union([z.boolean(), z.int().nonnegative()], "Give false, or a number of tasks.")
    .default(24)
    .transform((value) => (value === true ? 24 : Number(value)))
    .describe("The most tasks that the model writes for a change. An edit of one skill gets 8. `false` turns it off."),
};
