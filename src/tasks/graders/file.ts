import * as z from "zod";
import { defineGrader, passIf } from "./grader.ts";
import { filesMatching, workspaceGlob } from "./target.ts";

export const file = defineGrader({
  kind: "file",
  schema: z.object({
    file: workspaceGlob.describe("A file or glob that the workspace holds at the end."),
    created: z.boolean().optional().describe("Do not count the task's own files."),
  }),
  label: (spec) => `${spec.file} ${spec.created ? "is created" : "exists"}`,
  grade: (specs, { files, task }) =>
    specs.map((spec) => {
      const found = filesMatching(files, spec.file).find(([path]) => !(spec.created && task.files.has(path)));
      return passIf(found !== undefined, found ? `Found ${found[0]}.` : `There is no such file.`);
    }),
});
