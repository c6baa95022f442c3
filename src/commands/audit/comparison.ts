import { agentConflict } from "../../agents/settings.ts";
import { compare } from "../../compare/compare.ts";
import type { Comparison } from "../../compare/comparison.ts";
import { readWhole, type WholeSource } from "../../compare/whole.ts";
import { CONFIG_FILE } from "../../config/schema.ts";
import type { RunnerOptions } from "../../episodes/runner.ts";
import { InputError } from "../../errors.ts";
import { compareLibraries } from "../../library/changes.ts";
import { withoutSkills } from "../../library/conditions.ts";
import { NO_SKILLS } from "../../library/library.ts";
import { sortBy } from "../../lists.ts";
import { modelName } from "../../models/providers/index.ts";
import type { Report } from "../../report/schema.ts";
import { widenSample } from "../../tasks/sample.ts";
import type { Task } from "../../tasks/task.ts";

export interface AuditSource extends Omit<WholeSource, "configFile"> {
  configFile?: string;
  /** In place of the config's. */
  model?: string;
}

/** One library against no skills, on the pinned sample. */
export async function auditComparison(source: AuditSource): Promise<Comparison> {
  const whole = await prepareWhole(source);
  return { ...whole, tasks: whole.tasks.flatMap(withoutLoadingChecks) };
}

/** The same, with the checks that ask whether a skill was loaded. */
export async function prepareWhole({ configFile = CONFIG_FILE, ...own }: AuditSource): Promise<Comparison> {
  const { revision, project, library, notes } = await readWhole({ ...own, configFile });
  const { config, suite, sample } = project;
  const model = own.model ?? config.model;
  const misfit = modelName.safeParse(model).error?.issues[0] ?? agentConflict({ ...config, model });
  if (misfit) throw new InputError(`The model ${model}: ${misfit.message}`);
  if (config.budget.dollars && !config.prices[model]) {
    throw new InputError(`${configFile}: a cap in money needs a price for ${model}. Add it under "prices:".`);
  }
  return {
    command: "audit",
    // One judge for every model, or the ranking would compare judges too.
    config: {
      ...config,
      model,
      also: own.model ? [] : config.also,
      judge: config.judge ?? config.model,
      gate: { ...config.gate, untested: "pass" },
    },
    revisions: { base: "no skills", head: revision },
    base: withoutSkills(library),
    head: library,
    changes: compareLibraries(NO_SKILLS, library),
    broken: [],
    lint: [],
    tasks: widenSample(suite.tasks, sample, new Set()),
    suiteSize: suite.tasks.length,
    proposals: [],
    notes: [...project.notes, ...notes],
  };
}

/** With no skills nothing can be loaded, so such a check would be a free gain. */
function withoutLoadingChecks(task: Task): Task[] {
  const checks = task.checks.filter(({ aboutLoading }) => !aboutLoading);
  return checks.some(({ weight }) => weight > 0) ? [{ ...task, checks }] : [];
}

export interface Ranked {
  source: AuditSource;
  report: Report;
}

/** Audits each source in turn. Best net gain first; of equals, the one that breaks less. */
export async function rank(sources: readonly AuditSource[], options: RunnerOptions): Promise<Ranked[]> {
  const comparisons = await Promise.all(sources.map(auditComparison));
  const ranked: Ranked[] = [];
  for (const [index, comparison] of comparisons.entries()) {
    ranked.push({ source: sources[index] as AuditSource, report: await compare(comparison, options) });
  }
  return sortBy(
    sortBy(ranked, ({ report }) => report.regressions),
    ({ report }) => -report.net,
  );
}
