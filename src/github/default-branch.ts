import { gitText } from "../git/command.ts";
import type { Report } from "../report/schema.ts";
import { NoTasksError } from "../tasks/read.ts";
import { listed } from "../words.ts";
import type { HistoryEntry } from "./badges/history.ts";
import { evaluate, type SettledRun } from "./evaluate.ts";
import { type SkippedEvent, skipped } from "./events.ts";
import { type BranchTarget, type Job, refusalOf } from "./job.ts";
import { repositoryWith } from "./load.ts";
import { statusOf } from "./status.ts";

/**
 * Measures the library against no skills, which records base's first trials for later pull requests. It sets no commit
 * status, since the commit may be the head of a pull request that this run knows nothing of.
 */
export async function auditBranch(
  job: Job,
  target: BranchTarget,
  badgeBranch?: string,
): Promise<SettledRun | SkippedEvent> {
  const measured = await evaluate(job, target);
  const { report, summary, error } = measured;
  if (error instanceof NoTasksError) return forWantOfTasks(error);
  const publishes = badgeBranch && target.isDefault;
  if (
    report?.verdict === "inconclusive" &&
    !publishes &&
    report.tasks.some(({ outcome }) => outcome !== "unmeasured")
  ) {
    job.warn(`Some tasks have no result. ${listed(report.problems, 3)}`);
  } else if (!report || report.verdict === "inconclusive") return { ...measured, status: statusOf(job, summary) };
  // An audit measures and does not gate.
  const run: SettledRun = { ...measured, status: { state: "success", description: summary.headline } };
  if (!publishes) return run;
  try {
    // Its tables of glyph widths are a third of all the code that a run would load.
    const { publishBadges } = await import("./badges/publish.ts");
    await publishBadges(job, badgeBranch, await entryOf(job, target, report));
    return run;
  } catch (error) {
    // The job fails, and still shows what it measured.
    return { ...run, error: refusalOf({ what: "publish the badges", needs: "contents: write" }, error) };
  }
}

/** A library needs no tasks of its own, and then there is nothing to record. */
export const forWantOfTasks = ({ message }: NoTasksError): SkippedEvent => skipped(`Nothing was measured. ${message}`);

async function entryOf(job: Job, { commit }: BranchTarget, report: Report): Promise<HistoryEntry> {
  const root = await repositoryWith(job, [commit]);
  const seconds = Number(await gitText(root, ["show", "--no-patch", "--format=%ct", commit]));
  const [committed, measured] = [new Date(seconds * 1000).toISOString(), new Date(job.started).toISOString()];
  const { model, net, gains, regressions, tax, sample } = report;
  return { commit, committed, measured, model, net, gains, regressions, tax, tasks: sample.tasks };
}
