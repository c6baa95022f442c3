import { posix } from "node:path";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { clipped } from "../words.ts";
import { type Component, type ComponentText, NO_TEXT } from "./component.ts";
import { findFrontMatter, type ParseFailure, parseFrontMatter } from "./front-matter.ts";

/** A component of the kind "skill". Its path is that of its `SKILL.md`. */
export type Skill = Component;

export const NOT_TEXT: ParseFailure = { reason: "it is not saved as UTF-8 text", line: 1 };

const NO_FRONT_MATTER: ParseFailure = { reason: "it has no front matter between --- lines", line: 1 };

/** Claude Code shows no more of a line that stands in for a description. */
const FIRST_LINE_CHARACTERS = 100;

/** As lenient as the specification asks clients to be. Gives the reason when an agent that follows it drops the skill. */
export function parseSkill(path: string, text: string): ComponentText | ParseFailure {
  const skill = readPrompt(text, skillNameAt(path));
  if ("reason" in skill || skill.described) return skill;
  const reason = skill.headerLines === 0 ? NO_FRONT_MATTER.reason : "it has no description";
  return unseenCause(text) ?? { reason, line: lineOfKey(text, "description") };
}

export function skillNameAt(path: string): string {
  const folder = posix.dirname(path);
  return folder === "." ? "skill" : oneLine(posix.basename(folder));
}

/** Markdown whose front matter, and every key in it, may be absent. */
export const parsePrompt = (file: StoredFile, usualName: string): ComponentText | ParseFailure =>
  isBinary(file) ? NOT_TEXT : readPrompt(textOf(file), usualName);

export function withFirstLine(text: ComponentText): ComponentText {
  const line = oneLine(text.body.split("\n", 1)[0]?.replace(/^#+ /, ""));
  return text.described ? text : { ...text, description: clipped(line, FIRST_LINE_CHARACTERS) };
}

/** Causes that an editor does not show. */
const UNSEEN: [RegExp, string][] = [
  [/^---\r/, "its lines end in a bare carriage return"],
  [/^---\n(?:(?!---)[^\n]*\n)*?[\w-]+:\u00a0/, "a no-break space follows a key's colon"],
];

function unseenCause(text: string): ParseFailure | undefined {
  for (const [pattern, reason] of UNSEEN) {
    const found = pattern.exec(text);
    if (found) return { reason, line: found[0].split("\n").length };
  }
  return undefined;
}

function readPrompt(text: string, usualName: string): ComponentText | ParseFailure {
  const found = findFrontMatter(text);
  if (!found && /^\s*---/.test(text)) return unseenCause(text) ?? NO_FRONT_MATTER;
  if (!found) return { ...NO_TEXT, name: usualName, body: text.trim() };
  const { header, source, line } = found;
  const frontMatter = parseFrontMatter(source);
  if ("reason" in frontMatter) return unseenCause(text) ?? { ...frontMatter, line: frontMatter.line + line - 1 };
  const { name, description, ...fields } = frontMatter.values;
  if (typeof description === "object" && description !== null) {
    return { reason: "its description is not text", line: lineOfKey(text, "description") };
  }
  return {
    name: oneLine(name) || usualName,
    description: oneLine(description),
    body: text.slice(header.length).trim(),
    fields,
    headerLines: header.trimEnd().split("\n").length,
    named: oneLine(name) !== "",
    described: oneLine(description) !== "",
    repaired: frontMatter.repaired,
    comments: frontMatter.comments,
  };
}

/** A `SKILL.md` for the skill. JSON is YAML too, and needs no thought about quotes. */
export function formatSkill({ name, description, fields, body }: ComponentText): string {
  const entries = Object.entries({ name, description, ...fields });
  const key = (text: string): string => (/^[\w-]+$/.test(text) ? text : JSON.stringify(text));
  return ["---", ...entries.map(([one, value]) => `${key(one)}: ${JSON.stringify(value)}`), "---", "", body, ""].join(
    "\n",
  );
}

const oneLine = (value: unknown): string =>
  value === undefined || typeof value === "object" ? "" : String(value).trim().replace(/\s+/g, " ");

/** Where a key of the front matter stands, or line 1. */
export const lineOfKey = (text: string, key: string): number =>
  text.split("\n").findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1;

// Diagnosis assembles many libraries from the same few hundred files.
const parsed = new WeakMap<StoredFile, { path: string; text: ComponentText | ParseFailure }>();

export function parseSkillFile(path: string, file: StoredFile): ComponentText | ParseFailure {
  const known = parsed.get(file);
  if (known?.path === path) return known.text;
  const text = isBinary(file) ? NOT_TEXT : parseSkill(path, textOf(file));
  parsed.set(file, { path, text });
  return text;
}
