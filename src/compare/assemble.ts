import { setupLineFor } from "../agents/programs.ts";
import type { Diagnosis } from "../diagnosis/diagnose.ts";
import type { DraftResults } from "../drafting/drafting.ts";
import { episodesOf } from "../episodes/episode.ts";
import { missingModulesIn } from "../episodes/missing-programs.ts";
import { mcnemar } from "../gate/mcnemar.ts";
import { countOf } from "../gate/measure.ts";
import type { Side } from "../gate/series.ts";
import { netInterval } from "../gate/statistics.ts";
import { changedComponent } from "../library/changes.ts";
import type { Condition } from "../library/conditions.ts";
import type { Library } from "../library/library.ts";
import { retrieved } from "../library/retrieval.ts";
import { mean, sum, unique } from "../lists.ts";
import { priced, type Spending, totalSpending } from "../models/budget.ts";
import type { Report, TaskReport } from "../report/schema.ts";
import { accountsOf, descriptionTokens } from "./accounts.ts";
import { type Comparison, changesHarness, changesModel } from "./comparison.ts";
import { crowdingNotes } from "./crowding.ts";
import { withAuthorsLines } from "./lines.ts";
import { failurePatterns, taskReport } from "./task-report.ts";
import type { Trials } from "./trials.ts";
import { failsOnHead, sortFindings, type VerdictDecision } from "./verdict.ts";

/** What a run produced. One that needed no episode has only the first two. */
export interface RunResults {
  comparison: Comparison;
  decision: VerdictDecision;
  trials?: Trials;
  coverage?: Report["coverage"];
  drafted?: DraftResults;
  diagnosis?: Diagnosis;
  spent?: Partial<Record<"gate" | "diagnosis", Spending>>;
  /** Why the run could not start. */
  problem?: string;
  replay?: boolean;
}

export function assembleReport(results: RunResults): Report {
  const { comparison, decision, trials, diagnosis } = results;
  const { config, rules } = comparison;
  const measurement = trials?.measurement;
  const { counted, intended, authored } = sortFindings(comparison, measurement?.findings ?? []);
  const findings = [...counted, ...intended];
  const written = results.drafted?.regressions ?? [];
  const tasks = [...findings, ...written].map((finding) => ({
    ...taskReport(finding, trials?.firsts.get(finding.task), diagnosis?.causes.get(finding.task.id)),
    intended: intended.includes(finding) || undefined,
    modelWritten: written.includes(finding) || undefined,
  }));
  const [gains, regressions] = [countOf(counted, "gain"), countOf(counted, "regression")];
  const rewritten = new Set(comparison.proposals.flatMap(({ task, replaces }) => (replaces ? task : [])));
  const problems = [results.problem, measurement?.interruption, ...tasks.map(({ reason }) => reason)];
  const usage = measurement?.usage ?? results.drafted?.usage;
  const modules = (measurement?.findings ?? [])
    .flatMap(episodesOf)
    .flatMap((episode) => missingModulesIn(episode, comparison.base.library));
  const harnessFile = comparison.head.harness?.path;
  const unfinished =
    diagnosis?.interruption && `Diagnosis did not finish, which does not affect the verdict. ${diagnosis.interruption}`;
  return withAuthorsLines(comparison, {
    version: 1,
    command: comparison.heading.command,
    ...decision,
    net: gains - regressions,
    gains,
    regressions,
    tax: gains > 0 ? regressions / gains : null,
    netInterval: measurement ? netInterval({ ...measurement, findings: counted }) : { low: 0, high: 0 },
    rules: { threshold: rules.threshold, maxRegressions: rules.maxRegressions },
    revisions: comparison.heading.revisions,
    model: config.model,
    headModel: changesModel(comparison) ? comparison.head.model : undefined,
    agent: config.agent,
    replay: results.replay ?? false,
    changes: comparison.changes.map((change) => {
      const { name, path, kind } = changedComponent(change);
      return {
        skill: name,
        component: kind,
        kind: change.kind,
        path,
        formerName: change.kind === "renamed" ? change.base.name : undefined,
      };
    }),
    harness: harnessFile === undefined ? undefined : { file: harnessFile, changed: changesHarness(comparison) },
    failures: failurePatterns(findings),
    invalid: comparison.broken,
    usage: usage && { tokens: usage.tokens, steps: usage.calls },
    faults: comparison.faults,
    lint: comparison.lint,
    retired: comparison.retired,
    coverage: results.coverage ?? [],
    sample: {
      tasks: findings.length,
      of: comparison.suiteSize,
      reached: findings.filter(({ reached }) => reached).length,
    },
    total: {
      dropped: measurement?.total.dropped ?? false,
      change: measurement?.total.change ?? 0,
      smallestHarm: measurement?.total.smallestHarm,
      harm: diagnosis?.broad,
    },
    firstTrial: firstTrialOf(tasks),
    conditions: { base: conditionsOn("base", tasks), head: conditionsOn("head", tasks) },
    tasks,
    proposed: authored.map((finding) => {
      const { task, outcome } = finding;
      const passed = outcome === "unmeasured" ? null : !failsOnHead(finding);
      return { id: task.id, kind: rewritten.has(task) ? "edited" : "added", passed, skill: task.skill, outcome };
    }),
    behaviour: results.drafted?.behaviour,
    fixes: diagnosis?.fixes ?? [],
    skills:
      comparison.explain.earnings && trials ? accountsOf(comparison.head.library, findings, diagnosis) : undefined,
    cost: costOf(results),
    problems: decision.verdict === "inconclusive" ? unique(problems.filter((problem) => problem !== undefined)) : [],
    missingPrograms: unique(findings.flatMap(episodesOf).flatMap(({ trace }) => trace.missingPrograms)).sort(),
    notes: [
      ...crowdingNotes(comparison, findings),
      ...(modules.length > 0
        ? [
            `Scripts need modules that the sandbox lacks. To install them, add this to the config: ${setupLineFor(modules)}`,
          ]
        : []),
      ...comparison.notes,
      ...(trials?.notes ?? []),
      ...(unfinished ? [unfinished] : []),
    ],
  });
}

