import { groupBy, range, sortBy } from "../../lists.ts";
import { pick, seededRandom } from "../../random.ts";
import { lossOf, pairKey } from "./formulas.ts";
import {
  type ChainDraw,
  type ChainTally,
  entropyOf,
  retryCostly,
  type SkillPair,
  type SwitchSamples,
} from "./tally.ts";

/** Shares of the allowance: what screening aims at, the most that one round of it may take, and where retries end. */
const SHARE = { screening: 3 / 9, round: 5 / 9, retries: 7 / 9 };
/** Each trial also runs every skill's task alone, so few are used. */
const MOST_TRIALS = 6;
const MERGED = "others";

export interface Factorisation {
  /** By skill. Small domains are merged where there are too many to pay for. */
  domains: ReadonlyMap<string, string>;
  predict(pair: SkillPair): number | undefined;
  /** Pairs that happened to be drawn, and lost. */
  leads: SkillPair[];
}

export interface FactorOptions {
  pairs: readonly SkillPair[];
  domains: ReadonlyMap<string, string>;
  allowance: number;
  seed: number;
}

/** The paper's E(a→b) ≈ E(a→domain(b)) × E(domain(a)→b). Each screening chain serves one factor of either kind. */
export async function factorise(ledger: ChainTally, options: FactorOptions): Promise<Factorisation> {
  const { pairs, allowance, seed } = options;
  const domains = affordableDomains(options);
  const sides = sidesUnder(domains);
  const factors = sides.map((keyOf) => {
    const tallies = [...groupBy(pairs, keyOf)].map(([key, own]): [string, SwitchSamples] => {
      const draw = (index: number): ChainDraw => ({
        ...pick(own, seededRandom(seed, key, index)),
        trial: index % MOST_TRIALS,
      });
      return [key, { samples: [], asked: 0, draw }];
    });
    return { keyOf, tallies: new Map(tallies) };
  });
  const factorsOf = (pair: SkillPair): SwitchSamples[] =>
    factors.map(({ keyOf, tallies }) => tallies.get(keyOf(pair)) as SwitchSamples);

  const round = (trial: number): ChainDraw[] =>
    cover(sortBy(pairs, seededRandom(seed, "screening", trial)), sides).map((pair) => ({ ...pair, trial }));
  const first = round(0);
  const rounds = Math.min(MOST_TRIALS, Math.round((SHARE.screening * allowance) / first.length));
  const draws = [first, ...range(rounds).slice(1).map(round)].flat();
  const screened = await Promise.all(draws.map((draw) => ledger.run(draw)));
  for (const [index, sample] of screened.entries()) {
    for (const tally of factorsOf(draws[index] as ChainDraw)) {
      tally.asked++;
      if (sample) tally.samples.push(sample);
    }
  }
  const tallies = factors.flatMap((factor) => [...factor.tallies.values()]);
  await retryCostly(ledger, tallies, {
    least: 1,
    most: MOST_TRIALS + 2,
    allowance: Math.floor(SHARE.retries * allowance),
  });

  const values = new Map(tallies.map((tally) => [tally, tally.samples.length > 0 ? entropyOf(tally) : undefined]));
  const lost = screened.filter((sample) => sample !== undefined).filter((sample) => lossOf(sample) > 0);
  return {
    domains,
    leads: sortBy(lost, (sample) => -lossOf(sample)).map(({ from, to }) => ({ from, to })),
    predict(pair) {
      const [outgoing, incoming] = factorsOf(pair).map((tally) => values.get(tally));
      return outgoing === undefined || incoming === undefined ? undefined : outgoing * incoming;
    },
  };
}

type KeyOf = (pair: SkillPair) => string;

/** The keys of a pair's two factors. */
const sidesUnder = (domains: ReadonlyMap<string, string>): KeyOf[] => [
  ({ from, to }) => `from ${pairKey(from, domains.get(to) ?? "")}`,
  ({ from, to }) => `to ${pairKey(domains.get(from) ?? "", to)}`,
];

/** Few pairs that between them serve every factor: first those that serve two new ones. It gives up past `most`. */
function cover(shuffled: readonly SkillPair[], sides: readonly KeyOf[], most = Number.POSITIVE_INFINITY): SkillPair[] {
  const served = new Set<string>();
  const chosen: SkillPair[] = [];
  for (const wanted of [2, 1]) {
    for (const pair of shuffled) {
      const fresh = sides.map((keyOf) => keyOf(pair)).filter((key) => !served.has(key));
      if (fresh.length < wanted) continue;
      for (const key of fresh) served.add(key);
      if (chosen.push(pair) > most) return chosen;
    }
  }
  return chosen;
}

/** Keeps as many of the largest domains as one round can serve. */
function affordableDomains({ pairs, domains, allowance, seed }: FactorOptions): ReadonlyMap<string, string> {
  const largestFirst = sortBy(
    groupBy(domains.values(), (domain) => domain),
    ([, skills]) => -skills.length,
  ).map(([domain]) => domain);
  // Two domains' round can be a few chains longer than the larger of them, where only a skill and itself are left.
  const most = SHARE.round * allowance + largestFirst.length;
  const shuffled = sortBy(pairs, seededRandom(seed));
  let merged = domains;
  for (let kept = largestFirst.length; kept > 0; ) {
    if (cover(shuffled, sidesUnder(merged), most).length <= most) break;
    kept = Math.min(kept - 1, Math.floor(0.8 * kept));
    const keeps = new Set(largestFirst.slice(0, kept));
    merged = new Map([...domains].map(([skill, domain]) => [skill, keeps.has(domain) ? domain : MERGED]));
  }
  return merged;
}
