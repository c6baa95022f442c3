import { posix } from "node:path";
import picomatch from "picomatch";
import { MOST_WORKSPACE_BYTES } from "../agents/sandbox/sandbox.ts";
import { messageOf } from "../errors.ts";
import type { Files, StoredFile } from "../files.ts";
import type { Revision, SizeCheck } from "../git/revision.ts";
import { sizeLimit } from "../input/sizes.ts";
import { errorAt } from "../input/text.ts";
import { isInEvals, skillFilesUnder } from "../library/layout.ts";
import { parseSkillFile } from "../library/skill.ts";
import { isSkillFile, skillFileIn } from "../library/skill-file.ts";
import { openTree, type Tree } from "../library/tree.ts";
import { groupBy, unique } from "../lists.ts";
import { enclosingFolder, foldersAbove, indexPaths } from "../paths.ts";

export const checkTaskFile = sizeLimit(16, "a task file", "Split it, or move its data into the tasks' files.");

export const checkInputs = sizeLimit(MOST_WORKSPACE_BYTES / 2 ** 20, "a task's files", "Give the task less data.");

/** Every task's files are held in memory, and one git process gives up to 512 MiB. */
const checkSuite = sizeLimit(
  500,
  "all tasks and their files",
  'Give them less data, or narrow "tasks:" in the config.',
);

const LONGEST_GLOB = 4096;

interface Batch {
  checks: Map<string, SizeCheck>;
  /** Why a file was not read. */
  refusals: Map<string, Error>;
  files: Promise<Files>;
}

/** A revision as the task formats ask about it. Only `filesAt` knows of symbolic links. */
export class SuiteFiles {
  readonly paths: readonly string[];
  readonly skillFolders: ReadonlySet<string>;
  readonly under: (folder: string) => string[];
  readonly #revision: Revision;
  readonly #skillsByName: Map<string, string[]>;
  readonly #files = new Map<string, Promise<StoredFile>>();
  readonly #names = new Map<string, Promise<string>>();
  #realSkills?: (folder: string) => string[];
  #linked?: Promise<Tree>;
  #batch?: Batch;
  #bytes = 0;

  constructor(revision: Revision) {
    this.#revision = revision;
    this.paths = [...revision.entries.keys()].filter((path) => this.has(path));
    this.under = indexPaths(this.paths);
    this.skillFolders = new Set(this.paths.filter(isSkillFile).map(posix.dirname));
    this.#skillsByName = groupBy(this.skillFolders, (folder) => posix.basename(folder));
  }

  has(path: string): boolean {
    return (this.#revision.entries.get(path)?.kind ?? "link") !== "link";
  }

  /** The files that a glob, or a plain path, stands for. */
  matching(glob: string): string[] {
    if (this.has(glob)) return [glob];
    if (glob.length > LONGEST_GLOB) return [];
    const isMatch = picomatch(glob, { dot: true });
    const { base, negated } = picomatch.scan(glob, { unescape: true });
    return this.under((!negated && base) || ".").filter((path) => isMatch(path));
  }

  /** `path` must exist. Reads that are asked for together share one git process. */
  read(path: string, checkSize = checkInputs): Promise<StoredFile> {
    let file = this.#files.get(path);
    if (!file) {
      this.#batch ??= this.#startBatch();
      this.#batch.checks.set(path, checkSize);
      const { files, refusals } = this.#batch;
      file = files.then((read) => read.get(path) ?? Promise.reject(refusals.get(path)));
      // Its caller may fail for another reason before it waits for this.
      file.catch(() => {});
      this.#files.set(path, file);
    }
    return file;
  }

  #startBatch(): Batch {
    const [checks, refusals]: [Batch["checks"], Batch["refusals"]] = [new Map(), new Map()];
    const files = new Promise(setImmediate).then(() => {
      this.#batch = undefined;
      return this.#readThoseThatFit({ checks, refusals });
    });
    return { checks, refusals, files };
  }

  /** A file that is too large is refused alone, and those that were asked for with it are read. */
  async #readThoseThatFit({ checks, refusals }: Omit<Batch, "files">): Promise<Files> {
    const paths = [...checks.keys()].filter((path) => !refusals.has(path));
    const [refusedBefore, bytesBefore] = [refusals.size, this.#bytes];
    try {
      return await this.#revision.read(paths, (path, bytes) => {
        try {
          checks.get(path)?.(path, bytes);
          checkSuite(`The files up to ${path}`, this.#bytes + bytes);
          this.#bytes += bytes;
        } catch (error) {
          refusals.set(path, errorAt({ file: path, line: 1 }, messageOf(error).replace(`${path}: `, "")));
        }
        // Every size is known by the last file, and nothing is read yet.
        if (path === paths.at(-1) && refusals.size > refusedBefore) throw new Error("Some files are too large.");
      });
    } catch (error) {
      if (refusals.size === refusedBefore) throw error;
      this.#bytes = bytesBefore;
      return this.#readThoseThatFit({ checks, refusals });
    }
  }

  /** The folder of the skill that holds `path`, or else of the one that is named like a folder above it. */
  skillFolderOf(path: string): string | undefined {
    const enclosing = enclosingFolder(path, this.skillFolders);
    if (enclosing) return enclosing;
    const parts = posix.dirname(path).split("/");
    return parts
      .toReversed()
      .map((part) => this.skillFolderNamed(part, parts))
      .find(Boolean);
  }

  /** Of several such folders, the one with the most of `hints` in its path. */
  skillFolderNamed(name: string, hints: readonly string[] = []): string | undefined {
    const shared = (folder: string): number => folder.split("/").filter((part) => hints.includes(part)).length;
    return this.#skillsByName.get(name)?.toSorted((a, b) => shared(b) - shared(a))[0];
  }

  /** The folder of the one skill in the nearest folder above `path` that has any. Copies for other agents count once. */
  onlySkillNear(path: string): string | undefined {
    this.#realSkills ??= indexPaths(skillFilesUnder(".", this.paths));
    const files =
      foldersAbove(path)
        .map(this.#realSkills)
        .find((found) => found.length > 0) ?? [];
    const folders = files.map(posix.dirname);
    return unique(folders.map((folder) => posix.basename(folder))).length === 1 ? folders[0] : undefined;
  }

  /**
   * The file at `path` or the files under it, each with where its content is. Links within the repository are followed, but not
   * into a skill, since both sides would then find base's text in their workspace.
   */
  async filesAt(path: string): Promise<[path: string, content: string][]> {
    this.#linked ??= openTree(this.#revision);
    const isInSkill = (real: string): boolean =>
      !isInEvals(real) && enclosingFolder(real, this.skillFolders) !== undefined;
    return [...(await this.#linked).filesAt(path)].filter(([seen, real]) => seen === real || !isInSkill(real));
  }

  /** Whether `path` leads through a link or into a submodule, and so may well exist in a checkout. */
  isElsewhere(path: string): boolean {
    const { entries, submodules } = this.#revision;
    return [path, ...foldersAbove(path)].some((one) => entries.get(one)?.kind === "link" || submodules?.has(one));
  }

  /** The name in the front matter, which need not be the folder's. */
  skillName(folder: string): Promise<string> {
    const path = skillFileIn(folder);
    const name =
      this.#names.get(folder) ??
      this.read(path).then((file) => {
        const skill = parseSkillFile(path, file);
        return "name" in skill ? skill.name : posix.basename(folder);
      });
    this.#names.set(folder, name);
    return name;
  }
}
