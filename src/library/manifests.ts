// Plugins, as their manifests and marketplaces define them.
import { posix } from "node:path";
import type { Files } from "../files.ts";
import { groupBy, sortBy, unique } from "../lists.ts";
import { enclosingFolder, foldersAbove, isWithin, joined, leavesRepository } from "../paths.ts";
import type { PluginField } from "./component.ts";
import { isObject, parseJsonObject } from "./json.ts";
import { isClaudeCodes, isSample } from "./layout.ts";

type Fields = Record<string, unknown>;

export interface Plugin {
  name: string;
  folder: string;
  /** The folders in which agents look for its skills. */
  shelves: string[];
  /** Its own `plugin.json` files, one for each agent that it is packaged for. Empty if only a marketplace defines it. */
  manifests: string[];
  /** The `marketplace.json` files that offer it. */
  marketplaces: string[];
  /** What each of its manifests says, together with its entry in a marketplace. */
  declarations: Fields[];
}

/** A plugin as one manifest, or one entry of a marketplace, describes it. */
export interface PluginEntry {
  file: string;
  folder: string;
  fields: Fields;
}

const MANIFEST =
  /^(?:(.*?)\/)??(\.[\w-]*plugin\/|\.github\/plugin\/|\.agents\/plugins\/)?(?:plugin|marketplace)\.json$/;

/** The keys that say what is installed, and under which name. */
const INSTALLING_KEYS = ["name", "source", "skills", "commands", "agents"];

/** The keys that can name files. */
export const PATH_KEYS = ["commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles", "workflows"];

/** The keys that change what an agent does. The rest, such as the version, is for the catalogue. */
const WORKING_KEYS = new Set([
  ...INSTALLING_KEYS,
  ...PATH_KEYS,
  ...["strict", "experimental", "userConfig", "channels", "dependencies", "defaultEnabled", "settings"],
]);

const USUAL_PARTS = ["agents", "commands", "hooks", "output-styles", "workflows", "monitors"];

export const isMarketplace = (path: string): boolean => posix.basename(path) === "marketplace.json";

/** The folder that a manifest speaks for. */
export const homeOf = (manifest: string): string => MANIFEST.exec(manifest)?.[1] ?? ".";

/** The paths in a value that may also be an inline definition. */
export const pathsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** Other programs have files of these names too, so outside an agent's dot folder one counts only where skills are. */
export function manifestsAmong(paths: Iterable<string>, skillFolders: ReadonlySet<string>): string[] {
  const holdsSkills = (home: string): boolean =>
    [...skillFolders].some((skill) => isWithin(skill, home) && !posix.relative(home, skill).startsWith("."));
  return [...paths].filter((path) => {
    const match = /(plugin|marketplace)\.json$/.test(path) && MANIFEST.exec(path);
    if (!match) return false;
    const [, home = ".", dotFolder] = match;
    if (holdsSkills(home)) return true;
    const isInPlugins = /(^|\/)plugins\/[^/]+$/.test(home);
    const isMaterial = enclosingFolder(home, skillFolders) !== undefined || (!isInPlugins && isSample(home, "."));
    const isShelved = isInPlugins && !isSample(posix.dirname(home), ".");
    const hasNeighbours = (): boolean => holdsSkills(posix.dirname(home));
    return !isMaterial && (dotFolder ? !isInPlugins || isShelved : isShelved && hasNeighbours());
  });
}

const workingOnly = (fields: Fields): [string, unknown][] =>
  sortBy(
    Object.entries(fields).filter(([key]) => WORKING_KEYS.has(key)),
    ([key]) => key,
  );

const listedIn = ({ plugins }: Fields): Fields[] => (Array.isArray(plugins) ? plugins.filter(isObject) : []);

/** Absent for a plugin in another repository or a package. Codex spells a folder as an object. */
function localPathOf(source: unknown): string | undefined {
  const [path] = pathsIn(isObject(source) && source.source === "local" ? source.path : source);
  return path === undefined || /^[\w+-]+:/.test(path) ? undefined : path;
}

/** A marketplace's keys are named after their plugin, as in `drinks.skills`. Users install by its own `name`. */
export function workingFieldsOf(path: string, values: Fields): Fields {
  if (!isMarketplace(path)) return Object.fromEntries(workingOnly(values));
  const all = listedIn(values).flatMap((entry) =>
    workingOnly(entry).map(([key, value]): [string, unknown] => [`${entry.name}.${key}`, value]),
  );
  return Object.fromEntries(sortBy("name" in values ? [...all, ["name", values.name]] : all, ([key]) => key));
}