/** The report of a run that could not start. */
export const inconclusive = (comparison: Comparison, problem: string, gate?: Spending): Report =>
  assembleReport({
    comparison,
    decision: { verdict: "inconclusive", grounds: ["unmeasured"] },
    problem,
    spent: { gate },
  });

function firstTrialOf(tasks: readonly TaskReport[]): Report["firstTrial"] {
  const moves = tasks.map(({ first: { base, head } }) =>
    base.full === null || head.full === null ? 0 : head.full - base.full,
  );
  const [up, down] = [moves.filter((move) => move > 0).length, moves.filter((move) => move < 0).length];
  return { up, down, p: mcnemar(up, down) };
}

function conditionsOn(side: Side, tasks: readonly TaskReport[]): Report["conditions"][Side] {
  const under = (condition: Condition): Report["conditions"][Side][Condition] => {
    const results = tasks.map(({ first }) => first[side][condition]).filter((score) => score !== null);
    return { passed: sum(results), measured: results.length };
  };
  return { none: under("none"), descriptions: under("descriptions"), full: under("full") };
}

function costOf({ comparison: { config, base, head, tasks }, spent }: RunResults): Report["cost"] {
  const added = (...parts: (Spending | undefined)[]): Report["cost"]["diagnosis"] => priced(totalSpending(parts));
  // Under retrieval each task has a listing of its own.
  const listingTokens = (library: Library): number => {
    const { retrieve } = config.listing;
    const listings =
      retrieve && tasks.length > 0 ? tasks.map(({ prompt }) => retrieved(library, prompt, retrieve)) : [library];
    return Math.round(mean(listings.map(({ skills }) => sum(skills.map(descriptionTokens)))));
  };
  return {
    ...added(spent?.gate, spent?.diagnosis),
    diagnosis: added(spent?.diagnosis),
    descriptionTokens: { base: listingTokens(base.library), head: listingTokens(head.library) },
  };
}
