import { chooseTasks } from "../../compare/choose-tasks.ts";
import { comparisonOf } from "../../compare/comparison.ts";
import { type Plan, planOf } from "../../compare/estimate.ts";
import type { Project } from "../../compare/project.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { variantOf } from "../../episodes/variant.ts";
import { type StoredFile, textFile, textOf } from "../../files.ts";
import { compareLibraries } from "../../library/changes.ts";
import { assembleLibrary, type Library } from "../../library/library.ts";
import { formatSkill, type Skill } from "../../library/skill.ts";
import { groupBy, sortBy } from "../../lists.ts";

export interface TypicalCost {
  skill: string;
  body: Plan;
  description: Plan;
}

/** Plans an edit of the skill with the median number of tasks, since most pull requests touch one skill. */
export async function typicalCost(runner: EpisodeRunner, project: Project, library: Library): Promise<TypicalCost> {
  const own = groupBy(project.suite.tasks, ({ skill }) => skill);
  const tested = library.skills.filter(({ name }) => own.has(name));
  const ranked = sortBy(tested.length > 0 ? tested : library.skills, ({ name }) => own.get(name)?.length ?? 0);
  const skill = ranked[Math.floor(ranked.length / 2)] as Skill;
  const planWith = (text: string): Promise<Plan> => {
    const head = assembleLibrary(new Map(library.files).set(skill.path, textFile(text)));
    const changes = compareLibraries(library, head);
    return planOf(
      runner,
      comparisonOf({
        base: variantOf(project.config, library),
        head: variantOf(project.config, head),
        ...chooseTasks({ project, base: library, head, changes }),
        config: project.config,
        heading: { command: "check", revisions: { base: "working tree", head: "a typical edit" } },
        changes,
      }),
    );
  };
  return {
    skill: skill.name,
    body: await planWith(`${textOf(library.files.get(skill.path) as StoredFile)}\nEdited.\n`),
    description: await planWith(formatSkill({ ...skill, description: `${skill.description} Edited.` })),
  };
}
