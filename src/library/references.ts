// Which files a file names.
import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { unique } from "../lists.ts";
import { enclosingFolder, isWithin, joined, leavesRepository } from "../paths.ts";
import type { Place } from "./component.ts";
import { belongsToAnyProject, isPaperwork, isScript, projectOf } from "./layout.ts";
import type { Plugin } from "./manifests.ts";
import { PLUGIN_FOLDER } from "./placeholders.ts";

/** A path that a file names. It need not exist. */
export interface Target {
  path: string;
  /** Whether all of a folder at that path counts as named. */
  orFolder: boolean;
}

/** A word that may be a path from any of several folders. */
interface Word {
  name: string;
  /** It is run, or is spelt from a variable for the project's folder. */
  isMeant: boolean;
}

interface Mentions {
  climbing: string[];
  linked: string[];
  imported: string[];
  fromPlugin: string[];
  words?: Word[];
}

// Each looks ahead for the rest of the phrase, since only the files can tell whether a space ends the path.
const PHRASE = /(?=([^\n`"'<>()[\]|]{1,300}))/.source;
const CLIMBING = new RegExp(String.raw`(?<!\.|\.\./)(?=\.\./)${PHRASE}`, "g");
const FROM_PLUGIN = new RegExp(String.raw`${PLUGIN_FOLDER.source}\\?"?/${PHRASE}`, "g");
const LINKED = new RegExp(String.raw`\]\(<?(?![\w+.-]+:|[#/])${PHRASE}`, "g");

const IN_WORD = /[^\s`"'<>()[\]|,;:=*#?]/.source;
const WORD = new RegExp(String.raw`(?<!${IN_WORD})(?=${IN_WORD}*?[./\\]\w)${IN_WORD}+`, "g");
const QUOTED_WITH_SPACE = /(?<=[`"'])[\w.-]+\/[^\s`"']* [^\n`"']{1,100}\.\w{1,5}(?=[`"'])/g;
const RUNNER = /(\b(node|python3?|(ba|z)?sh|tsx|ruby|pwsh|run|source) +[`"']?|PROJECT_DIR\}?\\?")$/i;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) +\.?([\w.]+)/gm;

const MAY_NAME_FILES = /\.(mdx?|txt|json|toml|ya?ml)$/i;

const known = new WeakMap<StoredFile, Mentions>();

/** A link's address as a path. */
export const pathOfLink = (address: string): string => percentDecoded(address.replace(/[#?].*/, ""));

const withoutPunctuation = (name: string): string => name.replace(/(?<![.,;:!*\\])[.,;:!*\\]+$/, "");

/** The paths of `@path` imports, which do not count inside code. */
export function importsIn(text: string): string[] {
  if (!text.includes("@")) return [];
  const prose = text.replace(/^ *```.*?^ *```|`[^`\n]*`/gms, "");
  return [...prose.matchAll(/(?<!\S)@((?:[\w./-]|\\ |\P{ASCII})+)/gu)].map(([, name = ""]) =>
    withoutPunctuation(name).replaceAll("\\ ", " "),
  );
}

function readingsOf(phrase: string): string[] {
  const words = phrase.split(/\s/, 5);
  return words.map((_, last) =>
    withoutPunctuation(pathOfLink(words.slice(0, last + 1).join(" ")).replace(/\/[^/]*[*{$].*/, "")),
  );
}

function mentionsIn(path: string, text: string): Mentions {
  const all = (pattern: RegExp, sign: string): string[] =>
    text.includes(sign) ? unique([...text.matchAll(pattern)].flatMap((match) => readingsOf(match[1] as string))) : [];
  return {
    climbing: all(CLIMBING, "../"),
    linked: all(LINKED, "]("),
    imported: /\.md$/i.test(path) ? importsIn(text) : [],
    fromPlugin: all(FROM_PLUGIN, "PLUGIN_ROOT"),
  };
}

function wordsIn(path: string, text: string): Word[] {
  const words = new Map<string, boolean>();
  for (const { 0: word, index } of [...text.matchAll(WORD), ...text.matchAll(QUOTED_WITH_SPACE)]) {
    if (word.startsWith("//") || word.startsWith("~")) continue;
    const name = withoutPunctuation(word)
      .replace(/\\+/g, "/")
      .replace(/^(@|(\$\w+|\$?\{.*\})?\/)/, "");
    const isMeant = name.includes("/") && RUNNER.test(text.slice(Math.max(0, index - 20), index));
    words.set(name, isMeant || word.includes("PROJECT_DIR") || Boolean(words.get(name)));
  }
  const modules = path.endsWith(".py") ? [...text.matchAll(PYTHON_IMPORT)] : [];
  for (const [, module = ""] of modules) words.set(`${module.replaceAll(".", "/")}.py`, false);
  return [...words].map(([name, isMeant]) => ({ name, isMeant }));
}

export interface Surroundings {
  places: readonly Place[];
  plugins: readonly Plugin[];
  /** Of all files. */
  paths: Iterable<string>;
  has(path: string): boolean;
}

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Gives a function for what a file names: with `../`, a link, an import or a placeholder, or by a plain path. */
export function targetFinder(around: Surroundings): (path: string, file: StoredFile) => Target[] {
  const places = new Map(around.places.map((place) => [place.path, place]));
  const skills = new Map(
    around.places.flatMap((one) => (one.kind === "skill" ? [[posix.dirname(one.path), one]] : [])),
  );
  const plugins = new Set(around.plugins.map(({ folder }) => folder));
  const fileNames = new Set([...around.paths].map(lastPart));

  return (path, file) => {
    const text = (): string => (isBinary(file) ? "" : textOf(file));
    const mentions = known.get(file) ?? mentionsIn(path, text());
    known.set(file, mentions);
    const here = posix.dirname(path);
    const [skill, plugin] = [enclosingFolder(path, skills), enclosingFolder(path, plugins)];
    const owner = places.get(path) ?? skills.get(skill as string);
    const from = (folder: string | undefined, names: string[], orFolder: boolean): Target[] =>
      folder === undefined ? [] : names.map((name) => ({ path: joined(folder, name), orFolder }));

    // A manifest's other words are for the catalogue, and a shared index would draw in the whole repository.
    const isManifest = owner?.kind === "manifest";
    const isInstalled = owner !== undefined || (plugin !== undefined && plugin !== ".");
    const hasWords = !isManifest && (isScript(path, file) || (isInstalled && MAY_NAME_FILES.test(path)));
    if (hasWords) mentions.words ??= wordsIn(path, text());
    const starts = unique([here, skill, plugin, projectOf(path), "."]).filter((start) => start !== undefined);
    const isInProject = owner?.inProject ?? path.startsWith(".");
    const plain = ((hasWords && mentions.words) || []).flatMap(({ name, isMeant }) => {
      const start = fileNames.has(lastPart(name)) ? starts.find((one) => around.has(joined(one, name))) : undefined;
      if (start === undefined) return [];
      const isTheUsers =
        start === "."
          ? belongsToAnyProject(joined(name), { isMeant, isInProject })
          : start === plugin && start !== skill && !isMeant && isPaperwork(joined(start, name), start);
      return isTheUsers ? [] : from(start, [name], false);
    });

    return [
      ...from(isManifest ? undefined : here, mentions.climbing, skill !== undefined),
      ...from(skill === here || isManifest ? undefined : skill, mentions.climbing, true),
      // An instruction file that points at the README would make every edit of that a change of the library.
      ...from(here, mentions.linked, false).filter(
        (to) => owner?.kind !== "instruction file" || !isPaperwork(to.path, "."),
      ),
      ...from(here, mentions.imported, false),
      ...from(plugin, mentions.fromPlugin, true),
      ...plain,
    ].filter((target) => !leavesRepository(target.path) && !isWithin(path, target.path));
  };
}
