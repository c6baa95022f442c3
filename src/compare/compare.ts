import { labelsOf, runsOf } from "../config/runs.ts";
import { UnknownModelError } from "../errors.ts";
import { joinReports, type LabelledReport } from "../report/join.ts";
import type { Report } from "../report/schema.ts";
import { assembleReport } from "./assemble.ts";
import { type Comparison, changesLibrary, changesModel, comparisonOf, needsEpisodes } from "./comparison.ts";
import { coverageOf } from "./coverage.ts";
import type { CompareOptions } from "./run.ts";
import { decide } from "./verdict.ts";

/** One report, for each of the config's agents and models in turn. A verdict that needs no episode loads no agent. */
export async function compare(comparison: Comparison, options: CompareOptions): Promise<Report> {
  if (!needsEpisodes(comparison)) {
    const coverage = comparison.broken.length > 0 ? [] : coverageOf(comparison, []);
    return assembleReport({ comparison, coverage, decision: decide(comparison, { coverage }) });
  }
  return compareEach(comparison, options).catch((error: unknown) => {
    const isOldModelGone =
      changesModel(comparison) && error instanceof UnknownModelError && error.model === comparison.base.model;
    if (!isOldModelGone) throw error;
    return compare(underNewModel(comparison), options);
  });
}

/** The pull request that moves off a retired model must be able to pass. */
function underNewModel(comparison: Comparison): Comparison {
  const {
    base,
    head: { model },
    config,
    unseen,
  } = comparison;
  const gap = `${base.model} no longer answers, so the two models could not be compared`;
  return {
    ...comparison,
    base: { ...base, model },
    config: { ...config, model },
    unseen: [...unseen, { skill: model, tasks: 0, tested: 0, gap }],
  };
}

async function compareEach(comparison: Comparison, options: CompareOptions): Promise<Report> {
  const { run } = await import("./run.ts");
  const runs = splitRuns(comparison);
  if (runs.length === 1) return run(comparison, options);
  const reports: LabelledReport[] = [];
  for (const { label, comparison } of runs) {
    const isLast = reports.length === runs.length - 1;
    const onVerdict = (report: Report): void => options.onVerdict?.(joinReports([...reports, { label, report }]));
    reports.push({ label, report: await run(comparison, { ...options, onVerdict: isLast ? onVerdict : undefined }) });
  }
  return joinReports(reports);
}

/** One comparison for each of the config's agents and models. A new model gets one of its own, on the library that would be merged. */
export function splitRuns(comparison: Comparison): { label: string; comparison: Comparison }[] {
  const { base, head, config } = comparison;
  if (changesModel(comparison) && !changesLibrary(comparison)) return [{ label: head.model, comparison }];
  const configs = runsOf(
    changesModel(comparison) ? { ...config, also: [...config.also, { model: head.model }] } : config,
  );
  const labels = labelsOf(configs);
  return configs.map((own, index) => {
    const { model, agent } = own;
    const run =
      index > config.also.length
        ? comparisonOf({
            base: { ...head, model: base.model },
            head,
            tasks: comparison.tasks,
            proposals: comparison.proposals,
            rules: comparison.rules,
            config: { ...own, model: base.model },
            heading: comparison.heading,
            suiteSize: comparison.suiteSize,
          })
        : { ...comparison, config: own, base: { ...base, model, agent }, head: { ...head, model, agent } };
    return { label: labels[index] as string, comparison: run };
  });
}
