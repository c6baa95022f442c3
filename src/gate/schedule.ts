// Which trials come next. One rule: a task runs again while there is doubt about it, and the side in doubt runs alone
// until it slips, since one pass of that side is the cheapest way to end the doubt.
import { sum } from "../lists.ts";
import { type CheckRecord, type Doubt, doubtsAbout, P, type Tally } from "./doubt.ts";
import type { TaskState } from "./options.ts";
import { type Batch, isScored, type Side } from "./series.ts";
import { type Direction, SIDES_OF } from "./task-test.ts";

const MOST_TRIALS = 40;
/** What it takes to say whether head passes a shown task. */
const SHOWN_TRIALS = 3;

/** One check that might still be confirmed as changed. */
export interface OpenCheck {
  state: TaskState;
  check: number;
  record: CheckRecord;
  doubt: Doubt;
}

export function openChecks(
  direction: Direction,
  checks: readonly { state: TaskState; check: number }[],
  scale: number,
): OpenCheck[] {
  const { better, worse } = SIDES_OF[direction];
  const recorded = checks.map(({ state, check }) => {
    const { series, withoutSkills } = state;
    const on = (side: Side): Tally => ({
      passed: sum(series.episodes[side].map(({ scores }) => scores[check] ?? 0)),
      trials: series.episodes[side].length,
    });
    const passesWithoutSkills =
      withoutSkills && isScored(withoutSkills) ? withoutSkills.scores[check] === 1 : undefined;
    return { state, check, record: { better: on(better), worse: on(worse), passesWithoutSkills } };
  });
  const records = recorded.map(({ record }) => record);
  const doubts = doubtsAbout(records, { broad: direction === "lost", scale });
  return recorded.map((open) => ({ ...open, doubt: doubts.get(open.record) as Doubt }));
}

/** One trial of a few checks shows little, so head runs about this often on each. */
export const leastTrials = (checks: number, { role }: Pick<TaskState, "role">): number =>
  Math.max(role === "shown" ? SHOWN_TRIALS : 1, Math.round(P.least / Math.max(1, checks)));

/** Where the whole run stands. */
export interface Standing {
  /** How many tasks and checks the change reaches, and how many episodes their retries have taken. */
  tasks: number;
  checks: number;
  retries: number;
  /** The greatest doubt about any one task that counts. */
  topDoubt: number;
  /** What is confirmed blocks; and no gain could change that. */
  blocked: boolean;
  dropped: boolean;
  /** Base is known to pass every check, so a few slips of base excuse nothing. */
  basePasses: boolean;
}

/** The doubt that earns a task another trial. Each of many tasks gets less of the doubt, so it takes less. */
function leastDoubt({ tasks, retries }: Standing): number {
  const weariness = 1 + 10 * (retries / (P.tire + P.tirePer * tasks)) ** 4;
  return P.giveUp * Math.min(1, P.anchor / tasks) ** P.shrink * weariness;
}

export const doubtOf = (checks: readonly OpenCheck[], key: "fell" | "alone" = "fell"): number =>
  sum(checks.map(({ doubt }) => doubt[key]));

/**
 * The worse side has never done as well as the better one, which fresh trials have not shown to fail. Such a check is in doubt whatever the
 * odds, so no recorded slip of base excuses a task, and no suite is too large for one break to show.
 */
function isSplit(
  { state, check, record: { better, worse } }: OpenCheck,
  direction: Direction,
  allowed: number,
): boolean {
  const first = state.series.pairs[0]?.[SIDES_OF[direction].better].scores[check] ?? 0;
  const passes = better.passed - first;
  const slips = better.trials - 1 - passes;
  return (direction === "lost" || first > 0) && worse.passed === 0 && slips <= allowed + passes / 2;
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

function isInDoubt(direction: Direction, { role }: TaskState, checks: readonly OpenCheck[], run: Standing): boolean {
  if (direction === "won") return doubtOf(checks) > (run.blocked && !run.dropped ? leastDoubt(run) : P.gain);
  if (role !== "counted") return doubtOf(checks) > leastDoubt(run);
  // Once the verdict is settled, only a task that can soon be named is worth more. While one is about to settle it, the others wait.
  if (!run.blocked) return doubtOf(checks) > leastDoubt(run) + P.focus * run.topDoubt ** 2;
  const isLikelyBroken = ({ doubt: { fell, ifBroad } }: OpenCheck): boolean =>
    fell * Math.min(1, 2 * (ifBroad[0] - ifBroad[1])) > P.likely;
  return doubtOf(checks, "alone") > P.likely || checks.some(isLikelyBroken);
}

function sidesFor(direction: Direction, state: TaskState, checks: readonly OpenCheck[], run: Standing): Side[] {
  const { better, worse } = SIDES_OF[direction];
  const split = checks.filter((check) => isSplit(check, direction, run.basePasses ? 3 : 0));
  if (run.basePasses && split.length > 0) return [better, worse];
  const passed = split.filter(({ record }) => record.better.passed > 0);
  const unseen = passed.length < split.length && !run.dropped ? [better] : [];
  if (passed.length === 0 && !isInDoubt(direction, state, checks, run)) return unseen;
  return doubtOf(checks) > P.pair || hasSlipped(state, direction, checks) ? [better, worse] : [worse, ...unseen];
}

/** Lost trials are passed over, which would hide a change that makes episodes hang, so a head that loses many goes on. */
function losesTrials({ series }: TaskState): boolean {
  const { base, head } = series.unmeasured;
  return 4 * (head - base) >= series.length && head < 10;
}

/** A task's next trials, if it needs any. */
export function nextBatch(state: TaskState, open: Record<Direction, OpenCheck[]>, run: Standing): Batch | undefined {
  if (state.series.length >= MOST_TRIALS) return undefined;
  const sides = new Set([...sidesFor("lost", state, open.lost, run), ...sidesFor("won", state, open.won, run)]);
  const needsLeast = !run.basePasses && (!run.blocked || state.role === "shown");
  const lacking = needsLeast ? leastTrials(run.checks, state) - state.series.episodes.head.length : 0;
  if (lacking > 0) sides.add("head");
  if (sides.size === 2 || (losesTrials(state) && !run.blocked)) return { pairs: 1 };
  if (sides.has("head")) return { head: Math.max(1, lacking) };
  return sides.has("base") ? { base: 1 } : undefined;
}

export const episodesIn = ({ pairs = 0, base = 0, head = 0 }: Batch): number => 2 * pairs + base + head;

/** Every round is a wait, so one of very few episodes takes two pairs for one. */
export function filled<Key>(round: ReadonlyMap<Key, Batch>): Map<Key, Batch> {
  const isSmall = 2 * sum([...round.values()].map(episodesIn)) <= P.fill;
  return new Map([...round].map(([key, batch]) => [key, isSmall && batch.pairs ? { pairs: 2 } : batch]));
}
