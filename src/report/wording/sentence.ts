// Every rendering takes its words from this folder. They may hold users' text, which each rendering escapes its own way.

/** Prose, with the names of files, tasks and commands set apart, so that a rendering can show them as code. */
export type Sentence = readonly (string | { code: string })[];

type Part = Sentence | string | number | false | undefined;

export const named = (code: string): Sentence => [{ code }];

/** A template that gives a sentence. `false` and `undefined` leave nothing, so that `condition && …` works. */
export const say = (words: TemplateStringsArray, ...values: Part[]): Sentence =>
  sentenceOf(words.flatMap((text, index) => [text, values[index]]));

export const joined = (parts: readonly Part[], separator = " "): Sentence =>
  sentenceOf(parts.filter(Boolean).flatMap((part, index) => (index > 0 ? [separator, part] : [part])));

/** Neighbouring prose is joined, so that a rendering also escapes markup that spans two pieces. */
function sentenceOf(parts: readonly Part[]): Sentence {
  const pieces: Sentence[number][] = [];
  for (const piece of parts.flatMap((part) => (typeof part === "number" ? String(part) : part || []))) {
    const last = pieces.at(-1);
    if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
    else pieces.push(piece);
  }
  return pieces;
}

/** The first few items, and how many more there are. */
export const some = (items: readonly Sentence[], most = 5): Sentence =>
  say`${joined(items.slice(0, most), ", ")}${items.length > most && ` and ${items.length - most} more`}`;

export const names = (codes: readonly string[], most = 5): Sentence => some(codes.map(named), most);

export const present = (parts: readonly (Sentence | false | undefined)[]): Sentence[] =>
  parts.filter((part) => typeof part === "object");

/** Where there is no code font, backticks show where a name of several words starts and ends. */
export const plainly = (sentence: Sentence): string =>
  sentence
    .map((piece) => (typeof piece === "string" ? piece : piece.code.includes(" ") ? `\`${piece.code}\`` : piece.code))
    .join("");

/** Others' reasons come with a full stop or without. */
export const closed = (reason: string): string => (/[.!?]$/.test(reason) ? reason : `${reason}.`);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
