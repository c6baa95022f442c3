// A change, cut into pieces that can be reverted one by one.
import { diffArrays } from "diff";
import type { Variant } from "../episodes/variant.ts";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { type HarnessEdit, placeOfRule } from "../harness/file.ts";
import { type HarnessRule, rulesOf } from "../harness/schema.ts";
import { resourcePairs } from "../library/changed-files.ts";
import { type ComponentChange, changedComponent } from "../library/changes.ts";
import type { Component } from "../library/component.ts";
import { type KindName, kindOf } from "../library/kinds/index.ts";
import { isScript } from "../library/layout.ts";
import { contentDigest, type Library } from "../library/library.ts";
import { textMoves } from "../library/relations.ts";
import { groupBy, sortBy } from "../lists.ts";
import { isWithin } from "../paths.ts";

const MOST_EDITED_LINES = 2000;

/** A piece of the change that can be reverted by itself. */
export interface RevertiblePart {
  /** Of the component that it belongs to. Absent for a rule of the harness. */
  kind?: KindName;
  /** The name of the skill, command or subagent that it belongs to. */
  skill?: string;
  /**
   * `listing` is what an agent sees before it loads anything: front matter, manifests, and whether a skill exists.
   * `always` is at work in every task, as an instruction file or a hook is.
   */
  scope: "listing" | "body" | "always" | "harness";
  file: string;
  /** On head, counted from 0: where `added` begins, or where `removed` stood. */
  start: number;
  added: readonly string[];
  removed: readonly string[];
  /** Set when the revert puts back or takes away whole files, and the lines are only for show. */
  restores?: ReadonlyMap<string, StoredFile | undefined>;
  /** Set when the revert puts back a script's mode or line ends, and leaves its text. */
  form?: "mode" | "line ends";
  /** Set for lines that were written or dropped as their text moved to another skill. */
  inMovedText?: boolean;
  /** Set for a rule of the harness, whose lines are only for show too. */
  undo?: HarnessEdit;
}

type Hunk = Pick<RevertiblePart, "start" | "added" | "removed">;

export const linesOf = (file?: StoredFile): string[] => (file && !isBinary(file) ? textOf(file).split("\n") : []);

/** The part's first line on head that says something, counted from 1. */
export const lineOf = ({ start, added }: RevertiblePart): number =>
  start +
  1 +
  Math.max(
    0,
    added.findIndex((line) => line.trim() !== ""),
  );

function ownerOf(component: Component): Pick<RevertiblePart, "kind" | "skill" | "scope"> {
  const { kind, name } = component;
  return kindOf(component).onDemand ? { kind, skill: name, scope: "body" } : { kind, scope: "always" };
}

/** One list for each changed component. Within it, smaller reverts come first. */
export function partsOf(changes: readonly ComponentChange[], base: Library, head: Library): RevertiblePart[][] {
  // A file that several components reach is reverted with its own component, or with the first of them.
  const taken = new Set(changes.map((change) => changedComponent(change).path));
  const followsAnother = ({ file }: RevertiblePart): boolean =>
    head.files.has(head.installation.aliases?.get(file) ?? "");
  const groups = changes.map((change) => {
    const component = changedComponent(change);
    if (change.kind === "deleted") return [existence(change, base, head)];
    const others = resourceParts(change, base, head).filter(({ file }) => !taken.has(file));
    for (const { file } of others) taken.add(file);
    const lines = linesOf(head.files.get(component.path));
    if (change.kind === "added") return [...sections(component, lines), ...others, existence(change, base, head)];
    const edits = hunks(linesOf(base.files.get(change.base.path)), lines).map((hunk): RevertiblePart => {
      const owner = ownerOf(component);
      const isListed = hunk.start < component.headerLines || component.kind === "manifest";
      return { ...hunk, ...owner, file: component.path, scope: isListed ? "listing" : owner.scope };
    });
    return [...edits, ...others];
  });
  return groups.map((parts) => parts.filter((part) => !followsAnother(part))).filter((parts) => parts.length > 0);
}

