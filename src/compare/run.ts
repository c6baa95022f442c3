import { diagnose } from "../diagnosis/diagnose.ts";
import type { DiagnosisContext } from "../diagnosis/experiment.ts";
import { focusOnChangedStep } from "../episodes/focus.ts";
import { EpisodeRunner, PRIORITY, type RunnerOptions } from "../episodes/runner.ts";
import { decide } from "../gate/verdict.ts";
import type { Budget } from "../models/budget.ts";
import type { Report } from "../report/schema.ts";
import { withHardestSwitches, withoutEchoes } from "../research/switches/hardest.ts";
import { assembleReport, inconclusive } from "./assemble.ts";
import type { Comparison } from "./comparison.ts";
import { coverageOf, withUntested } from "./coverage.ts";
import { earlyRefusal } from "./estimate.ts";
import { freshTrialOf, runTrials } from "./trials.ts";

/** The way through: libraries and sample → episodes → verdict → causes → report. */
export function run(asked: Comparison, options: RunnerOptions): Promise<Report> {
  const { config, command } = asked;
  return EpisodeRunner.with(config, options, async (runner) => {
    const refusal = await earlyRefusal(runner, asked);
    if (refusal) return inconclusive(asked, refusal, runner.budget.spent);

    const switches = await withHardestSwitches(runner, asked);
    const { comparison } = switches;
    const tried = await runTrials(runner, comparison);
    const findings = withoutEchoes(tried.measurement.findings, switches);
    const trials = { ...tried, measurement: { ...tried.measurement, findings } };
    const coverage = coverageOf(comparison, findings);
    const decision = withUntested(decide(trials.measurement, config.gate), coverage, comparison);

    const budget = runner.budget.forDiagnosis(config.budget.diagnosis);
    const diagnosis = await diagnose(diagnosisContext(runner, comparison, budget), findings.map(focusOnChangedStep), {
      fixes: command === "check",
      totalDropped: command === "check" && trials.measurement.total.dropped,
    });
    const spent = { gate: runner.budget.spent, diagnosis: budget.spent };
    return assembleReport({ comparison, decision, trials, coverage, diagnosis, spent, replay: options.replayOnly });
  });
}

function diagnosisContext(runner: EpisodeRunner, comparison: Comparison, budget: Budget): DiagnosisContext {
  const { base, head, changes } = comparison;
  return {
    base,
    head,
    changes,
    firstFreshTrial: freshTrialOf(comparison),
    run: (request) => runner.run({ ...request, budget, priority: PRIORITY.retry }),
    model: runner.model({ budget }),
  };
}
