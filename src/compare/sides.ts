import { InputError } from "../errors.ts";
import type { Revision } from "../git/revision.ts";
import { copyFinder } from "../library/copies.ts";
import { isInEvals } from "../library/layout.ts";
import { type LibraryReading, type LibrarySource, readLibrary } from "../library/read.ts";
import { isSkillFile, skillFileIn } from "../library/skill-file.ts";
import { unique } from "../lists.ts";
import type { Project } from "./project.ts";

export interface Source {
  revision: Revision;
  project: Project;
}

/** Where the library is and what is kept from it, by projects that the pull request did not write. */
export async function librarySource(trusted: readonly Source[]): Promise<Required<LibrarySource>> {
  const answers = await Promise.all(trusted.map(({ revision, project }) => revision.read(project.suite.answerFiles)));
  return {
    roots: unique(trusted.flatMap(({ project }) => rootsOf(project))),
    withheld: new Set(trusted.flatMap(({ project }) => project.withheld)),
    originalOf: copyFinder(answers.flatMap((files) => [...files])),
  };
}

const rootsOf = ({ config }: Project): string[] => config.skills ?? ["."];

/** Head's own project can add folders and keep its new answers from the agent. It can hide nothing that base shows. */
export async function readSides(
  source: Required<LibrarySource>,
  base: Revision,
  head: Partial<Source> & Pick<Source, "revision">,
): Promise<[LibraryReading, LibraryReading]> {
  const before = await readLibrary(base, source);
  const ownRoots = (head.project ? rootsOf(head.project) : []).filter((root) => !isInEvals(skillFileIn(root)));
  const ownAnswers = head.project?.withheld.filter((path) => !before.library.files.has(path)) ?? [];
  const after = await readLibrary(head.revision, {
    ...source,
    roots: unique([...source.roots, ...ownRoots]),
    withheld: new Set([...source.withheld, ...ownAnswers]),
  });
  // Leaving out a whole skill would let its later changes through untested.
  const leak = after.omissions.find(({ kind, path }) => kind === "answers" && isSkillFile(path));
  if (leak)
    throw new InputError(`${leak.path}:1: ${leak.reason}. Keep the tasks and their answers apart from the skill.`);
  return [before, after];
}
