import { posix } from "node:path";
import * as z from "zod";
import { type KeyPath, valueAt } from "../../../input/values.ts";
import { enclosingFolder, leavesRepository } from "../../../paths.ts";
import type { Check } from "../../task.ts";
import { type TaskFile, tidyPath } from "../../task-file.ts";
import {
  type ChainDraft,
  count,
  hasKey,
  type InputFile,
  oneOrMore,
  skillLoadedBy,
  someText,
  type TaskDraft,
  type TaskFormat,
  taskId,
  textAt,
} from "../format.ts";
import { gradingFields, readGraders } from "./graders.ts";

const SETTINGS = ".vally.yaml";
const NETWORK = /\bgit\s+(-\S+\s+)*(clone|fetch|pull)\b|\b(curl|wget)\s/;

const copies = oneOrMore(z.object({ src: someText, dest: someText, dest_root: z.string().optional() }));

const environment = z.object({
  skills: oneOrMore(someText),
  files: copies,
  commands: oneOrMore(z.string()),
  git: z.unknown().optional(),
  mcpServers: z.looseObject({}).nullish(),
  env: z.looseObject({}).nullish(),
});

/** What both the file and each stimulus may have. */
const shared = z.object({
  tags: z.looseObject({}).nullish(),
  grading_environment: z.object({ files: copies }).nullish(),
});

const suite = shared.extend({ scoring: z.object({ weights: z.record(z.string(), z.number()).nullish() }).nullish() });

const stimulus = shared.extend({
  name: someText,
  prompt: z.string().trim().nullish(),
  turns: oneOrMore(someText),
  attachments: oneOrMore(someText),
  simulation: z.unknown().optional(),
  ...gradingFields,
});

/** Azure's libraries end a run early by this tag, which holds JSON. */
const earlyEnds = z.array(z.object({ type: z.string(), skill: z.string().optional(), count }));

type VallyEnvironment = z.output<typeof environment> & { file: TaskFile };

export const vally: TaskFormat = {
  name: "Vally",
  places: ["**/{tests,evals}/**/{eval,eval.vally,*[-.]eval}.{yaml,yml}"],
  claims: ({ document }) => hasKey(document.value, ["stimuli"]),
  async read(file) {
    const { value } = file.document;
    for (const entry of [value, valueAt(value, ["stimuli"])].flat()) withholdAnswers(file, entry);
    const top = file.document.parse(suite, value);
    const ofFile = (await file.skillCalled(textAt(top.tags, "skill"))) ?? (await file.likelySkill());
    const idOf = (entry: unknown): string => taskId(ofFile ?? textAt(value, "name"), textAt(entry, "name"), "");
    return file.readTasks(
      ["stimuli"],
      (entry) => ({ id: idOf(entry), skill: ofFile }),
      (entry, at) => readStimulus(file, at, top, { id: idOf(entry), skill: ofFile }),
    );
  },
};

/** Whether or not the stimulus can be run. */
function withholdAnswers(file: TaskFile, entry: unknown): void {
  const golden = ["golden_patch", "golden_trajectory", "golden_custom_metrics"].map((key) =>
    valueAt(entry, [key, "path"]),
  );
  const forGraders = [valueAt(entry, ["grading_environment", "files"])].flat().map((one) => valueAt(one, ["src"]));
  for (const name of [...golden, ...forGraders]) if (typeof name === "string") file.withhold(name);
}

