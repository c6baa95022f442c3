import { type Comparison, comparisonOf } from "../../compare/comparison.ts";
import { loadRevision, type RevisionSource } from "../../compare/load.ts";
import { firstFreshTrial } from "../../episodes/variant.ts";
import { NO_SKILLS } from "../../library/library.ts";
import type { Task } from "../../tasks/task.ts";

/** One library against no skills, on the pinned sample. */
export async function auditComparison(source: RevisionSource): Promise<Comparison> {
  const { revision, project, variant: head, tasks, notes } = await loadRevision(source);
  const base = { ...head, library: NO_SKILLS };
  const aboutWork = tasks.flatMap(withoutLoadingChecks);
  const note = "These tasks ask only which skill is loaded, so a gain is a request that loads the right one.";
  return comparisonOf({
    base,
    head,
    tasks: aboutWork.length > 0 ? aboutWork : tasks,
    rules: { ...project.config.gate, untested: "pass", costlier: "pass" },
    config: { ...project.config, draftTasks: 0 },
    // An audit blocks nothing, so its retries keep their numbers, and the next one replays those that no edit reached.
    firstFreshTrial: firstFreshTrial(base, base),
    explain: { fixes: false, earnings: true },
    heading: { command: "audit", revisions: { base: "no skills", head: revision } },
    suiteSize: project.suite.tasks.length,
    files: [],
    notes: aboutWork.length > 0 ? notes : [note, ...notes],
  });
}

/** With no skills nothing can be loaded, so such a check would be a free gain beside the others. */
function withoutLoadingChecks(task: Task): Task[] {
  const checks = task.checks.filter(({ aboutLoading }) => !aboutLoading);
  return checks.some(({ weight }) => weight > 0) ? [{ ...task, checks }] : [];
}
