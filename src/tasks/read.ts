import { digest } from "../digest.ts";
import { InputError, messageOf } from "../errors.ts";
import { textOf } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { errorAt } from "../input/text.ts";
import { groupBy, sortBy } from "../lists.ts";
import { enclosingFolder, isWithin } from "../paths.ts";
import { asStep, chainOf } from "./chain.ts";
import { type FoundFile, findTaskFiles, IGNORED_FILES, looksLikeTasks, type TaskSource } from "./find.ts";
import type { ChainDraft, TaskDraft, TaskFormat } from "./formats/format.ts";
import { FORMATS } from "./formats/index.ts";
import { graderOf } from "./graders/index.ts";
import { answerKeyPaths, inOrder, readAnswerKey, readInputs } from "./inputs.ts";
import { checkTaskFile, SuiteFiles } from "./suite-files.ts";
import { counts, type Task, taskDigest } from "./task.ts";
import { type IgnoredPart, type ReadingLog, TaskFile } from "./task-file.ts";
import { describeUnreadable, placesOf, type UnreadableTask, unreadableFrom } from "./unreadable.ts";

export type { TaskSource };

export interface Suite {
  tasks: Task[];
  /** The files that define tasks or hold their answers. */
  answerFiles: string[];
  /** The parts of these tasks that are not supported. */
  notes: string[];
  /** What is left out of `tasks`, in the order of the files. */
  unreadable: UnreadableTask[];
}

/** A command needs tasks, and there are none. */
export class NoTasksError extends InputError {}

type AnyDraft = TaskDraft | ChainDraft;

interface FileReading extends ReadingLog {
  path: string;
  drafts: AnyDraft[];
  strictIds?: boolean;
  isGuess?: boolean;
}

const KNOWN = FORMATS.map((format) => format.name).join(", ");

const isChain = (draft: AnyDraft): draft is ChainDraft => "steps" in draft;

const writtenIn = (draft: AnyDraft): TaskDraft[] =>
  isChain(draft) ? draft.steps.flatMap((step) => ("task" in step ? [] : step)) : [draft];

/** Throws only where the config names files that are not there. A task that cannot be read is left out, and listed. */
export async function readSuite(revision: Revision, source: TaskSource): Promise<Suite> {
  const tree = new SuiteFiles(revision);
  const found = await Promise.all(findTaskFiles(tree, source).map((file) => readFound(tree, file)));
  const readings = withoutInputs(withoutParts(found.flatMap((reading) => reading ?? [])));
  const unreadable = readings.flatMap((reading) => reading.unreadable);
  const repeats = repeatedIds(readings.flatMap((reading) => (reading.strictIds ? reading.drafts : [])));
  const drafts = readings.flatMap((reading) => reading.drafts);
  const answers = new Set([
    // A guess that no format reads may be a part of a skill.
    ...readings.flatMap(({ path, isGuess, drafts }) => (isGuess && drafts.length === 0 ? [] : path)),
    ...readings.flatMap((reading) => reading.included),
    ...drafts
      .flatMap(writtenIn)
      .flatMap(answerKeyPaths)
      .map(([, path]) => path),
  ]);

  async function completeEach<T extends AnyDraft>(some: T[], work: (draft: T) => Promise<Task>): Promise<Task[]> {
    const tasks = some.map((draft) =>
      (repeats.has(draft) ? Promise.reject(repeats.get(draft)) : work(draft)).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        const skill = writtenIn(draft).at(-1)?.skill;
        unreadable.push(unreadableFrom(error, { ...draft.source, id: draft.id, skill }));
        return [];
      }),
    );
    return (await Promise.all(tasks)).flat();
  }

  const singles = drafts.filter((draft): draft is TaskDraft => !isChain(draft));
  const single = withUniqueIds(await completeEach(singles, (draft) => complete(tree, draft, answers)));
  const byId = new Map(single.flatMap((task) => [task.idByPlace ?? task.id, task.id].map((id) => [id, task] as const)));
  const chains = await completeEach(drafts.filter(isChain), (draft) => completeChain(tree, draft, answers, byId));
  const guesses = new Set(readings.flatMap(({ path, isGuess }) => (isGuess ? path : [])));
  // It may be sound for its own tool, as a part that a script joins with others is.
  for (const task of unreadable) if (task.kind === "mistake" && guesses.has(task.file)) task.kind = "unsupported";
  return {
    tasks: withUniqueIds([...single, ...chains]),
    answerFiles: [...answers],
    notes: summarise(readings.flatMap((reading) => reading.notes)),
    unreadable: sortBy(
      sortBy(unreadable, ({ line }) => line),
      ({ file }) => file,
    ),
  };
}

