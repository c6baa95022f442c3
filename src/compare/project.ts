import { isBuiltIn } from "../config/harness.ts";
import { readConfig } from "../config/read.ts";
import { runsOf } from "../config/runs.ts";
import type { Config } from "../config/schema.ts";
import { InputError } from "../errors.ts";
import type { Revision } from "../git/revision.ts";
import { harnessFileOf } from "../harness/file.ts";
import { STATE_FOLDER } from "../state.ts";
import { pinFileOf, readPin } from "../tasks/pin.ts";
import { NoTasksError, readSuite, type Suite, type TaskSource } from "../tasks/read.ts";
import { drawSample } from "../tasks/sample.ts";
import type { Task } from "../tasks/task.ts";

/** What one revision says about how it is to be judged. */
export interface Project {
  config: Config;
  suite: Suite;
  /** The pinned sample. */
  sample: Task[];
  /** Files that no agent may see. */
  withheld: string[];
  notes: string[];
  /** Set when the suite is empty. It says how to get tasks. */
  noTasks?: NoTasksError;
}

/** Refuses a project with no tasks. */
export async function readProject(revision: Revision, configFile: string): Promise<Project> {
  const project = await projectWith(await readConfig(revision, configFile), revision, configFile);
  if (project.noTasks) throw project.noTasks;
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
  const { suite, noTasks } = await readSuiteIfAny(revision, { patterns: config.tasks, configFile });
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
    notes: [...suite.notes, ...notes],
    noTasks,
  };
}

export async function readSuiteIfAny(
  revision: Revision,
  source: TaskSource,
): Promise<Pick<Project, "suite" | "noTasks">> {
  try {
    return { suite: await readSuite(revision, source) };
  } catch (error) {
    if (!(error instanceof NoTasksError)) throw error;
    return { suite: { tasks: [], answerFiles: [], notes: [] }, noTasks: error };
  }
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
