// Which components an agent gets together. Each plugin is installed by itself, and the skills of no plugin as one set.
import { groupBy, sortBy, unique } from "../lists.ts";
import { foldersAbove, isWithin } from "../paths.ts";
import type { ComponentChange } from "./changes.ts";
import { type Component, qualifiedNames } from "./component.ts";
import { kindOf } from "./kinds/index.ts";
import { assembleLibrary, type Library, withOnly } from "./library.ts";

const pluginNames = ({ plugins }: Component): string[] => plugins.map(({ name }) => name);

/** What a task's agent starts with. */
interface Setup {
  /** Absent: every plugin. Empty: the skills of no plugin. */
  plugins?: readonly string[];
  /** Whether it works in this repository, and so has its instruction files, commands and settings. */
  inProject: boolean;
}

function comesWith(component: Component, { plugins, inProject }: Setup): boolean {
  if (component.inProject && component.kind !== "skill" && inProject) return true;
  if (component.plugins.length > 0) return !plugins || pluginNames(component).some((name) => plugins.includes(name));
  return component.kind === "skill" && !plugins?.length;
}

const setupFor = (component: Component): Setup => ({ plugins: pluginNames(component), inProject: component.inProject });

/** Whether an agent that is set up for `b` has `a` too. */
export const shareListing = (a: Component, b: Component): boolean => comesWith(a, setupFor(b));

type Installer = (name?: string, taskFiles?: readonly string[]) => Library;

const installers = new WeakMap<Library, Installer>();

/**
 * What the agent gets for a task about the skill, command or subagent `name`: the components that are installed with it,
 * one of each name, and their files alone. A task that names none of them gets every plugin.
 * Where several plugins have that name, the `taskFiles` that hold the task tell which is meant.
 */
export function installedFor(library: Library, name?: string, taskFiles?: readonly string[]): Library {
  const installer = installers.get(library) ?? installerOf(library);
  installers.set(library, installer);
  return installer(name, taskFiles);
}

/** A component that a task's name may mean, with the path that it has or had under that name. */
interface Candidate {
  name: string;
  path: string;
  component: Component;
}

const pluginSet = (component: Component): string => JSON.stringify(pluginNames(component));

/** The nearest decides the plugin, and within it the order of `candidates` holds. In a tie, a new one takes no task over. */
function meantAmong(
  candidates: readonly Candidate[],
  taskFiles: readonly string[] = [],
  added?: ReadonlySet<string>,
): Component | undefined {
  const allInPlugins = candidates.every(({ component }) => component.plugins.length > 0);
  const holdsTask = ({ plugins }: Component): boolean =>
    plugins.some(({ folder }) => taskFiles.some((file) => isWithin(file, folder)));
  const sharedDepth = (path: string): number =>
    Math.max(0, ...taskFiles.map((file) => foldersAbove(file).filter((folder) => isWithin(path, folder)).length));
  const holdersFirst = sortBy(candidates, ({ component }) => Number(allInPlugins && !holdsTask(component)));
  const oldFirst = sortBy(holdersFirst, ({ path }) => Number(added?.has(path) ?? false));
  const [nearest] = sortBy(oldFirst, ({ path }) => -sharedDepth(path));
  return (
    nearest && candidates.find(({ component }) => pluginSet(component) === pluginSet(nearest.component))?.component
  );
}

function installerOf(library: Library): Installer {
  const { preferred = [], former, added, renamed } = library.installation;
  const ranked = byPrecedence(library.components, preferred);
  const candidates = sortBy(ranked, ({ kind }) => Number(kind !== "skill"))
    .filter((component) => kindOf(component).onDemand)
    .flatMap((component): Candidate[] => {
      const { path } = component;
      const before = renamed?.get(path);
      const own = [component.name, ...qualifiedNames(component)].map((name) => ({ name, path, component }));
      return before ? [...own, { name: before.name, path: before.path, component }] : own;
    });
  const byName = groupBy(candidates, ({ name }) => name);
  // Where skills are published too, the instruction files are for their authors.
  const inProject = library.skills.every((skill) => skill.inProject);
  const listings = new Map<string, Library>();
  return (name, taskFiles) => {
    const subject = name === undefined ? undefined : meantAmong(byName.get(name) ?? [], taskFiles, added);
    const setup = subject ? setupFor(subject) : { plugins: former?.get(name ?? ""), inProject };
    const key = JSON.stringify(setup);
    const listing =
      listings.get(key) ??
      onlyThese(
        library,
        ranked.filter((component) => comesWith(component, setup)),
      );
    listings.set(key, listing);
    return listing;
  };
}

