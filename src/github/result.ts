import * as z from "zod";
import { type Comparison, changesHarness } from "../compare/comparison.ts";
import { digest } from "../digest.ts";
import { harnessId } from "../harness/file.ts";
import type { Report } from "../report/schema.ts";
import { headline } from "../report/summary.ts";
import { clipped } from "../words.ts";

/** Two such lists must fit beside the report in a comment. A block with more findings cannot be accepted. */
export const MOST_FINDINGS = 150;

/** What an acceptance is given for. */
export const scopeSchema = z.object({
  /** Stands for the changed skills as head has them, whatever the commit. */
  change: z.string(),
  /** Short digests of what stands against the change. */
  findings: z.array(z.string()),
});

/** What later runs and commands need to know of a finished run. */
export const resultSchema = scopeSchema.extend({
  verdict: z.enum(["pass", "block", "inconclusive", "error"]),
  headline: z.string(),
  acceptable: z.boolean(),
  reportUrl: z.string().optional(),
});

export type Scope = z.output<typeof scopeSchema>;
export type Result = z.output<typeof resultSchema>;

export function resultOf(comparison: Comparison, report: Report): Result {
  const findings = [
    ...report.grounds.map((ground) => ["ground", ground]),
    // Another agent's or model's run can fail with no task to show for it.
    ...(report.runs ?? []).flatMap(({ label, verdict }) => (verdict === "pass" ? [] : [["run", label, verdict]])),
    // An unmeasured task could hide a regression, so only those that were shown as such are covered.
    ...report.tasks.flatMap(({ id, outcome, checks }) => {
      if (outcome === "unmeasured") return [[outcome, id]];
      const lost = checks.filter(({ change }) => change === "lost");
      return outcome === "regression" ? lost.map(({ label }) => [outcome, id, label]) : [];
    }),
  ];
  return {
    verdict: report.verdict,
    headline: clipped(headline(report), 200),
    change: changeOf(comparison),
    findings: findings.slice(0, MOST_FINDINGS).map((finding) => digest(finding).slice(0, 10)),
    // With an invalid skill nothing was run, so there are no rows to accept.
    acceptable:
      report.command === "check" &&
      report.verdict === "block" &&
      !report.grounds.includes("invalid") &&
      findings.length <= MOST_FINDINGS,
  };
}

const changeOf = (comparison: Comparison): string =>
  digest(
    comparison.changes.map(({ base, head }) => digest(base?.path, head?.path, head?.digest)).sort(),
    changesHarness(comparison) && harnessId(comparison.head.harness),
  );

export const FAILED: Result = {
  verdict: "error",
  headline: "The gate could not run, which is no finding about the change",
  change: "",
  findings: [],
  acceptable: false,
};

export const covers = (scope: Scope, result: Result): boolean =>
  result.acceptable &&
  scope.change === result.change &&
  result.findings.every((finding) => scope.findings.includes(finding));
