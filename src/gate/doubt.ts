// What the episodes so far suggest about each check, by Bayes's rule. It steers the spending and the bets, and proves
// nothing: a wrong guess here costs episodes or catches, and never adds a false block.
// The priors were tuned by simulation; `npm run bench:gate` shows what a change to them does.
import { groupBy, range, sum } from "../lists.ts";

export interface GradeCounts {
  passed: number;
  trials: number;
}

/** One check's results so far: on the side thought to be better, and on the other. */
export interface CheckRecord {
  better: GradeCounts;
  worse: GradeCounts;
  /** Where that episode was run. */
  passesWithoutSkills?: boolean;
}

export interface HarmChances {
  /** The chance that the check fell, with a small fall counting for less. */
  fell: number;
  /** The part of that in which it fell by itself, and not with many others. */
  alone: number;
  /** The pass rates to expect of the two sides, if many checks fell. */
  ifBroad: readonly [better: number, worse: number];
}

const RATES = [0.995, 0.93, 0.75, 0.5, 0.25, 0.015];

/** How common each of those pass rates is, in four kinds of suite. The episodes tell which kind this one is. */
const SUITES = [
  { prior: 0.6, shares: [0.76, 0.13, 0.05, 0.025, 0.015, 0.02] },
  { prior: 0.25, shares: [0.45, 0.25, 0.15, 0.08, 0.04, 0.03] },
  { prior: 0.1, shares: [0.45, 0.06, 0.08, 0.12, 0.08, 0.21] },
  { prior: 0.05, shares: [0.05, 0.1, 0.17, 0.2, 0.24, 0.24] },
];

/** The shares of its passes that a check may lose. */
const LOSSES = [0, 0.2, 0.35, 0.5, 0.88] as const;
type Loss = (typeof LOSSES)[number];

/** A harm to many checks: to that share of those that the skills earn, and of the others. */
interface BroadHarm {
  prior: number;
  loss: Loss;
  earned: number;
  others: number;
}

const NO_BROAD_HARM: BroadHarm = { prior: 0.85, loss: 0, earned: 0, others: 0 };
const BROAD_HARMS: BroadHarm[] = [
  { prior: 0.006, loss: 0.2, earned: 0.8, others: 0.03 },
  { prior: 0.004, loss: 0.35, earned: 0.8, others: 0.03 },
  { prior: 0.01, loss: 0.88, earned: 0.8, others: 0.03 },
  { prior: 0.016, loss: 0.2, earned: 1, others: 1 },
  { prior: 0.004, loss: 0.5, earned: 1, others: 1 },
  { prior: 0.07, loss: 0.5, earned: 0.1, others: 0.1 },
];

/** A harm to one check, with its chance of befalling some check of a small suite. */
const SINGLE_HARMS: { prior: number; loss: Loss }[] = [
  { prior: 0.25, loss: 0.88 },
  { prior: 0.14, loss: 0.5 },
];

/** In published suites, about this share of checks passes only with the skill. */
const USUALLY_EARNED = 0.38;

/** The first value for a check that the skills earn, the second for one that passes without them. */
function byEarning({ passesWithoutSkills }: CheckRecord, earned: number, other: number): number {
  const chance = passesWithoutSkills === undefined ? USUALLY_EARNED : Number(!passesWithoutSkills);
  return chance * earned + (1 - chance) * other;
}

/** A change to a skill seldom harms a check that passes without it. */
const exposureOf = (record: CheckRecord): number => byEarning(record, 1, 0.12);

const chanceOf = ({ passed, trials }: GradeCounts, rate: number): number =>
  rate ** passed * (1 - rate) ** (trials - passed);

const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((total, value, index) => total + value * (b[index] as number), 0);

/** What a record says under one kind of suite and one broad harm. */
interface Reading {
  /** Of the record itself. */
  chance: number;
  /** The two parts of `HarmChances.fell`. */
  alone: number;
  withOthers: number;
  /** The pass rate to expect of the better side, and how far below it the other is. */
  rate: number;
  drop: number;
}

/** For each of `LOSSES` and each of `RATES`, the chance of the record. */
function chancesOf(record: CheckRecord): number[][] {
  // A check that passes with no skills is likelier to pass with them.
  const onBetter = RATES.map(
    (rate) => chanceOf(record.better, rate) * byEarning(record, 0.98 - 0.65 * rate, 0.02 + 0.65 * rate),
  );
  return LOSSES.map((loss) =>
    RATES.map((rate, index) => (onBetter[index] as number) * chanceOf(record.worse, rate * (1 - loss))),
  );
}

/** Checks with equal records. */
interface Group {
  members: CheckRecord[];
  chances: number[][];
}

/** A kind of suite counts for this many checks, against the suite's own. */
const FITTING = { checks: 60, steps: 6 };

