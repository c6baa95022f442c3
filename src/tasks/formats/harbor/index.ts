import { posix } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { WORKSPACE } from "../../../agents/sandbox/sandbox.ts";
import { textOf } from "../../../files.ts";
import { documentOf } from "../../../input/document.ts";
import { errorAt } from "../../../input/text.ts";
import { isSkillFile } from "../../../library/skill-file.ts";
import { unique } from "../../../lists.ts";
import { isWithin, joined } from "../../../paths.ts";
import { checkOf } from "../../graders/index.ts";
import { type PathMoves, relocated, reward } from "../../graders/reward.ts";
import type { TaskFile } from "../../task-file.ts";
import type { InputFile, TaskDraft, TaskFormat } from "../format.ts";
import { type DockerImage, readIgnored, readImage } from "./dockerfile.ts";

const TEST = "tests/test.sh";
/** Folders that tasks use without the image making them. */
const USUAL_FOLDERS = ["/app", "/root", "/data", "/output", "/outputs"];

/** Harbor keeps these opening lines, which mark a benchmark for makers of training data, from the agent. */
const isCanary = (line: string): boolean => /canary/i.test(line) && /^(#|<!--.*-->$)/.test(line.trim());

const schema = z.object({
  steps: z.array(z.unknown()).default([]),
  verifier: z
    .object({
      timeout_sec: z.number().positive().default(600),
      env: z.looseObject({}).default({}),
      environment_mode: z.string().optional(),
      environment: z.unknown().optional(),
    })
    .prefault({}),
  environment: z
    .object({
      docker_image: z.string().optional(),
      workdir: z.string().optional(),
      env: z.looseObject({}).default({}),
      os: z.string().default("linux"),
      gpus: z.number().default(0),
      tpu: z.unknown().optional(),
      healthcheck: z.unknown().optional(),
      mcp_servers: z.array(z.unknown()).default([]),
    })
    .prefault({}),
});

type HarborSettings = z.output<typeof schema>;

export const harbor: TaskFormat = {
  name: "Harbor",
  places: ["**/task.toml"],
  // Other tools have files of this name too.
  claims: (file) =>
    posix.basename(file.path) === "task.toml" &&
    (file.tree.has(file.locate("instruction.md")) || file.tree.under(file.locate("steps")).length > 0),
  async read(file) {
    const { tree, log, folder } = file;
    const source = { file: file.path, line: 1 };
    log.included.push(...["steps", "tests", "solution"].flatMap((part) => tree.under(file.locate(part))));
    const settings = readSettings(file);
    const image = readImage(await textInImage(file, "Dockerfile"));
    image.workdir = posix.resolve(image.workdir, settings.environment.workdir ?? ".");
    const needs = needsOf(file, settings) ?? image.needs;
    if (needs) throw file.unsupported([], `Docker for ${needs}`);
    if (image.installs) file.skip([], `what the image installs, which the config's "setup" has to provide`);
    if (tree.under(folder).some((path) => path.endsWith(".harborignore"))) file.skip([], "a .harborignore");
    const own = tree.under(file.locate("environment")).filter(isSkillFile).map(posix.dirname);
    return [
      {
        id: folder === "." ? "task" : posix.basename(folder),
        skill: own.length === 1 ? await tree.skillName(own[0] as string) : await file.likelySkill(),
        ...(await inWorkspace(file, image)),
        reply: false,
        limits: { commandSeconds: Math.ceil(settings.verifier.timeout_sec) },
        source,
      },
    ];
  },
};

async function textInImage(file: TaskFile, name: string): Promise<string> {
  const path = file.locate(`environment/${name}`);
  return file.tree.has(path) ? textOf(await file.tree.read(path)) : "";
}

function readSettings({ path, text }: TaskFile): HarborSettings {
  try {
    const value = parse(text);
    const lineOf = (at: readonly PropertyKey[]): number =>
      text.split("\n").findIndex((line) => line.trimStart().startsWith(String(at.at(-1)))) + 1 || 1;
    return documentOf(path, { value, lineOf }).parse(schema, value);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw errorAt({ file: path, line: error.line }, `${error.message.split("\n")[0]}. Correct it.`);
  }
}

function needsOf(file: TaskFile, { steps, environment, verifier }: HarborSettings): string | undefined {
  if (["yaml", "yml"].some((ending) => file.tree.has(file.locate(`environment/docker-compose.${ending}`))))
    return "its services";
  if (environment.docker_image && !file.tree.has(file.locate("environment/Dockerfile"))) return "a prebuilt image";
  if (environment.os.toLowerCase() !== "linux") return environment.os;
  if (environment.gpus > 0 || environment.tpu) return "a GPU or TPU";
  if (environment.healthcheck) return "a service that it waits for";
  if (verifier.environment || verifier.environment_mode === "separate") return "its verifier's own environment";
  if (environment.mcp_servers.length > 0) return "its MCP servers";
  if (Object.keys(environment.env).length > 0) return "its variables";
  if (Object.keys(verifier.env).length > 0) return "its verifier's variables";
  return steps.length > 0 ? "its steps" : undefined;
}

/** The image's working folder becomes the workspace, and its other folders move into that. */
async function inWorkspace(
  file: TaskFile,
  image: DockerImage,
): Promise<Pick<TaskDraft, "prompt" | "inputs" | "setup" | "checks">> {
  const tops = [...USUAL_FOLDERS, ...image.copies.map(({ to }) => to.split("/", 2).join("/"))];
  const places: PathMoves = Object.fromEntries(
    [...unique(tops).map((top) => [top, top === WORKSPACE ? top : WORKSPACE + top]), [image.workdir, WORKSPACE]].filter(
      ([from]) => from !== "/",
    ),
  );
  const placeOf = (path: string): string => {
    const moved = relocated(path, places);
    return isWithin(moved, WORKSPACE) ? posix.relative(WORKSPACE, moved) || "." : moved.slice(1);
  };
  const context = file.locate("environment");
  const isIgnored = readIgnored(await textInImage(file, ".dockerignore"));
  // A skill that came along would be there under every condition.
  const isCopied = (path: string): boolean =>
    !isWithin(path, `${context}/skills`) && !isIgnored(posix.relative(context, path));
  const inputs = image.copies.flatMap(({ from, to }): InputFile[] => {
    // Docker looks for nothing above the build's folder.
    const source = joined(context, posix.join("/", from));
    const matches = /[*?]/.test(from) ? file.tree.matching(source).filter(isCopied) : [source];
    return matches.flatMap((match) => {
      if (file.tree.has(match))
        return [{ path: placeOf(to.endsWith("/") ? to + posix.basename(match) : to), from: [match] }];
      const inside = file.tree.under(match);
      // The reader of inputs says that it is missing.
      if (inside.length === 0) return [{ path: from, from: [match] }];
      return inside
        .filter(isCopied)
        .map((path) => ({ path: placeOf(posix.join(to, posix.relative(match, path))), from: [path] }));
    });
  });
  const tests = file.tree.under(file.locate("tests")).map((path) => posix.relative(file.folder, path));
  const commands = image.commands.map((command) => `(${relocated(command, places)})`);
  const instruction = await file.include(file.locate("instruction.md"));
  const lines = instruction.text.split("\n");
  const prompt = lines
    .slice(lines.findIndex((line) => !isCanary(line)))
    .join("\n")
    .trim();
  if (!prompt) throw errorAt(instruction.place([]), "The file is empty. Write the task in it.");
  return {
    prompt: relocated(prompt, places),
    inputs,
    setup: commands.join(" &&\n") || undefined,
    checks: [checkOf(reward, { reward: TEST, verifierFiles: tests.filter((path) => path !== TEST), places })],
  };
}
