// How components bear on each other: which compete for requests, which rely on which, and where text moved.
import MiniSearch from "minisearch";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { unique } from "../lists.ts";
import { wordsOf } from "../search.ts";
import { type ComponentChange, changedComponent, compareLibraries, stockAmong, wordPairs } from "./changes.ts";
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

/** A text has moved if it is this share of where it came from, or of what is new where it went. */
const MOVED = { shareOfSource: 0.25, shareOfGain: 0.5 };
/** Text that is reworded as it moves needs this many pairs of words in common, to be more than chance. */
const LEAST_PAIRS = 30;
/** A sentence of a description has moved if this share of its telling words did. */
const SHARE_OF_SENTENCE = 0.8;

const FORMULA = new Set(
  wordsOf("use this skill when whenever the a an user users asks ask wants about for to of or and with is it in on"),
);

const without = (pieces: Iterable<string>, others: ReadonlySet<string>): string[] =>
  [...pieces].filter((piece) => !others.has(piece));

/** Those that say something, as a heading or a word or two do not. */
function linesIn(text: string): Set<string> {
  const lines = text
    .split("\n")
    .filter((line) => !line.startsWith("#"))
    .map(wordsOf);
  return new Set(lines.filter(({ length }) => length > 2).map((words) => words.join(" ")));
}

/** Whether much of what `from` lost is much of what `to` gained, counted in pieces such as lines. */
function movedIn(
  changes: readonly ComponentChange[],
  others: readonly Component[],
  piecesOf: (text: string) => Set<string>,
  least: number,
): (from: ComponentChange, to: ComponentChange) => boolean {
  const isStock = stockAmong(others, ({ body }) => piecesOf(body));
  const sides = new Map(
    changes.map((change) => {
      const [before, after] = [piecesOf(change.base?.body ?? ""), piecesOf(change.head?.body ?? "")];
      return [change, { size: before.size, lost: without(before, after), gained: new Set(without(after, before)) }];
    }),
  );
  return (from: ComponentChange, to: ComponentChange): boolean => {
    const [source, target] = [sides.get(from), sides.get(to)];
    if (!source || !target) return false;
    const moved = source.lost.filter((piece) => target.gained.has(piece));
    const enough = Math.max(least, Math.min(MOVED.shareOfSource * source.size, MOVED.shareOfGain * target.gained.size));
    return moved.length >= enough && moved.filter((piece) => !isStock(piece)).length >= enough;
  };
}

/**
 * For each skill of base that was renamed, split or merged, the names of head's skills that now hold its description or
 * its body. Its own new version, if it has one, comes first.
 */
export function textMoves(base: Library, head: Library): Map<string, string[]> {
  const changes = compareLibraries(base, head).filter((change) => changedComponent(change).kind === "skill");
  if (changes.length === 0) return new Map();
  const others =
    changes.length > 1 ? base.skills.filter((skill) => changes.every((change) => change.base !== skill)) : [];
  const bodyTests = [movedIn(changes, others, linesIn, 1), movedIn(changes, others, wordPairs, LEAST_PAIRS)];
  const telling = (text = ""): Set<string> => new Set(without(wordsOf(text), FORMULA));
  const descriptions = new Map(
    changes.map((change) => {
      const [before, after] = [telling(change.base?.description), telling(change.head?.description)];
      const sentences = (change.base?.description ?? "")
        .split(/(?<=[.;!?])\s+|(?<=[。；])/)
        .map((sentence) => [...telling(sentence)]);
      return [change, { before, after, sentences }];
    }),
  );

  // This finds a merge of skills whose bodies were the same, too.
  function tookSentence(from: ComponentChange, to: ComponentChange): boolean {
    const [source, target] = [descriptions.get(from), descriptions.get(to)];
    if (!source || !target) return false;
    const hasMoved = (word: string): boolean =>
      !source.after.has(word) && !target.before.has(word) && target.after.has(word);
    const moved = source.sentences.filter(
      (words) =>
        words.some(hasMoved) &&
        words.filter((word) => target.after.has(word)).length >= SHARE_OF_SENTENCE * words.length,
    );
    // A deleted skill must have handed on more than a stock sentence.
    return (
      moved.length > 0 &&
      (from.head !== undefined || new Set(moved.flat()).size >= MOVED.shareOfSource * source.before.size)
    );
  }

  return new Map(
    changes.flatMap((from): [string, string[]][] => {
      if (!from.base) return [];
      const heirs = changes.filter((to) => to !== from && [tookSentence, ...bodyTests].some((test) => test(from, to)));
      const names = unique([from, ...heirs].flatMap((change) => change.head?.name ?? []));
      return names.some((name) => name !== from.base.name) ? [[from.base.name, names]] : [];
    }),
  );
}
