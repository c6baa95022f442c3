import * as z from "zod";
import { defineGrader, passIf } from "./grader.ts";
import { lastLine, runOnWork } from "./programs.ts";
import { pattern, thoseMatching } from "./regex.ts";

export const command = defineGrader({
  kind: "command",
  schema: z.object({
    command: z.string().min(1).describe("A shell command that is run on the agent's files, and exits with 0."),
    exitCode: z.int().default(0).describe("The status that passes."),
    prints: z.array(pattern).default([]).describe("Patterns that the command's output matches."),
  }),
  label: (spec) => `${spec.command} ${spec.exitCode === 0 ? "succeeds" : `exits with ${spec.exitCode}`}`,
  grade: (specs, grading) =>
    Promise.all(
      specs.map(async (spec) => {
        const program = { name: `The command ${spec.command}`, command: spec.command, own: [] };
        const { exitCode, output } = await runOnWork(program, grading);
        const prints = spec.prints.every((source) => thoseMatching(source, [output], (all) => [all]).length > 0);
        return passIf(exitCode === spec.exitCode && prints, lastLine(output) || undefined);
      }),
    ),
});
