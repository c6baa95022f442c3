import type { GradedEpisode, TaskFinding } from "../episodes/episode.ts";
import { type Finding, type Measurement, netOf, type Outcome } from "../gate/measure.ts";
import type { Report } from "../report/schema.ts";
import type { Task } from "../tasks/task.ts";
import type { Comparison } from "./comparison.ts";
import { withoutSandboxFaults } from "./missing-programs.ts";

export type Verdict = Report["verdict"];
type Ground = Report["grounds"][number];

export interface Rules {
  threshold: number;
  maxRegressions?: number;
}

export interface Decision {
  verdict: Verdict;
  grounds: Ground[];
}

/** The rules that block, if each unmeasured task that holds the verdict had the outcome `assumed`. */
function breaches(findings: readonly Finding[], rules: Rules, assumed: Outcome): Ground[] {
  const tasks = findings.map(({ task, outcome, stopReason }) => ({
    critical: task.critical,
    outcome: stopReason && (task.critical || !stopReason.excused) ? assumed : outcome,
  }));
  const regressions = tasks.filter(({ outcome }) => outcome === "regression");
  const grounds: Ground[] = [];
  if (netOf(tasks) < rules.threshold) grounds.push("net");
  if (regressions.length > (rules.maxRegressions ?? Number.POSITIVE_INFINITY)) grounds.push("regressions");
  if (regressions.some(({ critical }) => critical)) grounds.push("critical");
  return grounds;
}

export function decideOnTasks({ findings, total, interruption }: Measurement, rules: Rules): Decision {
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

/** What the episodes showed. A verdict that needs none has only the coverage. */
export interface Evidence {
  measurement?: Measurement<Task, GradedEpisode>;
  coverage: Report["coverage"];
}

export function decide({ broken, rules }: Comparison, { measurement, coverage }: Evidence): Decision {
  if (broken.length > 0) return { verdict: "block", grounds: ["invalid"] };
  const decision: Decision = measurement ? decideOnTasks(measurement, rules) : { verdict: "pass", grounds: [] };
  return decision.verdict === "pass" && rules.untested === "block" && coverage.some(({ gap }) => gap)
    ? { verdict: "block", grounds: ["untested"] }
    : decision;
}

/** The measurement less what is no finding about the change. */
export function admissible(
  { echoes }: Comparison,
  measurement: Measurement<Task, GradedEpisode>,
): Measurement<Task, GradedEpisode> {
  const { findings, ...rest } = withoutSandboxFaults(measurement);
  const outcomes = new Map(findings.map(({ task, outcome }) => [task.id, outcome]));
  // A chain that only moves as its last task does alone would count that task twice.
  const isEcho = ({ task, outcome, confirmed }: TaskFinding): boolean =>
    confirmed.length > 0 && outcomes.get(echoes?.get(task) ?? "") === outcome;
  return { ...rest, findings: findings.filter((finding) => !isEcho(finding)) };
}