/**
 * After a split or a merge, the lines by which the moved text differs from what it was. Reverting whole hunks would
 * undo the move too, and put the harm down to it.
 */
export function partsInMovedText(base: Library, head: Library): RevertiblePart[] {
  const linesIn = (library: Library, names: readonly string[]): string[] =>
    library.skills.filter(({ name }) => names.includes(name)).flatMap(({ path }) => linesOf(library.files.get(path)));
  const moves = [...textMoves(base, head)];
  return head.skills.flatMap((heir) => {
    const sources = moves.filter(([name, heirs]) => name !== heir.name && heirs.includes(heir.name));
    const old = new Set(["", ...linesIn(base, [heir.name, ...sources.map(([name]) => name)])]);
    const kept = new Set([
      "",
      ...linesIn(
        head,
        sources.flatMap(([, heirs]) => heirs),
      ),
    ]);
    const lines = linesOf(head.files.get(heir.path)).slice(heir.headerLines);
    const all = sources.flatMap(([name]) => {
      const body = base.skills.find((skill) => skill.name === name)?.body.split("\n") ?? [];
      return hunks(body, lines).flatMap(({ start, added, removed }): Hunk[] => {
        const dropped = removed.filter((line) => !kept.has(line));
        const written = added.flatMap((line, index) =>
          old.has(line) ? [] : { start: start + index, added: [line], removed: [] },
        );
        const [first = { start, added: [] }, ...rest] = written;
        return written.length + dropped.length > 0 ? [{ ...first, removed: dropped }, ...rest] : [];
      });
    });
    return sortBy(new Map(all.map((hunk) => [hunk.start, hunk])).values(), ({ start }) => start).map(
      (hunk): RevertiblePart => ({
        ...hunk,
        ...ownerOf(heir),
        file: heir.path,
        start: hunk.start + heir.headerLines,
        inMovedText: true,
      }),
    );
  });
}

/** The part line by line, where that has a meaning. */
export function finerParts(part: RevertiblePart): RevertiblePart[] {
  const { kind, scope, restores, undo, start, added, removed } = part;
  if (restores || undo || (scope === "listing" && kind !== "manifest")) return [part];
  const pieces = (): Hunk[] => {
    if (removed.length === 0) return added.map((line, index) => ({ start: start + index, added: [line], removed }));
    if (added.length === 0) return removed.map((line) => ({ start, added, removed: [line] }));
    if (added.length !== removed.length) return [part];
    return added.map((line, index) => ({
      start: start + index,
      added: [line],
      removed: removed.slice(index, index + 1),
    }));
  };
  const telling = pieces().filter((piece) => [...piece.added, ...piece.removed].join("").trim() !== "");
  return telling.length > 1 ? telling.map((piece) => ({ ...part, ...piece })) : [part];
}

/** With no context lines, so that neighbouring edits stay apart. */
export function hunks(before: string[], after: string[]): Hunk[] {
  const differences = diffArrays(before, after, { maxEditLength: MOST_EDITED_LINES });
  if (!differences) return [{ start: 0, added: after, removed: before }];
  const found: { start: number; added: string[]; removed: string[] }[] = [];
  let line = 0;
  let open: (typeof found)[number] | undefined;
  for (const { value, added, removed } of differences) {
    if (added || removed) {
      if (!open) found.push({ start: line, added: [], removed: [] });
      open = found.at(-1);
      open?.[added ? "added" : "removed"].push(...value);
    } else open = undefined;
    if (!removed) line += value.length;
  }
  // A new last paragraph starts with its blank line, and does not end with the nothing that follows the last line end.
  const last = found.at(-1);
  const isAppended = last?.removed.length === 0 && last.start + last.added.length === after.length;
  if (isAppended && last.added.at(-1) === "" && after[last.start - 1] === "") {
    found[found.length - 1] = { start: last.start - 1, added: ["", ...last.added.slice(0, -1)], removed: [] };
  }
  return found;
}

