import { setImmediate as nextTurn } from "node:timers/promises";
import { measure, netOf } from "../../src/gate/measure.ts";
import type { ScoredEpisode } from "../../src/gate/series.ts";
import { mean, range, sum } from "../../src/lists.ts";
import { type Random, seededRandom } from "../../src/random.ts";
import type { Rates, Scenario, World } from "./worlds.ts";

/** The default of `concurrency`. */
const AT_ONCE = 8;

/** Draws episodes, and counts them and the waits for them. */
class SimulatedModel {
  readonly counts = { episodes: 0, withoutSkills: 0, rounds: 0 };
  readonly world: World;
  readonly #random: Random;
  #waiting = 0;

  constructor(world: World, random: Random) {
    this.world = world;
    this.#random = random;
  }

  async run(checks: readonly Rates[], side: keyof Rates): Promise<ScoredEpisode> {
    this.counts[side === "none" ? "withoutSkills" : "episodes"]++;
    if (this.#waiting++ % AT_ONCE === 0) this.counts.rounds++;
    await nextTurn();
    this.#waiting = 0;
    const shared = this.#random() < (this.world.together ?? 0) ? this.#random() : undefined;
    const scores = checks.map((check) => {
      const odds = this.world.touchy ? Math.exp(7 * (this.#random() - 0.5)) : 1;
      return Number((shared ?? this.#random()) < (check[side] * odds) / (check[side] * odds + 1 - check[side]));
    });
    return { scores, fingerprint: side };
  }
}

/** `invented` counts tasks that are reported as regressed although no true rate of theirs fell. */
export type Design = (model: SimulatedModel) => Promise<{ blocked: boolean; invented?: number }>;

/** The product's own gate, with its default threshold. */
export const gate: Design = async (model) => {
  const { findings, total } = await measure({
    tasks: model.world.tasks.map((truth) => ({ truth, checks: truth.map(() => ({ weight: 1 })), critical: false })),
    run: ({ truth }, side) => model.run(truth, side),
    runWithoutSkills: ({ truth }) => model.run(truth, "none"),
    firstFreshTrial: 1000,
    isTargeted: () => true,
  });
  const invented = findings.filter(
    ({ outcome, task }) => outcome === "regression" && task.truth.every(({ base, head }) => head >= base),
  );
  return { blocked: total.dropped || netOf(findings) < 0, invented: invented.length };
};

/** Blocks when more tasks lose a check by `gap` passes than win one so, or the others' total falls at the 1% level. */
const fixed =
  (repeats: number, gap: number): Design =>
  async (model) => {
    async function dropsOf(checks: Rates[]): Promise<number[]> {
      const [base, head] = await Promise.all([model.run(checks, "base"), model.run(checks, "head")]);
      return base.scores.map((score, check) => score - (head.scores[check] ?? 0));
    }
    const tasks = await Promise.all(
      model.world.tasks.map(async (checks) => {
        const trials = await Promise.all(range(repeats).map(() => dropsOf(checks)));
        const gaps = checks.map((_, check) => sum(trials.map((drops) => drops[check] ?? 0)));
        return { moved: Math.max(...gaps) >= gap ? -1 : Number(Math.min(...gaps) <= -gap), drops: trials.map(mean) };
      }),
    );
    const drops = tasks.filter(({ moved }) => moved === 0).flatMap(({ drops }) => drops);
    const fell = sum(drops) > 2.33 * Math.sqrt(sum(drops.map((drop) => drop ** 2)));
    return { blocked: fell || sum(tasks.map(({ moved }) => moved)) < 0 };
  };

export const DESIGNS: Record<string, Design> = {
  Gate: gate,
  "Three repeats": fixed(3, 3),
  "Ten repeats": fixed(10, 7),
};

/** Means over pull requests. */
export type Means = Record<"blocked" | "invented" | "episodes" | "withoutSkills" | "rounds", number>;

export async function meansOf(design: Design, scenario: Scenario, runs: number, seed: string): Promise<Means> {
  const means: Means = { blocked: 0, invented: 0, episodes: 0, withoutSkills: 0, rounds: 0 };
  for (const run of range(runs)) {
    const random = seededRandom(seed, scenario.name, run);
    const model = new SimulatedModel(scenario.build(random), random);
    const result = { ...(await design(model)), ...model.counts };
    for (const [key, value] of Object.entries(result)) means[key as keyof Means] += Number(value) / runs;
  }
  return means;
}
