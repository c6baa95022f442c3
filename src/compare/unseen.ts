import { posix } from "node:path";
import type { Side } from "../gate/series.ts";
import type { Revision } from "../git/revision.ts";
import { isInEvals } from "../library/layout.ts";
import type { LeftOutFile, LibraryReading } from "../library/read.ts";
import { isWithin } from "../paths.ts";
import type { Report } from "../report/schema.ts";
import { skillsOf, type Task } from "../tasks/task.ts";

/** Skills that the change touches and that no agent gets, so that no episode could show a harm in them. */
export function unseenChanges(
  { base, head }: Record<Side, Revision>,
  { library, omissions }: LibraryReading,
  tasks: readonly Task[],
): Report["coverage"] {
  const named = new Set(tasks.flatMap(skillsOf));
  for (const { name } of library.skills) named.delete(name);
  // A template that tasks are about is a skill, whatever its folder is called.
  const isSkill = ({ kind, path }: LeftOutFile): boolean =>
    kind === "sample" ? named.has(posix.basename(posix.dirname(path))) : kind === "spelling";
  const isEdited = (folder: string): boolean =>
    [...head.entries].some(
      ([path, { object }]) =>
        isWithin(path, folder) && !isInEvals(path) && (!object || object !== base.entries.get(path)?.object),
    );
  return [
    ...[...library.invalid, ...omissions.filter(isSkill)].filter(({ path }) => isEdited(posix.dirname(path))),
    ...omissions.filter(({ path }) => head.submodules?.get(path) !== base.submodules?.get(path)),
  ].map(({ path, reason }) => ({ skill: path, tasks: 0, tested: 0, gap: reason }));
}
