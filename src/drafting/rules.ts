import { diffArrays } from "diff";
import MarkdownIt from "markdown-it";
import { sortBy, unique } from "../lists.ts";
import { searchIn, wordsOf } from "../search.ts";

/** A sentence, a table's row or a line of code. Changes are counted in these, since one hunk can hold dozens or none. */
export interface StatedRule {
  file: string;
  line: number;
  lastLine: number;
  text: string;
  /** Equal for rules that differ only in layout and punctuation. */
  wording: string;
  isCode: boolean;
}

/** Neighbouring rules that changed together. */
export interface RuleEdit {
  removed: StatedRule[];
  added: StatedRule[];
  /** Base's rules on either side. */
  around: StatedRule[];
}

/** A shorter quotation could be found anywhere. */
const SHORTEST_QUOTE = 3;
const MOST_RELATED = 4;
/** Past this many edits, the file counts as rewritten whole. */
const MOST_EDITS = 2000;

const markdown = new MarkdownIt().disable(["inline", "text_join"]);
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

export const isProse = (path: string): boolean => /\.(md|mdx|mdc|markdown|txt|rst)$/i.test(path);

const wordingOf = (text: string): string =>
  text
    .replace(/[‘’“”"]/g, "'")
    .replace(/[,;:.](?=\s|$)/g, "")
    .replace(/\s*\|\s*/g, "|")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase());

export function sentencesIn(file: string, paragraph: string, firstLine: number): StatedRule[] {
  const lineAt = (offset: number): number => firstLine + paragraph.slice(0, offset).split("\n").length - 1;
  return [...sentences.segment(paragraph.replaceAll("\n", " "))].map(({ segment, index }) => {
    const text = segment.trimEnd();
    const lastLine = lineAt(index + text.length);
    return { file, line: lineAt(index), lastLine, text, wording: wordingOf(text), isCode: false };
  });
}

export function rulesIn(file: string, text: string): StatedRule[] {
  const lines = text.split("\n");
  const code = (from: number, to: number): StatedRule[] =>
    lines.slice(from, to).flatMap((source, index) => {
      const line = from + index + 1;
      const wording = source.trimEnd();
      return wording ? { file, line, lastLine: line, text: source.trim(), wording, isCode: true } : [];
    });
  if (!isProse(file)) return code(0, lines.length);
  let isInTable = false;
  return markdown.parse(text, {}).flatMap(({ type, map, content }) => {
    if (type.startsWith("table_")) isInTable = type === "table_open";
    if (!map) return [];
    if (type === "fence" || type === "code_block") return code(...map).filter(({ text }) => !/^(```|~~~)/.test(text));
    if (type === "tr_open") return code(...map).map((row) => ({ ...row, wording: wordingOf(row.text), isCode: false }));
    return type === "inline" && !isInTable ? sentencesIn(file, content, map[0] + 1) : [];
  });
}

/** Two letters change places, or one inside a longer word comes, goes or turns into another vowel. */
function isRespelling(before: string, after: string): boolean {
  if (!/^\p{L}+ \p{L}+$/u.test(`${before} ${after}`)) return false;
  const [short = "", long = ""] = sortBy([before, after], ({ length }) => length);
  const at = [...long].findIndex((letter, index) => letter !== short[index]);
  const [mine, theirs] = [short.slice(at), long.slice(at)];
  if (mine === `${theirs[1]}${theirs[0]}${theirs.slice(2)}`) return at > 0;
  if (at === 0 || theirs.length < 2) return false;
  if (mine === theirs.slice(1)) return long.length >= 5;
  return long.length >= 8 && mine.slice(1) === theirs.slice(1) && /^[aeiou]{2}$/.test(`${mine[0]}${theirs[0]}`);
}

function meansTheSame(before: StatedRule, after: StatedRule): boolean {
  if (before.wording === after.wording) return true;
  if (before.isCode || after.isCode || Math.abs(before.wording.length - after.wording.length) > 3) return false;
  // A code span counts as one word, which no respelling fits.
  const [old = [], fresh = []] = [before, after].map(({ wording }) => wording.match(/`[^`]*`|[^\s`]+/g) ?? []);
  return (
    old.length === fresh.length &&
    old.every((word, index) => word === fresh[index] || isRespelling(word, fresh[index] as string))
  );
}

/** Empty for a change of spelling or layout alone. */
export function editsOf(base: readonly StatedRule[], head: readonly StatedRule[]): RuleEdit[] {
  const parts = diffArrays([...base], [...head], { comparator: meansTheSame, maxEditLength: MOST_EDITS });
  if (!parts) return [{ removed: [...base], added: [...head], around: [] }];
  const edits: RuleEdit[] = [];
  let place = 0;
  let open: RuleEdit | undefined;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (!open) edits.push({ removed: [], added: [], around: base.slice(Math.max(0, place - 1), place) });
      open = edits.at(-1) as RuleEdit;
      for (const rule of value) open[added ? "added" : "removed"].push(rule);
    } else {
      open?.around.push(base[place] as StatedRule);
      open = undefined;
    }
    if (!added) place += value.length;
  }
  return edits;
}

/** The old rules whose words are nearest to the new ones, since a new line can defeat a rule that lies far from it. */
export function relatedRules(base: readonly StatedRule[], added: readonly StatedRule[]): StatedRule[] {
  const search = searchIn(base.filter(canBeQuoted), ({ text }) => text);
  const matches = added.slice(0, 50).flatMap(({ text }) => search(text).slice(0, 2));
  return unique(sortBy(matches, ({ score }) => -score).map(({ item }) => item)).slice(0, MOST_RELATED);
}

export const canBeQuoted = ({ text }: Pick<StatedRule, "text">): boolean =>
  wordsOf(text).length >= SHORTEST_QUOTE && !text.startsWith("#!");

/**
 * Gives, for a quotation, the rules that it spans at each place where it stands. Models drop markup and leave out
 * the middle of what they quote, so only the words count.
 */
export function quoteFinder(rules: readonly StatedRule[]): (quote: string) => StatedRule[][] {
  const words = rules.flatMap((rule) => wordsOf(rule.text).map((word) => ({ word, rule })));
  const isAt = (piece: readonly string[], start: number): boolean =>
    piece.every((word, index) => words[start + index]?.word === word);
  return (quote) => {
    const unnumbered = quote.replace(/^[^\p{L}\p{N}\n]*\d+[.)] /gmu, "");
    const [first = [], ...others] = unnumbered
      .split(/\.{3}|…/)
      .map(wordsOf)
      .filter(({ length }) => length > 0);
    if (first.length === 0 || !canBeQuoted({ text: unnumbered })) return [];
    return [...words.keys()]
      .filter((start) => isAt(first, start))
      .flatMap((start) => {
        const spanned = words.slice(start, start + first.length);
        let end = start + first.length;
        for (const piece of others) {
          const next = words.findIndex((_, index) => index >= end && isAt(piece, index));
          if (next < 0) return [];
          end = next + piece.length;
          spanned.push(...words.slice(next, end));
        }
        return [unique(spanned.map(({ rule }) => rule))];
      });
  };
}

/** Where head has the whole rule still. A part would not do: "Use tabs" is a part of "Never use tabs". */
export const sameRuleIn = (head: readonly StatedRule[], rule: StatedRule): StatedRule | undefined =>
  head.find((candidate) => meansTheSame(rule, candidate));
