// Which trials come next. One rule: a task runs again while there is doubt about it, and the side in doubt runs alone
// until it slips, since one pass of that side is the cheapest way to end the doubt.
import { sum } from "../lists.ts";
import { type CheckRecord, doubtsAbout, type GradeCounts, type HarmChances } from "./doubt.ts";
import type { TaskState } from "./options.ts";
import { isScored, type Side, type TrialBatch } from "./series.ts";
import { type Direction, SIDES_OF } from "./task-test.ts";

/** The doubt that earns a trial, that earns a pair at once, that a gain needs, and that makes a task worth naming. */
const DOUBT = { least: 0.074, pair: 0.3, gain: 0.4, likely: 0.7 };
/** The suite that `DOUBT.least` is for. A task with fewer checks, or among more tasks, gets less doubt, and so needs less. */
const USUAL_SUITE = { tasks: 8, checksPerTask: 6 };
/** After about this many episodes of retries, only a strong doubt earns more. */
const PATIENCE = { episodes: 90, perTask: 8 };
const MOST_TRIALS = 40;
/** One trial of a few checks shows little, so head runs until it has about this many grades. */
const LEAST_GRADES = 9;
/** What it takes to say whether head passes a shown task. */
const SHOWN_TRIALS = 3;

/** One check that might still be confirmed as changed. */
export interface OpenCheck {
  state: TaskState;
  check: number;
  record: CheckRecord;
  doubt: HarmChances;
}

export function openChecks(
  direction: Direction,
  checks: readonly { state: TaskState; check: number }[],
  scale: number,
): OpenCheck[] {
  const { better, worse } = SIDES_OF[direction];
  const recorded = checks.map(({ state, check }) => {
    const { series, withoutSkills } = state;
    const on = (side: Side): GradeCounts => ({
      passed: sum(series.episodes[side].map(({ scores }) => scores[check] ?? 0)),
      trials: series.episodes[side].length,
    });
    const passesWithoutSkills =
      withoutSkills && isScored(withoutSkills) ? withoutSkills.scores[check] === 1 : undefined;
    return { state, check, record: { better: on(better), worse: on(worse), passesWithoutSkills } };
  });
  const records = recorded.map(({ record }) => record);
  const doubts = doubtsAbout(records, { broad: direction === "lost", scale });
  return recorded.map((open) => ({ ...open, doubt: doubts.get(open.record) as HarmChances }));
}

/** How much the change reaches. */
export interface Reach {
  tasks: number;
  checks: number;
}

/** How often head runs a task, whatever the doubt. */
export const leastTrials = ({ checks }: Reach, { role }: Pick<TaskState, "role">): number =>
  Math.max(role === "shown" ? SHOWN_TRIALS : 1, Math.floor(LEAST_GRADES / Math.max(1, checks)));

/** Where the whole run stands. */
export interface RunStatus extends Reach {
  /** How many episodes the retries have taken. */
  retries: number;
  /** The greatest doubt about any one task that counts. */
  topDoubt: number;
  /** What is confirmed blocks. */
  blocked: boolean;
  /** The total dropped, which no gain pays for. */
  dropped: boolean;
  /** Base is known to pass every check, so a few slips of base excuse nothing. */
  basePasses: boolean;
}

function leastDoubt({ tasks, checks, retries }: RunStatus): number {
  const size = (checks / tasks / USUAL_SUITE.checksPerTask) ** 0.75 * Math.min(1, USUAL_SUITE.tasks / tasks) ** 0.18;
  const weariness = 1 + 10 * (retries / (PATIENCE.episodes + PATIENCE.perTask * tasks)) ** 4;
  return DOUBT.least * size * weariness;
}

export const doubtOf = (checks: readonly OpenCheck[], key: "fell" | "alone" = "fell"): number =>
  sum(checks.map(({ doubt }) => doubt[key]));

/**
 * The worse side has never passed this check, and fresh trials have not shown that the better side fails it too. It is in
 * doubt whatever the odds, so no recorded slip of base excuses a task, and no suite is too large for one break to show.
 */
