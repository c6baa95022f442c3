import type { GradedEpisode, TaskFinding } from "../episodes/episode.ts";
import { withoutSandboxFaults } from "../episodes/missing-programs.ts";
import type { Finding, Measurement, Outcome } from "../gate/measure.ts";
import { mean, sum } from "../lists.ts";
import { type Behaviour, rowsWith } from "../report/behaviour.ts";
import type { Caution, Ground, Report } from "../report/schema.ts";
import { counts, type Task } from "../tasks/task.ts";
import { type Comparison, changedNames, type VerdictRules } from "./comparison.ts";

// Every rule of the verdict is in this file.

export type Verdict = Report["verdict"];
export type TaskRules = Pick<VerdictRules, "threshold" | "maxRegressions">;
export type TaskMeasurement = Measurement<Task, GradedEpisode>;

export interface VerdictDecision {
  verdict: Verdict;
  /** The rules that block, or that leave it open. */
  grounds: Ground[];
  /** Why a pass is amber. */
  cautions?: Caution[];
}

/** What the run showed. One that needed no episode has only the coverage. */
export interface VerdictEvidence {
  measurement?: TaskMeasurement;
  coverage: Report["coverage"];
  behaviour?: Behaviour;
}

export function decide(comparison: Comparison, evidence: VerdictEvidence): VerdictDecision {
  const { broken, rules } = comparison;
  const { measurement } = evidence;
  if (broken.length > 0) return { verdict: "block", grounds: ["invalid"] };
  const onTasks: VerdictDecision = measurement
    ? decideOnCounted(comparison, measurement)
    : { verdict: "pass", grounds: [] };
  // A rule that head still states and no longer follows is paid for by no gain.
  if (rowsWith(evidence.behaviour, "regression").length > 0) {
    return { verdict: "block", grounds: [...(onTasks.verdict === "block" ? onTasks.grounds : []), "rule"] };
  }
  if (onTasks.verdict !== "pass") return onTasks;
  const cautions = cautionsOf(comparison, evidence);
  const grounds = (["untested", "costlier"] as const).filter((key) => rules[key] === "block" && cautions.includes(key));
  return grounds.length > 0 ? { verdict: "block", grounds } : { verdict: "pass", grounds, cautions };
}

export const decideOnCounted = (comparison: Comparison, measurement: TaskMeasurement): VerdictDecision =>
  decideOnTasks({ ...measurement, findings: sortFindings(comparison, measurement.findings).counted }, comparison.rules);

/** The rules on the tasks that count: the net gain, the number of regressions, critical tasks, and the total. */
export function decideOnTasks({ findings, total, interruption }: Measurement, rules: TaskRules): VerdictDecision {
  const grounds = [...breaches(findings, rules, "gain"), ...(total.dropped ? (["total"] as const) : [])];
  if (grounds.length > 0) return { verdict: "block", grounds };
  const measured = findings.filter(({ outcome }) => outcome !== "unmeasured");
  const isReached = ({ reached }: Finding): boolean => reached;
  const blind =
    !measured.some(isReached) && (findings.some(isReached) || (measured.length === 0 && findings.length > 0));
  if (blind || interruption || breaches(findings, rules, "regression").length > 0) {
    return { verdict: "inconclusive", grounds: ["unmeasured"] };
  }
  return { verdict: "pass", grounds: [] };
}

/** The rules that block, if each unmeasured task that holds the verdict had the outcome `assumed`. */
function breaches(findings: readonly Finding[], rules: TaskRules, assumed: Outcome): Ground[] {
  const tasks = findings.map(({ task: { critical }, outcome, scoreChange, stopReason }) =>
    stopReason && (critical || !stopReason.excused)
      ? { critical, outcome: assumed, scoreChange: assumed === "gain" ? 1 : -1 }
      : { critical, outcome, scoreChange },
  );
  const regressions = tasks.filter(({ outcome }) => outcome === "regression");
  const gains = tasks.filter(({ outcome, scoreChange }) => outcome === "gain" && scoreChange > 0);
  const [lost, won] = [regressions, gains].map((some) => Math.abs(sum(some.map((one) => one.scoreChange)))) as [
    number,
    number,
  ];
  // A gain pays for a loss only as far as its score goes.
  const paying = won < lost - 1e-9 ? Math.min(gains.length, (regressions.length * won) / lost) : gains.length;
  const grounds: Ground[] = [];
  if (paying - regressions.length < rules.threshold) grounds.push("net");
  if (regressions.length > (rules.maxRegressions ?? Number.POSITIVE_INFINITY)) grounds.push("regressions");
  if (regressions.some(({ critical }) => critical)) grounds.push("critical");
  return grounds;
}

