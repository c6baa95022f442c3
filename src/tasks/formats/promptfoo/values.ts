import { parse } from "csv-parse/sync";
import { isRecord, valueAt } from "../../../input/values.ts";
import { isInEvals } from "../../../library/layout.ts";
import { isSkillFile } from "../../../library/skill-file.ts";
import { enclosingFolder } from "../../../paths.ts";
import { TaskFile } from "../../task-file.ts";

export type Vars = Record<string, unknown>;

/** Something that only promptfoo itself could do. The message names it. */
export class NotSupported extends Error {}

/** As often as promptfoo fills variables into one another. */
const MOST_ROUNDS = 5;
const MOST_CHARACTERS = 10_000_000;
const NO_TEXT = /\.([cm]?[jt]s|py|rb|sh|png|jpe?g|gif|webp|pdf|mp[34]|wav|xlsx?)(:[\w.]+)?$|\*/i;

export const namesFile = (value: unknown): value is string => typeof value === "string" && value.startsWith("file://");

export const fileNamedBy = (file: TaskFile, value: string): string => file.locate(value.replace(/^file:\/\//, ""));

/** Every file that a value names, at any depth. */
export const filesNamedIn = (value: unknown): string[] =>
  namesFile(value) ? [value] : typeof value === "object" ? Object.values(value ?? {}).flatMap(filesNamedIn) : [];

/**
 * Opens a file that a value names. One that is `forPrompt` holds no secret, so a skill's own stays in the library, where a
 * change to it is seen.
 */
export async function openNamed(config: TaskFile, name: string, forPrompt = false): Promise<TaskFile> {
  const { tree } = config;
  const path = fileNamedBy(config, name);
  if (NO_TEXT.test(path)) throw new NotSupported(`the value ${name}`);
  // Both sides would get base's text, so no change to the skill could show.
  if (isSkillFile(path)) throw new NotSupported("a SKILL.md as a value, since the agent loads skills itself");
  const isSkills = forPrompt && tree.has(path) && enclosingFolder(path, tree.skillFolders) && !isInEvals(path);
  return isSkills ? TaskFile.open(tree, path, config.log) : config.include(path);
}

/** Gives what a `file://` value stands for, and any other value as it is. */
export async function resolveValue(config: TaskFile, value: unknown): Promise<unknown> {
  if (!namesFile(value)) return value;
  const file = await openNamed(config, value);
  return /\.(ya?ml|json)$/i.test(file.path) ? file.document.value : file.text.trim();
}

/** A text stands for the items between its commas, which may be in quotes. */
export function listOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(textFor);
  try {
    const rows = parse(textFor(value).replaceAll('\\"', '""'), {
      trim: true,
      relax_quotes: true,
      record_delimiter: "\0",
    });
    return rows.flat().filter(Boolean);
  } catch {
    throw new NotSupported("a list with an open quote");
  }
}

export const textFor = (value: unknown): string =>
  Array.isArray(value) ? value.map(textFor).join() : isRecord(value) ? JSON.stringify(value) : String(value ?? "");

/** The part of Nunjucks that only fills in variables. */
export function render(template: string, vars: Vars): string {
  if (template.includes("{%")) throw new NotSupported("a template with {% … %}");
  const written = template.replace(/\{#(?:[^#{]|#(?!\})|\{(?!#))*#\}/g, "");
  if (fill(written, () => "").includes("{{")) throw new NotSupported("a template with other braces in {{ … }}");
  return fill(written, (whole, name) => {
    if (!/^(?!env\.)[\p{L}\p{N}_.]+$/u.test(name)) throw new NotSupported(`the template ${whole}`);
    let text = textFor(valueAt(vars, name.split(".")));
    // A variable may name others. Any other braces in it are its own text.
    for (let round = 0; round < MOST_ROUNDS; round++) {
      text = fill(text, (inner, other) => textFor(valueAt(vars, other.split(".")) ?? inner));
    }
    return text;
  });
}

function fill(template: string, textOf: (whole: string, name: string) => string): string {
  let length = 0;
  return template.replace(/\{\{([^{}]*)\}\}/g, (whole, inside: string) => {
    const text = textOf(whole, inside.replace(/^-|-$/g, "").trim());
    length += text.length;
    if (length > MOST_CHARACTERS) throw new NotSupported(`a template that gives over ${MOST_CHARACTERS} characters`);
    return text;
  });
}