/** Whether all that a change to `key` does shows in this repository's components. `sides` are the working fields. */
export function showsInComponents(path: string, key: string, sides: readonly Fields[]): boolean {
  if (!isMarketplace(path)) return INSTALLING_KEYS.includes(key);
  // A marketplace that comes or goes is not renamed.
  if (key === "name") return sides.some((fields) => Object.keys(fields).length === 0);
  const dot = key.lastIndexOf(".");
  const sources = sides.map((fields) => fields[`${key.slice(0, dot)}.source`]);
  const isLocal = sources.every((source) => source === undefined || localPathOf(source) !== undefined);
  return isLocal && INSTALLING_KEYS.includes(key.slice(dot + 1));
}

/** A plugin whose manifest does not parse is still a plugin. Entries for other repositories are passed over. */
export function entriesOf(file: string, files: Files): PluginEntry[] {
  const stored = files.get(file);
  const json = stored && parseJsonObject(stored);
  const values = json && "values" in json ? json.values : {};
  if (!isMarketplace(file)) return [{ file, folder: homeOf(file), fields: values }];
  const [pluginRoot = "."] = isObject(values.metadata) ? pathsIn(values.metadata.pluginRoot) : [];
  return listedIn(values).flatMap((fields) => {
    const path = localPathOf(fields.source);
    if (path === undefined) return [];
    return [{ file, folder: joined(homeOf(file), path.startsWith(".") ? "." : pluginRoot, path), fields }];
  });
}

export function pluginsOf(manifests: readonly string[], files: Files, skillFolders: ReadonlySet<string>): Plugin[] {
  // Where manifests disagree on a name, Claude Code's has the last word, since it alone puts the name before skills'.
  const entries = sortBy(manifests, (path) => Number(!isClaudeCodes(path))).flatMap((path) => entriesOf(path, files));
  const above = new Set([...skillFolders].flatMap((folder) => [folder, ...foldersAbove(folder)]));
  return [...groupBy(entries, ({ folder }) => folder)]
    .filter(([folder]) => !leavesRepository(folder))
    .flatMap(([folder, own]) => pluginsIn(folder, own, { skillFolders, above }));
}

const inside = (folder: string, names: readonly string[]): string[] =>
  unique(names.map((name) => joined(folder, name))).filter((path) => !leavesRepository(path));

/** A folder is one plugin, however many agents it has manifests for, unless a marketplace deals its skills out to several. */
function pluginsIn(
  folder: string,
  entries: readonly PluginEntry[],
  { skillFolders, above }: Record<"skillFolders" | "above", ReadonlySet<string>>,
): Plugin[] {
  const own = entries.filter(({ file }) => !isMarketplace(file));
  const offers = entries.filter(({ file }) => isMarketplace(file));
  const shelvesIn = ({ fields }: PluginEntry): string[] => inside(folder, pathsIn(fields.skills));
  const usual = [skillFolders.has(folder) ? folder : joined(folder, "skills"), ...own.flatMap(shelvesIn)];
  // A list adds to the usual folder, but for a plugin at its marketplace's root, where it is the whole list.
  const shelvesOf = (offer: PluginEntry): string[] =>
    homeOf(offer.file) === folder && shelvesIn(offer).some((shelf) => above.has(shelf))
      ? shelvesIn(offer)
      : [...usual, ...shelvesIn(offer)];
  const plugin = (name: unknown, offered: readonly PluginEntry[]): Plugin => ({
    name: (typeof name === "string" && name) || (folder === "." ? "plugin" : posix.basename(folder)),
    folder,
    shelves: unique(offered.length > 0 ? offered.flatMap(shelvesOf) : usual),
    manifests: own.map(({ file }) => file),
    marketplaces: unique(offered.map(({ file }) => file)),
    declarations: [
      ...own.map(({ fields }) => ({ ...offered[0]?.fields, ...fields })),
      ...offered.map(({ fields }) => ({ ...own[0]?.fields, ...fields })),
    ],
  });
  const byName = groupBy(offers, ({ fields }) => fields.name);
  const isDealtOut = byName.size > 1 && offers.some((offer) => shelvesIn(offer).length > 0);
  if (isDealtOut) return [...byName].map(([name, same]) => plugin(name, same));
  return [plugin(own[0]?.fields.name ?? offers[0]?.fields.name, offers)];
}

/** The files and folders in which agents look for one kind of component. */
export const pathsFor = ({ folder, declarations }: Plugin, { field, usual, replacesUsual }: PluginField): string[] =>
  inside(
    folder,
    declarations.flatMap((fields) => {
      const named = pathsIn(fields[field]);
      return replacesUsual && (named.length > 0 || Array.isArray(fields[field])) ? named : [...usual, ...named];
    }),
  );

/** What is installed beside its skills. A plugin at the root shares its folder with all else that the repository holds. */
export function partsOf({ folder, declarations }: Plugin): string[] {
  if (folder !== ".") return [folder];
  const named = declarations.flatMap((fields) => PATH_KEYS.flatMap((key) => pathsIn(fields[key])));
  return inside(folder, [...USUAL_PARTS, ...named]).filter((part) => part !== ".");
}
