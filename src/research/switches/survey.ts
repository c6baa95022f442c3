import { groupBy, sortBy } from "../../lists.ts";
import { seededRandom } from "../../random.ts";
import { type Factorisation, factorise } from "./factorise.ts";
import { evidenceOfCost, lossOf, pairKey } from "./formulas.ts";
import {
  ChainTally,
  COSTLY,
  extend,
  type MeasuredChain,
  retryCostly,
  type Sampler,
  type SkillPair,
  type SwitchSamples,
} from "./tally.ts";

/** The chance that any free switch of a library is confirmed as costly. */
const ERROR_RATE = 0.05;
const MOST_CHAINS = 30;
/** What a factorised run may spend for each skill and trial. At 100 skills, all pairs would take 99. */
const CHAINS_PER_SKILL = 9;
const FOLLOW_UP = { shareOfSkills: 0.25, spotChecks: 20, atOnce: 8 };

export interface SurveyOptions {
  pairs: readonly SkillPair[];
  /** By skill. */
  domains: ReadonlyMap<string, string>;
  trials: number;
  allPairsUpTo: number;
  seed: number;
}

export interface PairTally extends SkillPair, SwitchSamples {
  /** Its cost is beyond chance, for all that so many pairs were tried. */
  confirmed?: boolean;
  /** It was chosen at random, to try the factorisation on. */
  isSpotCheck?: boolean;
}

export interface Survey {
  ledger: ChainTally;
  /** The pairs that were run directly. */
  measured: PairTally[];
  factorisation?: Factorisation;
}

/** The most chains that a factorised run takes. Where all pairs are to be measured, there is no such limit. */
export function allowanceFor({ pairs, domains, trials, allPairsUpTo }: SurveyOptions): number | undefined {
  const chains = CHAINS_PER_SKILL * domains.size;
  return pairs.length > Math.max(chains, allPairsUpTo * (allPairsUpTo - 1)) ? chains * trials : undefined;
}

/** Chooses which chains to run. It is handed a function that runs one, and knows nothing of agents. */
export async function survey(options: SurveyOptions, sampler: Sampler): Promise<Survey> {
  const { pairs, trials } = options;
  const ledger = new ChainTally(sampler);
  const allowance = allowanceFor(options);
  const factorisation = allowance === undefined ? undefined : await factorise(ledger, { ...options, allowance });
  const affordable = Math.floor(((allowance ?? 0) - ledger.chains) / trials);
  const chosen = factorisation ? followUps(options, factorisation).slice(0, affordable) : pairs;
  const measured = await measurePairs(ledger, chosen, trials);
  const isSettled = ({ samples }: SwitchSamples): boolean => evidenceOfCost(samples) >= pairs.length / ERROR_RATE;
  const atOnce = factorisation && FOLLOW_UP.atOnce;
  await retryCostly(ledger, measured, { least: trials, most: MOST_CHAINS, allowance, atOnce, isSettled });
  return { ledger, measured: measured.map((tally) => ({ ...tally, confirmed: isSettled(tally) })), factorisation };
}

export async function measurePairs(
  ledger: ChainTally,
  pairs: readonly SkillPair[],
  trials: number,
): Promise<PairTally[]> {
  const tallies = pairs.map(
    (pair): PairTally => ({
      ...pair,
      samples: [],
      asked: 0,
      draw: (trial) => ({ from: pair.from, to: pair.to, trial }),
    }),
  );
  await Promise.all(tallies.map((tally) => extend(ledger, tally, trials)));
  return tallies;
}

/** The pairs predicted to be worst, some at random, and those that lost while screening. */
function followUps({ pairs, domains, seed }: SurveyOptions, { predict, leads }: Factorisation): SkillPair[] {
  const most = Math.ceil(FOLLOW_UP.shareOfSkills * domains.size);
  const shuffled = sortBy(pairs, seededRandom(seed, "spot checks"));
  const spotChecks = shuffled.slice(0, Math.min(most, FOLLOW_UP.spotChecks));
  const costly = shuffled.filter((pair) => (predict(pair) ?? 0) > COSTLY);
  const chosen = [
    ...spotChecks.map((pair) => ({ ...pair, isSpotCheck: true })),
    ...sortBy(costly, (pair) => -(predict(pair) ?? 0)).slice(0, most),
    ...leads.slice(0, most),
  ];
  return [...groupBy(chosen, ({ from, to }) => pairKey(from, to)).values()].map(([first]) => first as SkillPair);
}

/** The chain that lost most. Of equals, one whose second task passes alone, and then the earliest. */
export const mostTelling = ({ samples }: PairTally): MeasuredChain | undefined =>
  sortBy(
    sortBy(samples, ({ alone }) => -alone[1]),
    (sample) => -lossOf(sample),
  )[0];
