// How components bear on each other: which compete for requests, which rely on which, and where text moved.
import MiniSearch from "minisearch";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { unique } from "../lists.ts";
import { type ComponentChange, compareLibraries, wordPairs } from "./changes.ts";
import type { Component } from "./component.ts";
import { kindOf } from "./kinds/index.ts";
import type { Library } from "./library.ts";
import { shareListing } from "./plugins.ts";
import type { Skill } from "./skill.ts";

const NEIGHBOURS = 2;

/** For each of `targets`, the names of the skills in its listing whose descriptions compete most with its own, by BM25. */
export function nearestSkills(skills: readonly Skill[], targets: readonly Component[]): string[] {
  if (targets.length === 0) return [];
  const index = new MiniSearch<Skill>({ idField: "path", fields: ["name", "description"] });
  index.addAll(skills);
  const byPath = new Map(skills.map((skill) => [skill.path, skill]));
  return targets.flatMap((target) =>
    index
      .search(target.description)
      .map(({ id }) => byPath.get(id) as Skill)
      .filter((other) => other.name !== target.name && shareListing(other, target))
      .slice(0, NEIGHBOURS)
      .map(({ name }) => name),
  );
}

const HANDS_OVER = /\b(load|invoke|use|run|call|follow|read|apply|dispatch|delegate|spawn|launch|start|require)/i;

/** How a component's text speaks of names: all that it gives, and those on a line that tells the agent to use them. */
function namesIn({ files }: Library, { path, resources }: Component): Record<"named" | "used", Set<string>> {
  const texts = [path, ...resources.filter((other) => other.endsWith(".md"))].map(
    (one) => files.get(one) as StoredFile,
  );
  const [named, used] = [new Set<string>(), new Set<string>()];
  for (const line of texts.flatMap((file) => (isBinary(file) ? [] : textOf(file).split("\n")))) {
    const handsOver = HANDS_OVER.test(line);
    for (const { 0: word, index } of line.matchAll(/[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*/gu)) {
      // A name such as "pdf" is also a word, and needs some mark to count.
      const before = line.slice(Math.max(0, index - 12), index);
      const isMarked =
        word.includes("-") ||
        /([`*"'[/:$@]|\b(load|invoke|use|see|skill|agent|command)( the)? )$/i.test(before) ||
        /^ (skill|(sub)?agent|command)/i.test(line.slice(index + word.length, index + word.length + 10));
      if (isMarked) named.add(word);
      if (isMarked && handsOver) used.add(word);
    }
  }
  return { named, used };
}

/**
 * The skills, commands and subagents that a change to `components` could reach: those that name one of them or are
 * installed with one that is always at work, such as a hook file, and in turn those that tell the agent to use these.
 */
export function dependentsOf(library: Library, components: readonly Component[]): Component[] {
  const own = new Set(components.map(({ path }) => path));
  const candidates = library.components.filter((one) => kindOf(one).onDemand && !own.has(one.path));
  if (components.length === 0) return [];
  const names = new Map(candidates.map((one) => [one, namesIn(library, one)]));
  const reliesOn = (one: Component, other: Component, how: "named" | "used"): boolean => {
    if (kindOf(other).onDemand) return Boolean(names.get(one)?.[how].has(other.name));
    // What a marketplace changes shows in the components that it installs.
    return other.plugins.every(({ marketplaces }) => !marketplaces.includes(other.path)) && shareListing(other, one);
  };
  const found = new Set(candidates.filter((one) => components.some((other) => reliesOn(one, other, "named"))));
  for (const other of found) for (const one of candidates) if (reliesOn(one, other, "used")) found.add(one);
  return candidates.filter((one) => found.has(one));
}

/** A moved text has this many pairs of words at least, and is this share of where it came from or of what is new where it went. */
const MOVED = { pairs: 2, shareOfSource: 0.25, shareOfGain: 0.5 };

const without = (pairs: Iterable<string>, others: ReadonlySet<string>): string[] =>
  [...pairs].filter((pair) => !others.has(pair));

/**
 * For each skill of base that was renamed, split or merged, the names of head's skills that now hold its description or
 * its body. Its own new version, if it has one, comes first.
 */
export function textMoves(base: Library, head: Library): Map<string, string[]> {
  const changes = compareLibraries(base, head).filter((change) => (change.head ?? change.base).kind === "skill");
  const differences = (part: "description" | "body") =>
    new Map(
      changes.map((change) => {
        const [before, after] = [wordPairs(change.base?.[part] ?? ""), wordPairs(change.head?.[part] ?? "")];
        return [change, { before, after, lost: without(before, after), gained: new Set(without(after, before)) }];
      }),
    );
  const [descriptions, bodies] = [differences("description"), differences("body")];

  function hasMoved(from: ComponentChange, to: ComponentChange): boolean {
    const tookOver = [descriptions, bodies].some((part) => {
      const [source, target] = [part.get(from), part.get(to)];
      if (!source || !target) return false;
      const moved = source.lost.filter((pair) => target.gained.has(pair)).length;
      const enough = Math.min(MOVED.shareOfSource * source.before.size, MOVED.shareOfGain * target.gained.size);
      return moved >= Math.max(MOVED.pairs, enough);
    });
    // A body that both had already cannot be seen to move, so a description that grew at the same time tells.
    const gained = descriptions.get(to)?.gained ?? new Set();
    const grewTowards = descriptions.get(from)?.lost.some((pair) => gained.has(pair)) ?? false;
    return tookOver || (grewTowards && from.base?.body === to.head?.body);
  }

  return new Map(
    changes.flatMap((from): [string, string[]][] => {
      const heirs = changes.filter((to) => to === from || hasMoved(from, to));
      const names = unique([from, ...heirs].flatMap((change) => change.head?.name ?? []));
      return from.base && names.some((name) => name !== from.base.name) ? [[from.base.name, names]] : [];
    }),
  );
}
