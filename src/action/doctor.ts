import * as core from "@actions/core";
import { renderFindings } from "../commands/doctor.ts";
import { examineJob } from "../github/doctor.ts";
import type { Job } from "../github/job.ts";
import { table, text } from "../report/markdown.ts";
import { inert } from "../report/plain.ts";
import { listed } from "../words.ts";

/** Gives a line for each finding to the log and the job summary, and fails the job if any is bad. */
export async function doctorStep(job: Job, commit: string): Promise<void> {
  const findings = await examineJob(job, commit);
  core.info(renderFindings(findings));
  const failed = findings.flatMap(({ ok, subject }) => (ok ? [] : subject));
  const heading = failed.length > 0 ? "### ❌ The set-up needs fixing" : "### ✅ The set-up works";
  const rows = findings.map((one) => [one.ok ? "✅" : "❌", text(one.subject), text(one.text, 2000)]);
  await core.summary.addRaw(`${heading}\n\n${table([["", "Part", "Result"], ...rows])}\n`).write();
  if (failed.length > 0) core.setFailed(inert(`These need fixing: ${listed(failed)}. See the job summary.`));
}
