import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Files, type StoredFile, textOf } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { sortBy, unique } from "../lists.ts";
import { enclosingFolder, isWithin } from "../paths.ts";
import type { ComponentLocation } from "./component.ts";
import { isInEvals, isPaperwork, projectOf, skillFilesUnder, skillFoldersOf } from "./layout.ts";
import { assembleLibrary, type Installation, type Library, placesOf } from "./library.ts";
import { refuseTooLarge, refuseTooMany } from "./limits.ts";
import { homeOf, manifestsAmong, type Plugin, partsOf, pluginsOf } from "./manifests.ts";
import { differsOnlyOutside } from "./outside.ts";
import { targetFinder } from "./references.ts";
import { isSkillFile, skillFileIn } from "./skill-file.ts";
import { openTree, type Tree } from "./tree.ts";

export interface LibrarySource {
  /** Folders to look in. Absent: the whole repository. */
  roots?: readonly string[];
  /** Files that hold expected answers or rules, which no agent may see. */
  withheld: ReadonlySet<string>;
  /** Names the withheld file that a file is a copy of. */
  originalOf?(file: StoredFile): string | undefined;
}

/** Something that looks like a part of the library, and that no agent gets. */
export interface LeftOutFile {
  path: string;
  /** A `sample` is a template or a fixture, which is left out with no note. */
  kind: "link" | "submodule" | "answers" | "spelling" | "sample";
  reason: string;
}

export interface LibraryReading {
  library: Library;
  omissions: LeftOutFile[];
  tree: Tree;
  /** Their files are in other repositories. */
  submodules: string[];
  /** Whether the file holds tasks or answers. */
  isWithheld(path: string): boolean;
  /** Whether reading that revision would give the same. */
  holdsFor(revision: Revision, source: LibrarySource): boolean;
  /** What was passed over, and why. */
  notes: string[];
}

export const leftOutNote = ({ path, reason }: Pick<LeftOutFile, "path" | "reason">): string =>
  `${path} is left out: ${reason}.`;

/** Given an `earlier` reading from the same source, a revision that differs only outside the library is not read again. */
export async function readLibrary(
  revision: Revision,
  source: LibrarySource,
  earlier?: LibraryReading,
): Promise<LibraryReading> {
  const { roots = ["."], withheld } = source;
  const tree = await openTree(revision);
  if (earlier?.holdsFor(revision, source)) return { ...earlier, tree };
  const holdsAnswers = (path: string): boolean => withheld.has(path) || isInEvals(path, roots);
  const { folders, samples, misspelt, links } = findSkills(tree, roots, (path) => isInEvals(path, roots));
  const { manifests, plugins } = await findPlugins(revision, roots, folders);
  // A published library may link its skills into an agent's folder, for its authors to try them.
  const isPublished = (folder: string): boolean =>
    plugins.some(({ shelves }) => shelves.some((shelf) => isWithin(folder, shelf))) ||
    (isWithin(folder, "skills") && roots.some((root) => isWithin(folder, root)));
  const installation: Installation = { linked: new Map([...links].filter(([folder]) => !isPublished(folder))) };
  const paths = candidatePaths(revision, tree, plugins);
  const places = placesOf({ paths, skillFolders: folders, manifests, plugins, installation });
  const { files, aliases, omissions, sought } = await gather({
    revision,
    source,
    tree,
    folders,
    plugins,
    places,
    paths,
    holdsAnswers,
  });

  const homes = [...roots, ...folders, ...plugins.flatMap(partsOf)];
  const concernsLibrary = (path: string): boolean =>
    homes.some((place) => (place === "." ? folders.has(".") : isWithin(path, place))) ||
    (roots.includes(".") && /(^|\/)(skills(\/[^/]+)?|SKILL\.md)$/.test(path));
  const unreachable = [
    ...[...tree.badLinks].map(([path, reason]): LeftOutFile => ({ path, kind: "link", reason })),
    ...[...(revision.submodules?.keys() ?? [])].map(
      (path): LeftOutFile => ({ path, kind: "submodule", reason: "it is a submodule" }),
    ),
  ];
  const all = sortBy<LeftOutFile>(
    [
      ...omissions,
      ...unreachable.filter(({ path }) => concernsLibrary(path)),
      ...misspelt.map(
        (path): LeftOutFile => ({ path, kind: "spelling", reason: "agents look for SKILL.md, spelt so" }),
      ),
      ...samples.map(
        (path): LeftOutFile => ({ path, kind: "sample", reason: "it looks like a template or a fixture" }),
      ),
    ],
    ({ path }) => path,
  );
  return {
    library: assembleLibrary(files, { ...installation, aliases }),
    omissions: all,
    tree,
    submodules: [...(revision.submodules?.keys() ?? [])],
    isWithheld: holdsAnswers,
    holdsFor: (other, otherSource) =>
      isDeepStrictEqual(
        [roots, withheld, revision.submodules],
        [otherSource.roots ?? ["."], otherSource.withheld, other.submodules],
      ) &&
      otherSource.originalOf === source.originalOf &&
      differsOnlyOutside(revision, other, {
        files,
        sought: new Set([...sought, ...folders, ...plugins.flatMap(partsOf)]),
        tree,
      }),
    notes: all.filter(({ kind }) => kind !== "sample").map(leftOutNote),
  };
}

