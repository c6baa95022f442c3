import { expect, test } from "vitest";
import { measure } from "../../src/gate/measure.ts";
import { smallestHarmOf, usualRetries } from "../../src/gate/simulate.ts";
import { range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";

const task = { checks: [{ weight: 1 }], critical: false };

const measured = (count, rates, seed = 0) => {
  const random = seededRandom(seed);
  return measure({
    tasks: range(count).map(() => ({ ...task })),
    run: async (_, side) => ({ scores: [Number(random() < rates[side])], fingerprint: side }),
    firstFreshTrial: 1000,
    isTargeted: () => true,
  });
};

test("twenty steady tasks would show a drop of 30 points, and tasks that hardly pass would show none", async () => {
  expect(await smallestHarmOf((await measured(20, { base: 1, head: 1 })).findings)).toBeLessThanOrEqual(0.3);
  expect(await smallestHarmOf((await measured(3, { base: 0, head: 0 })).findings)).toBe(1);
  expect(await smallestHarmOf([])).toBeUndefined();
});

test.each([1, 3, 12])("the drop that %i steady tasks claim to show is mostly blocked", async (count) => {
  const drop = await smallestHarmOf((await measured(count, { base: 1, head: 1 })).findings);
  const runs = await Promise.all(range(20).map((seed) => measured(count, { base: 1, head: 1 - drop }, seed)));
  const blocked = runs.filter(({ total, findings }) => total.dropped || findings.some(({ confirmed }) => confirmed[0]));
  expect(blocked.length).toBeGreaterThan(10);
});

test("the usual retries of steady tasks are those of a real run", async () => {
  const { findings } = await measured(3, { base: 1, head: 1 });
  const observed = findings.map(({ episodes }) => ({ task, role: "counted", episodes: episodes.base }));
  expect(await usualRetries(observed)).toEqual(
    findings.map(({ episodes }) => ({ pairs: 0, alone: episodes.head.length - 1 })),
  );
});
