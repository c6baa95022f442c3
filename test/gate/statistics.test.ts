import fc from "fast-check";
import { expect, test } from "vitest";
import { evidence } from "../../src/gate/evidence.ts";
import { mcnemar } from "../../src/gate/mcnemar.ts";
import { disagreement } from "../../src/gate/statistics.ts";
import { logPayoffOf } from "../../src/gate/total-test.ts";
import { range, sum } from "../../src/lists.ts";

test.each([
  [10, 2, 0.0386],
  [16, 12, 0.5716],
  [18, 8, 0.0755],
  [13, 18, 0.4731],
  [12, 8, 0.5034],
  [0, 0, 1],
])("McNemar's test of %i gains and %i regressions gives %f", (gains, regressions, p) => {
  expect(mcnemar(gains, regressions)).toBeCloseTo(p, 4);
});

test("McNemar's test is symmetric and a probability, also for thousands of flips", () => {
  fc.assert(
    fc.property(fc.nat(3000), fc.nat(3000), (a, b) => {
      expect(mcnemar(a, b)).toBe(mcnemar(b, a));
      expect(mcnemar(a, b)).toBeGreaterThanOrEqual(0);
      expect(mcnemar(a, b)).toBeLessThanOrEqual(1);
    }),
  );
  expect(mcnemar(1000, 1100)).toBeCloseTo(0.0307, 3);
});

/** Every sequence of `length` results, each with its chance. */
function sequences(results, length) {
  if (length === 0) return [{ chance: 1, results: [] }];
  return sequences(results, length - 1).flatMap((start) =>
    results.map(({ chance, result }) => ({ chance: start.chance * chance, results: [...start.results, result] })),
  );
}

const pairsAt = (rate, [low, high] = [0, 1]) =>
  [0, 1].flatMap((a) =>
    [0, 1].map((b) => ({
      result: [a ? high : low, b ? high : low],
      chance: (a ? rate : 1 - rate) * (b ? rate : 1 - rate),
    })),
  );

test("where the sides are alike, evidence reaches x with a chance of at most 1/x, worked out exactly", () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(
      share,
      fc.constantFrom([0, 1], [0.5, 1], [0, 0.5]),
      fc.constantFrom(2, 3.5, 10, 100),
      (rate, scores, bar) => {
        const reaching = sequences(pairsAt(rate, scores), 5).filter(({ results }) =>
          results.some((_, at) => evidence(results.slice(0, at + 1)) >= bar),
        );
        expect(sum(reaching.map(({ chance }) => chance))).toBeLessThanOrEqual(1 / bar);
      },
    ),
    { numRuns: 40 },
  );
  expect(evidence(range(4).map(() => [1, 0]))).toBeGreaterThan(100);
});

test("where the sides are alike, a bet on the total pays at most 1 on average, however the checks go together", () => {
  const rate = fc.double({ min: 0.01, max: 0.99, noNaN: true });
  const episodes = [
    [0, 0],
    [0, 1],
    [1, 0.5],
    [1, 1],
  ].map((scores) => ({ scores }));
  fc.assert(
    fc.property(
      fc.tuple(rate, rate, rate, rate),
      fc.tuple(fc.tuple(rate, rate), fc.tuple(rate, rate)),
      (odds, bets) => {
        const expected = bets.map((ifBroad, check) => ({ check, doubt: { ifBroad } }));
        const payoffs = episodes.flatMap((base, a) =>
          episodes.map((head, b) => odds[a] * odds[b] * Math.exp(logPayoffOf([{ base, head }], expected))),
        );
        expect(sum(payoffs) / sum(odds) ** 2).toBeLessThanOrEqual(1 + 1e-9);
      },
    ),
  );
});

test("disagreement is the share of pairs of trials that differ", () => {
  expect(disagreement([1, 1, 1, 0])).toBeCloseTo(3 / 6);
  expect(disagreement([1, 1, 1])).toBe(0);
});