function isSplit(
  { state, check, record: { better, worse } }: OpenCheck,
  direction: Direction,
  allowed: number,
): boolean {
  const first = state.series.pairs[0]?.[SIDES_OF[direction].better].scores[check] ?? 0;
  const slips = better.trials - 1 - (better.passed - first);
  return (direction === "lost" || first > 0) && worse.passed === 0 && slips <= allowed + better.passed / 2;
}

/** Whether the worse side has done worse than the other in a trial after the first. */
function hasSlipped({ series }: TaskState, direction: Direction, checks: readonly OpenCheck[]): boolean {
  const later = series.episodes[SIDES_OF[direction].worse].slice(1);
  return (
    series.pairs.length > 1 ||
    checks.some(({ check, record }) =>
      later.some(({ scores }) => (scores[check] ?? 0) < Math.min(1, record.better.passed)),
    )
  );
}

function isInDoubt(direction: Direction, { role }: TaskState, checks: readonly OpenCheck[], run: RunStatus): boolean {
  if (direction === "won") return doubtOf(checks) > (run.blocked && !run.dropped ? leastDoubt(run) : DOUBT.gain);
  if (role !== "counted") return doubtOf(checks) > Math.max(DOUBT.least, leastDoubt(run));
  // While one task is about to settle the verdict, the others wait.
  if (!run.blocked) return doubtOf(checks) > leastDoubt(run) + DOUBT.pair * run.topDoubt ** 2;
  // Once it is settled, only a task that can soon be named is worth more.
  const isLikelyBroken = ({ doubt: { fell, ifBroad } }: OpenCheck): boolean =>
    fell * Math.min(1, 2 * (ifBroad[0] - ifBroad[1])) > DOUBT.likely;
  return doubtOf(checks, "alone") > DOUBT.likely || checks.some(isLikelyBroken);
}

function sidesFor(direction: Direction, state: TaskState, checks: readonly OpenCheck[], run: RunStatus): Side[] {
  const { better, worse } = SIDES_OF[direction];
  const split = checks.filter((check) => isSplit(check, direction, run.basePasses ? 3 : 0));
  if (run.basePasses && split.length > 0) return [better, worse];
  // Where the better side has not passed either, it goes first.
  const passed = split.filter(({ record }) => record.better.passed > 0);
  const unseen = passed.length < split.length && !run.dropped ? [better] : [];
  if (passed.length === 0 && !isInDoubt(direction, state, checks, run)) return unseen;
  return doubtOf(checks) > DOUBT.pair || hasSlipped(state, direction, checks) ? [better, worse] : [worse, ...unseen];
}

/** Lost trials are passed over, which would hide a change that makes episodes hang, so a head that loses many goes on. */
function losesTrials({ series }: TaskState): boolean {
  const { base, head } = series.unmeasured;
  return 4 * (head - base) >= series.length && head < 10;
}

/** A task's next trials, if it needs any. */
export function nextBatch(
  state: TaskState,
  open: Record<Direction, OpenCheck[]>,
  run: RunStatus,
): TrialBatch | undefined {
  if (state.series.length >= MOST_TRIALS) return undefined;
  const sides = new Set([...sidesFor("lost", state, open.lost, run), ...sidesFor("won", state, open.won, run)]);
  const needsLeast = !run.basePasses && (!run.blocked || state.role === "shown");
  const lacking = needsLeast ? leastTrials(run, state) - state.series.episodes.head.length : 0;
  if (lacking > 0) sides.add("head");
  if (sides.size === 2 || (losesTrials(state) && !run.blocked)) return { pairs: 1 };
  if (sides.has("head")) return { head: Math.max(1, lacking) };
  return sides.has("base") ? { base: 1 } : undefined;
}

export const episodesIn = ({ pairs = 0, base = 0, head = 0 }: TrialBatch): number => 2 * pairs + base + head;

const SMALL_ROUND = 5;

/** Every round is a wait, so one of very few episodes takes two pairs for one. */
export function filled<Key>(round: ReadonlyMap<Key, TrialBatch>): Map<Key, TrialBatch> {
  const isSmall = sum([...round.values()].map(episodesIn)) <= SMALL_ROUND;
  return new Map([...round].map(([key, batch]) => [key, isSmall && batch.pairs ? { pairs: 2 } : batch]));
}