/** A copy in an agent's own dot folder comes after its source, and a deep one after a shallow one. */
function byPrecedence(components: readonly Component[], preferred: readonly string[]): Component[] {
  const byDepth = sortBy(components, ({ path }) => path.split("/").length);
  const usual = sortBy(byDepth, ({ path }) => Number(/(^|\/)\./.test(path)));
  return sortBy(usual, ({ path }) => (preferred.includes(path) ? preferred.indexOf(path) : preferred.length));
}

const fullName = ({ kind, name }: Component): string => `${kind} ${name}`;

function onlyThese(library: Library, ranked: readonly Component[]): Library {
  const firsts = new Set([...groupBy(ranked, fullName).values()].map(([first]) => first));
  const part = withOnly(
    library,
    library.components.filter((component) => firsts.has(component)),
  );
  return part.id === library.id && part.files.size === library.files.size ? library : part;
}

/**
 * Makes the two sides' listings answer to each other. A task keeps its plugin when head renames or deletes its skill.
 * Of components that share a name, the changed one is listed, so that no change hides behind a copy.
 */
export function alignListings(base: Library, head: Library, changes: readonly ComponentChange[]): [Library, Library] {
  const onHead = new Set(head.components.map(({ name }) => name));
  const former = changes.flatMap(({ base: before, head: after }): [string, string[]][] =>
    before && kindOf(before).onDemand && !onHead.has(before.name) ? [[before.name, pluginNames(after ?? before)]] : [],
  );
  const hasPlugins = base.plugins.length + head.plugins.length > 0;
  const editsFirst = sortBy(changes, (change) => Number(!change.base || !change.head));
  const shared = new Set(
    [...groupBy([...base.components, ...head.components], ({ name }) => name)]
      .filter(([name, same]) => onHead.has(name) && unique(same.map(pluginSet)).length > 1)
      .map(([name]) => name),
  );
  const ofShared = changes.filter((change) => shared.has((change.base ?? change.head).name));
  const added = new Set(ofShared.flatMap((change) => (change.kind === "added" ? change.head.path : [])));
  const renamed = new Map(
    ofShared.flatMap((change) => (change.kind === "renamed" ? [[change.head.path, change.base]] : [])),
  );
  const aligned = (library: Library, side: "base" | "head"): Library => {
    const namesakes = groupBy(library.components, fullName);
    const changed = editsFirst.flatMap((change) => change[side] ?? []);
    const preferred = unique(
      changed.filter((one) => namesakes.get(fullName(one))?.length !== 1).map(({ path }) => path),
    );
    const gone = side === "head" && hasPlugins ? former : [];
    const origins = side === "head" && added.size + renamed.size > 0 ? { added, renamed } : undefined;
    if (preferred.length + gone.length === 0 && !origins) return library;
    return assembleLibrary(library.files, { ...library.installation, preferred, former: new Map(gone), ...origins });
  };
  return [aligned(base, "base"), aligned(head, "head")];
}

/** What the agent gets for a task about several skills: the plugins of them all. */
export function installedForAll(library: Library, names: readonly string[], taskFiles?: readonly string[]): Library {
  const listings = unique(names.map((name) => installedFor(library, name, taskFiles)));
  if (listings.length <= 1) return listings[0] ?? installedFor(library);
  return onlyThese(library, unique(listings.flatMap(({ components }) => components)));
}
