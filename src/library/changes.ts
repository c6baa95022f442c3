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
/** Two short bodies can share fewer by chance. */
const LEAST_BODY_PAIRS = 12;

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
    // What several components share, such as a stock body, tells none of them.
    const owners = groupBy(base.components, key);
    const isTelling = (one: Component): boolean =>
      key(one) !== "" &&
      (key === MATCHES[0] || (owners.get(key(one)) ?? []).every((other) => gone.has(other) || other.name === one.name));
    const candidates = groupBy([...gone].filter(isTelling), key);
    for (const after of fresh) for (const before of candidates.get(key(after)) ?? []) match(before, after);
  }
  const staying = base.components.filter((component) => !gone.has(component));
  for (const { before, after } of alikePairs([...gone], [...fresh], wordingOf, staying)) match(before, after);
  for (const added of fresh) changes.push({ kind: "added", head: added });
  for (const deleted of gone) changes.push({ kind: "deleted", base: deleted });
  return changes;
}

const wordingOf = ({ description, body }: Component): string => `${description}\n${body}`;

export function wordPairs(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

/** Tells the words or lines that a library's components have from a common pattern: two of them do, or the only one. */
export function stockAmong(
  components: readonly Component[],
  piecesOf: (one: Component) => Set<string>,
): (piece: string) => boolean {
  let uses: Map<string, string[]> | undefined;
  return (piece) => {
    uses ??= groupBy(
      components.flatMap((component) => [...piecesOf(component)]),
      String,
    );
    return (uses.get(piece)?.length ?? 0) >= (components.length > 1 ? 2 : 1);
  };
}

/**
 * By Dice's coefficient over neighbouring words, the most alike first. Words that the `others` have too do not count,
 * and nor does a description alone, since descriptions follow a formula.
 */
export function alikePairs<T>(
  gone: readonly Component[],
  fresh: readonly T[],
  textAt: (candidate: T) => string,
  others: readonly Component[],
): { before: Component; after: T }[] {
  if (gone.length === 0 || fresh.length === 0) return [];
  const isStock = stockAmong(others, (other) => wordPairs(wordingOf(other)));
  const ownPairs = (text: string): string[] => [...wordPairs(text)].filter((pair) => !isStock(pair));
  const olds = gone.map((before) => ({
    before,
    old: new Set(ownPairs(wordingOf(before))),
    body: new Set(ownPairs(before.body)),
  }));
  const pairs = fresh.flatMap((after) => {
    const own = ownPairs(textAt(after));
    return olds.map(({ before, old, body }) => {
      const shared = own.filter((pair) => old.has(pair));
      const sharesBody = shared.filter((pair) => body.has(pair)).length >= Math.min(LEAST_BODY_PAIRS, 0.8 * body.size);
      return { before, after, likeness: sharesBody ? (2 * shared.length) / (own.length + old.size) : 0 };
    });
  });
  return sortBy(
    pairs.filter(({ likeness }) => likeness >= LEAST_LIKENESS),
    ({ likeness }) => -likeness,
  );
}
