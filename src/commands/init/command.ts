import { librarySource, refuseEmpty } from "../../compare/load.ts";
import { type Project, projectWith } from "../../compare/project.ts";
import { readConfig } from "../../config/read.ts";
import { CONFIG_FILE, type Config, configSchema } from "../../config/schema.ts";
import { EpisodeRunner } from "../../episodes/runner.ts";
import { variantOf } from "../../episodes/variant.ts";
import { InputError } from "../../errors.ts";
import { defaultBranch } from "../../git/command.ts";
import { openWorkingTree } from "../../git/revision.ts";
import { installedFor } from "../../library/plugins.ts";
import { type LibraryReading, leftOutNote, readLibrary } from "../../library/read.ts";
import type { Skill } from "../../library/skill.ts";
import { skillsWithoutTasks } from "../../lint/rules/tasks.ts";
import { groupBy, unique } from "../../lists.ts";
import { leavesRepository } from "../../paths.ts";
import { indented, inert } from "../../report/plain.ts";
import { formatPin, pinFileOf } from "../../tasks/pin.ts";
import { counted, listed } from "../../words.ts";
import { type CommandPaths, type CommonOptions, EXIT, placeOf } from "../session.ts";
import { describeCost, typicalCost } from "./cost.ts";
import { draftFileOf, draftForSkill } from "./draft.ts";
import { configText, isTaken, taskFolderIn, workflowFileOf, writeNew } from "./files.ts";

const USUAL_MODEL = "anthropic/claude-haiku-5-5";

export interface InitOptions extends CommonOptions {
  model?: string;
  /** True for every skill that lacks tasks. */
  draft?: true | string[];
  keyless?: boolean;
}

interface Survey extends LibraryReading {
  project: Project;
  workflowFile: string;
}

const say = (...lines: string[]): void => console.log(inert(lines.join("\n")));

/** What the entry point knows of the CI system. */
export interface WorkflowWriter {
  workflowFor(settings: { config: Config; configFile: string; branch?: string; keyless?: boolean }): {
    text: string;
    /** What is left for the user to do. */
    steps: string[];
  };
}

export async function init(options: InitOptions, { workflowFor }: WorkflowWriter): Promise<number> {
  const place = await placeOf(options);
  const { root, configFile = CONFIG_FILE, stateFolder } = place;
  if (leavesRepository(configFile)) {
    throw new InputError(`--config: ${options.config} is outside the repository. Give a path inside it.`);
  }
  let found = await survey(root, configFile, options.model);
  const { config } = found.project;
  const wanted = options.draft ? skillsToDraft(found, options.draft) : [];
  say(...describe(found));

  // Before anything is written, so that a missing key leaves no config behind that names the wrong model.
  const drafted = wanted.length > 0 ? await draft(place, found, wanted) : [];
  if (options.draft && wanted.length === 0) say("Nothing to draft: those skills have tasks.");
  if (drafted.length > 0) found = await survey(root, configFile, options.model);
  const { project, library, workflowFile } = found;
  const unread = drafted.filter((file) => !project.suite.answerFiles.includes(file));
  if (unread.length > 0) say(`Add ${listed(unread)} to "tasks:" in ${configFile}, or they will not be read.`);

  say(writeNew(root, configFile, configText(config.model)));
  if (project.suite.tasks.length > 0)
    say(writeNew(root, pinFileOf(configFile), formatPin(config.seed, project.sample)));
  const hadWorkflow = isTaken(root, workflowFile);
  const workflow = workflowFor({ config, configFile, branch: await defaultBranch(root), keyless: options.keyless });
  say(writeNew(root, workflowFile, workflow.text), ...project.notes, "");
  if (project.suite.tasks.length === 0) say(withoutTasks(config));
  if (library.skills.length > 0 && (project.suite.tasks.length > 0 || config.draftTasks > 0)) {
    const cost = await EpisodeRunner.with(config, { stateFolder }, (runner) => typicalCost(runner, project, library));
    say(...describeCost(config, cost));
  }
  const isUsual = configFile === CONFIG_FILE;
  const elsewhere = [
    ...(hadWorkflow ? [`The workflow's step needs this line: with: { config: ${JSON.stringify(configFile)} }`] : []),
    'The config covers the whole repository until its "skills:" and "tasks:" name folders, from the root.',
  ];
  say(
    "",
    ...nextSteps(isUsual ? "" : ` --config ${options.config}`, [...(isUsual ? [] : elsewhere), ...workflow.steps]),
  );
  return wanted.length > 0 && drafted.length === 0 ? EXIT.inconclusive : EXIT.pass;
}

