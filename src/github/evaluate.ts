import { inconclusive } from "../compare/assemble.ts";
import { type Comparison, needsEpisodes } from "../compare/comparison.ts";
import { InputError, MissingKeyError, messageOf } from "../errors.ts";
import { renderComment } from "../report/comment.ts";
import { codeBlock } from "../report/markdown.ts";
import type { Report } from "../report/schema.ts";
import { clipped } from "../words.ts";
import { type Acceptance, covers } from "./acceptance.ts";
import { usage } from "./gate.ts";
import type { Job, JobTarget, Listeners, PullTarget } from "./job.ts";
import { type LoadedChange, loadTarget } from "./load.ts";
import { type CommitStatus, statusOf } from "./status.ts";
import { FAILED, type RunSummary, summaryOf } from "./summary.ts";

/** What a run found, before anything is posted. */
export interface MeasuredRun {
  summary: RunSummary;
  markdown: string;
  /** Absent when the run failed, as is `comparison`. */
  report?: Report;
  comparison?: Comparison;
  error?: unknown;
}

/** A run, and what it means for merging. */
export interface SettledRun extends MeasuredRun {
  status: CommitStatus;
  /** One that covers the run. */
  acceptance?: Acceptance;
}

export function settle(job: Job, run: MeasuredRun, given?: Acceptance): SettledRun {
  const acceptance = given && covers(given, run.summary) ? given : undefined;
  return { ...run, acceptance, status: statusOf(job, run.summary, acceptance) };
}

export interface RunListeners extends Pick<Listeners, "onProgress"> {
  /** Hears the verdict while its causes are still being looked for. */
  onVerdict?(run: MeasuredRun): void;
}

/** Never throws: a failure must be posted too, or an earlier pass would be left standing. */
export async function evaluate(job: Job, target: JobTarget, listeners: RunListeners = {}): Promise<MeasuredRun> {
  try {
    const loaded = await loadTarget(job, target);
    const { report, advice } = await measure(job, target, loaded.comparison, {
      onProgress: listeners.onProgress,
      onVerdict: (early) => listeners.onVerdict?.(runOf(loaded, early, { diagnosing: job.runUrl ?? "" })),
    });
    const run = runOf(loaded, report, { reportUrl: await job.keep(target, report) });
    return advice ? { ...run, markdown: `${run.markdown}\n${advice}\n` } : run;
  } catch (error) {
    const detail = error instanceof InputError ? error.message : `${messageOf(error)}\nThe job's log has more.`;
    return { summary: FAILED, error, markdown: `### ❓ ${FAILED.headline}\n\n${codeBlock(clipped(detail, 4000))}\n` };
  }
}

const runOf = (loaded: LoadedChange, report: Report, more: Partial<RunSummary>): MeasuredRun => ({
  summary: { ...summaryOf(loaded, report), ...more },
  markdown: renderComment(report),
  report,
  comparison: loaded.comparison,
});

async function measure(
  job: Job,
  target: JobTarget,
  comparison: Comparison,
  { onProgress, onVerdict }: Listeners,
): Promise<{ report: Report; advice?: string }> {
  if (target.kind === "pull" && !target.mayPay && needsEpisodes(comparison)) {
    const problem = "This pull request comes from a fork, so only the checks that need no model were run.";
    return { report: inconclusive(comparison, problem), advice: howToStart(job, target) };
  }
  let early: Report | undefined;
  function remember(report: Report): void {
    early = report;
    onVerdict?.(report);
  }
  try {
    return { report: await job.measure(target, comparison, { onProgress, onVerdict: remember }) };
  } catch (error) {
    if (early) {
      const note = `The search for causes failed, which does not change the verdict. ${messageOf(error)}`;
      job.warn(note);
      return { report: { ...early, notes: [...early.notes, note] } };
    }
    if (!(error instanceof MissingKeyError)) throw error;
    // Dependabot's runs get no secrets, and one that a maintainer asks for does.
    const advice = target.kind === "pull" && !target.onDefaultBranch ? howToStart(job, target) : undefined;
    return { report: inconclusive(comparison, error.message), advice };
  }
}

function howToStart(job: Job, { pull }: PullTarget): string | undefined {
  const opening = "To run the tasks, a maintainer reads the change and then";
  if (job.hearsCommands) return `${opening} comments ${usage(job.gate, `run ${pull.head}`)}.`;
  return pull.fork ? `${opening} runs this again with \`--approve ${pull.head}\`.` : undefined;
}
