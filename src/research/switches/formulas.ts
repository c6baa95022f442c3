import { mean, sortBy, sum } from "../../lists.ts";

/** The paper's constant, which keeps the ratio finite for a chain that always fails. */
const SMOOTHING = 0.1;

export interface Accuracies {
  /** Of each skill alone. */
  from: number;
  to: number;
  /** The mean over both steps of the chain. */
  chain: number;
}

/** 1 where the switch is free, and more where the chain does worse than its skills alone. */
export const pairEntropy = ({ from, to, chain }: Accuracies): number =>
  ((from + to) / 2 + SMOOTHING) / (chain + SMOOTHING);

export interface RatedPair {
  from: string;
  to: string;
  entropy: number;
}

export type EntropyOf = (from: string, to: string) => number | undefined;

export const pairKey = (from: string, to: string): string => JSON.stringify([from, to]);

/** Staying with a skill is no switch, and so is free. */
export function entropyTable(pairs: readonly RatedPair[]): EntropyOf {
  const known = new Map(pairs.map(({ from, to, entropy }) => [pairKey(from, to), entropy]));
  return (from, to) => (from === to ? 1 : known.get(pairKey(from, to)));
}

/** The mean over a sequence's switches. It has no value with no switch, or with one that is not known. */
export function taskEntropy(skills: readonly string[], entropyOf: EntropyOf): number | undefined {
  const switches = skills.slice(1).map((to, index) => entropyOf(skills[index] as string, to));
  return switches.length > 0 && switches.every((value) => value !== undefined) ? mean(switches) : undefined;
}

/** The empirical distribution function. Sums in another order differ in their last bits, and must still tie. */
export function shareAtMost(values: readonly number[], limit: number): number {
  let count = 0;
  for (const value of values) if (value <= limit + 1e-9) count++;
  return count / (values.length || 1);
}

export const LEVELS = ["low", "mid", "high"] as const;
export type Level = (typeof LEVELS)[number];

/** By rank, so that the thirds are of one size even where most values are equal. */
export function tertiles<T>(items: readonly T[], entropyOf: (item: T) => number): Record<Level, T[]> {
  const ranked = sortBy(items, entropyOf);
  const third = (index: number): T[] =>
    ranked.slice(Math.round((index * ranked.length) / 3), Math.round(((index + 1) * ranked.length) / 3));
  return { low: third(0), mid: third(1), high: third(2) };
}

/** Two tasks' scores in one trial: each alone, and as the steps of one chain. */
export interface Sample {
  alone: readonly [number, number];
  chained: readonly [number, number];
}

export const lossOf = ({ alone, chained }: Sample): number => sum(alone) - sum(chained);

export const accuraciesOf = (samples: readonly Sample[]): Accuracies => ({
  from: mean(samples.map(({ alone }) => alone[0])),
  to: mean(samples.map(({ alone }) => alone[1])),
  chain: mean(samples.map(({ chained }) => mean(chained))),
});

/**
 * A 95% interval, from Bonett and Price's for a paired difference. It adds one loss and one gain to the samples, since
 * a few chains with no flip do not show that there is no noise.
 */
export function entropyInterval(samples: readonly Sample[]): { low: number; high: number } {
  const accuracies = accuraciesOf(samples);
  const losses = [...samples.map(lossOf), 1, -1];
  const centre = mean(losses);
  const margin = 1.96 * Math.sqrt(mean(losses.map((loss) => (loss - centre) ** 2)) / losses.length);
  const alone = (accuracies.from + accuracies.to) / 2;
  const at = (loss: number): number =>
    pairEntropy({ ...accuracies, chain: Math.min(1, Math.max(0, alone - Math.min(1, loss) / 2)) });
  const entropy = pairEntropy(accuracies);
  return { low: Math.min(entropy, at(centre - margin)), high: Math.max(entropy, at(centre + margin)) };
}

const STAKES = [0.5, 0.9, 1];

/**
 * The highest value reached by bets that the chain does worse. Where the switch is free a loss is as likely as a gain,
 * so the chance of ever reaching `x` is at most `1 / x`. Only signs count, as each sample may be of other tasks.
 */
export function evidenceOfCost(samples: readonly Sample[]): number {
  let winnings = STAKES.map(() => 1);
  let highest = 1;
  for (const sample of samples) {
    const sign = Math.sign(Math.round(lossOf(sample) * 1e9));
    winnings = STAKES.map((stake, index) => (winnings[index] as number) * (1 + stake * sign));
    highest = Math.max(highest, mean(winnings));
  }
  return highest;
}
