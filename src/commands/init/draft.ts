import { writtenTaskOf } from "../../drafting/behaviour.ts";
import { wholeSkill } from "../../drafting/subjects.ts";
import { taskFileText } from "../../drafting/task-file.ts";
import { type DraftingContext, draftSubject } from "../../drafting/tryout.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import type { Variant } from "../../episodes/variant.ts";
import { Unmeasured } from "../../errors.ts";
import type { Skill } from "../../library/skill.ts";
import { clipped } from "../../words.ts";

const MOST_TASKS = { text: 3, description: 3 };

export interface SkillDraft {
  /** The task file. Absent when nothing is worth keeping. */
  text?: string;
  kept: number;
  /** What was dropped, and why. */
  dropped: string[];
}

export const draftFileOf = (folder: string, { name }: Skill): string =>
  `${folder}/${clipped(name, 64).replace(/[^\p{L}\p{N}_-]+/gu, "-")}.tasks.yml`;

/** Tasks on the skill's rules, and then on its description. Those alone would make an untested skill look tested. */
export async function draftForSkill(runner: EpisodeRunner, variant: Variant, skill: Skill): Promise<SkillDraft> {
  const context: DraftingContext = {
    base: variant,
    head: variant,
    run: (request) => runner.run(request),
    models: (trial) => runner.model({ trial }),
  };
  const [tasks, dropped] = [[] as ReturnType<typeof writtenTaskOf>[], [] as string[]];
  try {
    for (const subject of wholeSkill(variant.library, skill)) {
      const { kept, rejections } = await draftSubject(context, subject, MOST_TASKS[subject.part]);
      tasks.push(...kept.map(writtenTaskOf));
      dropped.push(...rejections.map(({ prompt, reason }) => `Dropped "${clipped(prompt, 50)}", since ${reason}.`));
      if (tasks.length === 0) break;
    }
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    dropped.push(error.message);
  }
  return { text: tasks.length > 0 ? taskFileText(variant.model, tasks) : undefined, kept: tasks.length, dropped };
}