/** Moves a kind's shares towards the suite's own. In a large suite, noise that no kind expects would pass for a harm. */
function fitted(start: readonly number[], groups: readonly Group[]): readonly number[] {
  let shares = start;
  for (const _ of range(FITTING.steps)) {
    const counts = start.map((share) => FITTING.checks * share);
    for (const { members, chances } of groups) {
      const unharmed = chances[0] as number[];
      const weight = members.length / dot(unharmed, shares);
      for (const [index, share] of shares.entries())
        (counts[index] as number) += weight * share * (unharmed[index] as number);
    }
    const all = sum(counts);
    shares = counts.map((count) => count / all);
  }
  return shares;
}

/** One reading for each kind of suite and each harm, in that order. `focus` spreads the single harms over the checks. */
function readingsOf(
  { members, chances: onBoth }: Group,
  kinds: readonly (readonly number[])[],
  harms: readonly BroadHarm[],
  focus: number,
): Reading[] {
  const record = members[0] as CheckRecord;
  const singles = SINGLE_HARMS.map(({ prior, loss }) => ({ loss, prior: prior * focus * exposureOf(record) }));
  const spared = 1 - sum(singles.map(({ prior }) => prior));
  return kinds.flatMap((shares) => {
    const timesRate = shares.map((share, index) => share * (RATES[index] as number));
    const partOf = (loss: Loss, prior: number): Omit<Reading, "alone" | "withOthers"> & { fell: number } => {
      const chances = onBoth[LOSSES.indexOf(loss)] as number[];
      const rate = prior * dot(chances, timesRate);
      return { chance: prior * dot(chances, shares), rate, drop: rate * loss, fell: rate * Math.sqrt(loss) };
    };
    const own = singles.map(({ loss, prior }) => partOf(loss, prior));
    const alone = sum(own.map(({ fell }) => fell));
    return harms.map(({ loss, earned, others }) => {
      const reach = byEarning(record, earned, others);
      const shared = partOf(loss, spared * reach);
      let { chance, rate, drop } = partOf(0, spared * (1 - reach));
      for (const part of [shared, ...own]) {
        chance += part.chance;
        rate += part.rate;
        drop += part.drop;
      }
      return {
        chance,
        alone: alone / chance,
        withOthers: shared.fell / chance,
        rate: rate / chance,
        drop: drop / chance,
      };
    });
  });
}

/** Shares that add up to 1, from their logarithms. */
function sharesOf(logs: readonly number[]): number[] {
  const top = Math.max(...logs);
  const odds = logs.map((log) => Math.exp(log - top));
  const all = sum(odds);
  return odds.map((value) => value / all);
}

const keyOf = ({ better, worse, passesWithoutSkills }: CheckRecord): string =>
  `${better.passed} ${better.trials} ${worse.passed} ${worse.trials} ${passesWithoutSkills}`;

/** `scale` says how many times larger the whole suite is than these records. */
export function doubtsAbout(
  records: readonly CheckRecord[],
  { broad, scale }: { broad: boolean; scale: number },
): Map<CheckRecord, HarmChances> {
  const harms = broad ? [NO_BROAD_HARM, ...BROAD_HARMS] : [NO_BROAD_HARM];
  const exposure = Math.max(1, scale * sum(records.map(exposureOf)));
  // The more checks a change reaches, the likelier it is to harm one.
  const focus = Math.sqrt(Math.max(1, exposure / 10)) / exposure;
  const alike = [...groupBy(records, keyOf).values()].map((members) => ({
    members,
    chances: chancesOf(members[0] as CheckRecord),
  }));
  const kinds = SUITES.map(({ shares }) => fitted(shares, alike));
  const groups = alike.map((group) => ({ members: group.members, readings: readingsOf(group, kinds, harms, focus) }));
  const worlds = SUITES.flatMap((suite) => harms.map((harm) => ({ harm, prior: suite.prior * harm.prior })));
  const logs = worlds.map(
    ({ prior }, world) =>
      Math.log(prior) +
      sum(groups.map(({ members, readings }) => members.length * Math.log((readings[world] as Reading).chance))),
  );
  const belief = sharesOf(logs);
  const ifBroad = broad
    ? sharesOf(logs.map((log, world) => (worlds[world]?.harm === NO_BROAD_HARM ? -Infinity : log)))
    : belief;
  return new Map(
    groups.flatMap(({ members, readings }) => {
      const expected = (key: keyof Reading, shares: readonly number[]): number =>
        sum(readings.map((reading, world) => reading[key] * (shares[world] as number)));
      const [alone, rate] = [expected("alone", belief), expected("rate", ifBroad)];
      const fell = alone + expected("withOthers", belief);
      const doubt: HarmChances = { fell, alone, ifBroad: [rate, rate - expected("drop", ifBroad)] };
      return members.map((member) => [member, doubt] as const);
    }),
  );
}
