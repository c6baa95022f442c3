import { mcnemar } from "./mcnemar.ts";
import { retry, type TaskTrials } from "./retry.ts";
import { type Entry, type GateTask, LEAST_PAIRS, type MeasureOptions, screen } from "./screen.ts";
import type { Pair, Scored, StopReason } from "./series.ts";
import { type Claim, type ErrorBudget, flippedFirst, standingOf } from "./task-test.ts";
import { rowOf, type Total, totalOf } from "./total-test.ts";

/** How unlikely it must be that both sides lose trials alike. */
const LOPSIDED = 0.005;

export const OUTCOMES = ["regression", "gain", "retained", "residual", "flaky", "unmeasured"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Finding<Task extends GateTask = GateTask, T extends Scored = Scored> {
  task: Task;
  outcome: Outcome;
  pairs: readonly Pair<T>[];
  reached: boolean;
  /** The checks that decide a regression or a gain. */
  confirmed: readonly Claim[];
  stopReason?: StopReason;
}

export interface Measurement<Task extends GateTask = GateTask, T extends Scored = Scored> {
  findings: Finding<Task, T>[];
  /** Over the reached tasks with no confirmed change. */
  total: Total;
  /** Why a pass cannot be trusted: a halt left the total in doubt, or head alone kept losing trials. */
  interruption?: string;
}

/** Spends trials where the doubt is. Every choice follows from scores, never from timing, so a re-run is the same run. */
export async function measure<Task extends GateTask, T extends Scored>(
  options: MeasureOptions<Task, T>,
): Promise<Measurement<Task, T>> {
  const { entries, least, field } = await screen(options);
  let remaining = entries.filter((entry) => entry.reached);
  for (let passes = least; ; passes += Math.ceil(LEAST_PAIRS / 4 / remaining.length)) {
    await Promise.all(remaining.map((entry) => entry.series.extendTo(passes).then(() => retry(entry, field))));
    const findings = entries.map((entry) => findingOf(entry, field, least));
    const open = new Set(findings.filter(({ outcome }) => isUnchanged(outcome)).map(({ task }) => task));
    remaining = remaining.filter(({ task }) => open.has(task));
    const complete = Math.min(passes, ...remaining.map(({ series }) => series.pairs.length));
    const rows = remaining.map(({ series, weights }) => rowOf(series.pairs.slice(0, complete), weights));
    const total = totalOf(rows, { netLoss: netOf(findings) < Math.min(0, options.threshold ?? 0) });
    if (!total.inDoubt) return { findings, total, interruption: lopsidedLosses(remaining) };
    const halted = remaining.find(({ series }) => series.stopReason)?.series.stopReason;
    if (halted) return { findings, total, interruption: halted.failure };
  }
}

/** Lost trials are passed over, which would hide a change that makes episodes hang or break. */
function lopsidedLosses(entries: readonly TaskTrials[]): string | undefined {
  const lost = entries.flatMap(({ series }) => series.lostOnOneSide);
  const onHead = lost.filter(({ side }) => side === "head");
  const onBase = lost.length - onHead.length;
  if (onHead.length <= onBase || mcnemar(onBase, onHead.length) > LOPSIDED) return undefined;
  return `${onHead.length} trials went unmeasured on head alone, and ${onBase} on base alone. ${onHead[0]?.failure}`;
}

export const countOf = (findings: readonly { outcome: Outcome }[], outcome: Outcome): number =>
  findings.filter((finding) => finding.outcome === outcome).length;

export const netOf = (findings: readonly { outcome: Outcome }[]): number =>
  countOf(findings, "gain") - countOf(findings, "regression");

export const isUnchanged = (outcome: Outcome): boolean => ["retained", "residual", "flaky"].includes(outcome);

const hasPassed = ({ scores }: Scored, checks: GateTask["checks"]): boolean =>
  checks.every(({ weight }, check) => weight === 0 || scores[check] === 1);

function findingOf<Task extends GateTask, T extends Scored>(
  { task, series: { pairs, stopReason }, claims, dismissedAt, reached }: Entry<Task, T>,
  field: ErrorBudget,
  least: number,
): Finding<Task, T> {
  const standing = standingOf(pairs, claims, field);
  const direction = standing.confirmed[0]?.direction;
  const confirmed = standing.confirmed.filter((claim) => claim.direction === direction);
  const found = (outcome: Outcome): Finding<Task, T> => ({ task, outcome, pairs, reached, confirmed });
  if (direction === "lost") return found("regression");
  // A halt during a further pass takes nothing from a task that was already settled.
  const inDoubt = standing.open.length > 0 && dismissedAt !== pairs.length;
  const cutShort = stopReason?.persistence !== "halted" || inDoubt || pairs.length < (reached ? least : 1);
  if (stopReason && cutShort) return { ...found("unmeasured"), confirmed: [], stopReason };
  if (direction === "won") return found("gain");
  if (claims.some((claim) => pairs.some((pair) => flippedFirst([pair], claim)))) return found("flaky");
  const passed = pairs.filter(({ base }) => hasPassed(base, task.checks)).length;
  return found(2 * passed >= pairs.length ? "retained" : "residual");
}
