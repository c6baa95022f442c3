import * as z from "zod";
import type { Report } from "../report/schema.ts";
import { headline, toneOf } from "../report/wording/verdict.ts";
import { clipped } from "../words.ts";
import { findingsOf, MOST_FINDINGS, scopeSchema } from "./acceptance.ts";
import type { LoadedChange } from "./load.ts";

/** What the status, later runs and commands need to know of a run. The comment stores it. */
export const summarySchema = scopeSchema.extend({
  verdict: z.enum(["pass", "block", "inconclusive", "error"]),
  /** A pass with a warning. */
  amber: z.boolean().optional(),
  headline: z.string(),
  acceptable: z.boolean(),
  reportUrl: z.string().optional(),
  /** The run that has given its verdict and is still looking for the causes: its address, if it has one. */
  diagnosing: z.string().optional(),
});

export type RunSummary = z.output<typeof summarySchema>;

export function summaryOf({ comparison, change }: LoadedChange, report: Report): RunSummary {
  const findings = findingsOf(comparison, report);
  return {
    verdict: report.verdict,
    amber: report.verdict === "pass" && toneOf(report) !== "good",
    headline: clipped(headline(report), 200),
    change,
    findings: findings.slice(0, MOST_FINDINGS),
    // With an invalid component nothing was run, so an acceptance would let the rest through untested.
    acceptable:
      report.command === "check" &&
      report.verdict === "block" &&
      !report.grounds.includes("invalid") &&
      findings.length <= MOST_FINDINGS,
  };
}

export const FAILED: RunSummary = {
  verdict: "error",
  headline: "The check could not run, so this change has no verdict",
  change: "",
  findings: [],
  acceptable: false,
};
