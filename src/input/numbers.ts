/** A number as someone wrote it. `37.7%` has the value 37.7 and the scale 0.01. */
export interface WrittenNumber {
  value: number;
  scale: number;
}

const SCALES: Record<string, number> = {
  "%": 0.01,
  percent: 0.01,
  "per cent": 0.01,
  k: 1e3,
  thousand: 1e3,
  million: 1e6,
  bn: 1e9,
  billion: 1e9,
  trillion: 1e12,
};

/** Only for money: `5m` may be metres. */
const SHORT_SCALES: Record<string, number> = { m: 1e6, b: 1e9 };

const CURRENCY = String.raw`(?:\p{Sc}|USD|EUR|GBP|CHF)`;
// A dash is a minus only where it does not join two things, as it does in 2019-2021 and 5%-7%.
const MINUS = String.raw`(?<![a-z\d%]|\^[{(]?)[-−–]`;
const WITH_COMMA = String.raw`(?<![\d,])(?:\d{1,3}(?:[.\u00a0\u202f]\d{3})+,\d+|0,\d+|\d+,(?:\d{1,2}|\d{4,})|\d{1,3}(?:\.\d{3}){2,})(?![.,]?\d)`;
const WITH_POINT = String.raw`(?:\d{1,3}(?:(?:,\d\d){0,9}(?:,\d{3})+|(?:['’\u00a0\u2009\u202f]\d{3})+)(?!\d)|\d+)(?:\.\d+)?|(?<!\.)\.\d+`;
// Digits that end a word, as in CO2, PM2.5 or col_2, are a name, and those of m^2 are a power.
const NO_NAME = String.raw`(?<![a-z\d]_?|[a-z]\d{1,9}\.|\^[{(]?[-−]?)`;
const NUMBER = [
  `(?:(?<minus>${MINUS})(?<outer>${CURRENCY})?|(?<currency>${CURRENCY})(?<inner>[-−–])?|${NO_NAME})`,
  `(?:(?<comma>${WITH_COMMA})|(?<point>${WITH_POINT}))`,
  String.raw`(?:(?:e|\s?[×x*·]\s?10\^[{(]?)(?<exponent>[-+−]?\d{1,3})\b[})]?)?`,
  String.raw`(?:\s?(?<scale>%|(?:${Object.keys(SCALES).slice(1).join("|")})\b)|(?<short>[mb])\b)?`,
].join("");

const ANYWHERE = new RegExp(NUMBER, "giu");
const ALONE = new RegExp(String.raw`^\+?(?:${CURRENCY}\s)?${NUMBER}(?:\s?${CURRENCY})?$`, "iu");

function written(match: RegExpMatchArray | null | undefined): WrittenNumber | undefined {
  if (!match?.groups) return undefined;
  const { minus, inner, outer, currency = outer, comma, point = "", exponent = "0", scale, short } = match.groups;
  const digits = comma ? comma.replace(/[^\d,]/g, "").replace(",", ".") : point.replace(/[^\d.]/g, "");
  const value = Number(`${minus || inner ? "-" : ""}${digits}e${exponent.replace("−", "-")}`);
  const unit = scale ? SCALES[scale.toLowerCase()] : currency && short ? SHORT_SCALES[short.toLowerCase()] : 1;
  return Number.isFinite(value) ? { value, scale: unit ?? 1 } : undefined;
}

const LATEX: Record<string, string> = { "{,}": ",", "\\,": "\u2009", "\\%": "%", "\\times": "×", "\\cdot": "×" };

/** Without wide characters, LaTeX and raised powers of ten. */
const plain = (text: string): string =>
  text
    .replace(/[０-９．％－]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\{,\}|\\(?:[,%]|times|cdot)/g, (command) => LATEX[command] as string)
    .replace(/(?<=10)[⁻⁰¹²³⁴-⁹]+/g, (power) => `^${power.normalize("NFKC")}`);

export function lastNumber(text: string): WrittenNumber | undefined {
  let last: RegExpMatchArray | undefined;
  for (const match of plain(text).matchAll(ANYWHERE)) last = match;
  return written(last);
}

/** Where the text is one number and nothing else. */
export function onlyNumber(text: string): WrittenNumber | undefined {
  const match = ALONE.exec(plain(text.trim()).replace(/(?<=\d) (?=\d{3}\b)/g, "\u00a0"));
  const number = written(match);
  // `12B` is a seat.
  return match?.groups?.short && number?.scale === 1 ? undefined : number;
}

/** Digits that name something: as a number they would lose their zeros, or their end. */
export const isCode = (text: string): boolean => /^0\d|^\d{16,}$/.test(text);

export const isNear = (a: number, b: number, tolerance = 0): boolean =>
  Math.abs(a - b) <= tolerance + 4 * Number.EPSILON * Math.abs(b);
