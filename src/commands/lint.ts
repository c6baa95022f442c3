import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readConfig } from "../config/read.ts";
import { CONFIG_FILE } from "../config/schema.ts";
import { InputError } from "../errors.ts";
import { repositoryRoot } from "../git/command.ts";
import { openFolder, openWorkingTree, type Revision } from "../git/revision.ts";
import { copyFinder } from "../library/copies.ts";
import { readLibrary } from "../library/read.ts";
import { lintAll } from "../lint/lint.ts";
import type { LintSubject } from "../lint/rule.ts";
import { isWithin } from "../paths.ts";
import { inert } from "../report/plain.ts";
import { readSuite, type Suite } from "../tasks/read.ts";
import { describeUnreadable } from "../tasks/unreadable.ts";
import { counted, listed } from "../words.ts";
import { type CommonOptions, EXIT, fromRoot } from "./session.ts";

export async function lint(dir: string | undefined, { config }: CommonOptions): Promise<number> {
  const reading = await readForLint({ dir, config });
  const { components, invalid } = reading.library;
  const shown = (file: string): string => relative(process.cwd(), join(reading.root, file));
  const findings = await lintAll(reading);
  if (components.length + findings.length === 0) {
    const samples = reading.omissions.map(({ path }) => shown(path));
    const passed = samples.length > 0 ? `, but for templates and fixtures (${listed(samples, 3)})` : "";
    throw new InputError(
      `No SKILL.md was found in ${dir ?? reading.root}${passed}. Name the folder that holds the skills.`,
    );
  }
  const errors = findings.filter(({ level }) => level === "error").length;
  const skills = [...components, ...invalid].filter(({ kind }) => kind === "skill").length;
  const lines = [
    ...findings.map(
      ({ file, line, rule, level, message }) =>
        `${shown(file)}:${line}: ${level === "error" ? "error" : "warning"}: ${message} [${rule}]`,
    ),
    ...reading.notes,
    `${counted(skills, "skill")}: ${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}.`,
  ];
  console.log(inert(lines.join("\n")));
  return errors > 0 ? EXIT.block : EXIT.pass;
}

export interface LintSource {
  /** By default, the library of the repository that holds the current folder, or else that folder. */
  dir?: string;
  config?: string;
}

export interface LintReading extends LintSubject {
  /** What the findings' paths start from. */
  root: string;
  /** Why there are no tasks. */
  notes: string[];
}

/** Needs no config, no tasks and no repository. Inside one, all of it is at hand, so `../` references can be checked. */
export async function readForLint({ dir, config: given }: LintSource): Promise<LintReading> {
  if (dir !== undefined && !existsSync(dir)) throw new InputError(`There is no folder ${dir}. Correct the path.`);
  const named = realpathSync(dir ?? ".");
  const folder = statSync(named).isDirectory() ? named : dirname(named);
  const { root, revision } = await openAround(folder, dir !== undefined);
  const configFile = given ? fromRoot(root, given) : CONFIG_FILE;
  const config = given || revision.entries.has(configFile) ? await readConfig(revision, configFile) : undefined;
  const { suite, problem } = await tasksOrProblem(revision, config?.tasks, configFile);
  const isPartial = dir !== undefined && folder !== root;
  const reading = await readLibrary(revision, {
    roots: isPartial ? [fromRoot(root, folder)] : config?.skills,
    withheld: new Set(suite?.answerFiles),
    originalOf: copyFinder(await revision.read(suite?.answerFiles ?? [])),
  });
  return {
    ...reading,
    root,
    isPartial,
    model: config?.model,
    tasks: suite?.tasks ?? [],
    notes: problem ? [problem] : [],
  };
}

async function openAround(folder: string, wasNamed: boolean): Promise<{ root: string; revision: Revision }> {
  const root = await repositoryRoot(folder).catch(() => undefined);
  const revision = root === undefined ? undefined : await openWorkingTree(root);
  // Git lists nothing in a folder that it ignores.
  const inside = root === undefined ? "." : fromRoot(root, folder);
  if (root && revision && (!wasNamed || [...revision.entries.keys()].some((path) => isWithin(path, inside)))) {
    return { root, revision };
  }
  return { root: folder, revision: openFolder(folder) };
}

async function tasksOrProblem(
  revision: Revision,
  patterns: string[] | undefined,
  configFile: string,
): Promise<{ suite?: Suite; problem?: string }> {
  try {
    const suite = await readSuite(revision, { patterns, configFile });
    return { suite, problem: describeUnreadable(suite.unreadable).join("\n") || undefined };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { problem: `The tasks cannot be read, and "check" will refuse them. ${error.message}` };
  }
}
