import { sortBy, sum } from "../lists.ts";
import { evidence, type ScorePair } from "./evidence.ts";
import type { TaskState } from "./options.ts";
import type { EpisodePair, Side } from "./series.ts";

export const DIRECTIONS = ["lost", "won"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** That one check of a task was lost, or won. */
export interface CheckChange {
  check: number;
  direction: Direction;
}

export const SIDES_OF: Record<Direction, { better: Side; worse: Side }> = {
  lost: { better: "base", worse: "head" },
  won: { better: "head", worse: "base" },
};

export const contrastsOf = (pairs: readonly EpisodePair[], { check, direction }: CheckChange): ScorePair[] => {
  const { better, worse } = SIDES_OF[direction];
  return pairs.map((pair) => [pair[better].scores[check] ?? 0, pair[worse].scores[check] ?? 0]);
};

/** The part of what is not yet staked that is kept for suspicions that come later. */
const KEPT_BACK = 0.05;
/** Once a change is proved, a check is named as part of it with this much evidence of its own: two clean pairs. */
const LEAST_OWN_EVIDENCE = 8;
/** At most one name in this many is false, on average. */
const NAMING_BAR = 5;

interface Stake {
  state: TaskState;
  check: number;
  amount: number;
  /** How many pairs were known when it was placed. They chose it, and the first may be an old recording, so they are no evidence. */
  known: number;
  confirmed: boolean;
}

/** A check that is not yet bet on, and how much it is suspected. */
export interface SuspectedCheck {
  state: TaskState;
  check: number;
  suspicion: number;
}

/**
 * The one error budget for changes in one direction: a sum of 1, staked on checks and on the total. Where the sides
 * are alike, it ever grows to `1 / errorRate` with a chance of at most `errorRate`, and nothing is confirmed before that.
 */
export class ErrorBudget {
  readonly #direction: Direction;
  readonly #bar: number;
  readonly #onTotal: number;
  readonly #stakes = new Map<TaskState, Stake[]>();
  #unstaked: number;
  #proved = false;

  constructor(direction: Direction, errorRate: number, onTotal = 0) {
    this.#direction = direction;
    this.#bar = 1 / errorRate;
    this.#onTotal = onTotal;
    this.#unstaked = 1 - onTotal;
  }

  /** Stakes on the tasks whose first fresh pair comes next, each check by its share of all suspicion. */
  stake(suspects: readonly SuspectedCheck[], starting: ReadonlySet<TaskState>): void {
    const waiting = suspects.filter(({ state }) => !this.#stakes.has(state));
    const unit = ((1 - KEPT_BACK) * this.#unstaked) / sum(waiting.map(({ suspicion }) => suspicion));
    for (const { state, check, suspicion } of waiting.filter(({ state }) => starting.has(state))) {
      const stake = { state, check, amount: unit * suspicion, known: state.series.pairs.length, confirmed: false };
      this.#stakes.set(state, [...(this.#stakes.get(state) ?? []), stake]);
      this.#unstaked -= stake.amount;
    }
  }

  /** Confirms what the pairs so far allow. `total` is what a stake of 1 on a drop of the total has become. */
  confirm(total = 0): void {
    const holdings = this.#holdings();
    // A loss that may turn out to be meant must not lower the bar for the others.
    const pooled = holdings.filter(({ stake }) => stake.state.role === "counted" || this.#direction === "won");
    this.#proved ||= sum(pooled.map(({ worth }) => worth)) + this.#onTotal * total + this.#unstaked >= this.#bar;
    const ranked = sortBy(
      pooled.filter(({ own }) => this.#proved && own >= LEAST_OWN_EVIDENCE),
      ({ worth }) => -worth,
    );
    // The e-BH procedure: the more checks are named, the less each of them needs.
    const named = ranked.slice(0, 1 + ranked.findLastIndex(({ worth }, rank) => worth * (rank + 1) >= NAMING_BAR));
    for (const { stake } of [...named, ...holdings.filter(({ worth }) => worth >= this.#bar)]) stake.confirmed = true;
  }

  confirmedOf(state: TaskState): CheckChange[] {
    const stakes = this.#stakes.get(state) ?? [];
    return stakes.filter(({ confirmed }) => confirmed).map(({ check }) => ({ check, direction: this.#direction }));
  }

  /** Whether a change is proved that the named checks do not account for. `total` is over the `rest` of the tasks. */
  provesMore(rest: ReadonlySet<TaskState>, total: number): boolean {
    if (!this.#proved) return false;
    const holdings = this.#holdings().filter(({ stake }) => stake.state.role === "counted");
    const unnamed = holdings.filter(({ stake }) => rest.has(stake.state));
    return (
      !holdings.some(({ stake }) => stake.confirmed) ||
      sum(unnamed.map(({ worth }) => worth)) + this.#onTotal * total >= this.#bar
    );
  }

  #holdings(): { stake: Stake; own: number; worth: number }[] {
    return [...this.#stakes.values()].flat().map((stake) => {
      const claim = { check: stake.check, direction: this.#direction };
      const own = evidence(contrastsOf(stake.state.series.pairs.slice(stake.known), claim));
      return { stake, own, worth: stake.amount * own };
    });
  }
}
