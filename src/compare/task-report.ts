import type { Step, Trace } from "../agents/agent.ts";
import { type Episode, failureOf, type GradedEpisode, patternName, type TaskFinding } from "../episodes/episode.ts";
import { isScored, type Side } from "../gate/series.ts";
import { contrastsOf } from "../gate/task-test.ts";
import { scoreOf } from "../gate/total-test.ts";
import { groupBy, sortBy, sum } from "../lists.ts";
import type { Cause, EpisodeReport, FailureReport, Report, StepReport, TaskReport } from "../report/schema.ts";
import type { Check, Task } from "../tasks/task.ts";
import { clipped } from "../words.ts";
import type { FirstTrial } from "./trials.ts";

export function failureReport(task: Task, episode: GradedEpisode): FailureReport | undefined {
  const failure = failureOf(task, episode);
  return failure && { label: failure.label, pattern: patternName(failure), evidence: failure.evidence };
}

/** Each pattern once, with its first evidence, the most frequent first. */
function byPattern<T extends FailureReport>(failures: readonly T[]): { first: T; all: T[] }[] {
  const groups = [...groupBy(failures, ({ pattern }) => pattern).values()];
  return sortBy(groups, ({ length }) => -length).map((all) => ({ first: all[0] as T, all }));
}

/** Over all of one task's trials. */
export function failuresOfTask({ task, pairs }: TaskFinding): TaskReport["failures"] {
  const on = (side: Side): NonNullable<TaskReport["failures"]>[Side] =>
    byPattern(pairs.flatMap((pair) => failureReport(task, pair[side]) ?? [])).map(({ first, all }) => ({
      ...first,
      episodes: all.length,
    }));
  const [base, head] = [on("base"), on("head")];
  return base.length + head.length > 0 ? { base, head } : undefined;
}

/** Over head's first trials alone, since retries would overstate the tasks that flipped. */
export function failurePatterns(findings: readonly TaskFinding[]): Report["failures"] {
  const failures = findings.flatMap(({ task, pairs: [pair] }) => {
    const failure = pair && failureReport(task, pair.head);
    return failure ? [{ ...failure, id: task.id }] : [];
  });
  const patterns = byPattern(failures).map(({ first: { id: _, ...failure }, all }) => ({
    ...failure,
    tasks: all.map(({ id }) => id),
  }));
  return patterns.length > 0 ? patterns : undefined;
}

const MOST_STEP_CHARACTERS = 4000;

/** A score and not a pass, or one check that never passes would make every condition look alike. */
export function scoreOrNull(episode: Episode | undefined, checks: readonly Pick<Check, "weight">[]): number | null {
  return episode && isScored(episode) && checks.some(({ weight }) => weight > 0) ? scoreOf(episode, checks) : null;
}

export function taskReport(finding: TaskFinding, first?: FirstTrial, cause?: Cause): TaskReport {
  const { task, outcome, reached, pairs, confirmed, stopReason } = finding;
  const withoutLoading = task.checks.map(({ weight, aboutLoading }) => ({ weight: aboutLoading ? 0 : weight }));
  const firstOn = (side: Side): TaskReport["first"][Side] => ({
    none: scoreOrNull(first?.[side].none, withoutLoading),
    descriptions: scoreOrNull(first?.[side].descriptions, task.checks),
    full: scoreOrNull(first?.[side].full, task.checks),
  });
  const scored = (side: Side, check: number): number => sum(pairs.map((pair) => pair[side].scores[check] ?? 0));
  return {
    id: task.id,
    skill: task.skill,
    outcome,
    critical: task.critical,
    reached,
    source: task.source,
    trials: pairs.length,
    checks: task.checks.map(({ label, weight, step }, check) => ({
      label,
      weight,
      step,
      base: scored("base", check),
      head: scored("head", check),
      change: confirmed.find((claim) => claim.check === check)?.direction,
    })),
    first: { base: firstOn("base"), head: firstOn("head") },
    reason: stopReason?.failure,
    cause,
    failures: failuresOfTask(finding),
    episodes: flipOf(finding),
  };
}

/** A trial that shows the confirmed change, or else any flip, or else a failure. */
function flipOf({ task, pairs, confirmed: [claim] }: TaskFinding): TaskReport["episodes"] {
  const pair =
    pairs.find((candidate) =>
      claim
        ? contrastsOf([candidate], claim).some(([better, worse]) => better > worse)
        : candidate.base.scores.join() !== candidate.head.scores.join(),
    ) ?? pairs.find(({ head }) => failureOf(task, head));
  if (!pair) return undefined;
  const [base, head] = [withInterventions(pair.base.trace), withInterventions(pair.head.trace)];
  const parting = base.findIndex((step, index) => JSON.stringify(step) !== JSON.stringify(head[index]));
  return {
    base: episodeReport(task, pair.base),
    head: episodeReport(task, pair.head),
    parting: parting < 0 ? base.length : parting,
  };
}

type Shown = Step | (StepReport & { kind: "harness" });

function withInterventions({ steps, interventions = [] }: Trace): Shown[] {
  const after = (count: number): Shown[] =>
    interventions.filter((one) => one.after === count).map(({ layer, text }) => ({ kind: "harness", layer, text }));
  return [...after(0), ...steps.flatMap((step, index) => [step, ...after(index + 1)])];
}

export function episodeReport(task: Task, episode: GradedEpisode): EpisodeReport {
  const { trace, scores, notes } = episode;
  const grades = scores.map((score, check) => ({ score, note: notes[check] }));
  const steps = withInterventions(trace).map(stepReport);
  return { steps, loaded: trace.loaded, grades, failure: failureReport(task, episode) };
}

function stepReport(step: Shown): StepReport {
  const short = (text: string): string => clipped(text, MOST_STEP_CHARACTERS);
  if (step.kind !== "call") return { ...step, text: short(step.text) };
  return { kind: "call", tool: step.tool, input: short(JSON.stringify(step.input)), output: short(step.output) };
}
