import { expect, test } from "vitest";
import { skillEntropyReward } from "../../../src/index.ts";
import {
  entropyInterval,
  entropyTable,
  evidenceOfCost,
  pairEntropy,
  shareAtMost,
  taskEntropy,
  tertiles,
} from "../../../src/research/switches/formulas.ts";

const sample = (alone, chained) => ({ alone: [1, alone], chained: [1, chained] }) as const;
const [LOSS, TIE, GAIN] = [sample(1, 0), sample(1, 1), sample(0, 1)];

test.each([
  [0.8, 0.2, 0.1, 3],
  [1, 1, 1, 1],
  [1, 1, 0.5, 11 / 6],
  [0, 0, 0, 1],
  [0.4, 0.4, 0.9, 0.5],
])("accuracies of %d and %d with a chain's of %d give %d", (from, to, chain, entropy) => {
  expect(pairEntropy({ from, to, chain })).toBeCloseTo(entropy, 12);
});

test("task entropy is the mean of directed switches", () => {
  const table = entropyTable([
    { from: "a", to: "b", entropy: 3 },
    { from: "b", to: "a", entropy: 1 },
    { from: "b", to: "c", entropy: 1.5 },
  ]);
  const sequences = ["ab", "ba", "abc", "aab", "a", "ac"];
  expect(sequences.map((one) => taskEntropy([...one], table))).toEqual([3, 1, 2.25, 2, undefined, undefined]);
});

test("the reward compares ranks in the training set", () => {
  const distribution = [1, 1.2, 1.5, 2, 3];
  expect([0.5, 1, 1.4, 3].map((value) => shareAtMost(distribution, value))).toEqual([0, 0.2, 0.4, 1]);
  const reward = (answer, predicted) => skillEntropyReward({ answer, predicted, gold: 2, distribution });
  // F(gold) is 0.8.
  expect(reward(1, 2)).toBeCloseTo(1);
  expect(reward(0.5, 1.2)).toBeCloseTo(0.35 + 0.3 * 0.6);
  expect(reward(0, 9)).toBeCloseTo(0.3 * 0.8);
  expect(reward(1, undefined)).toBeCloseTo(0.7);
});

test("thirds are of one size where values tie", () => {
  expect(tertiles([2, 1, 1, 1, 1, 1], (value) => value)).toEqual({ low: [1, 1], mid: [1, 1], high: [1, 2] });
});

test("an interval stays wide with few chains, and within what can be", () => {
  // Losses of 0, 0, 1 and −1 have a standard error of √(0.5 / 4), so the chain's accuracy is at least 1 − 0.3465.
  expect(entropyInterval([TIE, TIE])).toEqual({ low: 1, high: expect.closeTo(1.1 / 0.7535, 3) });
  // Eight losses: 0.8 ± 1.96 × √(0.36 / 10), and no more than the whole second step.
  const { low, high } = entropyInterval(Array(8).fill(LOSS));
  expect([low, high]).toEqual([expect.closeTo(1.1 / 0.8859, 3), expect.closeTo(1.1 / 0.6, 3)]);
});

test("evidence grows with losses alone, and a free switch's is fair", () => {
  expect(evidenceOfCost([LOSS, TIE, LOSS])).toBeCloseTo((1.5 ** 2 + 1.9 ** 2 + 2 ** 2) / 3);
  expect(evidenceOfCost([TIE, GAIN, LOSS])).toBe(1);
  const coinRuns = Array.from({ length: 1024 }, (_, bits) =>
    Array.from({ length: 10 }, (_, place) => ((bits >> place) & 1 ? LOSS : GAIN)),
  );
  expect(coinRuns.filter((run) => evidenceOfCost(run) >= 20).length / 1024).toBeLessThanOrEqual(1 / 20);
});