/** Reverting it takes an added component away, or puts a deleted one back. */
function existence(change: ComponentChange, base: Library, head: Library): RevertiblePart {
  const component = changedComponent(change);
  const { kind, path, folder, resources } = component;
  const lines = linesOf((change.head ? head : base).files.get(path));
  const start = Math.max(
    0,
    lines.findIndex((line) => /^description\s*:/.test(line)),
  );
  const owner = ownerOf(component);
  const shown = owner.skill === undefined ? lines : lines.slice(start, start + 1);
  const own = resources.filter((other) =>
    change.head ? kind === "skill" && isWithin(other, folder) : !head.files.has(other),
  );
  return {
    ...owner,
    scope: owner.skill !== undefined || kind === "manifest" ? "listing" : "always",
    file: path,
    start: owner.skill === undefined ? 0 : start,
    added: change.head ? shown : [],
    removed: change.head ? [] : shown,
    restores: new Map([path, ...own].map((other) => [other, base.files.get(other)])),
  };
}

function sections(component: Component, lines: readonly string[]): RevertiblePart[] {
  const { path, body, headerLines } = component;
  if (body === "") return [];
  const starts = [...lines.keys()].filter(
    (index) => index === headerLines || (index > headerLines && /^#{1,6} /.test(lines[index] ?? "")),
  );
  return starts
    .map((start, index): RevertiblePart => {
      // The last entry is what follows the final line end, and must stay.
      const added = lines.slice(start, starts[index + 1] ?? (lines.at(-1) === "" ? -1 : undefined));
      return { ...ownerOf(component), file: path, start, added, removed: [] };
    })
    .filter(({ added }) => added.join("").trim() !== "");
}

export const hasWindowsLineEnds = ({ bytes }: StoredFile): boolean => Buffer.from(bytes).includes("\r\n");

function resourceParts(change: ComponentChange, base: Library, head: Library): RevertiblePart[] {
  return resourcePairs(change).flatMap(({ before, after: file }): RevertiblePart[] => {
    const [old, fresh] = [base.files.get(before), head.files.get(file)];
    const part = { ...ownerOf(changedComponent(change)), file };
    if (old && fresh && contentDigest(before, old) === contentDigest(file, fresh)) return [];
    const whole = { ...part, start: 0, added: linesOf(fresh), removed: linesOf(old), restores: new Map([[file, old]]) };
    if (!old || !fresh || isBinary(old) || isBinary(fresh)) return [whole];
    const forms = [
      old.executable !== fresh.executable && "mode",
      isScript(file, fresh) && hasWindowsLineEnds(old) !== hasWindowsLineEnds(fresh) && "line ends",
    ] as const;
    const parts = [
      ...forms.flatMap((form) => (form ? { ...part, form, start: 0, added: [], removed: [] } : [])),
      ...hunks(whole.removed, whole.added).map((hunk) => ({ ...part, ...hunk })),
    ];
    return parts.length > 0 ? parts : [whole];
  });
}

/** One part for each rule that differs. Reverting lines instead would mostly leave a file that does not parse. */
export function harnessParts(base: Variant, head: Variant): RevertiblePart[] {
  const file = head.harness?.path;
  if (file === undefined) return [];
  const [before, after] = [rulesOf(base.harness?.rules), rulesOf(head.harness?.rules)];
  const placeIn = ({ harness }: Variant, { path }: HarnessRule): ReturnType<typeof placeOfRule> => {
    const stored = harness?.file;
    return placeOfRule(stored ? textOf(stored) : "", path);
  };
  return [...groupBy([...after, ...before], ({ path }) => JSON.stringify(path)).values()].flatMap((versions) => {
    const [old, fresh] = [before, after].map((rules) => versions.find((rule) => rules.includes(rule)));
    if (old?.value === fresh?.value) return [];
    const rule = versions[0] as HarnessRule;
    const { start, lines: added } = placeIn(head, rule);
    const undo = { path: rule.path, value: old?.value };
    return [
      { scope: "harness", file, start, added, removed: placeIn(base, rule).lines, undo } satisfies RevertiblePart,
    ];
  });
}
