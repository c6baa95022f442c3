import { posix } from "node:path";
import * as z from "zod";
import { InputError } from "../errors.ts";
import { type InputDocument, parseInput } from "../input/document.ts";
import { parseJsonLines } from "../input/rows.ts";
import { decodeInput, errorAt, type FileLine, UnsupportedInput } from "../input/text.ts";
import { type KeyPath, MOST_LEVELS, nestsDeeperThan, valueAt } from "../input/values.ts";
import { isInEvals } from "../library/layout.ts";
import { isSkillFile } from "../library/skill-file.ts";
import { isWithin, joined } from "../paths.ts";
import { checkTaskFile, type SuiteFiles } from "./suite-files.ts";
import { type UnreadableTask, unreadableFrom } from "./unreadable.ts";

export interface IgnoredPart extends FileLine {
  message: string;
}

/** What the reading of one task file came across. */
export interface ReadingLog {
  /** The other files that it took tasks or answers from. */
  included: string[];
  notes: IgnoredPart[];
  unreadable: UnreadableTask[];
}

const anyList = z.array(z.unknown());

export const tidyPath = (path: string): string => joined(path.replaceAll("\\", "/"));

/** A file that a format reads, with the means to reach the files that it names. */
export class TaskFile {
  readonly path: string;
  readonly folder: string;
  readonly text: string;
  readonly tree: SuiteFiles;
  readonly log: ReadingLog;
  #document?: InputDocument;

  static async open(tree: SuiteFiles, path: string, log: ReadingLog): Promise<TaskFile> {
    return new TaskFile(tree, path, decodeInput(path, await tree.read(path, checkTaskFile)), log);
  }

  private constructor(tree: SuiteFiles, path: string, text: string, log: ReadingLog) {
    this.tree = tree;
    this.path = path;
    this.folder = posix.dirname(path);
    this.text = text;
    this.log = log;
  }

  /** The text as YAML, JSON or JSON Lines, unless a format has parsed it in its own way. */
  get document(): InputDocument {
    if (!this.#document)
      this.document = (/\.(jsonl|ndjson)$/i.test(this.path) ? parseJsonLines : parseInput)(this.path, this.text);
    return this.#document as InputDocument;
  }

  set document(document: InputDocument) {
    if (nestsDeeperThan(document.value, MOST_LEVELS)) {
      throw document.error([], `This is nested over ${MOST_LEVELS} levels deep, or an alias holds itself. Flatten it.`);
    }
    this.#document = document;
  }

  place(at: KeyPath): FileLine {
    return { file: this.path, line: at.length > 0 ? this.document.lineOf(at) : 1 };
  }

  /** The path from the repository's root of a file that this one names. */
  locate(name: string): string {
    return tidyPath(posix.join(this.folder, name));
  }

  /** Opens another file, and keeps it from the agent. `at` is where it is named. */
  async include(path: string, at: KeyPath = []): Promise<TaskFile> {
    if (!this.tree.has(path)) throw errorAt(this.place(at), `There is no file ${path}. Correct the path.`);
    this.log.included.push(path);
    return TaskFile.open(this.tree, path, this.log);
  }

  /** Keeps from the agent the files, or the folder, that an unsupported check would have used. A skill is never an answer. */
  withhold(name: string): void {
    const glob = this.locate(name.replace(/^file:\/\/|(:[\w.]+|#.*)$/g, ""));
    const paths = [...this.tree.matching(glob), ...(isWithin(this.path, glob) ? [] : this.tree.under(glob))];
    if (!paths.some((path) => isSkillFile(path) && !isInEvals(path))) this.log.included.push(...paths);
  }

  /** Names something that is not supported. Gives no checks, so that a reader can return it in their place. */
  skip(at: KeyPath, what: string): [] {
    this.log.notes.push({ ...this.place(at), message: `Ignored, since it is not supported: ${what}` });
    return [];
  }

  /** To throw for a task that is sound, and that cannot be run here. `need` follows "It needs". */
  unsupported(at: KeyPath, need: string): UnsupportedInput {
    return new UnsupportedInput(this.place(at), `It needs ${need}, which is not supported.`);
  }

  /** Reads the task at `at`. Where that fails, it alone is left out. */
  async readTask<T>(
    at: KeyPath,
    about: Pick<UnreadableTask, "id" | "skill">,
    read: () => T | T[] | Promise<T | T[]>,
  ): Promise<T[]> {
    try {
      return [await read()].flat() as T[];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.log.unreadable.push(unreadableFrom(error, { ...this.place(at), ...about }));
      return [];
    }
  }

  /** Reads each task of the list at `at` by itself. */
  async readTasks<T>(
    at: KeyPath,
    about: (entry: unknown) => Pick<UnreadableTask, "id" | "skill">,
    read: (entry: unknown, at: KeyPath) => T | T[] | Promise<T | T[]>,
  ): Promise<T[]> {
    const entries = this.document.parse(anyList, valueAt(this.document.value, at), at);
    const tasks = entries.map((entry, index) =>
      this.readTask([...at, index], about(entry), () => read(entry, [...at, index])),
    );
    return (await Promise.all(tasks)).flat();
  }

  /** The name of the skill that this file lies in or is filed under. */
  async skill(): Promise<string | undefined> {
    const folder = this.tree.skillFolderOf(this.path);
    return folder && this.tree.skillName(folder);
  }

  /** The name of the skill whose folder is called so, if there is one. `plugin:skill` finds it too. */
  async skillCalled(name?: string): Promise<string | undefined> {
    const folder = name && this.tree.skillFolderNamed(name.replace(/^.*:/, ""), this.path.split("/"));
    return folder ? this.tree.skillName(folder) : undefined;
  }

  /** The skill that the file is named after, as in `tea.json`, `tea-evals.json` or `tea.tasks.yml`. */
  async skillInName(): Promise<string | undefined> {
    const stem = posix.basename(this.path).replace(/\..*/, "");
    return (
      (await this.skillCalled(stem)) ?? this.skillCalled(stem.replace(/([-_](trigger|eval|test|case|querie)s?)+$/, ""))
    );
  }

  /** As far as the layout tells: also the only skill of the plugin, or of the repository. */
  async likelySkill(): Promise<string | undefined> {
    const named = (await this.skill()) ?? (await this.skillInName());
    const only = named ? undefined : this.tree.onlySkillNear(this.path);
    return only ? this.tree.skillName(only) : named;
  }
}
