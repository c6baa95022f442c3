import { posix } from "node:path";
import { type Files, isBinary, isLfsPointer, type StoredFile, textOf } from "../files.ts";
import type { Component } from "../library/component.ts";
import type { Library } from "../library/library.ts";
import { clipped, listed } from "../words.ts";
import type { Step, TaskInput, Trace } from "./agent.ts";
import { folderName } from "./external/staging.ts";
import { missingInCall, namingFolders } from "./observations.ts";
import { unstaged, WORKSPACE } from "./sandbox/sandbox.ts";
import { commandsOf, onlyViews, unescaped } from "./shell-commands.ts";
import { type ToolCallStep, toolName } from "./tool-names.ts";

/** How each agent's shell says that a command failed. A pipe can hide the status, but not a traceback. */
const FAILED =
  /(?:^|\\n|")(?:Exit (?:status|code) |Process exited with code |exit_code\\*":|<shellId: \w+ completed with exit code )[1-9]|Traceback \(most recent call last\)|^Node\.js v\d/m;
const STATUS_LINE = /^(?:Exit (?:status|code) |<shellId: |Node\.js v|\s*$)/;
const IMPORT = /^(?:source |\. |import |(?:const|let|var) .*require\(|\} from |export .* from )(.*)/gm;
/** Agents' file tools cut lines that are much longer. */
const LINE_CHARACTERS = 200;

export interface EpisodeReads {
  task: TaskInput;
  library: Library;
  steps: readonly Step[];
  loaded: readonly Component[];
  /** The files whose text the agent gave the model with no file tool, such as a skill's body. */
  given: Iterable<string>;
  /** The files that the sandbox saw programs open. */
  opened: Iterable<string>;
  /** The library's files that the workspace holds too, at the same paths. */
  projectFiles?: Files;
}

/** Which of the library's files reached the model whole or were put to work, and why others that it tried were not. */
export function filesTakenIn(record: EpisodeReads): Required<Pick<Trace, "takenIn" | "refused">> {
  const { library, steps, given, opened } = record;
  const calls = steps.filter((step) => step.kind === "call");
  const used = new Set(given);
  const reasons = new Map<string, string>();
  const viewed = new Set<string>();
  for (const call of calls) {
    const { run, shown } = filesNamedBy(call, record);
    const failure = run.length > 0 ? failureOf(call, library.files) : undefined;
    for (const path of shown) viewed.add(path);
    for (const path of run) {
      if (failure) reasons.set(path, failure);
      else addWithImports(path, library, used);
    }
  }
  if (calls.some(ranPrograms))
    for (const path of opened) if (library.files.has(path) && !reasons.has(path)) used.add(path);
  const outputs = calls.map(({ output }) => output).join("\n");
  const seen = viewed.size > 0 && outputs.includes("\\n") ? `${outputs}\n${unescaped(outputs)}` : outputs;
  for (const path of viewed) {
    const file = library.files.get(path) as StoredFile;
    // A script that was read and then failed to run is as untested as one that only failed.
    if (reasons.has(path)) continue;
    const share = isBinary(file) ? 0 : shareShown(textOf(file), seen);
    if (share === 1) used.add(path);
    else if (share > 0) reasons.set(path, "reached the model only in part");
    else if (isBinary(file)) reasons.set(path, "is a binary file, which the agent could not read as text");
  }
  for (const path of used) {
    const file = library.files.get(path);
    if (file && isLfsPointer(file) && used.delete(path)) reasons.set(path, "is only a Git LFS pointer");
  }
  const refused = [...reasons].filter(([path]) => !used.has(path)).map(([path, reason]) => ({ path, reason }));
  return { takenIn: [...used].sort(), refused };
}

function shareShown(text: string, seen: string): number {
  const lines = text.split("\n").flatMap((line) => line.trim().slice(0, LINE_CHARACTERS) || []);
  return lines.length === 0 ? 1 : lines.filter((line) => seen.includes(line)).length / lines.length;
}

/** Whether a call ran more than viewers, with no failure, so that the files opened during it were put to work. */
export const ranPrograms = (call: ToolCallStep): boolean => !commandsOf(call).every(onlyViews) && !failureOf(call);

