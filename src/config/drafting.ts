import * as z from "zod";

const MOST_TASKS = 50;

export const draftingSettings = {
  draftTasks: z
    .union([z.boolean(), z.int().nonnegative()], "Give false, or a number of tasks.")
    .default(MOST_TASKS)
    .transform((value) => (value === true ? MOST_TASKS : Number(value)))
    .describe("The most tasks that the model writes for a change. An edit of one skill gets 8. `false` turns it off."),
};