/** Green means that every change was tested, and that nothing was found. */
function cautionsOf(comparison: Comparison, { measurement, coverage, behaviour }: VerdictEvidence): Caution[] {
  const { counted, intended, authored } = sortFindings(comparison, measurement?.findings ?? []);
  const changed = changedNames(comparison.changes);
  const holds: Record<Caution, boolean> = {
    traded: counted.some(({ outcome }) => outcome === "regression"),
    intended: intended.length > 0,
    faults: comparison.faults.length > 0,
    rules: rowsWith(behaviour, "dropped", "ignored").length > 0,
    failing: authored.some(failsOnHead),
    costlier: Boolean(measurement?.usage?.tokens.rose || measurement?.usage?.calls.rose),
    untested:
      behaviour?.unfinished !== undefined ||
      coverage.some(({ gap }) => gap) ||
      [...counted, ...authored].some(({ outcome, reached }) => outcome === "unmeasured" && reached) ||
      comparison.unreadable.some(({ skill }) => changed.has(skill ?? "")),
    retired: comparison.retired.length > 0,
  };
  return (Object.keys(holds) as Caution[]).filter((caution) => holds[caution]);
}

export const failsOnHead = ({ task, episodes: { head } }: TaskFinding): boolean =>
  head.length > 0 &&
  task.checks.some((check, index) => counts(check) && mean(head.map(({ scores }) => scores[index] ?? 0)) < 0.3);

/** A critical task, and any task of a stranger's pull request, takes a maintainer's word. */
const mayChangeOnPurpose = (task: Task, rules: VerdictRules): boolean => rules.trustsAuthor === true && !task.critical;

export interface SortedFindings {
  /** Base's tasks, and any new one that the change breaks. */
  counted: TaskFinding[];
  /** Base's versions that head fails, where the pull request rewrites them so that head passes and base fails. */
  intended: TaskFinding[];
  /** The author's own tasks. They pay for no regression. */
  authored: TaskFinding[];
}

export function sortFindings({ proposals, rules }: Comparison, findings: readonly TaskFinding[]): SortedFindings {
  const replaced = new Map(proposals.map(({ task, replaces }) => [task, replaces]));
  const authored = findings.filter(({ task }) => replaced.has(task));
  const superseded = new Set(
    authored.filter((own) => own.outcome === "gain" && !failsOnHead(own)).map(({ task }) => replaced.get(task)),
  );
  const isIntended = ({ task, outcome }: TaskFinding): boolean =>
    outcome === "regression" && superseded.has(task) && mayChangeOnPurpose(task, rules);
  const counted = findings.filter((finding) =>
    replaced.has(finding.task) ? finding.outcome === "regression" && !replaced.get(finding.task) : !isIntended(finding),
  );
  return { counted, intended: findings.filter(isIntended), authored };
}

/** The measurement less what is no finding about the change. */
export function withoutFalseFindings({ base, echoes }: Comparison, measurement: TaskMeasurement): TaskMeasurement {
  const { findings, ...rest } = withoutSandboxFaults(measurement, base.library);
  const outcomes = new Map(findings.map(({ task, outcome }) => [task.id, outcome]));
  // A chain that only moves as its last task does alone would count that task twice.
  const isEcho = ({ task, outcome, confirmed }: TaskFinding): boolean =>
    confirmed.length > 0 && outcomes.get(echoes?.get(task) ?? "") === outcome;
  return { ...rest, findings: findings.filter((finding) => !isEcho(finding)) };
}
