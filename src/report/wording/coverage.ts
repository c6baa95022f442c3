import { groupBy, sortBy, unique } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import type { Report } from "../schema.ts";
import { closed, named, names, type Sentence, say, some } from "./sentence.ts";
import { framingOf } from "./sides.ts";

const MOST_NAMED_FILES = 8;

/** A changed file, or a changed key of its front matter. */
export type CoverageEntry = Report["coverage"][number];

export const fileOf = ({ skill, file }: CoverageEntry): string => file ?? skill;

export const changesOf = (report: Report): CoverageEntry[] => (framingOf(report).gates ? report.coverage : []);

export const untestedOf = (report: Report): CoverageEntry[] => changesOf(report).filter(({ gap }) => gap);

export const isBlind = (report: Report): boolean =>
  changesOf(report).length > 0 && changesOf(report).every(({ gap }) => gap);

export const changeName = ({ skill, file = skill, key }: CoverageEntry): Sentence =>
  key ? say`${named(key)} in ${named(file)}` : named(file);

/** One sentence for each reason, the commonest first. Reasons that differ only in the skill's name are one. */
export function untestedLines(untested: readonly CoverageEntry[]): Sentence[] {
  const general = ({ gap = "", skill }: CoverageEntry): string =>
    gap
      .split(" ")
      .map((word) => (word === skill ? "its skill" : word))
      .join(" ");
  return sortBy(groupBy(untested, general), ([, changes]) => -changes.length).map(([shared, changes]) => {
    const [gap = "", other] = unique(changes.map(({ gap }) => gap));
    const files = [...groupBy(changes, fileOf)];
    if (changes.length === 1) return say`${some(changes.map(changeName))} was not tested: ${closed(gap)}`;
    return say`${untestedFiles(files)} For each: ${closed(other === undefined ? gap : shared)}`;
  });
}

/** Their shared folder is named once, and many files are told by their skills. */
function untestedFiles(files: readonly [file: string, changes: CoverageEntry[]][]): Sentence {
  const folder = files.length > 1 ? sharedFolder(files.map(([file]) => file)) : "";
  const items = files.map(([file, changes]) => {
    const [name, keys] = [named(file.slice(folder.length)), changes.flatMap(({ key }) => key ?? [])];
    if (keys.length === 0) return name;
    return keys.length < changes.length ? say`${name} with its ${names(keys)}` : say`${names(keys)} in ${name}`;
  });
  const where = folder && say` (all under ${named(folder)})`;
  const bySkill = [...groupBy(files, ([, [first]]) => first?.skill ?? "")];
  if (files.length <= MOST_NAMED_FILES || bySkill.length === 1 || bySkill.length === files.length) {
    return say`${some(items, MOST_NAMED_FILES)}${where} were not tested.`;
  }
  const skills = bySkill.map(([skill, { length }]) => say`${figure(length)} used by ${named(skill)}`);
  return say`${figure(files.length)} files were not tested: ${some(skills, MOST_NAMED_FILES)}.`;
}

function sharedFolder(paths: readonly string[]): string {
  const folders = (paths[0] ?? "").split("/").map((_, depth, parts) => `${parts.slice(0, depth + 1).join("/")}/`);
  return folders.findLast((folder) => paths.every((path) => path.startsWith(folder))) ?? "";
}

/** As "2 of 3 changed files tested". A file with an untested key is not tested. */
export function testedShare(report: Report): string | undefined {
  const files = (changes: readonly CoverageEntry[]): number => unique(changes.map(fileOf)).length;
  const all = files(changesOf(report));
  if (all === 0 || report.headModel) return undefined;
  return `${figure(all - files(untestedOf(report)))} of ${counted(all, "changed file")} tested`;
}