async function readStimulus(
  file: TaskFile,
  at: KeyPath,
  top: z.output<typeof suite>,
  { id, skill: ofFile }: { id: string; skill?: string },
): Promise<TaskDraft | ChainDraft> {
  const entry = file.document.parse(stimulus, valueAt(file.document.value, at), at);
  const [prompt, ...followUps] = entry.turns.length > 0 ? entry.turns : [entry.prompt ?? ""];
  if (!prompt) throw file.document.error(at, 'This stimulus has no prompt. Add "prompt" or "turns".');
  if (entry.simulation) throw file.unsupported([...at, "simulation"], "simulated tools");
  if (entry.attachments.length > 0) throw file.unsupported([...at, "attachments"], "attachments");
  const environments = [await environmentAt(file, []), await environmentAt(file, at)];
  const workspace = workspaceOf(file, at, environments);
  const executor = valueAt(file.document.value, ["defaults", "executor"]);
  const checks = readGraders(file, at, entry, {
    weights: top.scoring?.weights ?? {},
    hasOwnExecutor: (textAt(executor, "name") ?? executor ?? "copilot-sdk") !== "copilot-sdk",
    hasGraderFiles: [top, entry].some((one) => one.grading_environment?.files.length),
  });
  const tags = { ...top.tags, ...entry.tags };
  const [installed] = environments.flatMap(({ skills }) => skills.map((path) => posix.basename(tidyPath(path))));
  const skill =
    (await file.skillCalled(textAt(entry.tags, "skill"))) ??
    ofFile ??
    (await file.skillCalled(installed)) ??
    skillLoadedBy(checks);
  const { steps = entry.constraints?.max_turns, ...earlyEnd } = earlyEndOf(file, at, tags.earlyTerminate);
  const frame = {
    id,
    limits: { steps },
    instructions: textAt(jsonInTag(tags.systemPrompt), "content"),
    source: file.place(at),
  };
  const task = { ...frame, skill, prompt, ...workspace, reply: false as const, gradeUnfinished: true };
  const whole = checks.map(({ step: _, ...check }): Check => check);
  if (followUps.length === 0) return { ...task, checks: whole, ...earlyEnd };
  if (checks.length > 0 && checks.every(({ step }) => step !== undefined)) {
    const turns = [prompt, ...followUps].map((text, index) => ({
      ...task,
      ...(index > 0 && { inputs: [], setup: undefined }),
      prompt: text,
      checks: checks.filter(({ step }) => step === index),
    }));
    return { ...frame, steps: turns };
  }
  if (checks.some(({ step }) => step !== undefined)) file.skip(at, "a grader for one turn beside others for all turns");
  return { ...task, followUps, checks: checks.filter(({ step }) => step === undefined), ...earlyEnd };
}

/** Written out, or named in the project's settings. */
async function environmentAt(file: TaskFile, at: KeyPath): Promise<VallyEnvironment> {
  const key = hasKey(valueAt(file.document.value, at), ["agent_environment"]) ? "agent_environment" : "environment";
  const given = valueAt(file.document.value, [...at, key]) ?? {};
  if (typeof given !== "string") return { ...file.document.parse(environment, given, [...at, key]), file };
  const root = enclosingFolder(file.path, { has: (folder) => file.tree.has(posix.join(folder, SETTINGS)) }) ?? ".";
  const settings = await file.include(posix.join(root, SETTINGS), [...at, key]);
  const named = valueAt(settings.document.value, ["environments", given]);
  if (!named) throw file.document.error([...at, key], `${settings.path} has no environment "${given}". Add it.`);
  return { ...settings.document.parse(environment, named, ["environments", given]), file: settings };
}

function workspaceOf(
  file: TaskFile,
  at: KeyPath,
  environments: VallyEnvironment[],
): Pick<TaskDraft, "inputs" | "setup"> {
  const commands = environments.flatMap((one) => one.commands);
  if (environments.some((one) => one.git)) throw file.unsupported(at, "a git repository as its workspace");
  if (commands.some((command) => NETWORK.test(command))) throw file.unsupported(at, "the network for its set-up");
  if (environments.some((one) => Object.keys(one.mcpServers ?? {}).length > 0)) file.skip(at, "MCP servers");
  if (environments.some((one) => Object.keys(one.env ?? {}).length > 0)) file.skip(at, "an environment's variables");
  const inputs = environments.flatMap(({ files, file: holder }) =>
    files.map(({ src, dest, dest_root }): InputFile => {
      if (dest_root === "assets" || leavesRepository(tidyPath(dest)))
        throw file.unsupported(at, "files outside the workspace");
      const from = holder.locate(src);
      // Both sides would get base's text, so no change to it could show.
      if (
        /(^|\/)SKILL\.md$|\.(agent|instructions|prompt)\.md$/.test(from) &&
        !/(^|\/)(fixtures?|evals|tests?)\//.test(from)
      ) {
        throw file.unsupported(at, "a part of the library copied into its workspace");
      }
      return { path: dest, from: [from, file.locate(src)] };
    }),
  );
  return { inputs, setup: commands.map((command) => `(\n${command}\n)`).join(" &&\n") || undefined };
}

function jsonInTag(tag: unknown): unknown {
  try {
    return JSON.parse(String(tag));
  } catch {
    return undefined;
  }
}

function earlyEndOf(file: TaskFile, at: KeyPath, tag: unknown): { steps?: number; untilLoad?: string[][] } {
  if (!tag) return {};
  const ends = earlyEnds.safeParse(jsonInTag(tag)).data;
  if (!ends?.every(({ type }) => type === "skill-call" || type === "tool-call-count")) {
    file.skip([...at, "tags", "earlyTerminate"], "an early end at a message or a tool call");
  }
  const skills = ends?.flatMap(({ skill }) => skill ?? []) ?? [];
  return { steps: ends?.find((end) => end.count)?.count, ...(skills.length > 0 && { untilLoad: [skills] }) };
}