/** For a command that can do nothing without tasks. */
export function noTasksError(suite: Suite, configFile: string): NoTasksError {
  const advice = `No tasks were found. Run "regression-tax init --draft" to have a model write some, write evals/tasks.yml, or set "tasks:" in ${configFile}. ${IGNORED_FILES}`;
  return new NoTasksError([advice, ...describeUnreadable(suite.unreadable)].join("\n"));
}

/** A file that another one includes is read as a part of that one only. Of two that include each other, the first is read. */
function withoutParts(readings: readonly FileReading[]): FileReading[] {
  const parts = new Set<string>();
  for (const { path, included } of readings) {
    if (!parts.has(path)) for (const other of included) if (other !== path) parts.add(other);
  }
  return readings.filter(({ path }) => !parts.has(path));
}

/** A file that was only a guess is no task file if a task gives it to the agent. */
function withoutInputs(readings: readonly FileReading[]): FileReading[] {
  const drafts = readings.flatMap((reading) => reading.drafts.flatMap(writtenIn));
  const given = new Set(
    drafts.flatMap(({ inputs, source }) =>
      inputs.flatMap((input) => ("from" in input ? input.from : [])).filter((from) => !isWithin(source.file, from)),
    ),
  );
  return readings.filter(({ path, isGuess }) => !isGuess || !(given.has(path) || enclosingFolder(path, given)));
}

const unknownFormat = (path: string, reason = `Its format is none of these: ${KNOWN}.`): FileReading => ({
  path,
  drafts: [],
  included: [],
  notes: [],
  unreadable: [{ file: path, line: 1, kind: "unknown format", reason }],
});

/** A guess from which no task comes is another tool's file, whatever a format found wrong with it. */
async function readFound(tree: SuiteFiles, { path, isGuess }: FoundFile): Promise<FileReading | undefined> {
  if (!isGuess) return readFile(tree, path);
  if (!looksLikeTasks(await tree.read(path, checkTaskFile).then(textOf, () => ""))) return undefined;
  if (/\.[ct]sv$/.test(path)) {
    return {
      ...unknownFormat(path, 'This table may be data. If it holds tasks, add it to "tasks:" in the config.'),
      isGuess,
    };
  }
  const reading = await readFile(tree, path);
  const isForeign = reading.drafts.length === 0 && reading.unreadable.some(({ kind }) => kind === "mistake");
  return { ...(isForeign ? unknownFormat(path) : reading), isGuess };
}

/** Other tools have a `prompt.md` or `task.toml` too, and it is no mistake that these are not YAML. */
function formatOf(file: TaskFile): TaskFormat | undefined {
  const isData = /\.(ya?ml|jsonl?|ndjson|[ct]sv)$/i.test(file.path);
  try {
    return FORMATS.find((format) => format.claims(file));
  } catch (error) {
    if (error instanceof InputError && !isData) return undefined;
    throw error;
  }
}

