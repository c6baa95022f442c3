import { decideOnTasks } from "../../src/compare/verdict.ts";
import { mcnemar } from "../../src/gate/mcnemar.ts";
import { measure } from "../../src/gate/measure.ts";
import { isScored, type Scored, type Side } from "../../src/gate/series.ts";
import { mean, range, sum } from "../../src/lists.ts";
import type { SimulatedModel } from "./model.ts";
import type { World } from "./worlds.ts";

export interface Result {
  blocked: boolean;
  /** Tasks reported as regressed whose true rate did not fall. */
  invented?: number;
}

export type Design = (world: World, model: SimulatedModel, pullRequest: number) => Promise<Result>;

/** The product's own gate, with its default rules. */
export const gate: Design = async (world, model, pullRequest) => {
  const rules = { threshold: 0 };
  const checks = model.weights.map((weight) => ({ weight }));
  const measurement = await measure({
    tasks: world.tasks.map((truth) => ({ truth, checks, critical: false })),
    run: async ({ truth }, side, trial) => model.run(truth, side, trial),
    firstFreshTrial: 1000 * (pullRequest + 1),
    isTargeted: ({ truth }) => model.isTargeted(truth),
  });
  const regressed = measurement.findings.filter(({ outcome }) => outcome === "regression");
  return {
    blocked: decideOnTasks(measurement, rules).verdict === "block",
    invented: regressed.filter(({ task: { truth } }) => truth.head >= truth.base).length,
  };
};

/** For each task, each check's pass rate on head less that on base. */
function differences(world: World, model: SimulatedModel, repeats: number): number[][] {
  return world.tasks.map((task) => {
    const run = (side: Side): Scored[] =>
      range(repeats)
        .map((trial) => model.run(task, side, trial))
        .filter(isScored);
    const [base, head] = [run("base"), run("head")];
    const rate = (episodes: Scored[], check: number): number => mean(episodes.map(({ scores }) => scores[check] ?? 0));
    return model.weights.map((_, check) => (base.length && head.length ? rate(head, check) - rate(base, check) : 0));
  });
}

const ROUNDING = 1e-9;

function signTestFalls(tasks: readonly number[][], level: number): boolean {
  const count = (sign: number): number => tasks.filter((changes) => sign * sum(changes) > ROUNDING).length;
  return count(-1) > count(1) && mcnemar(count(1), count(-1)) / 2 < level;
}

const oneRun: Design = async (world, model) => ({ blocked: sum(differences(world, model, 1).flat()) < -ROUNDING });

const signTest: Design = async (world, model) => ({ blocked: signTestFalls(differences(world, model, 5), 0.05) });

/** A task changed if a check moved by 8 trials in 10, and the others get a sign test. That keeps false blocks near 2%. */
const tenRepeats: Design = async (world, model) => {
  const tasks = differences(world, model, 10);
  const moved = (changes: number[]): number =>
    Math.sign(changes.find((change) => Math.abs(change) > 0.8 - ROUNDING) ?? 0);
  const rest = tasks.filter((changes) => moved(changes) === 0);
  return { blocked: sum(tasks.map(moved)) < 0 || signTestFalls(rest, 0.01) };
};

export const DESIGNS: Record<string, Design> = {
  Gate: gate,
  "One run": oneRun,
  "Sign test of 5": signTest,
  "Ten repeats": tenRepeats,
};
