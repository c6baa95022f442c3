import { posix } from "node:path";
import * as z from "zod";
import { toolName } from "../../../agents/tool-names.ts";
import { documentOf } from "../../../input/document.ts";
import { parseTree } from "../../../input/syntax.ts";
import { findFrontMatter } from "../../../library/front-matter.ts";
import { foldersAbove } from "../../../paths.ts";
import { counts } from "../../task.ts";
import type { TaskFile } from "../../task-file.ts";
import { count, hasKey, oneOrMore, setUpBy, someText, type TaskFormat, taskId } from "../format.ts";
import { type CaseGrader, pluginAround, readGrader } from "./graders.ts";

const execution = z.object({
  prompt: z.string().optional(),
  max_turns: count,
  timeout_seconds: count,
  allowed_tools: oneOrMore(z.string()).optional(),
  disallowed_tools: oneOrMore(z.string()).optional(),
  append_system_prompt: z.string().optional(),
  env: z.record(z.string(), z.unknown()).optional(),
  model: z.string().optional(),
});

const caseYaml = z.object({
  name: someText.optional(),
  execution: execution.optional(),
  context: z
    .object({ scaffold_script: someText.optional(), history_file: someText.optional(), add_dirs: oneOrMore(someText) })
    .prefault({ add_dirs: [] }),
  graders: z.array(z.unknown()).default([]),
});

const promptHeader = execution.extend({ name: someText.optional() });

/** As Claude Code has them where a case names none. */
const DEFAULTS = { max_turns: 10, allowed_tools: ["Read"] };

/** Listing and searching are how a case lets the agent read. */
const READING_TOOLS = ["Glob", "Grep"];

export const pluginCase: TaskFormat = {
  name: "Claude Code's plugin cases",
  places: ["**/evals/*/**/case.yaml", "**/evals/*/**/prompt.md"],
  claims(file) {
    const name = posix.basename(file.path);
    if (name !== "case.yaml" && name !== "prompt.md") return false;
    // Other tools have files of these names too.
    if (file.tree.under(file.locate("graders")).length > 0) return true;
    return name === "case.yaml" && hasKey(file.document.value, ["graders", "execution", "schema_version"]);
  },
  async read(found) {
    const beside = (name: string): Promise<TaskFile> | undefined =>
      found.tree.has(found.locate(name)) ? found.include(found.locate(name)) : undefined;
    const [yaml, markdown] = found.path.endsWith(".md")
      ? [await beside("case.yaml"), found]
      : [found, await beside("prompt.md")];
    const file = yaml ?? found;
    const base = yaml ? yaml.document.parse(caseYaml, yaml.document.value) : caseYaml.parse({});
    const body = markdown && splitFrontMatter(markdown);
    const header = markdown?.document.parse(promptHeader, markdown.document.value ?? {});
    const settings = { name: base.name, ...base.execution, ...header };
    const { scaffold_script, history_file, add_dirs } = base.context;
    if (history_file) {
      await file.include(file.locate(history_file), ["context", "history_file"]);
      throw file.unsupported(["context", "history_file"], "a conversation to resume");
    }
    const prompt = body || settings.prompt?.trim();
    if (!prompt) throw file.document.error([], "This case has no prompt. Write it in prompt.md.");
    if (Object.keys(settings.env ?? {}).length > 0) file.skip([], "a case's env");
    if (settings.model) file.skip([], "a case's own model");
    if (hasMocks(file)) file.skip([], "mocks of MCP servers");

    const plugin = await pluginAround(file);
    const listed = base.graders.map((value, index): CaseGrader => ({ file, at: ["graders", index], value }));
    const graders = [...listed, ...(await graderFiles(file))];
    if (graders.length === 0) throw file.document.error([], "This case has no graders. Add one under graders/.");
    const read = graders.map((grader) => readGrader(grader, plugin));
    // Graders that only show whether the plugin fired are scored where the case has no others.
    const hasScored = read.some(({ indicator, checks }) => !indicator && checks.some(counts));
    const checks = read.flatMap(({ indicator, checks }) =>
      indicator && hasScored ? checks.map((check) => ({ ...check, weight: 0 })) : checks,
    );
    const skill = read.map((one) => one.skill).find(Boolean) ?? (await file.likelySkill());
    const scaffold =
      scaffold_script && (await file.include(file.locate(scaffold_script), ["context", "scaffold_script"]));
    const { inputs = [], setup } = scaffold ? setUpBy(scaffold, file.folder) : {};
    return [
      {
        id: taskId(plugin.name, settings.name ?? posix.basename(file.folder), prompt),
        skill,
        prompt,
        inputs: [...add_dirs.map((path) => ({ path, from: [file.locate(path)] })), ...inputs],
        checks,
        tools: toolsOf(
          file,
          settings,
          read.flatMap((one) => one.needs),
        ),
        limits: { steps: settings.max_turns ?? DEFAULTS.max_turns, commandSeconds: settings.timeout_seconds },
        gradeUnfinished: true,
        instructions: settings.append_system_prompt,
        setup,
        // Claude Code runs a case with nobody to answer, and graders often check that the agent stops to ask.
        reply: false,
        source: file.place([]),
      },
    ];
  },
};

/** A case's own, or its suite's. */
const hasMocks = ({ tree, folder, path }: TaskFile): boolean =>
  foldersAbove(path).some(
    (above) => (above === folder || posix.basename(above) === "evals") && tree.under(`${above}/mocks`).length > 0,
  );

/** Makes the front matter the file's document, and gives the body. */
function splitFrontMatter(file: TaskFile): string {
  const { header = "", source = "", line } = findFrontMatter(file.text) ?? {};
  file.document = documentOf(file.path, parseTree(file.path, source, line));
  return file.text.slice(header.length).trim();
}

async function graderFiles(file: TaskFile): Promise<CaseGrader[]> {
  const paths = file.tree.under(file.locate("graders")).filter((path) => path.endsWith(".md"));
  const files = await Promise.all(paths.map((path) => file.include(path)));
  return files.flatMap((grader) => {
    const body = splitFrontMatter(grader);
    if (!grader.text.trim()) return grader.skip([], "an empty grader");
    // One with no front matter is a note for people.
    return grader.document.value === null ? [] : [{ file: grader, at: [], value: grader.document.value, body }];
  });
}

/** Whoever runs the cases grants writing and the shell on the command line, so those that the graders need are added. */
function toolsOf(file: TaskFile, settings: z.output<typeof execution>, needed: string[]): string[] {
  const namesIn = (list: string[] = []): string[] =>
    list.flatMap((entry) => entry.match(/(?:[^,(]|\([^)]*\)?)+/g) ?? []).map((name) => name.trim());
  const allowed = namesIn(settings.allowed_tools ?? DEFAULTS.allowed_tools).map((name) =>
    READING_TOOLS.includes(name) ? "Read" : name,
  );
  const banned = namesIn(settings.disallowed_tools);
  for (const name of allowed.filter((one) => !toolName(one))) file.skip([], `the tool ${name}`);
  if ([...allowed, ...banned].some((name) => name.includes("("))) file.skip([], "a limit on a tool's arguments");
  if (banned.some((name) => toolName(name) === "skill")) file.skip([], "a ban on the Skill tool");
  const removed = banned.filter((name) => !name.includes("(")).flatMap((name) => toolName(name) ?? []);
  return [...allowed, ...needed].filter((name) => !removed.some((one) => one === toolName(name)));
}
