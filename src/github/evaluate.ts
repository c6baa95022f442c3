import { inconclusive } from "../compare/assemble.ts";
import { type Comparison, needsEpisodes } from "../compare/comparison.ts";
import type { Progress } from "../episodes/runner.ts";
import { InputError, MissingKeyError, messageOf } from "../errors.ts";
import { renderComment } from "../report/comment.ts";
import { codeBlock } from "../report/markdown.ts";
import type { Report } from "../report/schema.ts";
import { clipped } from "../words.ts";
import type { Acceptance } from "./acceptance.ts";
import { usage } from "./commands.ts";
import type { Job, PullTarget, Target } from "./job.ts";
import { prepare } from "./prepare.ts";
import { FAILED, type Result, resultOf } from "./result.ts";
import type { CommitStatus } from "./status.ts";

export interface Evaluation {
  result: Result;
  markdown: string;
  /** Absent when the run failed, as is `comparison`. */
  report?: Report;
  comparison?: Comparison;
  error?: unknown;
}

/** How a run ended, once it is published. */
export interface Outcome extends Evaluation {
  standing: CommitStatus;
  /** One that covers the result. */
  acceptance?: Acceptance;
}

/** Never throws: a failure must be published too, or an earlier pass would be left standing. */
export async function evaluate(
  job: Job,
  target: Target,
  onProgress?: (progress: Progress) => void,
): Promise<Evaluation> {
  try {
    const comparison = await prepare(job, target);
    const { report, advice } = await measure(job, target, comparison, onProgress);
    const result = { ...resultOf(comparison, report), reportUrl: await job.keep(target, report) };
    return { result, report, comparison, markdown: renderComment(report) + (advice ? `\n${advice}\n` : "") };
  } catch (error) {
    const detail = error instanceof InputError ? error.message : `${messageOf(error)}\nThe log has more.`;
    return { result: FAILED, error, markdown: `### ⚠️ ${FAILED.headline}\n\n${codeBlock(clipped(detail, 4000))}\n` };
  }
}

async function measure(
  job: Job,
  target: Target,
  comparison: Comparison,
  onProgress?: (progress: Progress) => void,
): Promise<{ report: Report; advice?: string }> {
  if (target.kind === "pull" && !target.mayPay && needsEpisodes(comparison)) {
    const problem = "This pull request comes from a fork, so only the checks that need no model were run.";
    return { report: inconclusive(comparison, problem), advice: howToStart(job, target) };
  }
  try {
    return { report: await job.measure(target, comparison, onProgress) };
  } catch (error) {
    if (!(error instanceof MissingKeyError)) throw error;
    // Dependabot's runs get no secrets, and one that a maintainer asks for does.
    const advice = target.kind === "pull" && !target.byCommand ? howToStart(job, target) : undefined;
    return { report: inconclusive(comparison, error.message), advice };
  }
}

function howToStart(job: Job, { pull }: PullTarget): string | undefined {
  const opening = "A maintainer who has read the change starts the run";
  if (job.hearsCommands) return `${opening} by commenting ${usage(job.gate, `run ${pull.head}`)}.`;
  return pull.fork ? `${opening} with \`--approve ${pull.head}\`.` : undefined;
}
