// Markdown files that an agent lists by name and description, and loads on demand.
import { posix } from "node:path";
import type { ComponentKind } from "../component.ts";
import { isClaudeCodes } from "../layout.ts";
import { parsePrompt, parseSkillFile, skillNameAt, withFirstLine } from "../skill.ts";

const MARKDOWN = /(?<!(^|\/)readme)\.md$/i;

const stemOf = (path: string): string => posix.basename(path).replace(/(\.prompt|\.agent)?\.md$/i, "");

/** A command in a subfolder is started as `folder:name`. */
const commandName = (path: string): string =>
  [...(/(?:^|\/)commands?\/(.*)\//.exec(path)?.[1]?.split("/") ?? []), stemOf(path)].join(":");

/** Skills are found wherever they lie, so this kind names no folders. */
export const skill: ComponentKind<"skill"> = {
  name: "skill",
  onDemand: true,
  parse(file, { path, inProject }) {
    const text = parseSkillFile(path, file);
    if (!("reason" in text) || !inProject || !isClaudeCodes(path)) return text;
    // Claude Code alone lists a skill that has no description, and only a project's.
    const lenient = parsePrompt(file, skillNameAt(path));
    return "reason" in lenient || lenient.body === "" ? text : withFirstLine(lenient);
  },
};

export const command: ComponentKind<"command"> = {
  name: "command",
  inProject: /^(\.(claude|cursor|opencode)\/commands?\/.*(?<!\/readme)|\.github\/prompts\/.*\.prompt)\.md$/i,
  inPlugin: [{ field: "commands", usual: ["commands"], replacesUsual: true, files: MARKDOWN }],
  onDemand: true,
  parse(file, { path }) {
    const text = parsePrompt(file, stemOf(path));
    if ("reason" in text) return text;
    // A command is started by its file's name, whatever its front matter says.
    const fields = text.named ? { ...text.fields, name: text.name } : text.fields;
    return withFirstLine({ ...text, name: commandName(path), named: false, fields });
  },
};

export const subagent: ComponentKind<"subagent"> = {
  name: "subagent",
  inProject: /^\.(claude|cursor|github|opencode)\/agents?\/.*(?<!\/readme)\.md$/i,
  inPlugin: [{ field: "agents", usual: ["agents"], replacesUsual: true, files: MARKDOWN }],
  onDemand: true,
  parse: (file, { path }) => parsePrompt(file, stemOf(path)),
};
