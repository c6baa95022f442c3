import * as z from "zod";
import { onlyNumber } from "../../input/numbers.ts";
import { defineGrader, expectedText, passIf } from "./grader.ts";
import { about, gradeText, lastWords, targetOptions } from "./target.ts";

const options = {
  matchCase: z.boolean().optional().describe("Tell capitals from small letters."),
  verbatim: z.boolean().optional().describe("Tell spacing, the styles of quotes and a character's other forms apart."),
  ...targetOptions,
};

interface Strictness {
  matchCase?: boolean;
  verbatim?: boolean;
}

const tidy = (text: string): string =>
  text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').trim().replace(/\s+/g, " ");

function plain(text: string, { matchCase, verbatim }: Strictness): string {
  const spaced = verbatim ? text : tidy(text);
  return matchCase ? spaced : spaced.toLowerCase();
}

/** Without the quotes, emphasis and full stop that a model puts around a short answer, unless they are all of it. */
function bare(text: string, strictness: Strictness): string {
  const whole = plain(text, strictness).trim();
  return (!strictness.verbatim && whole.replace(/^["'`*]{1,4}|["'`*.。]{1,5}$/g, "").trim()) || whole;
}

export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

// Scripts that put no spaces between words have no edges to look for.
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]";
// "5 kg" is no part of "3.5 kg", nor "A 1" of "A 1.5".
const WORD_START = new RegExp(String.raw`(?<!${LETTER})(?!(?<=\d\.)\d)`, "uy");
const WORD_END = new RegExp(String.raw`(?!${LETTER})(?!(?<=\d)\.\d)`, "uy");

const LONGEST_NUMBER = 40;

/** The comma of "2,152" is inside a number, and those of "2021,152,7" divide cells. */
function isCommaInNumber(text: string, at: number): boolean {
  if (text[at] !== ",") return false;
  const before = /\d[\d.,]*$/.exec(text.slice(Math.max(0, at - LONGEST_NUMBER), at));
  const after = /^,\d+(?:[.,]\d+)*/.exec(text.slice(at, at + LONGEST_NUMBER));
  return Boolean(before && after && onlyNumber(before[0] + after[0]));
}

function holdsWords(text: string, words: string): boolean {
  const isAt = (edge: RegExp, lastIndex: number): boolean => Object.assign(edge, { lastIndex }).test(text);
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    const end = at + words.length;
    const isWhole = isAt(WORD_START, at) && isAt(WORD_END, end);
    if (isWhole && !isCommaInNumber(text, at - 1) && !isCommaInNumber(text, end)) return true;
  }
  return false;
}

export const exact = defineGrader({
  kind: "exact",
  schema: z.object({ exact: expectedText.describe("The whole answer."), ...options }),
  label: (spec) => about(spec, `is "${spec.exact}"`),
  grade: gradeText((spec, text) => passIf(bare(text, spec) === bare(spec.exact, spec)), lastWords),
});

export const contains = defineGrader({
  kind: "contains",
  schema: z
    .object({
      contains: expectedText.describe("Text that the answer holds."),
      wholeWords: z.boolean().optional().describe("Do not find it inside a longer word or number."),
      ...options,
    })
    .refine((spec) => plain(spec.contains, spec) !== "", {
      path: ["contains"],
      error: 'Spacing does not count, so every answer holds this. Add "verbatim: true".',
    }),
  label: (spec) => about(spec, `contains "${spec.contains}"`),
  grade: gradeText((spec, text) => {
    const [found, wanted] = [plain(text, spec), plain(spec.contains, spec)];
    return passIf(spec.wholeWords ? holdsWords(found, wanted) : found.includes(wanted));
  }),
});
