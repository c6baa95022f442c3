import { type Diagnosis, diagnose } from "../diagnosis/diagnose.ts";
import { testWithDrafts } from "../drafting/drafting.ts";
import type { TaskFinding } from "../episodes/episode.ts";
import { focusOnChangedStep } from "../episodes/focus.ts";
import { EpisodeRunner, PRIORITY, type RunnerOptions } from "../episodes/runner.ts";
import type { Budget } from "../models/budget.ts";
import type { Report } from "../report/schema.ts";
import { assembleReport, inconclusive } from "./assemble.ts";
import { type Comparison, changesModel } from "./comparison.ts";
import { coverageOf } from "./coverage.ts";
import { earlyRefusal } from "./early-refusal.ts";
import { runTrials } from "./trials.ts";
import { decide, sortFindings, type TaskMeasurement, withoutFalseFindings } from "./verdict.ts";
import { withFurtherTasks } from "./widen.ts";

export interface CompareOptions extends RunnerOptions {
  /** Hears the report with no causes yet, when finding them will take further episodes. */
  onVerdict?(report: Report): void;
}

/** The way through, once both sides are loaded: tasks → episodes → verdict → causes → report. */
export function run(loaded: Comparison, options: CompareOptions): Promise<Report> {
  return EpisodeRunner.with(loaded.config, options, async (runner) => {
    const refusal = await earlyRefusal(runner, loaded);
    if (refusal) return inconclusive(loaded, refusal, runner.budget.spent);

    const comparison = await withFurtherTasks(runner, loaded);
    const trials = await runTrials(runner, comparison);
    const drafted = await testWithDrafts(runner, comparison);

    const measurement = withoutFalseFindings(comparison, trials.measurement);
    const coverage = coverageOf(comparison, measurement.findings, drafted.behaviour);
    const decision = decide(comparison, { measurement, coverage, behaviour: drafted.behaviour });
    const results = {
      comparison,
      trials: { ...trials, measurement },
      drafted,
      coverage,
      decision,
      replay: options.replayOnly,
    };

    const toExplain = changesToExplain(comparison, measurement, drafted.regressions);
    if (toExplain) options.onVerdict?.(assembleReport({ ...results, spent: { gate: runner.budget.spent } }));
    const budget = runner.budget.forDiagnosis(comparison.config.budget.diagnosis);
    const diagnosis = toExplain && (await findCauses(runner, comparison, toExplain, budget));
    return assembleReport({ ...results, diagnosis, spent: { gate: runner.budget.spent, diagnosis: budget.spent } });
  });
}

interface ChangesToExplain {
  findings: TaskFinding[];
  totalDropped: boolean;
}

/** Undefined where nothing moved, and for two models, which differ in no line. */
function changesToExplain(
  comparison: Comparison,
  measurement: TaskMeasurement,
  written: readonly TaskFinding[],
): ChangesToExplain | undefined {
  const findings = [...sortFindings(comparison, measurement.findings).counted, ...written];
  const totalDropped = comparison.explain.fixes && measurement.total.dropped;
  const hasMoved = totalDropped || findings.some(({ confirmed }) => confirmed.length > 0);
  return hasMoved && !changesModel(comparison) ? { findings, totalDropped } : undefined;
}

function findCauses(
  runner: EpisodeRunner,
  comparison: Comparison,
  { findings, totalDropped }: ChangesToExplain,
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
    findings.map(focusOnChangedStep),
    { fixes: explain.fixes, totalDropped },
  );
}