async function readFile(tree: SuiteFiles, path: string): Promise<FileReading> {
  const log: ReadingLog = { included: [], notes: [], unreadable: [] };
  const top = { file: path, line: 1 };
  try {
    const file = await TaskFile.open(tree, path, log);
    const format = formatOf(file);
    if (!format) return unknownFormat(path, file.text.trim() ? undefined : "The file is empty.");
    const drafts = (await format.read(file)).filter((draft) => {
      if (
        isChain(draft)
          ? draft.steps.some((step) => "task" in step || step.checks.some(counts))
          : draft.checks.some(counts)
      )
        return true;
      const reason = "It has no check that counts and can be graded here.";
      log.unreadable.push({
        ...draft.source,
        id: draft.id,
        skill: writtenIn(draft).at(-1)?.skill,
        kind: "unsupported",
        reason,
      });
      return false;
    });
    return { ...log, path, drafts, strictIds: format.strictIds };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const folder = tree.skillFolderOf(path);
    log.unreadable.push(unreadableFrom(error, { ...top, skill: folder && (await tree.skillName(folder)) }));
    return { ...log, path, drafts: [] };
  }
}

async function complete(tree: SuiteFiles, draft: TaskDraft, answers: ReadonlySet<string>): Promise<Task> {
  const { inputs: _, critical = false, ...task } = draft;
  const files = await readInputs(tree, draft, answers);
  const answerKey = await readAnswerKey(tree, draft);
  for (const check of task.checks) {
    await graderOf(check)
      .verify?.(check.spec, answerKey)
      .catch((error: unknown) => {
        throw errorAt(task.source, `${check.kind}: ${messageOf(error)}`);
      });
  }
  return { ...task, critical, files, answerKey };
}

async function completeChain(
  tree: SuiteFiles,
  { steps, ...frame }: ChainDraft,
  answers: ReadonlySet<string>,
  tasks: ReadonlyMap<string, Task>,
): Promise<Task> {
  const links = steps.map(async (step) => {
    if (!("task" in step)) return complete(tree, step, answers);
    const task = tasks.get(step.task);
    if (task) return asStep(task);
    throw errorAt(step.source, `There is no task "${step.task}" that is not a chain itself. Correct the id.`);
  });
  return chainOf(frame, await inOrder(links));
}

/** The error of each draft whose id an earlier one has. */
function repeatedIds(drafts: readonly AnyDraft[]): Map<AnyDraft, InputError> {
  const repeats = [...groupBy(drafts, (draft) => draft.id)].flatMap(([id, same]) => {
    const reason = `The id "${id}" is used twice, first at ${placesOf(same.slice(0, 1).map(({ source }) => source))}. Give each task its own.`;
    return same.slice(1).map((draft) => [draft, errorAt(draft.source, reason)] as const);
  });
  return new Map(repeats);
}

/**
 * A skill that is copied for several agents brings the same tasks several times, and they count once. Others of one id are
 * told apart by their prompts where possible, so that a task added above them does not move the sample.
 */
function withUniqueIds(tasks: readonly Task[]): Task[] {
  const numbered = (id: string, index: number): string => (index === 0 ? id : `${id} (${index + 1})`);
  return [...groupBy(tasks, (task) => task.id)].flatMap(([id, same]) => {
    if (same.length === 1) return same;
    const distinct = [...groupBy(same, taskDigest).values()].map(([task, ...copies], index) => ({
      ...(task as Task),
      alsoIn: copies.map(({ source }) => source.file),
      idByPlace: numbered(id, index),
    }));
    const byMark = groupBy(distinct, ({ prompt }) => digest(prompt).slice(0, 6));
    return [...byMark].flatMap(([mark, alike]) =>
      alike.map((task, index) => ({ ...task, id: numbered(byMark.size > 1 ? `${id}-${mark}` : id, index) })),
    );
  });
}

const summarise = (notes: readonly IgnoredPart[]): string[] =>
  [...groupBy(notes, (note) => note.message)].map(([message, same]) => `${message}, at ${placesOf(same)}.`);
