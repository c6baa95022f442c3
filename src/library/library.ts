import { posix } from "node:path";
import { digest } from "../digest.ts";
import { type Files, fileDigest, type StoredFile, textOf } from "../files.ts";
import { groupBy, sortBy, unique } from "../lists.ts";
import { enclosingFolder, foldersAbove, indexPaths, isWithin } from "../paths.ts";
import type { Component, ComponentLocation, InvalidComponent } from "./component.ts";
import { type KindName, kindOf, placesAmong } from "./kinds/index.ts";
import { projectOf, skillFoldersOf } from "./layout.ts";
import { manifestsAmong, type Plugin, partsOf, pluginsOf } from "./manifests.ts";
import { targetFinder } from "./references.ts";
import type { Skill } from "./skill.ts";
import { skillFileIn } from "./skill-file.ts";

/** All that a user's agent gets from one revision. */
export interface Library {
  /** Equal for libraries that an agent cannot tell apart. */
  id: string;
  /** In order of their paths. */
  components: readonly Component[];
  /** Those of the components that are skills. */
  skills: readonly Skill[];
  invalid: readonly InvalidComponent[];
  /** By path from the repository's root. An agent gets only those that `installedFor` leaves. */
  files: Files;
  plugins: readonly Plugin[];
  installation: Installation;
}

/** What the files alone do not say about how a library is installed. */
export interface Installation {
  /** The folders of skills that a link puts into a folder that agents search, with the link's own path. */
  linked?: ReadonlyMap<string, string>;
  /** Files that are seen through a link, with the paths where they really are. */
  aliases?: ReadonlyMap<string, string>;
  /** Components that head deleted or renamed, with the plugins whose listing their tasks still get. */
  former?: ReadonlyMap<string, readonly string[]>;
  /** Files of components that come before others of their name, foremost first. */
  preferred?: readonly string[];
  /** Where plugins share a name: the files of the components that head adds. */
  added?: ReadonlySet<string>;
  /** Where plugins share a name: by their files on head, what the components that it renames or moves were on base. */
  renamed?: ReadonlyMap<string, Pick<Component, "name" | "path">>;
}

/** Numbers the trials on users' tapes, so it must stay as it is for a library of plain skills. */
export const idOf = ({ components }: Pick<Library, "components">, ...more: unknown[]): string =>
  digest(
    components.map((component) => [component.path, component.digest]),
    ...more,
  );

export const ofKind = ({ components }: Pick<Library, "components">, kind: KindName): Component[] =>
  components.filter((component) => component.kind === kind);

/** The library with other files, as a condition or a revert leaves them. */
export const withFiles = ({ installation }: Library, files: Files): Library => assembleLibrary(files, installation);

const bringsAny = (plugin: Plugin, places: readonly ComponentLocation[]): boolean =>
  places.some(({ kind, plugins }) => kind !== "manifest" && plugins.includes(plugin));

/** The part of a library that `components` make up. */
export function withOnly(library: Library, components: readonly Component[]): Library {
  const paths = new Set(components.flatMap(({ path, resources }) => [path, ...resources]));
  return {
    id: idOf({ components }),
    components,
    skills: ofKind({ components }, "skill"),
    invalid: [],
    files: new Map([...library.files].filter(([path]) => paths.has(path))),
    plugins: library.plugins.filter((plugin) => {
      // Several plugins can share a manifest, so it tells only of one that has nothing else.
      const isBare = !bringsAny(plugin, library.components);
      return isBare ? plugin.manifests.some((path) => paths.has(path)) : bringsAny(plugin, components);
    }),
    installation: library.installation,
  };
}

