// How a library is laid out for an agent CLI, as its users would have it installed.
import { posix } from "node:path";
import { type Files, type StoredFile, textFile, textOf } from "../../files.ts";
import type { Library } from "../../library/library.ts";
import type { Plugin } from "../../library/manifests.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy } from "../../lists.ts";
import { isWithin } from "../../paths.ts";
import { type Invocation, withArguments } from "../invocation.ts";
import { LIBRARY, staged } from "../sandbox/sandbox.ts";
import type { Links } from "../sandbox/system/disk.ts";

/** A skill's name as one part of a path, whatever the pull request wrote there. */
export const folderName = ({ name }: Skill): string => name.replace(/^\.|[^\p{L}\p{N}_.-]/gu, "-").slice(0, 64);

/**
 * Installs skills in `skillsFolder`, a folder in the home folder, as links into the library. Agents resolve `../` without
 * following links, so the files that a skill reaches that way get links too.
 */
export function linksFor(skills: readonly Skill[], skillsFolder: string): Links {
  const placeOf = (skill: Skill): string => posix.join(skillsFolder, folderName(skill));
  const outside = skills.flatMap((skill) =>
    skill.resources
      .filter((path) => !isWithin(path, skill.folder))
      .map((path) => [posix.join(placeOf(skill), posix.relative(skill.folder, path)), staged(path)] as const),
  );
  // Further up lie the dot files of the shell and of other programs, and a library must not become those.
  const isHarmless = (place: string): boolean => isWithin(place, posix.dirname(skillsFolder)) || !place.startsWith(".");
  return new Map([
    ...outside.filter(([place]) => isHarmless(place)),
    ...skills.map((skill) => [placeOf(skill), staged(skill.folder)] as const),
  ]);
}

/** No agent knows every spelling of the placeholders, so all get them filled in. */
export function withPlaceholdersFilled({ skills }: Library, given: Files): Files {
  const files = new Map(given);
  for (const skill of skills) {
    const body = resolvedBody(skill, LIBRARY);
    if (body === skill.body) continue;
    const text = textOf(files.get(skill.path) as StoredFile);
    const start = text.lastIndexOf(skill.body);
    files.set(skill.path, textFile(text.slice(0, start) + body + text.slice(start + skill.body.length)));
  }
  return files;
}

/** A project's instruction files, commands, subagents and settings, which agents look for where they work. */
export function projectFilesOf({ components }: Library, files: Files): Files {
  const own = components.filter(({ inProject, kind }) => inProject && kind !== "skill");
  const paths = new Set(own.flatMap(({ path, resources }) => [path, ...resources]));
  return new Map([...files].filter(([path]) => paths.has(path)));
}

/** An agent takes one plugin from a folder, so those that a marketplace makes from one folder are given as one. */
export const pluginsByFolder = ({ plugins }: Library): Map<string, Plugin[]> =>
  groupBy(plugins, ({ folder }) => folder);

/** What a marketplace says of a plugin, and a manifest does not. */
const CATALOGUE_KEYS = ["source", "strict", "category", "tags"];

/**
 * Manifests for the plugins that have none among `readable`, with what their marketplace says of them. A plugin's own
 * manifest is given as it is, faults included.
 */
export function missingManifests(library: Library, readable: readonly string[]): [string, StoredFile][] {
  return [...pluginsByFolder(library)].flatMap(([folder, plugins]) => {
    if (readable.some((name) => library.files.has(posix.join(folder, name)))) return [];
    const entries = plugins.map(({ declarations }) => declarations[0] ?? {});
    const fields = Object.entries(entries[0] ?? {}).filter(([key]) => !CATALOGUE_KEYS.includes(key));
    const skills = entries.flatMap((entry) => entry.skills ?? []);
    const manifest = { ...Object.fromEntries(fields), name: plugins[0]?.name, ...(skills.length > 0 && { skills }) };
    return [[posix.join(folder, ".claude-plugin/plugin.json"), textFile(JSON.stringify(manifest))]];
  });
}

/** Only the configured model may be called, and no setting overrides one that the front matter names. */
export function withOwnModelsReplaced({ files, components }: Library, by: string): [string, StoredFile][] {
  return components.flatMap(({ path, fields, headerLines }) => {
    if (headerLines === 0 || typeof fields.model !== "string" || !/\d/.test(fields.model)) return [];
    return [[path, textFile(textOf(files.get(path) as StoredFile).replace(/^model:.*/m, by))]];
  });
}

/** The name by which an agent that installs plugins knows the component. */
export function installedName(component: Skill, library: Library): string {
  const [plugin] = pluginsByFolder(library).get(component.plugins[0]?.folder ?? "") ?? [];
  return plugin ? `${plugin.name}:${component.name}` : component.name;
}

/** For an agent that cannot be told to load a component: the user's words, and then its text. */
export function withBodyInline({ component, words }: Invocation): string {
  const body = withArguments(resolvedBody(component, LIBRARY), words);
  return `${words}\n\nFollow these instructions, whose folder is ${staged(component.folder)}:\n\n${body}`;
}
