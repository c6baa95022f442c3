import { readConfig } from "../config/read.ts";
import { isBuiltIn, runsOf } from "../config/runs.ts";
import type { Config } from "../config/schema.ts";
import { InputError } from "../errors.ts";
import type { Side } from "../gate/series.ts";
import { type Revision, watched } from "../git/revision.ts";
import { harnessFileOf } from "../harness/file.ts";
import { errorAt } from "../input/text.ts";
import { STATE_FOLDER } from "../state.ts";
import { pinFileOf, readPin } from "../tasks/pin.ts";
import { noTasksError, readSuite, type Suite } from "../tasks/read.ts";
import { drawSample } from "../tasks/sample.ts";
import type { Task } from "../tasks/task.ts";
import { describeUnreadable, newMistakes } from "../tasks/unreadable.ts";

/** What one revision says about how it is to be judged. */
export interface Project {
  config: Config;
  suite: Suite;
  /** The pinned sample. */
  sample: Task[];
  /** Files that no agent may see. */
  withheld: string[];
  notes: string[];
}

export async function projectAt(revision: Revision, configFile: string): Promise<ProjectAt> {
  return { revision, project: await projectWith(await readConfig(revision, configFile), revision, configFile) };
}

/** Refuses a project with no tasks. */
export async function readProject(revision: Revision, configFile: string): Promise<Project> {
  const { project } = await projectAt(revision, configFile);
  if (project.suite.tasks.length === 0) throw noTasksError(project.suite, configFile);
  return project;
}

/** The project under `config`. It may have no tasks, since some verdicts and commands need none. */
export async function projectWith(config: Config, revision: Revision, configFile: string): Promise<Project> {
  if (config.listing.retrieve && !runsOf(config).some(isBuiltIn)) {
    throw new InputError(
      `${configFile}: "listing:" is for the built-in agent only, since any other makes its own listing. Remove it, or remove "agent:".`,
    );
  }
  const pinFile = pinFileOf(configFile);
  const suite = await readSuite(revision, { patterns: config.tasks, configFile });
  const pin = await readPin(revision, pinFile);
  const pinned = pin?.seed === config.seed ? pin.tasks : [];
  const sample = drawSample(suite.tasks, config, pinned);
  const ids = new Set(pinned);
  const isStale =
    pin && config.sample !== "all" && (sample.length !== ids.size || sample.some(({ id }) => !ids.has(id)));
  const notes = isStale ? [`${pinFile} is out of date. Run "regression-tax pin" to renew it.`] : [];
  return {
    config,
    suite,
    sample,
    withheld: [configFile, pinFile, harnessFileOf(configFile), ...suite.answerFiles],
    notes: [...describeUnreadable(suite.unreadable), ...suite.notes, ...notes],
  };
}

export interface ProjectAt {
  revision: Revision;
  project: Project;
}

interface Projects {
  /** Whose config and tasks count. */
  trusted: ProjectAt;
  /** Head's own, unless it has no config. */
  own?: Project;
  notes: string[];
}

/**
 * Base's project counts, unless it has none that can be used. Head's must parse.
 * `given` lends both sides its config, and its tasks too where base lacks those that the config names.
 */
export async function readProjects(
  { base, head }: Record<Side, Revision>,
  configFile: string,
  given?: ProjectAt,
): Promise<Projects> {
  async function attempt(revision: Revision): Promise<Project | InputError> {
    try {
      return await projectWith(given?.project.config ?? (await readConfig(revision, configFile)), revision, configFile);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
  // Parsing the tasks is most of a free verdict's time, and most pull requests leave them alone.
  const watchedBase = watched(base);
  const onBase = await attempt(watchedBase.revision);
  const onHead = watchedBase.agreesWith(head) ? onBase : await attempt(head);
  if (given && onBase instanceof InputError) {
    return { trusted: given, notes: [`${onBase.message} The working tree's tasks were used.`] };
  }
  if (onHead instanceof InputError) {
    if (onBase instanceof InputError || given || head.entries.has(configFile)) throw onHead;
    return { trusted: { revision: base, project: onBase }, notes: [] };
  }
  if (onBase instanceof InputError) {
    const why = base.entries.has(configFile)
      ? `The config or tasks from before the change cannot be used (${onBase.message})`
      : `There was no ${configFile} before this change`;
    const notes = [`${why}, so this run uses the change's own.`];
    return { trusted: { revision: head, project: onHead }, own: onHead, notes };
  }
  const [mistake] = newMistakes(onBase.suite.unreadable, onHead.suite.unreadable);
  if (mistake) throw errorAt(mistake, mistake.reason);
  return { trusted: { revision: base, project: onBase }, own: onHead, notes: [] };
}

/** A committed tape could hold any replies that its author liked. */
export function refuseTrackedTape(revision: Revision): void {
  const tracked = [...revision.entries.keys()].find((path) => `${path}/`.toLowerCase().startsWith(`${STATE_FOLDER}/`));
  if (tracked) {
    throw new InputError(
      `${tracked} is tracked by git, and a committed tape cannot be trusted. Run "git rm -r --cached ${STATE_FOLDER}".`,
    );
  }
}
