import type { FailurePersistence } from "../errors.ts";
import { range } from "../lists.ts";

export const SIDES = ["base", "head"] as const;
export type Side = (typeof SIDES)[number];

export interface ScoredEpisode {
  /** One for each check, from 0 to 1. */
  scores: readonly number[];
  /** Equal on both sides when the change did not reach the episode. */
  fingerprint: string;
  /** What the agent used, where that is known. */
  tokens?: number;
  calls?: number;
}

export interface UnmeasuredEpisode {
  failure: string;
  persistence: FailurePersistence;
}

export const isScored = <T extends ScoredEpisode>(episode: T | UnmeasuredEpisode): episode is T => "scores" in episode;

export interface EpisodePair<T extends ScoredEpisode = ScoredEpisode> {
  trial: number;
  base: T;
  head: T;
}

export interface StopReason extends UnmeasuredEpisode {
  /** Base cannot measure the task either, and never will, so it is no fault of the change. */
  excused: boolean;
}

/** How many trials to run on both sides, and on each alone. */
export type TrialBatch = Partial<Record<"pairs" | Side, number>>;

const MOST_LOST_IN_A_ROW = 3;

/** One task's trials. A trial that a side could not measure is passed over, never scored. */
export class TrialSeries<T extends ScoredEpisode = ScoredEpisode> {
  /** Trials that were meant for both sides before either ran. */
  readonly pairs: EpisodePair<T>[] = [];
  /** Those of the pairs, and those that a side ran alone. */
  readonly episodes: Record<Side, T[]> = { base: [], head: [] };
  readonly lostOnOneSide: (UnmeasuredEpisode & { side: Side })[] = [];
  /** How many episodes each side could not measure. */
  readonly unmeasured: Record<Side, number> = { base: 0, head: 0 };
  /** Why no more trials can be had. */
  stopReason?: StopReason;
  /** How many trials were asked for. */
  length = 0;
  readonly #run: (side: Side, trial: number) => Promise<T | UnmeasuredEpisode>;
  readonly #firstFreshTrial: number;
  /** Base's episodes in the trials lost since the last pair. */
  #lostInARow: (T | UnmeasuredEpisode)[] = [];

  constructor(run: (side: Side, trial: number) => Promise<T | UnmeasuredEpisode>, firstFreshTrial: number) {
    this.#run = async (side, trial) => {
      const episode = await run(side, trial);
      if (!isScored(episode)) this.unmeasured[side]++;
      return episode;
    };
    this.#firstFreshTrial = firstFreshTrial;
  }

  /** Runs the trials at once. Where one is lost, a pair takes its place, since only that can tell if one side is to blame. */
  async run({ pairs = 0, base = 0, head = 0 }: TrialBatch): Promise<void> {
    const wanted = this.pairs.length + pairs;
    const paired = this.#nextTrials(pairs).map(async (trial) => {
      const [onBase, onHead] = await Promise.all(SIDES.map((side) => this.#run(side, trial)));
      return [trial, onBase as T | UnmeasuredEpisode, onHead as T | UnmeasuredEpisode] as const;
    });
    const alone = SIDES.flatMap((side) =>
      this.#nextTrials({ base, head }[side]).map(async (trial) => ({ side, episode: await this.#run(side, trial) })),
    );
    const [results, singles] = await Promise.all([Promise.all(paired), Promise.all(alone)]);
    for (const result of results) this.#take(...result);
    for (const { side, episode } of singles) if (isScored(episode)) this.episodes[side].push(episode);
    const lacking = Math.max(wanted - this.pairs.length, Number(singles.some(({ episode }) => !isScored(episode))));
    if (lacking > 0 && !this.stopReason) await this.run({ pairs: lacking });
  }

  /** Trial 0 is shared by all pull requests. Later ones belong to this comparison, so base's luck is drawn anew. */
  #nextTrials(count: number): number[] {
    return range(count)
      .map(() => this.length++)
      .map((index) => index && this.#firstFreshTrial + index);
  }

  #take(trial: number, base: T | UnmeasuredEpisode, head: T | UnmeasuredEpisode): void {
    if (isScored(base) && isScored(head)) {
      this.pairs.push({ trial, base, head });
      this.episodes.base.push(base);
      this.episodes.head.push(head);
      this.#lostInARow = [];
      return;
    }
    const failures = [base, head].filter((episode): episode is UnmeasuredEpisode => !isScored(episode));
    const halt = failures.find(({ persistence }) => persistence === "halted");
    if (halt) {
      this.stopReason ??= { ...halt, excused: false };
      return;
    }
    const failure = failures[0] as UnmeasuredEpisode;
    if (failures.length === 1) this.lostOnOneSide.push({ ...failure, side: isScored(base) ? "head" : "base" });
    if (this.#lostInARow.push(base) < MOST_LOST_IN_A_ROW) return;
    const neverOnBase = this.#lostInARow.every((episode) => !isScored(episode) && episode.persistence === "lasting");
    this.stopReason ??= { ...failure, excused: neverOnBase && this.pairs.length === 0 };
  }
}
