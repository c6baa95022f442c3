// How a library is laid out for an agent CLI, as its users would have it installed.
import { posix } from "node:path";
import { type Files, type StoredFile, textFile, textOf } from "../../files.ts";
import { parseJsonObject } from "../../library/json.ts";
import type { Library } from "../../library/library.ts";
import { PATH_KEYS, type Plugin } from "../../library/manifests.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy } from "../../lists.ts";
import { isWithin } from "../../paths.ts";
import { type ComponentInvocation, withArguments } from "../invocation.ts";
import { LIBRARY, staged } from "../sandbox/sandbox.ts";
import type { SymbolicLinks } from "../sandbox/system/disk.ts";

/** A skill's name as one part of a path, whatever the pull request wrote there. */
export const folderName = ({ name }: Skill): string => name.replace(/^\.|[^\p{L}\p{N}_.-]/gu, "-").slice(0, 64);

/**
 * Installs skills in `skillsFolder`, a folder in the home folder, as links into the library. Agents resolve `../` without
 * following links, so the files that a skill reaches that way get links too.
 */
export function linksFor(skills: readonly Skill[], skillsFolder: string): SymbolicLinks {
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

/**
 * Plugins are given as folders, so what a marketplace would add to a plugin goes into its manifest, which is the first
 * of `names` that it has. Whatever the manifest says itself stays as it is, faults included.
 */
export function manifestsWithMarketplaceEntries(library: Library, names: readonly string[]): [string, StoredFile][] {
  return [...pluginsByFolder(library)].flatMap(([folder, plugins]) => {
    const entries = plugins.map(({ declarations }) => declarations[0] ?? {});
    const offered = Object.fromEntries(PATH_KEYS.map((key) => [key, entries[0]?.[key]]));
    const skills = entries.flatMap((entry) => entry.skills ?? []);
    if (skills.length > 0) offered.skills = skills;
    const path = names.map((name) => posix.join(folder, name)).find((one) => library.files.has(one));
    const own = path ? parseJsonObject(library.files.get(path) as StoredFile) : { values: { name: plugins[0]?.name } };
    if ("reason" in own) return [];
    // Where another agent's manifest says more than this one's, no marketplace has added it.
    const adds =
      plugins[0]?.manifests.length === 1 && Object.keys(offered).some((key) => offered[key] && !(key in own.values));
    if (path && !adds) return [];
    const manifest = textFile(JSON.stringify({ ...offered, ...own.values }));
    return [[path ?? posix.join(folder, ".claude-plugin/plugin.json"), manifest]];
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
export function withBodyInline({ component, words }: ComponentInvocation): string {
  const body = withArguments(resolvedBody(component, LIBRARY), words);
  return `${words}\n\nFollow these instructions, whose folder is ${staged(component.folder)}:\n\n${body}`;
}
