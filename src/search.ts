import MiniSearch from "minisearch";
import { unique } from "./lists.ts";

/** The paper's constants, and none of BM25+'s bonus for a mere match. */
const BM25 = { k: 1.5, b: 0.75, d: 0 };

export const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{M}\p{N}])+/gu) ?? [];

export interface Match<T> {
  item: T;
  score: number;
}

/** Gives a search by BM25 over `items`: those that share a word with the query, best first, and equals in order. */
export function searchIn<T>(items: readonly T[], textOf: (item: T) => string): (query: string) => Match<T>[] {
  const index = new MiniSearch({ fields: ["text"], tokenize: wordsOf, searchOptions: { bm25: BM25 } });
  index.addAll(items.map((item, id) => ({ id, text: textOf(item) })));
  return (query) =>
    index
      .search(unique(wordsOf(query)).join(" "))
      // MiniSearch multiplies by the number of matched words, which is no part of BM25.
      .map(({ id, score, queryTerms }) => ({ id, item: items[id] as T, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id);
}
