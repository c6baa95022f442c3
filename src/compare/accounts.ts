import { listingLine } from "../agents/built-in/prompt.ts";
import type { Diagnosis } from "../diagnosis/diagnose.ts";
import { subjectOf } from "../diagnosis/experiment.ts";
import type { TaskFinding } from "../episodes/episode.ts";
import type { Library } from "../library/library.ts";
import type { Skill } from "../library/skill.ts";
import { sortBy, unique } from "../lists.ts";
import { estimateTokens } from "../models/model.ts";
import type { SkillAccount } from "../report/schema.ts";
import { findingsBySkill } from "./coverage.ts";

export const descriptionTokens = (skill: Skill): number => estimateTokens(listingLine(skill));

/** What each skill wins and breaks, best first. A task goes to its culprit, or else to the skills that it loaded. */
export function accountsOf(library: Library, findings: readonly TaskFinding[], diagnosis?: Diagnosis): SkillAccount[] {
  const about = findingsBySkill(findings);
  const moved = findings
    .filter(({ confirmed }) => confirmed.length > 0)
    .map((finding) => {
      const culprits = diagnosis?.causes.get(finding.task.id)?.culprit.map(({ skill }) => skill) ?? [];
      const loaded = unique(subjectOf(finding).telling.flatMap(({ head }) => head.loaded));
      return { id: finding.task.id, outcome: finding.outcome, skills: culprits.length > 0 ? culprits : loaded };
    });
  const accounts = library.skills.map((skill): SkillAccount => {
    const ids = (wanted: TaskFinding["outcome"]): string[] =>
      moved.filter(({ outcome, skills }) => outcome === wanted && skills.includes(skill.name)).map(({ id }) => id);
    return {
      skill: skill.name,
      tasks: about(skill.name).length,
      wins: ids("gain"),
      breaks: ids("regression"),
      descriptionTokens: descriptionTokens(skill),
    };
  });
  return sortBy(accounts, ({ wins, breaks }) => breaks.length - wins.length);
}
