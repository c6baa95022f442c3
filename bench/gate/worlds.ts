import { range } from "../../src/lists.ts";
import { pick, type Random } from "../../src/random.ts";

/** A check whose true pass rates are known. */
export type Rates = Record<"base" | "head" | "none", number>;

export interface World {
  /** Each task's checks. */
  tasks: Rates[][];
  /** The share of episodes in which one draw decides all checks, so that they fail together. */
  together?: number;
  /** Each trial's other wording moves the odds, by a factor of up to 33 either way. */
  touchy?: boolean;
}

export interface Scenario {
  name: string;
  build(random: Random): World;
}

/** By Jöhnk's method, which suits small parameters. */
function beta(random: Random, a: number, b: number): number {
  for (;;) {
    const [x, y] = [random() ** (1 / a), random() ** (1 / b)];
    if (x + y <= 1) return x / (x + y);
  }
}

/** Beta priors for a check's pass rate, with which two runs disagree on about 8% and 17% of checks. */
export const NOISE = { usual: [1, 0.12], high: [2.2, 0.42] } as const;
export type Noise = keyof typeof NOISE;

const isEarned = ({ base, none }: Rates): boolean => base >= 0.8 && none <= 0.3;

/** One skill's suite. README.md gives the published figures that it follows. */
function skillSuite(random: Random, noise: Noise): Rates[][] {
  const [a, b] = NOISE[noise];
  const failsWithout = 0.05 + 0.66 * random();
  const checks = 4 + Math.floor(5 * random());
  // As if each check had been seen once with the skill, and once without.
  function check(): Rates {
    const passed = Number(random() < 0.96);
    const passedWithout = passed * Number(random() >= failsWithout);
    const base = beta(random, a + passed, b + 1 - passed);
    return { base, head: base, none: beta(random, 0.3 + passedWithout, 1.2 - passedWithout) };
  }
  const size = Math.min(20, 2 + Math.floor(-3.9 * Math.log(1 - random())));
  const tasks = range(size).map(() => range(checks).map(check));
  return tasks.flat().some(isEarned) ? tasks : skillSuite(random, noise);
}

/** Is given the checks that pass because of the skill. */
type Edit = (earned: Rates[], random: Random) => void;

/** Each check falls that share of the way to its pass rate with no skill. */
export const benefitLost =
  (share: number): Edit =>
  (earned) => {
    for (const check of earned) check.head -= share * (check.base - check.none);
  };

export const oneCheckLoses =
  (share: number): Edit =>
  (earned, random) =>
    benefitLost(share)([pick(earned, random)], random);

export const EDITS: Record<string, Edit> = {
  Harmless: () => {},
  "One check lost": oneCheckLoses(1),
  "One check halved": (earned, random) => {
    pick(earned, random).head /= 2;
  },
  "A fifth of the benefit lost": benefitLost(1 / 5),
  "A third of the benefit lost": benefitLost(1 / 3),
  "All benefit lost": benefitLost(1),
};

export const editOfSkill = (name: string, edit: Edit, noise: Noise = "usual"): Scenario => ({
  name,
  build(random) {
    const tasks = skillSuite(random, noise);
    edit(tasks.flat().filter(isEarned), random);
    return { tasks, together: 0.15 };
  },
});

const SOLID = 0.985;

/** Of a task in a large suite. Two runs disagree on about 13% of such tasks, or on 29% of noisy ones. */
export function passRate(random: Random, noisy?: boolean): number {
  if (noisy) return random() ** 1.45;
  const kind = random();
  if (kind < 0.72) return kind < 0.5 ? SOLID : 1 - SOLID;
  return (random() + random()) / 2;
}

interface Traits {
  noisy?: boolean;
  touchy?: boolean;
  /** Beside the check that matters, four that pass 9 times in 10 and one that never does. */
  checks?: boolean;
  /** How many tasks the change reaches. */
  size?: number;
}

const steady = (rate: number): Rates => ({ base: rate, head: rate, none: rate });

/** `planted` gives the first tasks' pass rates on base and head. The others keep the share `kept` of their passes. */
function library(name: string, planted: [base: number, head: number][], traits: Traits = {}, kept = 1): Scenario {
  return {
    name,
    build: (random) => ({
      touchy: traits.touchy,
      tasks: range(traits.size ?? 100).map((index) => {
        const rate = passRate(random, traits.noisy);
        const [base, head] = planted[index] ?? [rate, kept * rate];
        const none = index >= planted.length && random() < 1 / 3 ? 0 : base;
        return [{ base, head, none }, ...(traits.checks ? [0, 0.9, 0.9, 0.9, 0.9].map(steady) : [])];
      }),
    }),
  };
}

const times = (count: number, base: number, head: number): [number, number][] => range(count).map(() => [base, head]);
const TRAITS: Record<string, Traits> = {
  "": {},
  ", noisy": { noisy: true },
  ", touchy": { touchy: true },
  ", six checks": { checks: true },
};

export const LIBRARIES: Scenario[] = [
  ...Object.entries(TRAITS).flatMap(([suffix, traits]) => [
    library(`Harmless${suffix}`, [], traits),
    library(`1 broken${suffix}`, times(1, SOLID, 0), traits),
    library(`6 halved${suffix}`, times(6, SOLID, 0.5), traits),
    library(`All lose a fifth${suffix}`, [], traits, 0.8),
  ]),
  library("All lose a tenth", [], {}, 0.9),
  library("5 mended, 2 broken, of 7 (should pass)", [...times(5, 1 - SOLID, SOLID), ...times(2, SOLID, 0)], {
    size: 7,
  }),
  library("2 mended, 5 broken, of 7", [...times(2, 1 - SOLID, SOLID), ...times(5, SOLID, 0)], { size: 7 }),
  library("3 of 3 halved", times(3, SOLID, 0.5), { size: 3 }),
];
