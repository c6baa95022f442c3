import { posix } from "node:path";
import { digest } from "../digest.ts";
import { type Files, fileDigest, type StoredFile } from "../files.ts";
import { groupBy, sortBy } from "../lists.ts";
import { enclosingFolder, indexPaths, isWithin } from "../paths.ts";
import { formerPlugins, INSTALLATION_FILE, type Installation, installationOf, type Plugin } from "./installation.ts";
import { skillFoldersOf } from "./layout.ts";
import { targetsOf } from "./references.ts";
import { parseSkillFile, type Skill } from "./skill.ts";
import { skillFileIn } from "./skill-file.ts";

export interface InvalidSkill {
  path: string;
  reason: string;
}

export interface Library {
  /** Equal for libraries that an agent cannot tell apart. */
  id: string;
  skills: readonly Skill[];
  invalid: readonly InvalidSkill[];
  /** By path from the repository's root. An agent gets only those that `installedFor` leaves. */
  files: Files;
}

/** Numbers the trials on users' tapes, so it must stay as it is for a library of plain skills. */
export const idOf = ({ skills }: Pick<Library, "skills">, ...more: unknown[]): string =>
  digest(
    skills.map((skill) => [skill.path, skill.digest]),
    ...more,
  );

/** A library follows from its files alone, so a condition or a revert only has to change files. */
export function assembleLibrary(unordered: Files): Library {
  const files = new Map(sortBy(unordered, ([path]) => path));
  const folders = skillFoldersOf(files.keys());
  const installation = installationOf(files);
  const resourcesOf = resourceFinder(files, folders, installation);
  const skills: Skill[] = [];
  const invalid: InvalidSkill[] = [];
  for (const folder of folders) {
    const path = skillFileIn(folder);
    const text = parseSkillFile(path, files.get(path) as StoredFile);
    if ("reason" in text) {
      invalid.push({ path, reason: text.reason });
      continue;
    }
    const plugins = pluginsOf(installation, folder, text.name);
    const resources = resourcesOf(folder, plugins);
    const contents = resources.map((other) => [
      posix.relative(folder, other),
      fileDigest(files.get(other) as StoredFile),
    ]);
    const marks = [...text.comments, ...plugins.map(({ name }) => ({ plugin: name }))];
    const identity = digest(text.name, text.description, text.fields, text.body, contents, ...marks);
    skills.push({ ...text, path, folder, plugins, resources, digest: identity });
  }
  return { id: idOf({ skills }), skills, invalid, files };
}

function pluginsOf(installation: Installation, folder: string, name: string): Plugin[] {
  const holding = installation.plugins.filter(({ shelves }) => shelves.some((shelf) => isWithin(folder, shelf)));
  // A revert can bring back a skill that head's manifests no longer name.
  const former = formerPlugins(installation, name) ?? [];
  return holding.length > 0 ? holding : installation.plugins.filter((plugin) => former.includes(plugin.name));
}

type ResourceFinder = (folder: string, plugins: readonly Plugin[]) => string[];

/** A skill's own files, its plugins' parts, and whatever those refer to, short of another skill's instructions. */
function resourceFinder(files: Files, folders: ReadonlySet<string>, installation: Installation): ResourceFinder {
  const instructions = new Set([...folders].map(skillFileIn));
  const unseen = new Set([...instructions, INSTALLATION_FILE]);
  const others = new Set([...files.keys()].filter((path) => !unseen.has(path)));
  const owned = groupBy(others, (path) => enclosingFolder(path, folders));
  const under = indexPaths(others);
  const homes = { skills: folders, plugins: new Set(installation.plugins.map(({ folder }) => folder)) };
  const referred = new Map<string, string[]>();

  function referredBy(from: string): string[] {
    const found =
      referred.get(from) ??
      targetsOf(from, files.get(from) as StoredFile, homes).flatMap(({ path, orFolder }) =>
        others.has(path) ? [path] : orFolder ? under(path) : [],
      );
    referred.set(from, found);
    return found;
  }

  return (folder, plugins) => {
    const parts = plugins.flatMap((plugin) => plugin.parts);
    const common = (owned.get(undefined) ?? []).filter((path) => parts.some((part) => isWithin(path, part)));
    const reached = new Set([...(owned.get(folder) ?? []), ...common, ...referredBy(skillFileIn(folder))]);
    for (const path of reached) for (const next of referredBy(path)) reached.add(next);
    return [...reached].sort();
  };
}

export const NO_SKILLS: Library = assembleLibrary(new Map());
