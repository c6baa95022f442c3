import { type Finding, type Measurement, netOf, type Outcome } from "./measure.ts";

export type Verdict = "pass" | "block" | "inconclusive";

export const GROUNDS = ["net", "regressions", "critical", "total", "invalid", "untested", "unmeasured"] as const;
/** Which rule gave the verdict. */
export type Ground = (typeof GROUNDS)[number];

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

export function decide({ findings, total, interruption }: Measurement, rules: Rules): Decision {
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
