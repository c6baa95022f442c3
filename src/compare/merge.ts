import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../errors.ts";
import type { Files, StoredFile } from "../files.ts";
import { git, hidesBranchPoint, mergeBase, resolveCommit } from "../git/command.ts";
import { type ObjectCache, openCommit, openWorkingTree, type Revision, type TreeEntry } from "../git/revision.ts";
import { groupBy, sortBy, unique } from "../lists.ts";

export interface RevisionNames {
  /** The repository's root. */
  root: string;
  /** Gives the config, the tasks and the pin. */
  base: string;
  /** By default, the working tree. */
  head?: string;
  /** Head is known to descend from base, so a shallow clone need not show it. */
  isOnBase?: boolean;
}

export interface MergedRevisions {
  /** Base's tip. */
  tip: Revision;
  /** The tip, but for conflicting files, which are as head found them. */
  base: Revision;
  /** The pull request on top of the tip. */
  head: Revision;
  /** Head's own version of each file whose lines were merged with base's. */
  unmerged: Files;
  conflicts: string[];
}

/** Head is what would be merged. One that is behind base, or unrelated to it, is compared as it is. */
export async function openMerge(names: RevisionNames, cache: ObjectCache = new Map()): Promise<MergedRevisions> {
  const { root } = names;
  const [tip, head] = await Promise.all([
    openCommit(root, names.base, cache),
    names.head === undefined ? openWorkingTree(root, cache) : openCommit(root, names.head, cache),
  ]);
  const [tipCommit, headCommit] = [tip.commit as string, head.commit ?? (await resolveCommit(root, "HEAD"))];
  const common = tipCommit === headCommit ? tipCommit : await mergeBase(root, tipCommit, headCommit);
  if (common === undefined && !names.isOnBase && (await hidesBranchPoint(root, tipCommit, headCommit))) {
    throw new InputError(
      'This clone is too shallow to show where head branched off, so what base gained since would count against it. Run "git fetch --unshallow".',
    );
  }
  if (common === undefined || common === tip.commit || common === head.commit) {
    return { tip, base: tip, head, unmerged: new Map(), conflicts: [] };
  }
  const ancestor = await openCommit(root, common, cache);
  // Where base moved a file that head edits, git takes the edit along.
  const isLost = (path: string): boolean =>
    !tip.entries.has(path) && head.entries.has(path) && !isSame(ancestor.entries.get(path), head.entries.get(path));
  const lost = new Set([...ancestor.entries.keys()].filter(isLost));
  const moves = lost.size > 0 ? (await movesBetween(root, common, tipCommit)).filter(([from]) => lost.has(from)) : [];
  return merge(tip, moved(ancestor, moves), moved(head, moves));
}

type Move = [from: string, to: string];

async function movesBetween(root: string, from: string, to: string): Promise<Move[]> {
  const output = await git(root, [
    "diff-tree",
    "-r",
    "-z",
    "--find-renames",
    "--diff-filter=R",
    "--name-status",
    from,
    to,
  ]);
  return [...output.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, old, fresh]) => [old, fresh] as Move);
}

function moved(revision: Revision, moves: readonly Move[]): Revision {
  if (moves.length === 0) return revision;
  const sources = new Map(moves.map(([from, to]) => [to, from]));
  return overlay(revision, moves.flat(), {
    entries: new Map(moves.map(([from, to]) => [to, revision.entries.get(from) as TreeEntry])),
    async read(paths, checkSize) {
      const wanted = [...paths].filter((path) => sources.has(path));
      const files = await revision.read(
        wanted.map((path) => sources.get(path) as string),
        checkSize,
      );
      return new Map(wanted.map((path) => [path, files.get(sources.get(path) as string) as StoredFile]));
    },
  });
}

/** A file that differs from git's index has no object, and is the same as no other. */
const isSame = (a?: TreeEntry, b?: TreeEntry): boolean =>
  a && b ? a.kind === b.kind && a.object !== undefined && a.object === b.object : a === b;

/** File by file, so that it serves the working tree too and writes nothing to the repository. */
async function merge(tip: Revision, ancestor: Revision, head: Revision): Promise<MergedRevisions> {
  const differs = (path: string, a: Revision, b: Revision): boolean =>
    !isSame(a.entries.get(path), b.entries.get(path));
  const own = unique([...ancestor.entries.keys(), ...head.entries.keys()]).filter(
    (path) => differs(path, ancestor, head) && differs(path, tip, head),
  );
  const contested = own.filter((path) => differs(path, ancestor, tip));
  const versions = await Promise.all([head, ancestor, tip].map((revision) => revision.read(contested)));
  const merged = new Map<string, StoredFile>();
  for (const path of contested) {
    const files = versions.flatMap((version) => version.get(path) ?? []);
    const file = files.length === 3 ? await mergeLines(files as [StoredFile, StoredFile, StoredFile]) : undefined;
    if (file) merged.set(path, file);
  }
  const conflicts = contested.filter((path) => !merged.has(path));
  const submodules = new Map(tip.submodules);
  for (const [path, commit] of head.submodules ?? []) {
    if (commit !== ancestor.submodules?.get(path)) submodules.set(path, commit);
  }
  return {
    tip,
    base: conflicts.length > 0 ? overlay(tip, conflicts, ancestor) : tip,
    head: {
      ...overlay(overlay(tip, own, head), [...merged.keys()], inMemory(merged)),
      commit: head.commit,
      submodules,
    },
    unmerged: new Map([...(versions[0] as Files)].filter(([path]) => merged.has(path))),
    conflicts,
  };
}

/** Undefined where the two edits conflict. */
async function mergeLines(
  files: [head: StoredFile, ancestor: StoredFile, tip: StoredFile],
): Promise<StoredFile | undefined> {
  const [head, ancestor, tip] = files;
  const folder = mkdtempSync(join(tmpdir(), "regression-tax-merge-"));
  try {
    for (const [index, { bytes }] of files.entries()) writeFileSync(join(folder, String(index)), bytes);
    const bytes = await git(folder, ["merge-file", "--stdout", "--quiet", "0", "1", "2"]).catch(() => undefined);
    const { executable } = head.executable === ancestor.executable ? tip : head;
    return bytes && { bytes: new Uint8Array(bytes), executable };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const inMemory = (files: Files): Revision => ({
  entries: new Map([...files].map(([path, { executable }]) => [path, { kind: executable ? "executable" : "file" }])),
  read: async (paths) => new Map([...paths].map((path) => [path, files.get(path) as StoredFile])),
});

/** `under`, with `paths` as `over` has or lacks them. */
function overlay(under: Revision, paths: readonly string[], over: Revision): Revision {
  const replaced = new Set(paths);
  const entries = [
    ...[...under.entries].filter(([path]) => !replaced.has(path)),
    ...[...over.entries].filter(([path]) => replaced.has(path)),
  ];
  return {
    ...under,
    entries: new Map(sortBy(entries, ([path]) => path)),
    async read(wanted, checkSize) {
      const all = [...wanted];
      const groups = [...groupBy(all, (path) => (replaced.has(path) ? over : under))];
      const parts = await Promise.all(groups.map(([revision, own]) => revision.read(own, checkSize)));
      const found = new Map(parts.flatMap((files) => [...files]));
      return new Map(all.filter((path) => found.has(path)).map((path) => [path, found.get(path) as StoredFile]));
    },
  };
}