export function assembleLibrary(unordered: Files, installation: Installation = {}): Library {
  const files = new Map(sortBy(unordered, ([path]) => path));
  const paths = new Set(files.keys());
  const candidates = skillFoldersOf(paths);
  // Inside a skill, a SKILL.md with no front matter is one of that skill's pages.
  const isPage = (folder: string): boolean =>
    enclosingFolder(folder, candidates) !== undefined &&
    !/^\s*---/.test(textOf(files.get(skillFileIn(folder)) as StoredFile));
  const skillFolders = new Set([...candidates].filter((folder) => !isPage(folder)));
  const manifests = manifestsAmong(paths, skillFolders);
  const plugins = pluginsOf(manifests, files, skillFolders);
  const places = placesOf({ paths, skillFolders, manifests, plugins, installation });
  // A change outside the library asks for neither resources nor digests, which take most of the time.
  const finder = once(() => resourceFinder(files, places, plugins));
  const components: Component[] = [];
  const invalid: InvalidComponent[] = [];
  for (const place of places) {
    const text = kindOf(place).parse(files.get(place.path) as StoredFile, place);
    if ("reason" in text) {
      invalid.push({ ...place, ...text });
      continue;
    }
    // A revert can bring back a skill that head's manifests no longer name.
    const former = (place.plugins.length === 0 && !place.inProject && installation.former?.get(text.name)) || [];
    const installers = [...place.plugins, ...plugins.filter(({ name }) => former.includes(name))];
    const folder = posix.dirname(place.path);
    const resources = once(() => finder()(place));
    const identity = once(() => digestOf(component, files));
    const component: Component = {
      ...place,
      ...text,
      plugins: installers,
      folder,
      get resources() {
        return resources();
      },
      get digest() {
        return identity();
      },
    };
    components.push(component);
  }
  const skills = ofKind({ components }, "skill");
  const present = plugins.filter(
    (plugin) => plugin.manifests.length > 0 || bringsAny(plugin, [...components, ...invalid]),
  );
  const id = once(() => idOf({ components }));
  return {
    get id() {
      return id();
    },
    components,
    skills,
    invalid,
    files,
    plugins: present,
    installation,
  };
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function digestOf(component: Component, files: Files): string {
  const { name, description, fields, body, comments, folder, resources } = component;
  const contents = resources.map((path) => [
    posix.relative(folder, path),
    contentDigest(path, files.get(path) as StoredFile),
  ]);
  // A plugin's name is part of the names of the components that are listed.
  const plugins = (kindOf(component).onDemand ? component.plugins : []).map((plugin) => ({ plugin: plugin.name }));
  return digest(name, description, fields, body, contents, ...comments, ...plugins);
}

/** A shell trips over a carriage return, even in a script that has no `#!` line and is not executable. */
export function contentDigest(path: string, file: StoredFile): string {
  const isPlainShell = /\.(ba)?sh$/.test(path) && !file.executable && file.bytes[0] !== 0x23;
  return fileDigest(file) + (isPlainShell && file.bytes.includes(0x0d) ? "r" : "");
}

interface Layout {
  paths: ReadonlySet<string>;
  skillFolders: ReadonlySet<string>;
  manifests: readonly string[];
  plugins: readonly Plugin[];
  installation: Installation;
}

/** Where the components are, in order of their paths. */
export function placesOf({ paths, skillFolders, manifests, plugins, installation }: Layout): ComponentLocation[] {
  const projectFolder = (skill: string): string | undefined => projectOf(installation.linked?.get(skill) ?? skill);
  const skills = [...skillFolders].map(
    (folder): ComponentLocation => ({
      kind: "skill",
      path: skillFileIn(folder),
      plugins: plugins.filter(({ shelves }) => shelves.some((shelf) => isWithin(folder, shelf))),
      inProject: projectFolder(folder) !== undefined,
    }),
  );
  const ofManifests = manifests.map(
    (path): ComponentLocation => ({
      kind: "manifest",
      path,
      plugins: plugins.filter((plugin) => plugin.manifests.includes(path) || plugin.marketplaces.includes(path)),
      inProject: false,
    }),
  );
  // Agents read the instructions of every folder above the one that they start in.
  const projects = [...skillFolders].flatMap((skill) => projectFolder(skill) ?? []);
  const folders = unique(unique(projects).flatMap((folder) => [folder, ...foldersAbove(folder)]));
  // What lies in a skill's folder is the skill's own, unless that folder is the plugin's too.
  const others = placesAmong(paths, plugins, folders).filter(({ path, plugins: [plugin] }) => {
    const skill = enclosingFolder(path, skillFolders);
    if (manifests.includes(path)) return false;
    return skill === undefined || (path !== skillFileIn(skill) && isWithin(plugin?.folder ?? ".", skill));
  });
  return sortBy([...skills, ...ofManifests, ...others], ({ path }) => path);
}

/** Gives a function for a component's own files and whatever those name, short of another skill's instructions. */
function resourceFinder(
  files: Files,
  places: readonly ComponentLocation[],
  plugins: readonly Plugin[],
): (place: ComponentLocation) => string[] {
  const kinds = new Map(places.map(({ path, kind }) => [path, kind]));
  const others = new Set([...files.keys()].filter((path) => kinds.get(path) !== "skill"));
  const skillFolders = new Set(places.flatMap(({ kind, path }) => (kind === "skill" ? posix.dirname(path) : [])));
  const owned = groupBy(
    [...others].filter((path) => !kinds.has(path)),
    (path) => enclosingFolder(path, skillFolders),
  );
  const under = indexPaths(others);
  const targetsOf = targetFinder({ places, plugins, paths: files });
  const named = new Map<string, string[]>();

  function namedBy(from: string): string[] {
    const found =
      named.get(from) ??
      targetsOf(from, files.get(from) as StoredFile).flatMap(({ path, orFolder }) =>
        others.has(path) ? [path] : orFolder ? under(path) : [],
      );
    named.set(from, found);
    return found;
  }

  function reach(path: string, own: readonly string[]): string[] {
    const reached = new Set([...own, ...namedBy(path)]);
    for (const file of reached) for (const next of namedBy(file)) reached.add(next);
    reached.delete(path);
    return [...reached].sort();
  }

  const reached = new Map(
    places
      .filter(({ kind }) => kind !== "manifest")
      .map(({ kind, path }) => [path, reach(path, (kind === "skill" && owned.get(posix.dirname(path))) || [])]),
  );
  const claimed = new Set([...reached.values()].flat());
  // A file that is installed with a plugin may be used in ways that no text shows, so its manifest answers for it.
  const unclaimed = (owned.get(undefined) ?? []).filter((path) => !claimed.has(path));
  return ({ path, plugins: installed }) => {
    const known = reached.get(path);
    if (known) return known;
    const parts = installed
      .filter(({ manifests, marketplaces }) => (manifests[0] ?? marketplaces[0]) === path)
      .flatMap(partsOf);
    return reach(
      path,
      unclaimed.filter((file) => parts.some((part) => isWithin(file, part))),
    );
  };
}

export const NO_SKILLS: Library = assembleLibrary(new Map());
