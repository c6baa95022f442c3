import { groupBy, sortBy, unique } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import type { Report } from "../schema.ts";
import { closed, named, type Sentence, say, some } from "./sentence.ts";
import { framingOf } from "./sides.ts";

const MOST_NAMED_FILES = 8;

/** A changed file, or a changed key of its front matter. */
export type Change = Report["coverage"][number];

export const changesOf = (report: Report): Change[] => (framingOf(report).gates ? report.coverage : []);

export const untestedOf = (report: Report): Change[] => changesOf(report).filter(({ gap }) => gap);

export const isBlind = (report: Report): boolean =>
  changesOf(report).length > 0 && changesOf(report).every(({ gap }) => gap);

export const changeName = ({ skill, file = skill, key }: Change): Sentence =>
  key ? say`${named(key)} in ${named(file)}` : named(file);

/** One sentence for each reason, the commonest first. Many files are told by their skills. */
export function untestedLines(untested: readonly Change[]): Sentence[] {
  return sortBy(
    groupBy(untested, ({ gap = "" }) => closed(gap)),
    ([, changes]) => -changes.length,
  ).map(([gap, changes]) => {
    const files = some(changes.map(changeName), MOST_NAMED_FILES);
    if (changes.length === 1) return say`${files} was not tested: ${gap}`;
    const bySkill = [...groupBy(changes, ({ skill }) => skill)];
    if (changes.length <= MOST_NAMED_FILES || bySkill.length === changes.length) {
      return say`${files} were not tested. For each: ${gap}`;
    }
    const skills = bySkill.map(([skill, { length }]) => say`${named(skill)} (${figure(length)})`);
    return say`${figure(changes.length)} changes were not tested, in ${some(skills, MOST_NAMED_FILES)}: ${some(changes.map(changeName), 2)}. For each: ${gap}`;
  });
}

/** As "2 of 3 changed files tested". A file with an untested key is not tested. */
export function testedShare(report: Report): string | undefined {
  const files = (changes: readonly Change[]): number => unique(changes.map(({ skill, file }) => file ?? skill)).length;
  const all = files(changesOf(report));
  if (all === 0 || report.headModel) return undefined;
  return `${figure(all - files(untestedOf(report)))} of ${counted(all, "changed file")} tested`;
}
