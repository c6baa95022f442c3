import { labelsOf } from "../config/choices.ts";
import { runsOf } from "../config/runs.ts";
import { joinReports, type LabelledReport } from "../report/join.ts";
import type { Report } from "../report/schema.ts";
import { assembleReport } from "./assemble.ts";
import { type Comparison, needsEpisodes } from "./comparison.ts";
import type { CompareOptions } from "./run.ts";
import { decide } from "./verdict.ts";

/** One report, for each of the config's agents and models in turn. A verdict that needs no episode loads no agent. */
export async function compare(comparison: Comparison, options: CompareOptions): Promise<Report> {
  if (!needsEpisodes(comparison)) {
    const coverage = comparison.unseen;
    return assembleReport({ comparison, coverage, decision: decide(comparison, { coverage }) });
  }
  const { run } = await import("./run.ts");
  const runs = splitRuns(comparison);
  if (runs.length === 1) return run(comparison, options);
  const reports: LabelledReport[] = [];
  for (const { label, comparison } of runs) {
    reports.push({ label, report: await run(comparison, { ...options, onVerdict: undefined }) });
  }
  return joinReports(reports);
}

/** One comparison for each of the config's agents and models. */
export function splitRuns(comparison: Comparison): { label: string; comparison: Comparison }[] {
  const configs = runsOf(comparison.config);
  const labels = labelsOf(configs);
  return configs.map((config, index) => {
    const { model, agent } = config;
    const [base, head] = [
      { ...comparison.base, model, agent },
      { ...comparison.head, model, agent },
    ];
    return { label: labels[index] as string, comparison: { ...comparison, config, base, head } };
  });
}
