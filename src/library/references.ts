// Which files a file names.
import { posix } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { isBinary, type StoredFile, textOf } from "../files.ts";
import { groupBy, unique } from "../lists.ts";
import { enclosingFolder, isWithin, joined, leavesRepository } from "../paths.ts";
import type { ComponentLocation } from "./component.ts";
import { belongsToAnyProject, isPaperwork, isScript, projectOf } from "./layout.ts";
import type { Plugin } from "./manifests.ts";
import { PLUGIN_FOLDER } from "./placeholders.ts";

/** A path that a file names. It need not exist. */
export interface ReferenceTarget {
  path: string;
  /** Whether all of a folder at that path counts as named. */
  orFolder: boolean;
}

interface Mentions {
  climbing: string[];
  linked: string[];
  imported: string[];
  fromPlugin: string[];
  /** Words that may be paths from any of several folders, by their last part. */
  words?: Map<string, string[]>;
}

// Each looks ahead for the rest of the phrase, since only the files can tell whether a space ends the path.
const PHRASE = /(?=([^\n`"'<>()[\]|]{1,300}))/.source;
const CLIMBING = new RegExp(String.raw`(?<!\.|\.\./)(?=\.\./)${PHRASE}`, "g");
const FROM_PLUGIN = new RegExp(String.raw`${PLUGIN_FOLDER.source}\\?"?/${PHRASE}`, "g");
const LINKED = new RegExp(String.raw`\]\(<?(?![\w+.-]+:|[#/])${PHRASE}`, "g");

const IN_WORD = /[^\s`"'<>()[\]|,;:=*#?]/.source;
const WORD = new RegExp(String.raw`[./\\](?=\w)(?<=(${IN_WORD}{0,300}))(${IN_WORD}{1,300})(?!${IN_WORD}|[(=[])`, "g");
const QUOTED_WITH_SPACE = /[`"']([\w.-]+\/[^\s`"']* [^\n`"']{1,100}\.\w{1,5})(?=[`"'])/g;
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

const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Few words are files' names, so as little as can be is done before that is known. */
function wordsIn(path: string, text: string): Map<string, string[]> {
  const words = new Set<string>();
  for (const [, start, rest] of text.matchAll(WORD)) words.add(`${start}${rest}`);
  for (const [, quoted = ""] of text.matchAll(QUOTED_WITH_SPACE)) words.add(quoted);
  if (path.endsWith(".py")) {
    for (const [, module = ""] of text.matchAll(PYTHON_IMPORT)) words.add(`${module.replaceAll(".", "/")}.py`);
  }
  return groupBy(words, (word) => lastPart(/\\|\W$|^@/.test(word) ? pathOfWord(word) : word));
}

/** Without what stands for the folder that it starts from, such as `$ROOT/`. */
const pathOfWord = (word: string): string =>
  withoutPunctuation(word)
    .replace(/\\+/g, "/")
    .replace(/^(@|(\$\w+|\$?\{.*\})?\/)?(\.\/)?/, "");

/** Whether the text runs the file, or spells it from a variable for the project's folder. */
const isMeantIn = (text: string, word: string): boolean =>
  word.includes("PROJECT_DIR") ||
  (word.includes("/") &&
    text
      .split(word)
      .slice(0, -1)
      .some((before) => RUNNER.test(before.slice(-20))));

export interface ReferenceContext {
  places: readonly ComponentLocation[];
  plugins: readonly Plugin[];
  /** Of all files. */
  paths: Pick<ReadonlySet<string>, "has" | "keys">;
}

/** Gives a function for what a file names: with `../`, a link, an import or a placeholder, or by a plain path. */
export function targetFinder(around: ReferenceContext): (path: string, file: StoredFile) => ReferenceTarget[] {
  const places = new Map(around.places.map((place) => [place.path, place]));
  const skills = new Map(
    around.places.flatMap((one) => (one.kind === "skill" ? [[posix.dirname(one.path), one]] : [])),
  );
  const plugins = new Set(around.plugins.map(({ folder }) => folder));
  const homes = new Map<string, { skill?: string; plugin?: string; starts: string[] }>();
  function homeOf(path: string, here: string): { skill?: string; plugin?: string; starts: string[] } {
    const home = homes.get(here);
    if (home) return home;
    const [skill, plugin] = [enclosingFolder(path, skills), enclosingFolder(path, plugins)];
    const starts = unique([here, skill, plugin, projectOf(path), "."]).filter((start) => start !== undefined);
    homes.set(here, { skill, plugin, starts });
    return { skill, plugin, starts };
  }
  const fileNames = new Set([...around.paths.keys()].map(lastPart));

  return (path, file) => {
    let decoded: string | undefined;
    const text = (): string => {
      decoded ??= isBinary(file) ? "" : textOf(file);
      return decoded;
    };
    const mentions = known.get(file) ?? mentionsIn(path, text());
    known.set(file, mentions);
    const here = posix.dirname(path);
    const { skill, plugin, starts } = homeOf(path, here);
    const owner = places.get(path) ?? skills.get(skill as string);
    const from = (folder: string | undefined, names: string[], orFolder: boolean): ReferenceTarget[] =>
      folder === undefined ? [] : names.map((name) => ({ path: joined(folder, name), orFolder }));

    // A manifest's other words are for the catalogue, and a shared index would draw in the whole repository.
    const isManifest = owner?.kind === "manifest";
    const isInstalled = owner !== undefined || (plugin !== undefined && plugin !== ".");
    const hasWords = !isManifest && (isScript(path, file) || (isInstalled && MAY_NAME_FILES.test(path)));
    if (hasWords) mentions.words ??= wordsIn(path, text());
    const isInProject = owner?.inProject ?? path.startsWith(".");
    const words: string[] = [];
    if (hasWords) for (const [name, same] of mentions.words ?? []) if (fileNames.has(name)) words.push(...same);
    const plain = words.flatMap((word) => {
      const name = pathOfWord(word);
      const start = /^(\/\/|~)/.test(word)
        ? undefined
        : starts.find((one) => around.paths.has(one === "." ? name : `${one}/${name}`));
      if (start === undefined) return [];
      const isTheUsers =
        start === "."
          ? belongsToAnyProject(name, { isMeant: isMeantIn(text(), word), isInProject })
          : start === plugin && start !== skill && isPaperwork(joined(start, name), start) && !isMeantIn(text(), word);
      return isTheUsers ? [] : [{ path: start === "." ? name : `${start}/${name}`, orFolder: false }];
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
