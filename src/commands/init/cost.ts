import { chooseTasks } from "../../compare/choose-tasks.ts";
import { comparisonOf } from "../../compare/comparison.ts";
import { type CostPlan, planOf } from "../../compare/estimate.ts";
import type { Project } from "../../compare/project.ts";
import type { Config } from "../../config/schema.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { variantOf } from "../../episodes/variant.ts";
import { type StoredFile, textFile, textOf } from "../../files.ts";
import { compareLibraries } from "../../library/changes.ts";
import { assembleLibrary, type Library } from "../../library/library.ts";
import { formatSkill, type Skill } from "../../library/skill.ts";
import { groupBy, sortBy } from "../../lists.ts";
import { counted } from "../../words.ts";

interface TypicalCost {
  skill: string;
  body: CostPlan;
  description: CostPlan;
}

/** Plans an edit of the skill with the median number of tasks, since most pull requests touch one skill. */
export async function typicalCost(runner: EpisodeRunner, project: Project, library: Library): Promise<TypicalCost> {
  const own = groupBy(project.suite.tasks, ({ skill }) => skill);
  const tested = library.skills.filter(({ name }) => own.has(name));
  const ranked = sortBy(tested.length > 0 ? tested : library.skills, ({ name }) => own.get(name)?.length ?? 0);
  const skill = ranked[Math.floor(ranked.length / 2)] as Skill;
  const planWith = (text: string): Promise<CostPlan> => {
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
    body: await planWith(`${textOf(library.files.get(skill.path) as StoredFile)}\nThis line is new.\n`),
    description: await planWith(formatSkill({ ...skill, description: `${skill.description} This part is new.` })),
  };
}

export function describeCost({ model, budget }: Config, { skill, body, description }: TypicalCost): string[] {
  const cap = `A run stops at ${counted(budget.tokens, "token")}, and the next resumes. Raise "budget: { tokens }" or lower "sample:" to finish in one.`;
  return [
    `With ${model}, a harmless edit of a typical skill (${skill}) will cost about:`,
    `  its body:         ${sizeOf(body)}`,
    `  its description:  ${sizeOf(description)}`,
    "That includes whatever the tape lacks for base, which later pull requests replay for free.",
    ...(description.tokens > budget.tokens ? [cap] : []),
  ];
}

const sizeOf = ({ episodes, tokens, dollars }: CostPlan): string =>
  `${counted(episodes, "episode")}, ${counted(tokens, "token")}${dollars === undefined ? "" : `, $${dollars.toFixed(2)}`}`;
