import { isMap, Parser } from "yaml";
import { messageOf } from "../errors.ts";
import { parseYaml, UnsupportedYaml } from "../input/yaml.ts";
import { figure } from "../words.ts";

export interface FrontMatter {
  values: Record<string, unknown>;
  /** Keys whose values are not YAML, and were taken as plain text. */
  repaired: string[];
  /** An agent that reads the file sees these too. */
  comments: string[];
}

export interface ParseFailure {
  reason: string;
  line: number;
}

/** The parser's time grows with the square of the number of keys. */
const MOST_CHARACTERS = 100_000;

const FENCED = /^(\s*---[ \t]*\n)((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/;

/** `header` is all that comes before the body, and `source` is the YAML in it, which starts on `line`. */
export function findFrontMatter(text: string): { header: string; source: string; line: number } | undefined {
  const [header, opening = "", source = ""] = FENCED.exec(text) ?? [];
  return header === undefined ? undefined : { header, source, line: opening.split("\n").length };
}

/** A key with its value, which may go on over indented lines. */
const ENTRY = /^([\w-]+):[ \t]+(\S.*(?:\n[ \t]+\S.*)*)/gm;

/** Prose that YAML takes for syntax. An unclosed quote or bracket is not among it: nobody can tell what was meant. */
const PROSE = /^[^"'|>[{].*:(\s|$)|^[`@*%]|^\[.*\]$/s;

const notYaml = (cause: unknown, line = 1): ParseFailure => ({
  reason: `its front matter is not YAML (${messageOf(cause).split("\n")[0]})`,
  line,
});

export function parseFrontMatter(written: string): FrontMatter | ParseFailure {
  if (written.length > MOST_CHARACTERS) {
    return { reason: `its front matter has over ${figure(MOST_CHARACTERS)} characters`, line: 1 };
  }
  try {
    return parseLeniently(written);
  } catch (cause) {
    // An alias that holds itself, or too many aliases.
    return notYaml(cause);
  }
}

function parseLeniently(written: string): FrontMatter | ParseFailure {
  const repaired: string[] = [];
  let source = written;
  let document = parseYaml(source);
  if (document.errors.length > 0) {
    source = written.replace(ENTRY, (entry, key: string, value: string) => {
      const [fault] = PROSE.test(value.trimEnd()) ? parseYaml(entry).errors : [];
      // Nesting past the limit is no prose.
      if (!fault || fault instanceof UnsupportedYaml) return entry;
      repaired.push(key);
      // Single quotes may span lines, so a later error keeps its line number.
      return `${key}: '${value.trimEnd().replaceAll("'", "''")}'`;
    });
    document = parseYaml(source);
  }
  const [error] = document.errors;
  if (error) return notYaml(error, source.trimEnd().slice(0, error.pos[0]).split("\n").length);
  // Through JSON, which refuses an alias that holds itself.
  const values = isMap(document.contents) ? JSON.parse(JSON.stringify(document.toJS())) : {};
  return { values, repaired, comments: source.includes("#") ? commentsIn([...new Parser().parse(source)]) : [] };
}

function commentsIn(token: unknown): string[] {
  if (typeof token !== "object" || token === null) return [];
  if ("type" in token && token.type === "comment" && "source" in token) return [String(token.source).trim()];
  return Object.values(token).flatMap(commentsIn);
}
