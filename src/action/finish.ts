import * as core from "@actions/core";
import { InputError, messageOf } from "../errors.ts";
import { renderBody } from "../github/comment.ts";
import type { SettledRun } from "../github/evaluate.ts";
import { annotationsOf } from "../github/review.ts";
import type { ActionsJob } from "../github/serve.ts";
import { inert, noPaint } from "../report/plain.ts";
import { renderTerminal } from "../report/terminal.ts";

/** Gives the result to the runner: the log, annotations, outputs, the summary, and last the job's result. */
export async function finish(job: ActionsJob, run: SettledRun): Promise<void> {
  const { report, markdown, status, error } = run;
  core.info(inert(report ? renderTerminal(report, noPaint) : markdown));
  for (const { level, file, line, title, message } of annotationsOf(run)) {
    (level === "failure" ? core.error : core.warning)(inert(message), { file, startLine: line, title });
  }
  for (const [name, value] of Object.entries(outputsOf(job, run))) core.setOutput(name, value ?? "");
  await core.summary.addRaw(renderBody(job, run)).write();
  if (error) fail(error);
  else if (status.state !== "success") core.setFailed(inert(`${status.description}. See the job summary.`));
}

const outputsOf = (job: ActionsJob, { summary, report, acceptance }: SettledRun): Record<string, unknown> => ({
  verdict: summary.verdict,
  accepted: acceptance !== undefined,
  cautions: report?.cautions?.join(),
  net: report?.net,
  gains: report?.gains,
  regressions: report?.regressions,
  tax: report?.tax,
  "report-dir": report && job.out,
  "report-url": summary.reportUrl,
});

export function fail(error: unknown): void {
  if (error instanceof Error && !(error instanceof InputError)) core.info(inert(error.stack ?? ""));
  core.setFailed(inert(messageOf(error)));
}