const isSpeltAnyhow = (path: string): boolean => /(^|\/)skill\.md$/i.test(path);

/** A skill counts once, at the place where it really is, however many links lead to it. */
function findSkills(
  tree: Tree,
  roots: readonly string[],
  isHidden: (path: string) => boolean,
): { folders: Set<string>; samples: string[]; misspelt: string[]; links: Map<string, string> } {
  const realFile = (seen: string): string => skillFileIn(tree.locate(posix.dirname(seen)) as string);
  const seen = roots.map((root) => ({ root, paths: [...tree.filesAt(root).keys()].filter(isSpeltAnyhow) }));
  const found = new Set(seen.flatMap(({ root, paths }) => skillFilesUnder(root, paths)).map(realFile));
  const isSecondName = (path: string): boolean => tree.locate(path) !== path && found.has(tree.locate(path) as string);
  const folders = skillFoldersOf([...found].filter((path) => !isHidden(path) && !isSecondName(path)).sort());
  const candidates = unique(seen.flatMap(({ paths }) => paths));
  const others = unique(candidates.filter(isSkillFile).map(realFile));
  const isShelved = (folder: string): boolean =>
    /(^|\/)skills\/[^/]+$/.test(folder) || roots.some((root) => root !== "." && root === posix.dirname(folder));
  const searched = candidates.filter((path) => isSkillFile(path) && projectOf(path) !== undefined);
  const links = searched.map((path) => [posix.dirname(realFile(path)), posix.dirname(path)] as const);
  return {
    folders,
    links: new Map(links.filter(([real]) => folders.has(real) && projectOf(real) === undefined)),
    samples: others.filter((path) => !folders.has(posix.dirname(path)) && !isSecondName(path)),
    misspelt: candidates.filter((path) => !tree.locate(realFile(path)) && isShelved(posix.dirname(path))),
  };
}

/** Those in the config's folders, and those that hold one of its skills. */
async function findPlugins(
  revision: Revision,
  roots: readonly string[],
  skillFolders: ReadonlySet<string>,
): Promise<{ manifests: string[]; plugins: Plugin[] }> {
  const isWanted = (folder: string): boolean =>
    roots.some((root) => isWithin(folder, root) || (isWithin(root, folder) && projectOf(`${root}/`) === undefined));
  const manifests = manifestsAmong(revision.entries.keys(), skillFolders).filter(
    (path) => revision.entries.get(path)?.kind !== "link" && isWanted(homeOf(path)) && !isInEvals(path, roots),
  );
  const plugins = pluginsOf(manifests, await revision.read(manifests), skillFolders);
  return { manifests, plugins: plugins.filter(({ folder }) => isWanted(folder)) };
}

/** All files, and those behind the links that could lead to a component, or to a file that one names. */
function candidatePaths({ entries }: Revision, tree: Tree, plugins: readonly Plugin[]): Set<string> {
  const parts = plugins.flatMap(partsOf);
  const mayCount = (link: string): boolean =>
    /(^|\/)\.|\.\w+$|^[^/]*$/.test(link) || parts.some((part) => isWithin(link, part));
  const paths = new Set<string>();
  for (const [path, { kind }] of entries) {
    if (kind !== "link") paths.add(path);
    else if (mayCount(path)) for (const seen of tree.filesAt(path).keys()) paths.add(seen);
  }
  return paths;
}

