import { groupBy, sortBy } from "../lists.ts";
import { wordsOf } from "../search.ts";
import type { Component } from "./component.ts";
import { kindOf } from "./kinds/index.ts";
import type { Library } from "./library.ts";

export type ComponentChange =
  | { kind: "added"; base?: undefined; head: Component }
  | { kind: "deleted"; base: Component; head?: undefined }
  | { kind: "edited" | "renamed"; base: Component; head: Component };

/** The component as head has it, or as base had it when it is gone. */
export const changedComponent = (change: ComponentChange): Component => change.head ?? change.base;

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
  if (base === head) return [];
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

const wordingOf = ({ description, body }: Component): string => `${description}\n${body}`;

export function wordPairs(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

/** By Dice's coefficient over neighbouring words, the most alike first. */
export function alikePairs<T>(
  gone: readonly Component[],
  fresh: readonly T[],
  textAt: (candidate: T) => string,
): { before: Component; after: T }[] {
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
