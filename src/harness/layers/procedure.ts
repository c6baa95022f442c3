import { type Match, searchIn } from "../../search.ts";
import type { Harness } from "../schema.ts";
import type { LayerContext } from "./context.ts";

const USUAL_FLOOR = 0.5;

type Shares = (task: string) => Match<string>[];

const searches = new WeakMap<object, Shares>();

/** BM25 scores shift as lessons are added, so each is taken as a share of what the key itself would score. */
function sharesAmong(keys: readonly string[]): Shares {
  const search = searchIn(keys, (key) => key);
  const full = new Map(keys.map((key) => [key, search(key).find(({ item }) => item === key)?.score]));
  return (task) => search(task).map(({ item, score }) => ({ item, score: score / (full.get(item) ?? 1) }));
}

/** The lesson whose key best matches the task, if it clears the floor. */
export function lessonFor(
  procedure: Harness["procedure"],
  task: string,
  { fill, note }: LayerContext,
): string | undefined {
  const { lessons, floor = USUAL_FLOOR } = procedure ?? {};
  if (!lessons) return undefined;
  const search = searches.get(lessons) ?? sharesAmong(Object.keys(lessons));
  searches.set(lessons, search);
  const lesson = search(task)
    .filter(({ score }) => score >= floor - 1e-9)
    .map(({ item }) => fill(lessons[item]))
    .find((text) => text !== undefined);
  if (lesson) note("procedure", lesson);
  return lesson;
}