async function survey(root: string, configFile: string, model?: string): Promise<Survey> {
  const revision = await openWorkingTree(root);
  const fresh = configSchema.safeParse({ model: model ?? USUAL_MODEL });
  if (!fresh.success) throw new InputError(`--model: ${fresh.error.issues[0]?.message}`);
  const config = revision.entries.has(configFile) ? await readConfig(revision, configFile) : fresh.data;
  if (model && model !== config.model) {
    throw new InputError(`${configFile} already names ${config.model}. Change "model:" there, or leave out --model.`);
  }
  const project = await projectWith(config, revision, configFile);
  const reading = await readLibrary(revision, await librarySource({ revision, project }));
  refuseEmpty([reading.library], configFile);
  return { ...reading, project, workflowFile: await workflowFileOf(revision) };
}

function describe({ library, omissions, notes, project: { suite } }: Survey): string[] {
  const plugins = unique(library.skills.flatMap((skill) => skill.plugins.map(({ name }) => name)));
  const samples = omissions.filter(({ kind }) => kind === "sample").map(({ path }) => path);
  const lacking = skillsWithoutTasks(library.skills, suite.tasks).map(({ name }) => name);
  const where = plugins.length > 1 ? ` (${plugins.length} plugins, each with its own listing)` : "";
  return [
    `Found ${counted(library.skills.length, "skill")}${where} and ${counted(suite.tasks.length, "task")}.`,
    ...(samples.length > 0 ? [`Left out as templates or fixtures: ${listed(samples, 3)}.`] : []),
    ...notes,
    ...library.invalid.map(leftOutNote),
    ...(suite.tasks.length > 0 && lacking.length > 0
      ? [`No task names ${listed(lacking)}. "init --draft" writes some.`]
      : []),
  ];
}

function skillsToDraft({ library, project }: Survey, names: true | string[]): Skill[] {
  const byName = groupBy(library.skills, ({ name }) => name);
  const chosen = (names === true ? [...byName.keys()] : unique(names)).map((name) => {
    const skill = installedFor(library, name).skills.find((candidate) => candidate.name === name);
    if (!skill)
      throw new InputError(`--draft: there is no skill "${name}". Use one of: ${listed([...byName.keys()], 20)}.`);
    return skill;
  });
  return skillsWithoutTasks(chosen, project.suite.tasks);
}

/** Writes each skill's file as soon as it is tried, so that an interrupted run keeps what it paid for. Gives the files. */
async function draft(
  { root, stateFolder }: CommandPaths,
  { project, library }: Survey,
  skills: Skill[],
): Promise<string[]> {
  const folder = await taskFolderIn(root);
  say(`Drafting tasks for ${counted(skills.length, "skill")} with ${project.config.model}.`);
  async function draftOne(runner: EpisodeRunner, skill: Skill): Promise<string[]> {
    const file = draftFileOf(folder, skill);
    if (isTaken(root, file)) {
      say(`${skill.name}: ${file} is there already. Add "skill: ${skill.name}" to its tasks, or remove it.`);
      return [];
    }
    const { text, kept, dropped } = await draftForSkill(runner, variantOf(project.config, library), skill);
    const result = text
      ? `kept ${counted(kept, "model-written task")}. ${writeNew(root, file, text)}`
      : "kept no task.";
    say(`${skill.name}: ${result}`, ...dropped.map((reason) => indented(reason)));
    return text ? [file] : [];
  }
  return EpisodeRunner.with(project.config, { stateFolder }, async (runner) => {
    const files = await Promise.all(skills.map((skill) => draftOne(runner, skill)));
    const { paidCalls, tokens } = runner.budget.spent;
    say(`Drafting paid for ${counted(paidCalls, "call")} and ${counted(tokens, "token")}.`);
    return files.flat();
  });
}

function withoutTasks({ draftTasks }: Config): string {
  return draftTasks > 0
    ? 'No tasks are needed: the model writes some for each change. "regression-tax keep" saves the useful ones, and "init --draft" writes some for every skill now.'
    : 'With no tasks and "draftTasks: false", a check finds only what needs no model. "init --draft" writes some.';
}

/** `option` is the --config that every command then needs, if any. */
function nextSteps(option: string, inCi: readonly string[]): string[] {
  const steps = [
    `See what your last commits would have got: "regression-tax backtest --commits 5${option}". With --plan it only says what that costs.`,
    `If a model or a key does not work, "regression-tax doctor${option}" says why.`,
    `To try an edit: "regression-tax check --base HEAD${option}".`,
    ...inCi,
  ];
  return ["Next:", ...steps.map((step, index) => `  ${index + 1}. ${step}`)];
}