function failureOf(call: ToolCallStep, files: Files = new Map()): string | undefined {
  const { programs, modules } = missingInCall(call, files);
  const lacking = [...programs, ...modules.map((module) => `the module ${module.replace(/^\w+:/, "")}`)];
  if (lacking.length > 0) return `could not run, since the sandbox lacks ${listed(lacking)}`;
  if (!FAILED.test(call.output)) return undefined;
  const last = call.output.split("\n").findLast((line) => !STATUS_LINE.test(line));
  return `ended with an error${last ? `: ${clipped(last.trim(), 120)}` : ""}`;
}

/** The library's files that a call gives to a program that works with them, and those that it only asks to see. */
function filesNamedBy(call: ToolCallStep, record: EpisodeReads): { run: string[]; shown: string[] } {
  const { path, file_path, filePath } = call.input;
  const folders = namingFolders(record.library, record.loaded);
  if (toolName(call.tool) === "read_file")
    return { run: [], shown: filesAt(String(path ?? file_path ?? filePath), [WORKSPACE, ...folders], record) };
  const named = { run: [] as string[], shown: [] as string[] };
  let cwd = WORKSPACE;
  for (const command of commandsOf(call)) {
    const { program, operands } = command;
    if (program === "cd") cwd = posix.resolve(cwd, operands[0] ?? ".");
    // Some agents' shells stay where an earlier call left them, and a variable most often holds the skill's folder.
    const files = [program, ...operands].flatMap((word) =>
      filesAt(word.replace(/^--?[\w-]+=/, "").replace(/^\$\{?\w+\}?\//, ""), [cwd, ...folders], record),
    );
    named[onlyViews(command) ? "shown" : "run"].push(...files);
  }
  return named;
}

/** What `word` names from the first of `folders` where it names anything. A `*` may stand in its last part. */
function filesAt(word: string, folders: readonly string[], { task, library, projectFiles }: EpisodeReads): string[] {
  for (const folder of folders) {
    const absolute = posix.resolve(folder, word.replace(/^~/, "/home"));
    const inWorkspace = posix.relative(WORKSPACE, absolute);
    if (task.files.has(inWorkspace)) return [];
    if (projectFiles?.has(inWorkspace)) return [inWorkspace];
    const path = pathInLibrary(absolute, library);
    if (path === undefined) continue;
    if (library.files.has(path)) return [path];
    const [start = "", end] = path.split("*");
    if (end === undefined) continue;
    const fits = (other: string): boolean =>
      other.startsWith(start) && other.endsWith(end) && !other.includes("/", start.length);
    const found = [...library.files.keys()].filter(fits);
    if (found.length > 0) return found;
  }
  return [];
}

/** Agent CLIs know a skill by a link in the home folder. */
function pathInLibrary(absolute: string, { skills }: Library): string | undefined {
  const [, name, rest = ""] = /^\/home\/.*?\.\w+\/skills\/([^/]+)\/(.*)/.exec(absolute) ?? [];
  const skill = name === undefined ? undefined : skills.find((one) => folderName(one) === name);
  return skill ? posix.join(skill.folder, rest) : unstaged(absolute);
}

/** Python's imports are watched as they happen. A shell's and Node's are read from lines that always run. */
function addWithImports(path: string, library: Library, used: Set<string>): void {
  const reached = new Set([path]);
  for (const script of reached) {
    used.add(script);
    if (!/\.([cm]?[jt]s|(ba)?sh)$/.test(script)) continue;
    for (const [, line = ""] of textOf(library.files.get(script) as StoredFile).matchAll(IMPORT)) {
      const [, target] = /(?:[)}]"?\/|\$\w+"?\/|["' ](?=\.\.?\/))([\w./-]+)[^/]*$/.exec(` ${line}`) ?? [];
      const base = posix.join(posix.dirname(script), target ?? "");
      for (const other of [base, `${base}.js`, `${base}/index.js`])
        if (target && library.files.has(other)) reached.add(other);
    }
  }
}
