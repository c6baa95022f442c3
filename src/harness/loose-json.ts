/** Deeper than any tool's arguments, and far less than would overflow the stack of whatever handles them. */
const MOST_DEPTH = 64;

/** In either kind of quotes, over any number of lines. */
export const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'`;

const TOKEN = new RegExp(String.raw`\s*(?:(${QUOTED})|([{}[\],:])|([^\s{}[\],:"'][^{}[\],:\n]*))`, "gy");
const ONLY_QUOTED = new RegExp(`^(?:${QUOTED})$`);
const LITERAL = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)$/i;

/** As in Python, a backslash that starts no escape stands for itself. */
export const unquoted = (quoted: string): string =>
  quoted.slice(1, -1).replace(/\\(?:u[\da-fA-F]{4}|["'\\/bfnrt])/g, (escaped) => {
    if (escaped !== "\\'") return JSON.parse(`"${escaped}"`);
    return quoted.startsWith("'") ? "'" : escaped;
  });

const bareAsJson = (word: string): string =>
  word === "None" ? "null" : LITERAL.test(word) ? word.toLowerCase() : JSON.stringify(word);

export interface FoundJson {
  value: Record<string, unknown>;
  /** How much of the text it took. */
  length: number;
}

/**
 * The object that `text` opens with, which may have single quotes, bare words and trailing commas. Closing marks that
 * are missing at the text's end are added; a cut string or word is not completed.
 */
export function leadingObject(text: string): FoundJson | undefined {
  const json: string[] = [];
  const open: string[] = [];
  let length = 0;
  let isWhole = false;
  for (const [token, quoted, mark, bare = ""] of text.matchAll(TOKEN)) {
    const closes = mark === "}" || mark === "]";
    if (closes && json.at(-1) === ",") json.pop();
    json.push(mark ?? (quoted ? JSON.stringify(unquoted(quoted)) : bareAsJson(bare.trimEnd())));
    if (closes) open.pop();
    if (mark === "{" || mark === "[") open.push(mark === "{" ? "}" : "]");
    length += token.length;
    isWhole = closes || quoted !== undefined;
    if (open.length === 0 || open.length > MOST_DEPTH) break;
  }
  if (!isWhole || (open.length > 0 && text.slice(length).trim())) return undefined;
  try {
    return { value: JSON.parse(json.join("") + open.reverse().join("")), length };
  } catch {
    return undefined;
  }
}

/** The first object in nearly right JSON, be it fenced or encoded twice. */
export function looseObject(text: string): Record<string, unknown> | undefined {
  if (ONLY_QUOTED.test(text.trim())) return looseObject(unquoted(text.trim()));
  return text.includes("{") ? leadingObject(text.slice(text.indexOf("{")))?.value : undefined;
}
