import { InputError } from "../errors.ts";
import type { Acceptance } from "./acceptance.ts";
import type { Status } from "./api.ts";
import { attempt, type Job } from "./job.ts";
import type { RunSummary } from "./summary.ts";

export type CommitStatus = Pick<Status, "state" | "description">;

const RUNNING: CommitStatus = { state: "pending", description: "Testing this change" };
export const STOPPED: CommitStatus = {
  state: "error",
  description: "The job stopped before it had a verdict. Run it again",
};
export const RETARGETED: CommitStatus = {
  state: "error",
  description: "The base branch was changed while this ran. Run it again",
};

const SETTING = { what: "set the commit status", needs: "statuses: write" };

/** What a run means for merging. `acceptance` must cover it. A status has no amber, so its words say that. */
export function statusOf(job: Job, { verdict, amber, headline }: RunSummary, acceptance?: Acceptance): CommitStatus {
  if (verdict === "pass")
    return { state: "success", description: amber ? `Passes with a warning. ${headline}` : headline };
  if (acceptance) return { state: "success", description: `Accepted by ${acceptance.by}: ${acceptance.reason}` };
  if (job.reportOnly && verdict !== "error")
    return { state: "success", description: `Not enforced (report-only). ${headline}` };
  return { state: verdict === "block" ? "failure" : "error", description: headline };
}

/** A commit status, since a job's own check belongs to the head commit under only some events. False if refused. */
export async function postStatus(job: Job, commit: string, status: CommitStatus, url = job.runUrl): Promise<boolean> {
  const posted = await attempt(job, SETTING, async () => {
    await job.github.setStatus(commit, { ...status, context: job.gate.context, url });
    return true;
  });
  return posted ?? false;
}

/** For a run that has no result to post: ends its own pending status, and leaves any other alone. */
export async function endPending(job: Job, commit: string, status: CommitStatus, url?: string): Promise<boolean> {
  const latest = await attempt(job, SETTING, () => job.github.status(commit, job.gate.context));
  return latest?.state === "pending" && latest.url === job.runUrl && postStatus(job, commit, status, url);
}

/** A run's status, from "pending" to its result. */
export class PendingStatus {
  readonly #job: Job;
  readonly #commit: string;
  #isPending = false;

  constructor(job: Job, commit: string) {
    this.#job = job;
    this.#commit = commit;
  }

  async start(): Promise<void> {
    this.#isPending = await postStatus(this.#job, this.#commit, RUNNING);
  }

  async replace(status: CommitStatus, url?: string): Promise<void> {
    if (await postStatus(this.#job, this.#commit, status, url)) this.#isPending = false;
  }

  /** For a run whose result no longer counts. */
  async withdraw(status: CommitStatus, url?: string): Promise<void> {
    if (this.#isPending) await endPending(this.#job, this.#commit, status, url);
    this.#isPending = false;
  }

  /** Fails a job whose result never reached the status, or nothing would say why the merge waits. */
  get error(): InputError | undefined {
    const words = `The status ${this.#job.gate.context} is still pending, because GitHub refused to change it. Run this job again.`;
    return this.#isPending ? new InputError(words) : undefined;
  }
}
