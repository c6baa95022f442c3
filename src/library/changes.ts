import { posix } from "node:path";
import { type StoredFile, textOf } from "../files.ts";
import { groupBy, sortBy } from "../lists.ts";
import { wordsOf } from "../search.ts";
import type { Component } from "./component.ts";
import { kindOf } from "./kinds/index.ts";
import type { InvalidSkill, Library } from "./library.ts";
import type { LibraryReading, Omission } from "./read.ts";
import type { Skill } from "./skill.ts";
import { skillFileIn } from "./skill-file.ts";

export type ComponentChange =
  | { kind: "added"; base?: undefined; head: Component }
  | { kind: "deleted"; base: Component; head?: undefined }
  | { kind: "edited" | "renamed"; base: Component; head: Component };

export type SkillChange = ComponentChange;

/** The component as head has it, or as base had it when it is gone. */
export const changedComponent = (change: ComponentChange): Component => change.head ?? change.base;

export const changedSkill = changedComponent;

const entryOf = (one?: Component): string =>
  JSON.stringify([one?.name, one?.description, one?.fields.when_to_use, one?.plugins.map(({ name }) => name)]);

/** Only such a change can alter which skill an agent picks first. */
export const altersListing = (change: ComponentChange): boolean =>
  Boolean(kindOf(changedComponent(change)).onDemand) && entryOf(change.base) !== entryOf(change.head);

/** Ways to know a component again on head, surest first. */
const MATCHES: ((component: Component) => string)[] = [
  (component) => component.path,
  (component) => component.digest,
  (component) => component.name,
  (component) => component.body,
  (component) => component.description,
];

/** Git asks for the same share before it calls a file renamed. */
const LEAST_LIKENESS = 0.5;

export function compareLibraries(base: Library, head: Library): ComponentChange[] {
  const gone = new Set(base.components);
  const fresh = new Set(head.components);
  const changes: ComponentChange[] = [];
  function match(before: Component, after: Component): void {
    if (!gone.has(before) || !fresh.has(after) || before.kind !== after.kind) return;
    gone.delete(before);
    fresh.delete(after);
    if (before.name !== after.name || before.path !== after.path) {
      changes.push({ kind: "renamed", base: before, head: after });
    } else if (before.digest !== after.digest) changes.push({ kind: "edited", base: before, head: after });
  }
  for (const key of MATCHES) {
    const candidates = groupBy([...gone].filter(key), key);
    for (const skill of fresh) for (const before of candidates.get(key(skill)) ?? []) match(before, skill);
  }
  for (const { before, after } of alikePairs([...gone], [...fresh], wordingOf)) match(before, after);
  for (const skill of fresh) changes.push({ kind: "added", head: skill });
  for (const skill of gone) changes.push({ kind: "deleted", base: skill });
  return changes;
}

/** Skills that are valid on base, and still there on head but not valid, in the same place or in another. */
export function brokenSkills(base: Library, head: Library): InvalidSkill[] {
  const wereValid = new Set(base.components.map(({ path }) => path));
  const wereInvalid = new Set(base.invalid.map(({ path }) => path));
  const suspects = head.invalid.filter(({ path }) => !wereInvalid.has(path));
  if (suspects.length === 0) return [];
  const stillThere = new Set(suspects.map(({ path }) => path));
  const gone = compareLibraries(base, head).flatMap((change) =>
    change.kind === "deleted" && !stillThere.has(change.base.path) ? [change.base] : [],
  );
  const textAt = ({ path }: InvalidSkill): string => textOf(head.files.get(path) as StoredFile);
  const alike = new Set(alikePairs(gone, suspects, textAt).map(({ after }) => after));
  const goneNames = new Set(gone.flatMap(({ name, folder }) => [name, posix.basename(folder)]));
  const namesOf = (skill: InvalidSkill): string[] => [
    posix.basename(posix.dirname(skill.path)),
    /^name: *["']?([^\n"']*)/m.exec(textAt(skill))?.[1]?.trim() ?? "",
  ];
  return suspects.filter(
    (skill) => wereValid.has(skill.path) || alike.has(skill) || namesOf(skill).some((name) => goneNames.has(name)),
  );
}

/** Manifests that no longer parse, and skills whose file is now spelt otherwise. An agent loads neither. */
export function brokenFiles(base: LibraryReading, head: LibraryReading): InvalidSkill[] {
  const wasSound = ({ path, kind }: Omission): boolean =>
    kind === "spelling" && base.library.skills.some((skill) => skill.path === skillFileIn(posix.dirname(path)));
  return head.omissions.filter(wasSound).map(({ path, reason }) => ({ path, reason }));
}

const wordingOf = ({ description, body }: Skill): string => `${description}\n${body}`;

export function wordPairs(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

/** By Dice's coefficient over neighbouring words, the most alike first. */
export function alikePairs<T>(
  gone: readonly Skill[],
  fresh: readonly T[],
  textAt: (candidate: T) => string,
): { before: Skill; after: T }[] {
  if (gone.length === 0 || fresh.length === 0) return [];
  const olds = gone.map((before) => ({ before, old: wordPairs(wordingOf(before)) }));
  const pairs = fresh.flatMap((after) => {
    const own = [...wordPairs(textAt(after))];
    return olds.map(({ before, old }) => {
      const shared = own.filter((pair) => old.has(pair)).length;
      return { before, after, likeness: (2 * shared) / (own.length + old.size) };
    });
  });
  return sortBy(
    pairs.filter(({ likeness }) => likeness >= LEAST_LIKENESS),
    ({ likeness }) => -likeness,
  );
}
