import { labelsOf } from "../config/choices.ts";
import { runsOf } from "../config/runs.ts";
import type { Config } from "../config/schema.ts";
import type { RunnerOptions } from "../episodes/runner.ts";
import type { Decision } from "../gate/verdict.ts";
import { joinReports, type LabelledReport } from "../report/join.ts";
import type { Report } from "../report/schema.ts";
import { assembleReport } from "./assemble.ts";
import { type Comparison, needsEpisodes } from "./comparison.ts";
import { withUntested } from "./coverage.ts";

/** One report, for each of the config's agents and models in turn. A verdict that needs no episode loads no agent. */
export async function compare(comparison: Comparison, options: RunnerOptions): Promise<Report> {
  if (!needsEpisodes(comparison)) {
    const { broken, unseen: coverage = [] } = comparison;
    const decision: Decision =
      broken.length > 0 ? { verdict: "block", grounds: ["invalid"] } : { verdict: "pass", grounds: [] };
    return assembleReport({ comparison, coverage, decision: withUntested(decision, coverage, comparison) });
  }
  const { run } = await import("./run.ts");
  const configs = runsOf(comparison.config);
  if (configs.length === 1) return run(comparison, options);
  const runs: LabelledReport[] = [];
  for (const [index, label] of labelsOf(configs).entries()) {
    runs.push({ label, report: await run({ ...comparison, config: configs[index] as Config }, options) });
  }
  return joinReports(runs);
}