interface Search {
  revision: Revision;
  source: LibrarySource;
  tree: Tree;
  folders: ReadonlySet<string>;
  plugins: readonly Plugin[];
  places: readonly ComponentLocation[];
  paths: ReadonlySet<string>;
  holdsAnswers(path: string): boolean;
}

interface Gathered {
  files: Files;
  aliases: Map<string, string>;
  omissions: LeftOutFile[];
  /** Every path that was named or met, whether or not it gave a file. */
  sought: Set<string>;
}

/** Reads the components' and plugins' own files, then what those name, until nothing new is named. */
async function gather(search: Search): Promise<Gathered> {
  const { revision, source, tree, folders, plugins, places, paths, holdsAnswers } = search;
  const targetsOf = targetFinder({ places, plugins, paths });
  const files = new Map<string, StoredFile>();
  const aliases = new Map<string, string>();
  const omissions: LeftOutFile[] = [];
  const met = new Set<string>();
  const sought = new Set<string>();
  const withhold = (path: string, reason: string): number => omissions.push({ path, kind: "answers", reason });

  function admits([path, real]: [string, string]): boolean {
    if (met.has(path)) return false;
    met.add(path);
    if (holdsAnswers(path)) {
      if (isSkillFile(path) && folders.has(posix.dirname(path))) withhold(path, "a task names it as an answer");
      return false;
    }
    if (holdsAnswers(real)) withhold(path, `it is a link to ${real}, which no agent may see`);
    return !holdsAnswers(real) && !isStray(path, folders);
  }

  let wanted = await ownFiles(search);
  while (wanted.length > 0) {
    const admitted = wanted.filter(admits);
    refuseTooMany(files.size + admitted.length);
    const read = await revision.read(admitted.map(([, real]) => real));
    const named = new Map<string, boolean>();
    for (const [path, real] of admitted) {
      const file = read.get(real);
      const original = file && source.originalOf?.(file);
      if (original) withhold(path, `it holds a copy of ${original}, which no agent may see`);
      if (!file || original) continue;
      files.set(path, file);
      if (real !== path) aliases.set(path, real);
      for (const target of targetsOf(path, file)) named.set(target.path, target.orFolder || !!named.get(target.path));
    }
    refuseTooLarge(files);
    for (const target of named.keys()) sought.add(target);
    wanted = [...named].flatMap(([target, orFolder]) =>
      met.has(target) ? [] : [...tree.filesAt(target)].filter(([path]) => orFolder || path === target),
    );
  }
  return { files, aliases, omissions, sought: new Set([...sought, ...met]) };
}

/** A `SKILL.md` that would pass for one of the library's skills, and is none. */
function isStray(path: string, folders: ReadonlySet<string>): boolean {
  const folder = posix.dirname(path);
  if (!isSkillFile(path) || folders.has(folder)) return false;
  return skillFoldersOf([path, skillFileIn(enclosingFolder(folder, folders) ?? folder)]).has(folder);
}

async function ownFiles({ revision, tree, folders, plugins, places }: Search): Promise<[string, string][]> {
  const rootFile = folders.has(".") ? [...(await revision.read([tree.locate("SKILL.md") as string])).values()] : [];
  const rootText = rootFile.map(textOf).join("");
  const ofSkills = [...folders].flatMap((folder) =>
    [...tree.filesAt(folder)].filter(([path]) => folder !== "." || !isPaperwork(path, ".") || rootText.includes(path)),
  );
  const ofPlugins = plugins.flatMap((plugin) => {
    const { folder } = plugin;
    const all = partsOf(plugin).flatMap((part) => [...tree.filesAt(part)]);
    if (folder === ".") return all;
    // Skills that the config leaves out stay out, with their files.
    const anySkills = skillFoldersOf(all.map(([path]) => path));
    return all.filter(([path]) => !isPaperwork(path, folder) && enclosingFolder(path, anySkills) === undefined);
  });
  return [...ofSkills, ...ofPlugins, ...places.flatMap(({ path }) => [...tree.filesAt(path)])];
}
