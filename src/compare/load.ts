import { needsPrograms } from "../agents/programs.ts";
import { agentConflict } from "../agents/settings.ts";
import { CONFIG_FILE, type Config } from "../config/schema.ts";
import { type Variant, variantOf } from "../episodes/variant.ts";
import { InputError } from "../errors.ts";
import { openCommit, openWorkingTree, type Revision } from "../git/revision.ts";
import { copyFinder } from "../library/copies.ts";
import { isInEvals } from "../library/layout.ts";
import type { Library } from "../library/library.ts";
import { type LibraryReading, type LibrarySource, leftOutNote, readLibrary } from "../library/read.ts";
import { isSkillFile, skillFileIn } from "../library/skill-file.ts";
import { unique } from "../lists.ts";
import { modelName } from "../models/providers/index.ts";
import { widenSample } from "../tasks/sample.ts";
import type { Task } from "../tasks/task.ts";
import { readHarnesses } from "./harness.ts";
import { type Project, type ProjectAt, readProject, refuseTrackedTape } from "./project.ts";

/** Where the library is and what is kept from it, by a project that the pull request did not write. */
export async function librarySource({ revision, project }: ProjectAt): Promise<Required<LibrarySource>> {
  return {
    roots: rootsOf(project),
    withheld: new Set(project.withheld),
    originalOf: copyFinder([...(await revision.read(project.suite.answerFiles))]),
  };
}

const rootsOf = ({ config }: Project): string[] => config.skills ?? ["."];

/** Head's own project can add folders and keep its new answers from the agent. It can hide nothing that base shows. */
export async function readSides(
  source: Required<LibrarySource>,
  base: Revision,
  head: { revision: Revision; project?: Project },
): Promise<[LibraryReading, LibraryReading]> {
  const before = await readLibrary(base, source);
  const ownRoots = (head.project ? rootsOf(head.project) : []).filter((root) => !isInEvals(skillFileIn(root)));
  const ownAnswers = head.project?.withheld.filter((path) => !before.library.files.has(path)) ?? [];
  const after = await readLibrary(
    head.revision,
    {
      ...source,
      roots: unique([...source.roots, ...ownRoots]),
      withheld: new Set([...source.withheld, ...ownAnswers]),
    },
    before,
  );
  // Leaving out a whole skill would let its later changes through untested.
  const leak = after.omissions.find(({ kind, path }) => kind === "answers" && isSkillFile(path));
  if (leak)
    throw new InputError(`${leak.path}:1: ${leak.reason}. Keep the tasks and their answers apart from the skill.`);
  return [before, after];
}

export function refuseEmpty(libraries: readonly Library[], configFile: string): void {
  if (libraries.some(({ components, invalid }) => components.length + invalid.length > 0)) return;
  throw new InputError(
    `${configFile}: no SKILL.md was found, outside templates and fixtures. Set "skills:" to the folder that holds the skills' folders.`,
  );
}

export interface RevisionSource {
  root: string;
  /** By default, the working tree. */
  revision?: string;
  configFile?: string;
  /** In place of the config's. */
  skills?: string[];
  /** In place of the config's. */
  model?: string;
}

/** One revision with nothing to compare it to. */
export interface LoadedRevision {
  /** Its commit, or "working tree". */
  revision: string;
  project: Project;
  variant: Variant;
  /** The pinned sample, and the critical tasks. */
  tasks: Task[];
  /** What was left out. */
  notes: string[];
}

export async function loadRevision(source: RevisionSource): Promise<LoadedRevision> {
  const { root, revision: name, configFile = CONFIG_FILE, skills, model } = source;
  const revision = await (name === undefined ? openWorkingTree(root) : openCommit(root, name));
  refuseTrackedTape(revision);
  const project = await readProject(revision, configFile);
  const config = model ? withModel(project.config, model) : project.config;
  const where = await librarySource({ revision, project });
  const { library, notes } = await readLibrary(revision, { ...where, roots: skills ?? where.roots });
  const harnesses = await readHarnesses({ config: project.config, configFile, source: where }, { head: revision });
  refuseEmpty([library], skills?.join(", ") ?? configFile);
  return {
    revision: revision.commit ?? "working tree",
    project: { ...project, config: { ...config, needsPrograms: needsPrograms([library], project.suite.tasks) } },
    variant: variantOf(config, library, harnesses.head),
    tasks: widenSample(project.suite.tasks, project.sample, new Set()),
    notes: [...project.notes, ...notes, ...harnesses.notes, ...library.invalid.map(leftOutNote)],
  };
}

/** The judge stays, or two models' results would compare judges too. */
export function withModel(config: Config, model: string): Config {
  const misfit = modelName.safeParse(model).error?.issues[0] ?? agentConflict({ ...config, model });
  if (misfit) throw new InputError(`The model ${model}: ${misfit.message}`);
  return { ...config, model, also: [], judge: config.judge ?? config.model };
}
