import * as z from "zod";
import { KNOWN_TOOLS, toolName } from "../../agents/tool-names.ts";
import type { InputDocument } from "../../input/document.ts";
import type { KeyPath } from "../../input/values.ts";
import { CHAIN_STEPS } from "../chain.ts";
import { expectedText } from "../graders/grader.ts";
import { type CheckOptions, checkOf, GRADERS } from "../graders/index.ts";
import { type Check, counts } from "../task.ts";
import type { TaskFile } from "../task-file.ts";
import {
  type ChainDraft,
  count,
  hasKey,
  someItemHas,
  someText,
  type TaskDraft,
  type TaskFormat,
  textAt,
} from "./format.ts";

const KINDS = GRADERS.map((grader) => grader.kind).join(", ");

export const modifiers = z.looseObject(
  {
    weight: z.number().nonnegative().optional().describe("The share of the task's score. 0 is shown and never counts."),
    label: someText.optional().describe("How a report words the check."),
    not: z.unknown().optional(),
  },
  `Give checks, one of: ${KINDS}.`,
);

export const nativeTask = z.strictObject({
  id: expectedText.describe("Unique in the suite."),
  skill: z.string().optional().describe("The name of the skill that this task is about."),
  prompt: someText.describe("The user's turn."),
  files: z
    .array(
      z.union(
        [z.string(), z.strictObject({ path: someText, content: z.string() })],
        "Give a path, or a path with its content.",
      ),
    )
    .default([])
    .describe("Files or folders for the workspace, relative to this file. A file may also be written out."),
  start: someText.optional().describe("The skill or command that is loaded before the prompt, as with `/name`."),
  untilLoad: z
    .array(z.union([someText, z.array(someText)]))
    .optional()
    .describe("Ends the episode once these skills are loaded, for a task that asks nothing else."),
  critical: z.boolean().default(false).describe("A regression of this task blocks, whatever the net gain."),
  reply: z
    .union([z.literal(false), someText], "Give some text, or false.")
    .optional()
    .describe("What the user says, once, when the agent ends on a question. `false` says nothing."),
  tools: z
    .array(z.string().refine(toolName, `Use one of: ${KNOWN_TOOLS}.`))
    .optional()
    .describe("The tools that the agent gets besides `skill`. By default, all."),
  limits: z.strictObject({ steps: count, commandSeconds: count }).optional().describe("In place of the config's."),
  instructions: someText.optional().describe("Added to the agent's system prompt."),
  setup: someText.optional().describe("A shell script that prepares the workspace."),
  expect: z.unknown().optional(),
});

export const nativeStep = nativeTask.pick({
  skill: true,
  prompt: true,
  files: true,
  reply: true,
  setup: true,
  expect: true,
});

export const stepReference = z.strictObject({ task: expectedText.describe("The id of a task to run as this step.") });

const STEP_ADVICE = `Give a list of ${CHAIN_STEPS.least} to ${CHAIN_STEPS.most} steps.`;

export const stepList = <T extends z.ZodType>(step: T): z.ZodArray<T> =>
  z
    .array(step, STEP_ADVICE)
    .min(CHAIN_STEPS.least, STEP_ADVICE)
    .max(CHAIN_STEPS.most, STEP_ADVICE)
    .describe("The user's turns of one conversation.");

export const nativeChain = nativeTask
  .pick({ id: true, critical: true, tools: true, limits: true, instructions: true })
  .extend({ steps: stepList(z.unknown()) });

const taskList = z.array(z.unknown(), 'A task file is a list. Start each task with "- id:".');

export const native: TaskFormat = {
  name: "our own",
  places: ["**/evals/tasks.{yml,yaml}", "**/evals/*.tasks.{yml,yaml}", "skill-tasks/*.tasks.{yml,yaml}"],
  strictIds: true,
  claims: ({ path, document }) =>
    someItemHas(document.value, ["expect", "steps", "prompt"]) || /tasks\.ya?ml$/.test(path),
  async read(file) {
    const { document } = file;
    const skill = (await file.skill()) ?? (await file.skillInName());
    document.parse(taskList, document.value);
    const about = (entry: unknown) => ({ id: textAt(entry, "id"), skill: textAt(entry, "skill") ?? skill });
    return file.readTasks<TaskDraft | ChainDraft>([], about, (entry, at) => {
      if (hasKey(entry, ["steps"])) return readChain(file, entry, at[0] as number, skill);
      const task = draftOf(file, { skill, ...document.parse(nativeTask, entry, at) }, at);
      return requireChecks(document, task, at, `Task "${task.id}"`);
    });
  },
};

function draftOf(file: TaskFile, fields: z.output<typeof nativeStep> & { id: string }, at: KeyPath): TaskDraft {
  const { expect, files, ...task } = fields;
  const checks = readChecks(file.document, expect ?? {}, [...at, "expect"]);
  const inputs = files.map((path) => (typeof path === "string" ? { path, from: [file.locate(path)] } : path));
  return { ...task, inputs, checks, source: file.place(at) };
}

function requireChecks(document: InputDocument, draft: TaskDraft, at: KeyPath, name: string): TaskDraft {
  if (draft.checks.some(counts)) return draft;
  throw document.error([...at, "expect"], `${name} has no checks that count. Add "expect:" with one of: ${KINDS}.`);
}

function readChain(file: TaskFile, entry: unknown, index: number, skill?: string): ChainDraft {
  const { document } = file;
  const misplaced = Object.keys(nativeStep.shape).find((key) => hasKey(entry, [key]));
  if (misplaced)
    throw document.error([index, misplaced], `In a chain, each step has its own "${misplaced}". Move it there.`);
  const { steps: entries, ...frame } = document.parse(nativeChain, entry, [index]);
  const steps = entries.map((step, place) => {
    const at = [index, "steps", place];
    if (hasKey(step, ["task"])) return { ...document.parse(stepReference, step, at), source: file.place(at) };
    const draft = draftOf(file, { id: frame.id, skill, ...document.parse(nativeStep, step, at) }, at);
    // An earlier step may be there only to set the scene.
    return place < entries.length - 1 ? draft : requireChecks(document, draft, at, `The last step of "${frame.id}"`);
  });
  return { ...frame, steps, source: file.place([index]) };
}

function readChecks(document: InputDocument, entry: unknown, at: KeyPath, outer: CheckOptions = {}): Check[] {
  if (Array.isArray(entry)) return entry.flatMap((one, index) => readChecks(document, one, [...at, index], outer));
  const { weight = outer.weight, label = outer.label, not, ...fields } = document.parse(modifiers, entry, at);
  const graders = GRADERS.filter((grader) => grader.kind in fields);
  const stray = Object.keys(fields).find((key) => !graders.some((grader) => key in grader.schema.shape));
  if (stray) {
    const owners = GRADERS.filter((grader) => stray in grader.schema.shape).map((grader) => grader.kind);
    const message =
      owners.length > 0 ? `goes with ${owners.join(", ")}. Put it beside one` : `is not a check. Use one of: ${KINDS}`;
    throw document.error([...at, stray], `"${stray}" ${message}.`);
  }
  return [
    ...graders.map((grader) => checkOf(grader, document.parse(grader.schema, fields, at), { ...outer, weight, label })),
    ...(not === undefined ? [] : readChecks(document, not, [...at, "not"], { weight, label, negated: !outer.negated })),
  ];
}
