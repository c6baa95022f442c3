import { digest } from "../../digest.ts";
import type { Failed } from "../../gate/series.ts";
import { range, sortBy } from "../../lists.ts";
import { accuraciesOf, pairEntropy, type Sample } from "./formulas.ts";

/** Above this entropy a switch looks costly: with tasks that pass alone, the second step loses one time in five. */
export const COSTLY = 1.1;
/** Chains that may stand in for ones that could not be measured. */
const SPARES = 2;

export interface Pair {
  from: string;
  to: string;
}

/** One chain of a pair. The trial also chooses each skill's task. */
export interface Draw extends Pair {
  trial: number;
}

export type Drawn = Draw & Sample;

export type Sampler = (draw: Draw) => Promise<Sample | Failed>;

/** Runs each chain once, and keeps count. */
export class Ledger {
  /** Why chains could not be measured. */
  readonly failures = new Set<string>();
  /** Set once the run has stopped paying for calls. */
  halt?: string;
  /** For each skill that was run, whether any of its tasks earned anything alone. */
  readonly passesAlone = new Map<string, boolean>();
  readonly #sampler: Sampler;
  readonly #chains = new Map<string, Promise<Drawn | undefined>>();

  constructor(sampler: Sampler) {
    this.#sampler = sampler;
  }

  get chains(): number {
    return this.#chains.size;
  }

  run(draw: Draw): Promise<Drawn | undefined> {
    const key = digest(draw.from, draw.to, draw.trial);
    const chain = this.#chains.get(key) ?? this.#measure(draw);
    this.#chains.set(key, chain);
    return chain;
  }

  async #measure(draw: Draw): Promise<Drawn | undefined> {
    const result = await this.#sampler(draw);
    if ("alone" in result) {
      for (const [step, skill] of [draw.from, draw.to].entries()) {
        this.passesAlone.set(skill, this.passesAlone.get(skill) || result.alone[step] !== 0);
      }
      return { ...draw, ...result };
    }
    if (result.persistence === "halted") this.halt ??= result.failure;
    else this.failures.add(result.failure);
    return undefined;
  }
}

/** The chains behind one figure: a pair's, or that of a skill and a domain. */
export interface Tally {
  samples: Drawn[];
  asked: number;
  draw(index: number): Draw;
}

export const entropyOf = ({ samples }: Pick<Tally, "samples">): number => pairEntropy(accuraciesOf(samples));

export const looksCostly = (tally: Tally): boolean => entropyOf(tally) > COSTLY;

export const costliestFirst = <T extends Tally>(tallies: readonly T[]): T[] =>
  sortBy(tallies, (tally) => -entropyOf(tally));

export async function extend(ledger: Ledger, tally: Tally, count: number): Promise<void> {
  const drawn = await Promise.all(range(count).map(() => ledger.run(tally.draw(tally.asked++))));
  tally.samples.push(...drawn.filter((sample) => sample !== undefined));
}

export interface RetryRules {
  /** Samples that every tally should have. */
  least: number;
  most: number;
  /** Retries end when the ledger holds this many chains. */
  allowance?: number;
  /** How many tallies a round serves. A small allowance then settles a few, and is not spread over all. */
  atOnce?: number;
  isSettled?(tally: Tally): boolean;
}

/** In whole rounds, so that every choice follows from scores and a re-run is the same run. */
export async function retryCostly(ledger: Ledger, tallies: readonly Tally[], rules: RetryRules): Promise<void> {
  const { least, most, allowance = Number.POSITIVE_INFINITY, atOnce, isSettled } = rules;
  const wantsMore = (tally: Tally): boolean =>
    tally.samples.length < least
      ? tally.asked < least + SPARES
      : tally.asked < most && looksCostly(tally) && !isSettled?.(tally);
  while (!ledger.halt && ledger.chains < allowance) {
    const open = costliestFirst(tallies.filter(wantsMore)).slice(0, atOnce);
    if (open.length === 0) return;
    const step = ({ asked }: Tally): number =>
      Math.min(Math.max(1, Math.min(Math.floor(asked / 3), most - asked)), allowance - ledger.chains);
    await Promise.all(open.map((tally) => extend(ledger, tally, step(tally))));
  }
}
