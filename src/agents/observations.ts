import { posix } from "node:path";
import type { Files } from "../files.ts";
import type { Component } from "../library/component.ts";
import { type Library, ofKind } from "../library/library.ts";
import type { Skill } from "../library/skill.ts";
import { unique } from "../lists.ts";
import { type AssistantTurn, estimateTokens, type ReplyWithUsage } from "../models/model.ts";
import type { Step, TaskInput, Trace } from "./agent.ts";
import { staged } from "./sandbox/sandbox.ts";
import { commandsOf, onlyViews } from "./shell-commands.ts";
import type { ToolCallStep } from "./tool-names.ts";

const OPENING_CHARACTERS = 80;
const NOT_FOUND =
  /([\w.+-]{1,64}): command not found(?=\s*$|\\n)|(?:bash: (?:line \d+: )?\/usr\/(?:local\/)?bin\/|\/env: ['‘])([\w.+-]{1,64})['’]?: No such file|: \d+: ([\w.+-]{1,64}): not found$|raise child_exception_type\(.*\nFileNotFoundError: .*: '([\w.+-]{1,64})'|emscripten does not support (processes)/gm;
const NO_MODULE =
  /ModuleNotFoundError: No module named '(\w{1,64})['.]|python[\d.]*: No module named '?(\w{1,64})|Error(?: \[\w+\])?: Cannot find (?:module|package) '((?:@[\w.-]{1,64}\/)?\w[\w.-]{0,64})['/]/g;

export const missingProgramsIn = (output: string): string[] =>
  unique([...output.matchAll(NOT_FOUND)].map(([, ...names]) => names.find(Boolean) as string));

/** As `python:yaml` or `node:docx`. */
const missingModulesIn = (output: string): string[] =>
  unique(
    [...output.matchAll(NO_MODULE)].map(([, imported, run, required]) =>
      required ? `node:${required}` : `python:${imported ?? run}`,
    ),
  );

/** An import of one of the library's own Python files that fails is the library's fault, and no package mends it. */
export function isOwnModule(module: string, files: Files): boolean {
  const [language, name] = module.split(":");
  const own = new RegExp(`(^|/)${name}(/[^/]+)?\\.py$`);
  return language === "python" && [...files.keys()].some((path) => own.test(path));
}

/** A skill or a file that is only shown may well talk of a missing program. */
export function missingInCall(call: ToolCallStep, files: Files): { programs: string[]; modules: string[] } {
  const commands = commandsOf(call);
  const ranPrograms = !commands.every(onlyViews);
  const wasCalled = (name: string): boolean => ranPrograms || commands.some(({ program }) => program === name);
  return {
    programs: missingProgramsIn(call.output).filter(wasCalled),
    modules: ranPrograms ? missingModulesIn(call.output).filter((module) => !isOwnModule(module, files)) : [],
  };
}

/** What any agent's tool calls show of its sources and of the sandbox's gaps. */
export function observe(
  task: TaskInput,
  steps: readonly Step[],
  libraryFiles: Files = new Map(),
): Pick<Trace, "sources" | "missingPrograms" | "missingModules"> {
  const calls = steps.filter((step) => step.kind === "call");
  const missing = calls.map((call) => missingInCall(call, libraryFiles));
  const named = calls.flatMap(({ input }) => [input.path, input.file_path, input.filePath, input.command, input.cmd]);
  const text = ` ${named.filter(Boolean).join(" ")} `;
  const names = [...task.files.keys()].map((path) => posix.basename(path));
  // After a `cd` a file goes by its last name, which is enough where no other input has it.
  const wasRead = (path: string, index: number): boolean => {
    const name = names[index] ?? path;
    return mentions(text, path) || (names.indexOf(name) === names.lastIndexOf(name) && mentions(text, name));
  };
  return {
    sources: [...task.files.keys()].filter(wasRead),
    missingPrograms: unique(missing.flatMap(({ programs }) => programs)),
    missingModules: unique(missing.flatMap(({ modules }) => modules)),
  };
}

/** The folders from which the texts that the model has may name files, the latest loaded first. */
export const namingFolders = (library: Library, loaded: readonly Component[]): string[] =>
  [...loaded.toReversed(), ...ofKind(library, "instruction file")].map(({ folder }) => staged(folder));

export const refusalStep = (reason: string): Step => ({ kind: "agent", text: `(Refused: ${reason})` });

/** Some servers report no usage, and a rise in tokens must still show. */
export const tokensOf = (request: unknown, { usage, text, calls }: ReplyWithUsage & AssistantTurn): number =>
  usage.input > 0 ? usage.input + usage.output : estimateTokens(JSON.stringify([request, text, calls]));

/** The skills whose instructions a shell command showed. Listing a `SKILL.md`, or reading another, is no load. */
export function loadedByCommand({ skills }: Library, command: string, output: string): Skill[] {
  if (!command.includes(".md")) return [];
  const shown = output.replaceAll("\r\n", "\n");
  // Bodies can be alike, so the skill must be named too.
  return skills.filter(
    ({ body, path, name }) =>
      shown.includes(body.slice(0, OPENING_CHARACTERS)) &&
      (command.includes(`/${path}`) || shown.includes(`name: ${name}\n`)),
  );
}

/** Whether `path` stands in `text` as a whole name, so that `sales.csv` is not found in `old-sales.csv`. */
function mentions(text: string, path: string): boolean {
  const pieces = text.split(path);
  return pieces.slice(1).some((after, index) => /^[^\w.-]/.test(after) && /[^\w.-]/.test(pieces[index]?.at(-1) ?? ""));
}
