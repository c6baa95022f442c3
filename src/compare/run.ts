import { type Diagnosis, diagnose } from "../diagnosis/diagnose.ts";
import { focusOnChangedStep } from "../episodes/focus.ts";
import { EpisodeRunner, PRIORITY, type RunnerOptions } from "../episodes/runner.ts";
import type { Budget } from "../models/budget.ts";
import type { Report } from "../report/schema.ts";
import { assembleReport, inconclusive } from "./assemble.ts";
import { type Comparison, changesModel } from "./comparison.ts";
import { coverageOf } from "./coverage.ts";
import { earlyRefusal } from "./estimate.ts";
import { runTrials, type Trials } from "./trials.ts";
import { admissible, decide, sortFindings } from "./verdict.ts";
import { withReachedTasks } from "./widen.ts";

export interface CompareOptions extends RunnerOptions {
  /** Hears the report with no causes yet, when finding them will take further episodes. */
  onVerdict?(report: Report): void;
}

/** The way through: tasks → episodes → verdict → causes → report. */
export function run(asked: Comparison, options: CompareOptions): Promise<Report> {
  return EpisodeRunner.with(asked.config, options, async (runner) => {
    const refusal = await earlyRefusal(runner, asked);
    if (refusal) return inconclusive(asked, refusal, runner.budget.spent);

    const widened = await withReachedTasks(runner, asked);
    const comparison = (await asked.addTasks?.(runner, widened)) ?? widened;
    const tried = await runTrials(runner, comparison);
    const trials = { ...tried, measurement: admissible(comparison, tried.measurement) };
    const coverage = coverageOf(comparison, trials.measurement.findings);
    const decision = decide(comparison, { measurement: trials.measurement, coverage });

    const results = {
      comparison,
      decision,
      trials,
      coverage,
      spent: { gate: runner.budget.spent },
      replay: options.replayOnly,
    };
    if (decision.verdict === "block" || trials.measurement.findings.some(({ confirmed }) => confirmed.length > 0))
      options.onVerdict?.(assembleReport(results));
    const budget = runner.budget.forDiagnosis(comparison.config.budget.diagnosis);
    const diagnosis = await findCauses(runner, comparison, trials, budget);
    return assembleReport({ ...results, diagnosis, spent: { gate: runner.budget.spent, diagnosis: budget.spent } });
  });
}

function findCauses(
  runner: EpisodeRunner,
  comparison: Comparison,
  { measurement }: Trials,
  budget: Budget,
): Promise<Diagnosis> {
  const { base, head, changes, firstFreshTrial, explain } = comparison;
  return diagnose(
    {
      base,
      head,
      changes,
      firstFreshTrial,
      run: (request) => runner.run({ ...request, budget, priority: PRIORITY.retry }),
      model: runner.model({ budget }),
    },
    // Two models differ in no line.
    changesModel(comparison) ? [] : sortFindings(comparison, measurement.findings).counted.map(focusOnChangedStep),
    { fixes: explain.fixes, totalDropped: explain.fixes && !changesModel(comparison) && measurement.total.dropped },
  );
}
