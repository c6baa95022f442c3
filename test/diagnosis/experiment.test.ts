import { expect, test } from "vitest";
import { broadHarmOf } from "../../src/diagnosis/broad.ts";
import { resembles } from "../../src/diagnosis/experiment.ts";
import { range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";

test("an experiment makes up for a trial that a passing fault spoils", async () => {
  const pairs = range(6).map(() => ({ base: { scores: [1] }, head: { scores: [0] } }));
  const run = async ({ trial }) => (trial === 2 ? { failure: "Timed out.", persistence: "passing" } : { scores: [1] });
  const result = await resembles({ firstFreshTrial: 0, run }, { finding: { pairs }, check: 0 }, undefined, 3);
  expect(result).toEqual({ side: "base", passed: 3, trials: 3 });
});

test.each([
  [5, 40],
  [60, 4],
])(
  "among %i noisy tasks with about %i pairs each, fresh trials are seldom taken for the wrong side's",
  async (size, pairs) => {
    const rates = { base: 0.7, head: 0.45 };
    const sides = [];
    for (const seed of range(40)) {
      const random = seededRandom(size, seed);
      const draw = (side) => ({ scores: [Number(random() < rates[side])], trace: { loaded: [] } });
      const findings = range(size).map((id) => ({
        task: { id, checks: [{ weight: 1 }] },
        reached: true,
        outcome: "flaky",
        episodes: { base: [], head: [] },
        pairs: range(pairs + (id % 3) - 1).map((trial) => ({ trial, base: draw("base"), head: draw("head") })),
      }));
      const harm = broadHarmOf({ firstFreshTrial: 1000, run: async ({ variant }) => draw(variant) }, findings);
      for (const side of ["base", "head"]) sides.push((await harm.under(side)).side === side);
    }
    expect(sides.filter(Boolean).length / sides.length).toBeGreaterThan(0.9);
  },
);
