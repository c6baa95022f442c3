import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Files, isBinary, type StoredFile, textOf, withUnixLineEnds } from "../files.ts";
import { sortBy, unique } from "../lists.ts";
import { enclosingFolder } from "../paths.ts";
import { git, resolveCommit, settingOf } from "./command.ts";
import { type EntryKind, entryOnDisk, fromDisk, readFromDisk, sizeOnDisk } from "./disk.ts";
import { readObjects, sizesOf } from "./objects.ts";

export interface TreeEntry {
  kind: EntryKind;
  /** Absent for a file that differs from git's index. */
  object?: string;
  /** Git would store its CRLF as LF, if it is text. */
  convertsLineEnds?: boolean;
}

/** The files of a commit or of the working tree. Nothing is checked out, and no link is followed. */
export interface Revision {
  /** Absent for the working tree. */
  commit?: string;
  /** In order of their paths. */
  entries: ReadonlyMap<string, TreeEntry>;
  /** Each one's commit by its path. Their files are in other repositories, and are not among the entries. */
  submodules?: ReadonlyMap<string, string | undefined>;
  /** Leaves out paths that do not exist. A link's content is its target. */
  read(paths: Iterable<string>, checkSize?: SizeCheck): Promise<Files>;
}

/** Hears of each file before any is read, and may throw. */
export type SizeCheck = (path: string, bytes: number) => void;

/** Revisions that share one read each object once, and get the same `StoredFile`, so it is parsed and hashed once too. */
export type ObjectCache = Map<string, StoredFile>;

const KINDS: Record<string, EntryKind> = { "100644": "file", "100755": "executable", "120000": "link" };
const SUBMODULE = "160000";

export async function openCommit(root: string, name: string, cache: ObjectCache = new Map()): Promise<Revision> {
  const commit = await resolveCommit(root, name);
  const { entries, submodules } = parseEntries(await git(root, ["ls-tree", "-r", "-z", commit]), 2);
  return { commit, submodules, ...revisionOf(root, entries, cache) };
}

/** Includes untracked files, and leaves out ignored ones. Modes and line ends are those that git would commit. */
export async function openWorkingTree(root: string, cache: ObjectCache = new Map()): Promise<Revision> {
  const [staged, touched, fileMode, autocrlf] = await Promise.all([
    git(root, ["ls-files", "-z", "--stage"]),
    git(root, ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--exclude=/.regression-tax/"]),
    settingOf(root, "core.fileMode"),
    settingOf(root, "core.autocrlf"),
  ]);
  const asCommitted = (path: string, { kind }: TreeEntry): TreeEntry => {
    if (kind === "link") return { kind };
    const staged = entries.get(path)?.kind === "executable" ? "executable" : "file";
    return {
      kind: fileMode === "false" ? staged : kind,
      convertsLineEnds: autocrlf === "true" || autocrlf === "input",
    };
  };
  const { entries, submodules } = parseEntries(staged, 1);
  // Where a link or a file has taken a folder's place, the index still lists the folder's files.
  const fresh = new Set<string>();
  const isBuried = (path: string): boolean => fresh.size > 0 && enclosingFolder(path, fresh) !== undefined;
  for (const path of records(touched).sort()) {
    const entry = isBuried(path) ? undefined : entryOnDisk(join(root, path));
    if (entry && !entries.has(path)) fresh.add(path);
    if (entry) entries.set(path, asCommitted(path, entry));
    else entries.delete(path);
  }
  const present = [...entries].filter(([path]) => !isBuried(path));
  return { submodules, ...revisionOf(root, present, cache) };
}

/** A folder that need not be in any repository. */
export function openFolder(root: string): Revision {
  const entriesIn = (folder: string): [string, TreeEntry][] =>
    fromDisk(join(root, folder), (path) => readdirSync(path, { withFileTypes: true })).flatMap((child) => {
      const path = folder + child.name;
      if (child.name === ".git" || child.name === "node_modules") return [];
      if (child.isDirectory()) return entriesIn(`${path}/`);
      const entry = entryOnDisk(join(root, path));
      return entry ? [[path, entry]] : [];
    });
  return revisionOf(root, entriesIn(""), new Map());
}

export async function readText(revision: Revision, path: string, checkSize?: SizeCheck): Promise<string | undefined> {
  const file = (await revision.read([path], checkSize)).get(path);
  return file && textOf(file);
}

/** The revision, and a test of whether another would have given the same to all that has been asked of this one. */
export function watched(revision: Revision): { revision: Revision; agreesWith(other: Revision): boolean } {
  const asked = new Set<string>();
  const read: Revision["read"] = (paths, checkSize) => {
    const all = [...paths];
    for (const path of all) asked.add(path);
    return revision.read(all, checkSize);
  };
  const agreesWith = ({ entries }: Revision): boolean =>
    entries.size === revision.entries.size &&
    [...revision.entries].every(([path, { kind, object }]) => {
      const other = entries.get(path);
      return other?.kind === kind && (!asked.has(path) || (object !== undefined && other.object === object));
    });
  return { revision: { ...revision, read }, agreesWith };
}

const records = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);

function parseEntries(
  output: Buffer,
  objectField: number,
): { entries: Map<string, TreeEntry> } & Pick<Revision, "submodules"> {
  const entries = new Map<string, TreeEntry>();
  const submodules = new Map<string, string | undefined>();
  for (const record of records(output)) {
    const tab = record.indexOf("\t");
    const fields = record.slice(0, tab).split(" ");
    const kind = KINDS[fields[0] ?? ""];
    if (kind) entries.set(record.slice(tab + 1), { kind, object: fields[objectField] });
    else if (fields[0] === SUBMODULE) submodules.set(record.slice(tab + 1), fields[objectField]);
  }
  return { entries, submodules };
}

function revisionOf(root: string, unordered: Iterable<[string, TreeEntry]>, cache: ObjectCache): Revision {
  const entries = new Map(sortBy(unordered, ([path]) => path));
  async function read(paths: Iterable<string>, checkSize?: SizeCheck): Promise<Files> {
    const wanted = [...paths].flatMap((path) => {
      const entry = entries.get(path);
      return entry ? [{ path, ...entry, key: `${entry.kind} ${entry.object}` }] : [];
    });
    const lacking = unique(wanted.flatMap(({ object, key }) => (object && !cache.has(key) ? [object] : [])));
    if (checkSize) {
      const sizes = await sizesOf(root, lacking);
      for (const { path, object, key } of wanted) {
        checkSize(path, cache.get(key)?.bytes.length ?? sizes.get(object) ?? sizeOnDisk(join(root, path)));
      }
    }
    const objects = await readObjects(root, lacking);
    const files = new Map<string, StoredFile>();
    for (const { path, kind, object, key, convertsLineEnds } of wanted) {
      const file = cache.get(key) ?? {
        bytes: objects.get(object) ?? readFromDisk(join(root, path), kind),
        executable: kind === "executable",
      };
      if (object) cache.set(key, file);
      files.set(path, convertsLineEnds && !isBinary(file) ? { ...file, bytes: withUnixLineEnds(file.bytes) } : file);
    }
    return files;
  }
  return { entries, read };
}
