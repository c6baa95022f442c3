import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkComparison } from "../../src/commands/check/comparison.ts";
import { textFile } from "../../src/files.ts";
import { openCommit } from "../../src/git/revision.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { readLibrary } from "../../src/library/read.ts";
import { repository } from "../support/repository.ts";
import { skillFile } from "../support/shop.ts";

export const skill = (name, ...lines) => skillFile(name, `Handles ${name}.`, `All about ${name}.`, ...lines);

/** A plain skill in each of the folders. */
export const skillsIn = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skill(folder.split("/").at(-1))]));

export const libraryOf = (files) =>
  assembleLibrary(new Map(Object.entries<string>(files).map(([path, text]) => [path, textFile(text)])));

export function link(repo, links) {
  for (const [path, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(join(repo.root, path)), { recursive: true });
    symlinkSync(target, join(repo.root, path));
  }
}

/** The library of a commit that holds `files` and `links`. */
export async function read(files, { links = {}, roots = undefined } = {}) {
  const repo = repository(files);
  if (Object.keys(links).length > 0) {
    link(repo, links);
    repo.commit();
  }
  return readLibrary(await openCommit(repo.root, "main"), { roots, withheld: new Set() });
}

/** The working tree against main, with each side as its library. */
export async function prepare(repo, revisions = {}) {
  const comparison = await checkComparison({ root: repo.root, base: "main", ...revisions });
  return { ...comparison, base: comparison.base.library, head: comparison.head.library };
}

export const foldersOf = (library) => library.skills.map(({ folder }) => folder);
export const namesOf = (library) => library.skills.map(({ name }) => name);
export const pathsOf = (library) => [...library.files.keys()];
export const summary = (changes) => changes.map(({ kind, base, head }) => `${kind} ${(head ?? base).name}`);

export const MODEL = "model: openai-compatible/scripted\n";

/** A task file with `each` tasks for each of the skills. */
export const tasksFor = (skills, each = 1) =>
  skills
    .flatMap((name) => Array.from({ length: each }, (_, index) => ({ name, id: `${name}-${index}` })))
    .map(({ name, id }) => `- { id: ${id}, skill: ${name}, prompt: Do ${id}., expect: { number: 1 } }\n`)
    .join("");

const stored = new Map();

/** The reading of a revision that is held in memory. A value is text, `{ text, executable }`, or null for no file. */
export function readingOf(texts, source = {}, earlier = undefined) {
  const files = new Map(
    Object.keys(texts)
      .filter((path) => texts[path] !== null)
      .sort()
      .map((path) => {
        const object = JSON.stringify(texts[path]);
        const { text = texts[path], executable = false } = texts[path];
        // Revisions share the files that they have in common.
        if (!stored.has(object)) stored.set(object, { ...textFile(text, executable), object });
        return [path, stored.get(object)];
      }),
  );
  const entries = new Map([...files].map(([path, { object }]) => [path, { kind: "file", object }]));
  const read = async (paths) =>
    new Map([...paths].filter((path) => files.has(path)).map((path) => [path, files.get(path)]));
  return readLibrary({ entries, read }, { withheld: new Set(), ...source }, earlier);
}
