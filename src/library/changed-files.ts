// A change, file by file.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { groupBy, sortBy, unique } from "../lists.ts";
import { isWithin } from "../paths.ts";
import { type ComponentChange, changedComponent, compareLibraries } from "./changes.ts";
import type { Component } from "./component.ts";
import { contentDigest, type Library } from "./library.ts";
import { showsInComponents } from "./manifests.ts";

export interface ChangedFile {
  /** On head, or on base for a deleted file. */
  path: string;
  kind: "added" | "edited" | "deleted";
  /** Its path on base, where that differs. */
  from?: string;
  /** Those whose own file it is, first, and those that reach it. As head has them, or as base did if they are gone. */
  components: Component[];
  /** Whether it is the first component's own file. */
  isMain: boolean;
  /** The keys of a component's front matter or JSON that differ. For an added or deleted one, all of them. */
  keys: string[];
  /** Whether anything else in it differs. */
  body: boolean;
  /** Set where the text is the same. */
  form?: "mode" | "line ends";
  /** A manifest whose whole change shows in the components that it adds, removes or renames. */
  onlyInstalls: boolean;
}

/**
 * Saving a file again is no change, and nor is moving it along with its skill. Given the `revisions`, a file that git
 * has unchanged is left out too, though a component began or ceased to name it.
 */
export function changedFiles(
  base: Library,
  head: Library,
  revisions?: Record<"base" | "head", Pick<Revision, "entries">>,
): ChangedFile[] {
  const changes = compareLibraries(base, head);
  const isSameInGit = ({ path, isMain, from }: ChangedFile): boolean => {
    const [before, after] = [revisions?.base.entries.get(path), revisions?.head.entries.get(path)];
    return !isMain && !from && before?.object !== undefined && isDeepStrictEqual(before, after);
  };
  const all = [...changes.flatMap(mainFileOf), ...changes.flatMap((change) => otherFilesOf(change, base, head))];
  // CLAUDE.md is often a link to AGENTS.md, and the two are then one file.
  const realPath = ({ path }: ChangedFile): string => head.installation.aliases?.get(path) ?? path;
  const realFirst = sortBy(all, (file) => Number(realPath(file) !== file.path));
  const files = [...groupBy(realFirst, realPath).values()].map((same) => ({
    ...(same[0] as ChangedFile),
    components: unique(same.flatMap(({ components }) => components)),
  }));
  return sortBy(
    files.filter((file) => !isSameInGit(file)),
    ({ path }) => path,
  );
}

function keysOf(component?: Component): Record<string, unknown> {
  if (!component) return {};
  const { name, named, description, described, fields } = component;
  return { ...(named && { name }), ...(described && { description }), ...fields };
}

function mainFileOf(change: ComponentChange): ChangedFile[] {
  const { base, head } = change;
  const component = changedComponent(change);
  const [before, after] = [keysOf(base), keysOf(head)];
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  const wording = (one?: Component): string => [one?.body ?? "", ...(one?.comments ?? [])].join("\n");
  const body = wording(base) !== wording(head);
  const from = base && base.path !== component.path ? base.path : undefined;
  if (base && head && keys.length === 0 && !body && !from) return [];
  const onlyInstalls =
    component.kind === "manifest" && keys.every((key) => showsInComponents(component.path, key, [before, after]));
  const kind = change.kind === "renamed" ? "edited" : change.kind;
  return [{ path: component.path, kind, from, components: [component], isMain: true, keys, body, onlyInstalls }];
}

/** Each file that a component reaches on either side, with its path on both. A skill's own files move with its folder. */
export function resourcePairs({ base, head }: ComponentChange): { before: string; after: string }[] {
  const moved = (path: string, from?: Component, to?: Component): string =>
    from?.kind === "skill" && to && isWithin(path, from.folder)
      ? posix.join(to.folder, posix.relative(from.folder, path))
      : path;
  const pairs = [
    ...(base?.resources ?? []).map((before) => ({ before, after: moved(before, base, head) })),
    ...(head?.resources ?? []).map((after) => ({ before: moved(after, head, base), after })),
  ];
  return [...new Map(pairs.map((pair) => [pair.after, pair])).values()];
}

function otherFilesOf(change: ComponentChange, base: Library, head: Library): ChangedFile[] {
  return resourcePairs(change).flatMap(({ before, after }): ChangedFile[] => {
    const [old, fresh] = [base.files.get(before), head.files.get(after)];
    if (old && fresh && contentDigest(before, old) === contentDigest(after, fresh)) return [];
    const form = old && fresh ? formOf(old, fresh) : undefined;
    // Some tools set the executable bit on every file that they save.
    if (form && /\.(md|txt)$/i.test(after)) return [];
    return [
      {
        path: fresh ? after : before,
        kind: old && fresh ? "edited" : fresh ? "added" : "deleted",
        from: old && fresh && before !== after ? before : undefined,
        components: [changedComponent(change)],
        isMain: false,
        keys: [],
        body: true,
        form,
        onlyInstalls: false,
      },
    ];
  });
}

/** What differs between two files whose text is the same. */
function formOf(old: StoredFile, fresh: StoredFile): ChangedFile["form"] {
  if (Buffer.compare(old.bytes, fresh.bytes) === 0) return old.executable === fresh.executable ? undefined : "mode";
  const isSameText = !isBinary(old) && !isBinary(fresh) && textOf(old) === textOf(fresh);
  return isSameText && old.bytes.includes(0x0d) !== fresh.bytes.includes(0x0d) ? "line ends" : undefined;
}
