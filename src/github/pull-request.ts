import type { Progress } from "../episodes/runner.ts";
import { covers } from "./acceptance.ts";
import { lapseNotice, noCausesNotice, progressNotice, stoppedNotice } from "./comment.ts";
import { type MeasuredRun, type SettledRun, settle } from "./evaluate.ts";
import { attempt, type Job, type PullTarget } from "./job.ts";
import { markLines } from "./review.ts";
import { endPending, PendingStatus, RETARGETED, STOPPED } from "./status.ts";
import { type CommentThread, type PostedSummary, readThread, writeThread } from "./thread.ts";
import { evaluateWithUpdates } from "./updates.ts";

const COMMENTING = { what: "update the comment", needs: "pull-requests: write" };

/** The way through for a pull request: measure, post the verdict, and post again with its causes. */
export async function gatePullRequest(job: Job, target: PullTarget): Promise<SettledRun> {
  const pending = new PendingStatus(job, target.pull.head);
  if (target.mayPay) await pending.start();
  const run = await evaluateWithUpdates(job, target, {
    showProgress: async (progress) =>
      (await attempt(job, COMMENTING, () => showProgress(job, target, progress))) ?? false,
    postVerdict: (early) => post(job, target, early, pending),
  });
  const settled = await post(job, target, run, pending);
  return { ...settled, error: settled.error ?? pending.error };
}

/** Writes the comment and the status, unless a newer run has the word. */
async function post(job: Job, target: PullTarget, run: MeasuredRun, pending: PendingStatus): Promise<SettledRun> {
  const now = await attempt(job, { what: "read the comments", needs: "pull-requests: read" }, () => look(job, target));
  if (now?.retargeted) {
    // The commit is the same under another base, where this result says nothing.
    await pending.withdraw(RETARGETED);
    return { ...run, status: RETARGETED };
  }
  if (now?.newer) {
    const newer = settle(job, { summary: now.newer, markdown: now.thread.report }, now.thread.acceptance);
    await pending.withdraw(newer.status, now.thread.ours?.url);
    return newer;
  }
  const settled = settle(job, run, now?.thread.acceptance);
  const current = now && !now.moved ? now.thread : undefined;
  const comment = current && (await attempt(job, COMMENTING, () => showRun(job, target, current, settled)));
  await pending.replace(settled.status, comment);
  if (current && run.summary.diagnosing === undefined) await markLines(job, target, settled);
  return settled;
}

/** For a run that was cancelled, timed out or crashed. A verdict that it has posted stands. */
export async function showStopped(job: Job, target: PullTarget): Promise<void> {
  const { head } = target.pull;
  const hadNoVerdict = await endPending(job, head, STOPPED);
  await attempt(job, COMMENTING, async () => {
    const { thread, moved } = await look(job, target);
    if (!thread.ours || moved) return;
    if (hadNoVerdict) return showNotice(job, thread, stoppedNotice(head));
    const { state, report, acceptance } = thread;
    if (!state.result || state.result.diagnosing !== job.runUrl) return;
    const summary = { ...state.result, diagnosing: undefined };
    const parts = { ...settle(job, { summary, markdown: report }, acceptance), notice: noCausesNotice(job.gate) };
    await writeThread(job, thread, { ...state, result: summary }, parts);
  });
}

/** The pull request as it is by now, beside the one that the run began with. */
interface PullRequestNow {
  thread: CommentThread;
  /** It has another head or base. */
  moved: boolean;
  retargeted: boolean;
  /** The result of a later run on the same commit. */
  newer?: PostedSummary;
}

/** The free checks never outrank a run that a maintainer started, whichever came first. */
const startOf = (job: Job, { mayPay }: PullTarget): number => (mayPay ? job.started : 0);

async function look(job: Job, target: PullTarget): Promise<PullRequestNow> {
  const { number, head, base } = target.pull;
  const [now, thread] = await Promise.all([job.github.pullRequest(number), readThread(job, number)]);
  const { result } = thread.state;
  const isNewer = result?.head === head && result.base === base && result.started > startOf(job, target);
  const retargeted = now.base !== base;
  return { thread, retargeted, moved: retargeted || now.head !== head, newer: isNewer ? result : undefined };
}

async function showProgress(job: Job, target: PullTarget, progress: Progress): Promise<boolean> {
  const { thread, moved, newer } = await look(job, target);
  if (moved || newer) return false;
  await showNotice(job, thread, progressNotice(target.pull.head, progress));
  return true;
}

async function showNotice(job: Job, thread: CommentThread, words: string): Promise<void> {
  const { state, report } = thread;
  const notice = report ? `${words} The result below is from an earlier run.` : words;
  await writeThread(job, thread, state, { markdown: report, notice });
}

/** Gives the comment's address. A pull request that leaves the library alone gets none, unless it has one. */
async function showRun(
  job: Job,
  target: PullTarget,
  thread: CommentThread,
  run: SettledRun,
): Promise<string | undefined> {
  const { summary, report, comparison, acceptance } = run;
  const isGreen = summary.verdict === "pass" && !summary.amber;
  const isQuiet = isGreen && report && report.changes.length + report.coverage.length + report.tasks.length === 0;
  if (isQuiet && !thread.ours) return undefined;

  // An outage or a broken config says nothing about the change, so an acceptance outlives it.
  const earlier = thread.acceptance;
  const lapses = earlier && comparison && (earlier.change !== summary.change || (summary.acceptable && !acceptance));
  // The post with the causes must say so too, and is the one that forgets it.
  const isKept = earlier && (!lapses || summary.diagnosing !== undefined);
  const before = thread.state.result;
  const shown = before?.acceptable && covers(before, summary) ? before.shown : Date.now();
  const result = { ...summary, head: target.pull.head, base: target.pull.base, started: startOf(job, target), shown };
  const state = { ...thread.state, result, acceptance: isKept ? thread.state.acceptance : undefined };
  const notice = lapses ? lapseNotice(earlier.by) : undefined;
  return (await writeThread(job, thread, state, { ...run, notice })).url;
}
