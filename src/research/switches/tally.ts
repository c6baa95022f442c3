import { digest } from "../../digest.ts";
import type { UnmeasuredEpisode } from "../../gate/series.ts";
import { range, sortBy } from "../../lists.ts";
import { accuraciesOf, pairEntropy, type Sample } from "./formulas.ts";

/** Above this entropy a switch looks costly: with tasks that pass alone, the second step loses one time in five. */
export const COSTLY = 1.1;
/** Chains that may stand in for ones that could not be measured. */
const SPARES = 2;

export interface SkillPair {
  from: string;
  to: string;
}

/** One chain of a pair. The trial also chooses each skill's task. */
export interface ChainDraw extends SkillPair {
  trial: number;
}

export type MeasuredChain = ChainDraw & Sample;

export type Sampler = (draw: ChainDraw) => Promise<Sample | UnmeasuredEpisode>;

/** Runs each chain once, and keeps count. */
export class ChainTally {
  /** Why chains could not be measured. */
  readonly failures = new Set<string>();
  /** Set once the run has stopped paying for calls. */
  halt?: string;
  /** For each skill that was run, whether any of its tasks earned anything alone. */
  readonly passesAlone = new Map<string, boolean>();
  readonly #sampler: Sampler;
  readonly #chains = new Map<string, Promise<MeasuredChain | undefined>>();

  constructor(sampler: Sampler) {
    this.#sampler = sampler;
  }

  get chains(): number {
    return this.#chains.size;
  }

  run(draw: ChainDraw): Promise<MeasuredChain | undefined> {
    const key = digest(draw.from, draw.to, draw.trial);
    const chain = this.#chains.get(key) ?? this.#measure(draw);
    this.#chains.set(key, chain);
    return chain;
  }

  async #measure(draw: ChainDraw): Promise<MeasuredChain | undefined> {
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
export interface SwitchSamples {
  samples: MeasuredChain[];
  asked: number;
  draw(index: number): ChainDraw;
}

export const entropyOf = ({ samples }: Pick<SwitchSamples, "samples">): number => pairEntropy(accuraciesOf(samples));

export const looksCostly = (tally: SwitchSamples): boolean => entropyOf(tally) > COSTLY;

export const costliestFirst = <T extends SwitchSamples>(tallies: readonly T[]): T[] =>
  sortBy(tallies, (tally) => -entropyOf(tally));

export async function extend(ledger: ChainTally, tally: SwitchSamples, count: number): Promise<void> {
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
  isSettled?(tally: SwitchSamples): boolean;
}

/** In whole rounds, so that every choice follows from scores and a re-run is the same run. */
export async function retryCostly(
  ledger: ChainTally,
  tallies: readonly SwitchSamples[],
  rules: RetryRules,
): Promise<void> {
  const { least, most, allowance = Number.POSITIVE_INFINITY, atOnce, isSettled } = rules;
  const wantsMore = (tally: SwitchSamples): boolean =>
    tally.samples.length < least
      ? tally.asked < least + SPARES
      : tally.asked < most && looksCostly(tally) && !isSettled?.(tally);
  while (!ledger.halt && ledger.chains < allowance) {
    const open = costliestFirst(tallies.filter(wantsMore)).slice(0, atOnce);
    if (open.length === 0) return;
    const step = ({ asked }: SwitchSamples): number =>
      Math.min(Math.max(1, Math.min(Math.floor(asked / 3), most - asked)), allowance - ledger.chains);
    await Promise.all(open.map((tally) => extend(ledger, tally, step(tally))));
  }
}
