import { type MeasuredRun, type SettledRun, settle } from "./evaluate.ts";
import { attempt, type Job, type QueueTarget } from "./job.ts";
import { PendingStatus } from "./status.ts";
import { readThread } from "./thread.ts";
import { evaluateWithUpdates } from "./updates.ts";

/** Compares the queue's commit with the one before it, which leaves one pull request's change. */
export async function gateQueue(job: Job, target: QueueTarget): Promise<SettledRun> {
  const { head, pull } = target;
  const pending = new PendingStatus(job, head);
  async function post(run: MeasuredRun): Promise<SettledRun> {
    const looking = { what: "look for an acceptance", needs: "pull-requests: read" };
    const thread =
      pull && run.summary.acceptable ? await attempt(job, looking, () => readThread(job, pull.number)) : undefined;
    const settled = settle(job, run, thread?.acceptance);
    await pending.replace(settled.status);
    return settled;
  }
  await pending.start();
  const settled = await post(await evaluateWithUpdates(job, target, { postVerdict: post }));
  return { ...settled, error: settled.error ?? pending.error };
}
