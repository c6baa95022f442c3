import type { Persistence } from "../errors.ts";
import { range } from "../lists.ts";

export type Side = "base" | "head";

export interface Scored {
  /** One for each check, from 0 to 1. */
  scores: readonly number[];
  /** Equal on both sides when the change did not reach the episode. */
  fingerprint: string;
}

export interface Failed {
  failure: string;
  persistence: Persistence;
}

export const isScored = <T extends Scored>(episode: T | Failed): episode is T => "scores" in episode;

export interface Pair<T extends Scored = Scored> {
  trial: number;
  base: T;
  head: T;
}

export interface StopReason extends Failed {
  /** Base cannot measure the task either, and never will, so it is no fault of the change. */
  excused: boolean;
}

const MOST_LOST_IN_A_ROW = 3;

/** One task's trials on both sides. A trial that either side could not measure is passed over, never scored. */
export class Series<T extends Scored = Scored> {
  readonly pairs: Pair<T>[] = [];
  readonly lostOnOneSide: (Failed & { side: Side })[] = [];
  /** Why no more pairs can be had. */
  stopReason?: StopReason;
  readonly #run: (side: Side, trial: number) => Promise<T | Failed>;
  readonly #firstFreshTrial: number;
  readonly #episodes: Record<Side, Map<number, Promise<T | Failed>>> = { base: new Map(), head: new Map() };
  #asked = 0;
  /** Base's episodes in the trials lost since the last pair. */
  #lostInARow: (T | Failed)[] = [];

  constructor(run: (side: Side, trial: number) => Promise<T | Failed>, firstFreshTrial: number) {
    this.#run = run;
    this.#firstFreshTrial = firstFreshTrial;
  }

  async extendTo(length: number): Promise<void> {
    while (this.pairs.length < length && !this.stopReason) {
      const trials = range(length - this.pairs.length).map(() => this.#trial(this.#asked++));
      const results = await Promise.all(
        trials.map((trial) => Promise.all([this.#episode("base", trial), this.#episode("head", trial)])),
      );
      for (const [index, [base, head]] of results.entries()) this.#take(trials[index] as number, base, head);
    }
  }

  /** Runs the episodes that `extendTo(length)` will take, and counts none of them yet. */
  async runAhead(length: number): Promise<void> {
    const trials = range(this.stopReason ? 0 : length).map((index) => this.#trial(index));
    await Promise.all(trials.flatMap((trial) => [this.#episode("base", trial), this.#episode("head", trial)]));
  }

  /** One side of the next trial. If that trial is run later, this is its episode. */
  peek(side: Side): Promise<T | Failed> {
    return this.#episode(side, this.#trial(this.#asked));
  }

  #episode(side: Side, trial: number): Promise<T | Failed> {
    const episode = this.#episodes[side].get(trial) ?? this.#run(side, trial);
    this.#episodes[side].set(trial, episode);
    return episode;
  }

  /** Trial 0 is shared by all pull requests. Later ones belong to this comparison, so base's luck is drawn anew. */
  #trial(index: number): number {
    return index === 0 ? 0 : this.#firstFreshTrial + index;
  }

  #take(trial: number, base: T | Failed, head: T | Failed): void {
    if (isScored(base) && isScored(head)) {
      this.pairs.push({ trial, base, head });
      this.#lostInARow = [];
      return;
    }
    const failures = [base, head].filter((episode): episode is Failed => !isScored(episode));
    const halt = failures.find(({ persistence }) => persistence === "halted");
    if (halt) {
      this.stopReason ??= { ...halt, excused: false };
      return;
    }
    const failure = failures[0] as Failed;
    if (failures.length === 1) this.lostOnOneSide.push({ ...failure, side: isScored(base) ? "head" : "base" });
    if (this.#lostInARow.push(base) < MOST_LOST_IN_A_ROW) return;
    const neverOnBase = this.#lostInARow.every((episode) => !isScored(episode) && episode.persistence === "lasting");
    this.stopReason ??= { ...failure, excused: neverOnBase && this.pairs.length === 0 };
  }
}
