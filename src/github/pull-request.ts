import { ownFilesOf } from "../compare/comparison.ts";
import type { Progress } from "../episodes/runner.ts";
import { annotationsOf } from "./annotations.ts";
import { type Evaluation, evaluate, type Outcome } from "./evaluate.ts";
import { attempt, type Job, type PullTarget } from "./job.ts";
import { lapseNotice, progressNotice, stoppedNotice } from "./layout.ts";
import { showingProgress } from "./progress.ts";
import { covers } from "./result.ts";
import type { Posted } from "./state.ts";
import { endRunning, postStatus, RETARGETED, RUNNING, STOPPED, standingOf, stillPending } from "./status.ts";
import { suggestFixes } from "./suggestions.ts";
import { readThread, type Thread, writeThread } from "./thread.ts";

const COMMENTING = { what: "update the comment", needs: "pull-requests: write" };

/** The way through for a pull request: measure, then publish unless a newer run has the word. */
export async function gatePullRequest(job: Job, target: PullTarget): Promise<Outcome> {
  const { pull } = target;
  const isPending = target.mayPay && (await postStatus(job, pull.head, RUNNING));
  const evaluation = await showingProgress(
    job.progressSeconds,
    async (progress) => (await attempt(job, COMMENTING, () => showProgress(job, target, progress))) ?? false,
    (onProgress) => evaluate(job, target, onProgress),
  );

  const view = await attempt(job, { what: "read the comments", needs: "pull-requests: read" }, () => look(job, target));
  if (view?.retargeted) {
    // The commit is the same under another base, where this result says nothing.
    if (isPending) await endRunning(job, pull.head, RETARGETED);
    return { ...evaluation, standing: RETARGETED };
  }
  if (view?.newer) {
    const newer = outcomeOf(job, { result: view.newer, markdown: view.thread.report }, view.thread);
    if (isPending) await endRunning(job, pull.head, newer.standing, view.thread.ours?.url);
    return newer;
  }
  const outcome = outcomeOf(job, evaluation, view?.thread);
  const current = view && !view.moved ? view.thread : undefined;
  const comment = current && (await attempt(job, COMMENTING, () => showOutcome(job, target, current, outcome)));
  const isPosted = await postStatus(job, pull.head, outcome.standing, comment);
  if (current) await markLines(job, target, outcome);
  return isPending && !isPosted ? { error: stillPending(job), ...outcome } : outcome;
}

/** For a run that was cancelled, timed out or crashed. */
export async function showStopped(job: Job, target: PullTarget): Promise<void> {
  if (!(await endRunning(job, target.pull.head, STOPPED))) return;
  await attempt(job, COMMENTING, async () => {
    const { thread, moved } = await look(job, target);
    if (thread.ours && !moved) await showNotice(job, thread, stoppedNotice(target.pull.head));
  });
}

export function outcomeOf(job: Job, evaluation: Evaluation, thread?: Thread): Outcome {
  const acceptance = thread?.acceptance && covers(thread.acceptance, evaluation.result) ? thread.acceptance : undefined;
  return { ...evaluation, acceptance, standing: standingOf(job, evaluation.result, acceptance) };
}

interface View {
  thread: Thread;
  /** The pull request has another head or base by now. */
  moved: boolean;
  retargeted: boolean;
  /** The result of a later run on the same commit. */
  newer?: Posted;
}

/** The free checks never outrank a run that a maintainer started, whichever came first. */
const startOf = (job: Job, { mayPay }: PullTarget): number => (mayPay ? job.started : 0);

async function look(job: Job, target: PullTarget): Promise<View> {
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

async function showNotice(job: Job, thread: Thread, words: string): Promise<void> {
  const { state, report } = thread;
  await writeThread(job, thread, state, {
    report,
    notice: report ? `${words} The result below is an earlier one.` : words,
  });
}

/** Gives the comment's address. A pull request that leaves the library alone gets none, unless it has one. */
async function showOutcome(
  job: Job,
  target: PullTarget,
  thread: Thread,
  outcome: Outcome,
): Promise<string | undefined> {
  const { result, report, comparison, markdown, acceptance } = outcome;
  const isQuiet =
    report?.verdict === "pass" && report.changes.length + report.coverage.length + report.tasks.length === 0;
  if (isQuiet && !thread.ours) return undefined;
  const before = thread.state.result;
  const shown = before?.acceptable && covers(before, result) ? before.shown : Date.now();
  const posted = { ...result, head: target.pull.head, base: target.pull.base, started: startOf(job, target), shown };

  // An outage or a broken config says nothing about the change, so an acceptance outlives it.
  const earlier = thread.acceptance;
  const lapsed = earlier && comparison && (earlier.change !== result.change || (result.acceptable && !acceptance));
  const state = {
    ...thread.state,
    result: posted,
    acceptance: earlier && !lapsed ? thread.state.acceptance : undefined,
  };
  const notice = lapsed ? lapseNotice(earlier) : undefined;
  return (await writeThread(job, thread, state, { report: markdown, result, acceptance, notice })).url;
}

async function markLines(job: Job, { pull, byCommand }: PullTarget, outcome: Outcome): Promise<void> {
  const { report, comparison, acceptance, standing, result } = outcome;
  if (!report || !comparison) return;
  if (!acceptance) {
    await attempt(job, { what: "suggest the fixes", needs: COMMENTING.needs }, () =>
      suggestFixes(job, pull, report.fixes, ownFilesOf(comparison)),
    );
  }
  // The log's own annotations reach the diff only when the job runs on the pull request's commit.
  const annotations = annotationsOf(report, standing.state === "failure");
  if (byCommand && annotations.length > 0) {
    await attempt(job, { what: "annotate the diff", needs: "checks: write" }, () =>
      job.github.annotate(pull.head, { name: `${job.gate.context} lines`, title: result.headline, annotations }),
    );
  }
}
