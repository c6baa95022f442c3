import { groupBy, sortBy, unique } from "../lists.ts";
import type { SkillChange } from "./changes.ts";
import { formerPlugins, installationOf, withInstallation } from "./installation.ts";
import { assembleLibrary, idOf, type Library } from "./library.ts";
import type { Skill } from "./skill.ts";

const pluginNames = (skill: Skill): string[] => skill.plugins.map(({ name }) => name);

/** Skills that belong to no plugin are listed together. */
const comesWith = (skill: Skill, plugins: readonly string[]): boolean =>
  plugins.length === 0 ? skill.plugins.length === 0 : skill.plugins.some(({ name }) => plugins.includes(name));

export const shareListing = (a: Skill, b: Skill): boolean => comesWith(a, pluginNames(b));

const installers = new WeakMap<Library, (skill?: string) => Library>();

/**
 * What the agent gets for a task about `skill`: the skills of that skill's plugins, one of each name, and their files
 * alone. A task that names no known skill gets every plugin.
 */
export function installedFor(library: Library, skill?: string): Library {
  const installer = installers.get(library) ?? installerOf(library);
  installers.set(library, installer);
  return installer(skill);
}

function installerOf(library: Library): (skill?: string) => Library {
  const installation = installationOf(library.files);
  const ranked = byPrecedence(library.skills, installation.preferred);
  const byName = groupBy(ranked, ({ name }): string | undefined => name);
  const listings = new Map<string | undefined, Library>();
  return (name) => {
    const [subject] = byName.get(name) ?? [];
    const plugins = subject ? pluginNames(subject) : formerPlugins(installation, name ?? "");
    const key = JSON.stringify(plugins);
    const listing =
      listings.get(key) ?? onlyThese(library, plugins ? ranked.filter((skill) => comesWith(skill, plugins)) : ranked);
    listings.set(key, listing);
    return listing;
  };
}

/** A copy in an agent's own dot folder comes after its source, and a deep one after a shallow one. */
function byPrecedence(skills: readonly Skill[], preferred: readonly string[]): Skill[] {
  const byDepth = sortBy(skills, ({ path }) => path.split("/").length);
  const usual = sortBy(byDepth, ({ path }) => Number(/(^|\/)\./.test(path)));
  return sortBy(usual, ({ path }) => (preferred.includes(path) ? preferred.indexOf(path) : preferred.length));
}

function onlyThese(library: Library, ranked: readonly Skill[]): Library {
  const firsts = new Set([...groupBy(ranked, ({ name }) => name).values()].map(([first]) => first));
  const skills = library.skills.filter((skill) => firsts.has(skill));
  const paths = new Set(skills.flatMap(({ path, resources }) => [path, ...resources]));
  if (paths.size === library.files.size) return library;
  return {
    id: idOf({ skills }),
    skills,
    invalid: [],
    files: new Map([...library.files].filter(([path]) => paths.has(path))),
  };
}

/**
 * Makes the two sides' listings answer to each other. A task keeps its plugin when head renames or deletes its skill.
 * Of skills that share a name, the changed one is listed, so that no change hides behind a copy.
 */
export function alignListings(base: Library, head: Library, changes: readonly SkillChange[]): [Library, Library] {
  const onHead = new Set(head.skills.map(({ name }) => name));
  const former = changes.flatMap(({ base: before, head: after }) =>
    before && !onHead.has(before.name) ? [{ skill: before.name, plugins: pluginNames(after ?? before) }] : [],
  );
  const hasPlugins = [base, head].some(({ skills }) => skills.some(({ plugins }) => plugins.length > 0));
  const editsFirst = sortBy(changes, (change) => Number(!change.base || !change.head));
  const aligned = (library: Library, side: "base" | "head"): Library => {
    const namesakes = groupBy(library.skills, ({ name }) => name);
    const changed = editsFirst.flatMap((change) => change[side] ?? []);
    const preferred = unique(changed.filter(({ name }) => namesakes.get(name)?.length !== 1).map(({ path }) => path));
    const gone = side === "head" && hasPlugins ? former : [];
    if (preferred.length + gone.length === 0) return library;
    return assembleLibrary(withInstallation(library.files, { preferred, former: gone }));
  };
  return [aligned(base, "base"), aligned(head, "head")];
}

/** What the agent gets for a task about several skills: the plugins of them all. */
export function installedForAll(library: Library, names: readonly string[]): Library {
  const listings = unique(names.map((name) => installedFor(library, name)));
  if (listings.length <= 1) return listings[0] ?? installedFor(library);
  return onlyThese(library, unique(listings.flatMap(({ skills }) => skills)));
}
