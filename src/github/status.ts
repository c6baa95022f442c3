import { InputError } from "../errors.ts";
import type { Acceptance } from "./acceptance.ts";
import type { Status } from "./api.ts";
import { attempt, type Job } from "./job.ts";
import type { Result } from "./result.ts";

export type CommitStatus = Pick<Status, "state" | "description">;

export const RUNNING: CommitStatus = { state: "pending", description: "Running" };
export const STOPPED: CommitStatus = { state: "error", description: "Stopped before it finished. Run it again" };
export const RETARGETED: CommitStatus = { state: "error", description: "The base branch changed during this run" };

const SETTING = { what: "set the commit status", needs: "statuses: write" };

/** What a result means for merging. `acceptance` must cover it. */
export function standingOf(job: Job, { verdict, headline }: Result, acceptance?: Acceptance): CommitStatus {
  if (verdict === "pass") return { state: "success", description: headline };
  if (acceptance) return { state: "success", description: `Accepted by ${acceptance.by}: ${acceptance.reason}` };
  if (job.reportOnly && verdict !== "error") return { state: "success", description: `Report only. ${headline}` };
  return { state: verdict === "block" ? "failure" : "error", description: headline };
}

/** A commit status, since a job's own check belongs to the head commit under only some events. False if refused. */
export async function postStatus(job: Job, commit: string, standing: CommitStatus, url = job.runUrl): Promise<boolean> {
  const posted = await attempt(job, SETTING, async () => {
    await job.github.setStatus(commit, { ...standing, context: job.gate.context, url });
    return true;
  });
  return posted ?? false;
}

/** For a run that has no result to post: ends its own pending status, and leaves another run's status alone. */
export async function endRunning(job: Job, commit: string, standing: CommitStatus, url?: string): Promise<boolean> {
  const latest = await attempt(job, SETTING, () => job.github.status(commit, job.gate.context));
  return latest?.state === "pending" && latest.url === job.runUrl && postStatus(job, commit, standing, url);
}

/** Fails a job whose result never reached the status, or nothing would say why the merge waits. */
export const stillPending = ({ gate }: Job): InputError =>
  new InputError(`The status ${gate.context} is still pending, since GitHub refused the result. Run this job again.`);
