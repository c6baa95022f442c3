import { posix } from "node:path";
import { qualifiedNames } from "../../library/component.ts";
import { ofKind } from "../../library/library.ts";
import type { Skill } from "../../library/skill.ts";
import { groupBy, unique } from "../../lists.ts";
import { loads } from "../../tasks/graders/loads.ts";
import { skillsOf, type Task } from "../../tasks/task.ts";
import type { LintRule } from "../rule.ts";

export function skillsWithoutTasks(skills: readonly Skill[], tasks: readonly Task[]): Skill[] {
  const named = new Set(tasks.flatMap(skillsOf));
  return skills.filter(({ name }) => !named.has(name));
}

/** Where no task names its skill, only a run can tell which skills are tested. */
export const untestedSkills: LintRule = ({ tasks }, components) =>
  skillsWithoutTasks(tasks.some(({ skill }) => skill) ? ofKind({ components }, "skill") : [], tasks).map(
    ({ name, path }) => ({
      file: path,
      line: 1,
      rule: "no-task",
      level: "advice",
      message: `No task is about ${name}. Write one, or run "regression-tax init --draft".`,
    }),
  );

/** Without patterns, which may rightly match nothing. */
function namesIn(task: Task): string[] {
  const loaded = task.checks.flatMap(({ kind, spec }) =>
    kind === loads.kind ? (spec as { loads: string[] }).loads : [],
  );
  return unique([...skillsOf(task), ...loaded.filter((name) => !/[*?[{(]/.test(name))]);
}

/** Such a task is not added to the sample when the skill changes, and its check on loading can never flip. */
export const unknownSkills: LintRule = ({ library, omissions, tasks, isPartial }) => {
  const folderOf = ({ path }: { path: string }): string => posix.basename(posix.dirname(path));
  const known = new Set([
    ...library.components.flatMap((one) => [one.name, ...qualifiedNames(one)]),
    ...library.invalid.map(folderOf),
  ]);
  const uses = (isPartial ? [] : tasks).flatMap((task) => namesIn(task).map((name) => ({ name, ...task.source })));
  return [...groupBy(uses, ({ name }) => name)].flatMap(([name, [first]]) => {
    if (!first || known.has(name)) return [];
    const sample = omissions.find((omission) => omission.kind === "sample" && folderOf(omission) === name);
    const fix = sample
      ? `${sample.path} is taken for a template. Add its folder to "skills:" in the config.`
      : "Correct the name, or remove the task.";
    const message = `Tasks name the skill "${name}", which the library does not have. ${fix}`;
    return { file: first.file, line: first.line, rule: "unknown-skill", level: "advice", subject: name, message };
  });
};
