import { mean, range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";
import { pairEntropy, pairKey } from "../../src/research/switches/formulas.ts";
import type { SurveyOptions } from "../../src/research/switches/survey.ts";
import type { Sampler, SkillPair } from "../../src/research/switches/tally.ts";

const TASKS_PER_SKILL = 5;
const DOMAINS = 10;
const SOLID = 0.985;
/** What is left of a task's pass rate after a harmful switch. */
const HARM = 0.05;

/** Which switches are harmful, by the skills' numbers. A skill's domain is its last digit. */
export const PLANTS = {
  nothing: () => false,
  "one pair": (from, to) => from === 0 && to === 1,
  "skills and domains": (from, to) => (from < 3 && to % DOMAINS === from + 3) || (to < 3 && from % DOMAINS === to + 6),
  "two domains": (from, to) => from % DOMAINS === 0 && to % DOMAINS === 1,
} satisfies Record<string, (from: number, to: number) => boolean>;

export interface WorldOptions {
  skills: number;
  plant: keyof typeof PLANTS;
  /** Half the tasks pass at any rate at all, so that two runs disagree on 18% of tasks and not on 3%. */
  noisy?: boolean;
  seed: number;
}

/** A simulated library whose true entropies are known. */
export interface World {
  design: SurveyOptions;
  sampler: Sampler;
  truth(pair: SkillPair): number;
}

export function buildWorld({ skills, plant, noisy, seed }: WorldOptions): World {
  const random = seededRandom(seed, "world");
  const rates = range(skills).map(() => range(TASKS_PER_SKILL).map(() => (noisy && random() < 0.5 ? random() : SOLID)));
  const names = range(skills).map(String);
  const pairs = names.flatMap((from) => names.filter((to) => to !== from).map((to) => ({ from, to })));
  const kept = ({ from, to }: SkillPair): number => (PLANTS[plant](Number(from), Number(to)) ? HARM : 1);
  const ratesOf = (skill: string): number[] => rates[Number(skill)] as number[];
  const play = (skill: string, trial: number, share: number, setting: string): number =>
    Number(seededRandom(seed, setting, trial)() < share * (ratesOf(skill)[trial % TASKS_PER_SKILL] as number));
  const domains = new Map(names.map((name) => [name, String(Number(name) % DOMAINS)]));
  return {
    design: { pairs, domains, trials: 2, allPairsUpTo: 24, seed },
    async sampler(draw) {
      const { from, to, trial } = draw;
      const first = play(from, trial, 1, from);
      return {
        alone: [first, play(to, trial, 1, to)],
        chained: [first, play(to, trial, kept(draw), pairKey(from, to))],
      };
    },
    truth(pair) {
      const [from, to] = [mean(ratesOf(pair.from)), mean(ratesOf(pair.to))];
      return pairEntropy({ from, to, chain: (from + kept(pair) * to) / 2 });
    },
  };
}
