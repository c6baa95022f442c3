import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { groupBy, range } from "../../src/lists.ts";
import { drawSample, widenSample } from "../../src/tasks/sample.ts";
import { MODEL, prepare, skillsIn, tasksFor } from "../library/kit.ts";
import { repository } from "../support/repository.ts";

const suiteOf = (sizes) =>
  sizes.flatMap((size, skill) => range(size).map((n) => ({ id: `${skill}-${n}`, skill: `s${skill}` })));
const idsOf = (tasks) => tasks.map(({ id }) => id).sort();
const suites = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 12 }).map(suiteOf);
const rules = fc.record({ sample: fc.integer({ min: 1, max: 30 }), seed: fc.integer() });

test("the sample depends on the seed, and not on the order of the tasks", () => {
  fc.assert(
    fc.property(suites, rules, (tasks, rule) => {
      expect(idsOf(drawSample(tasks.toReversed(), rule))).toEqual(idsOf(drawSample(tasks, rule)));
    }),
  );
  const [first, second] = [1, 2].map((seed) => idsOf(drawSample(suiteOf([9, 9, 9]), { sample: 3, seed })));
  expect(first).toMatchInlineSnapshot(`
    [
      "0-1",
      "1-2",
      "2-6",
    ]
  `);
  expect(second).not.toEqual(first);
});

test("no skill gets two tasks more than one that has tasks to spare", () => {
  fc.assert(
    fc.property(suites, rules, (tasks, rule) => {
      const sample = drawSample(tasks, rule);
      expect(sample).toHaveLength(Math.min(rule.sample, tasks.length));
      const drawn = groupBy(sample, ({ skill }) => skill);
      const most = Math.max(...[...drawn.values()].map(({ length }) => length));
      for (const [skill, own] of groupBy(tasks, (task) => task.skill)) {
        expect(drawn.get(skill)?.length ?? 0).toBeGreaterThanOrEqual(Math.min(own.length, most - 1));
      }
    }),
  );
});

test("an added task displaces at most one other, and none of a pinned sample", () => {
  fc.assert(
    fc.property(suites, rules, fc.nat(13), (tasks, rule, skill) => {
      const before = idsOf(drawSample(tasks, rule));
      const grown = [...tasks, { id: "new", skill: `s${skill}` }];
      const after = idsOf(drawSample(grown, rule));
      expect(before.filter((id) => !after.includes(id)).length).toBeLessThanOrEqual(1);
      expect(idsOf(drawSample(grown, rule, before))).toEqual(expect.arrayContaining(before));
    }),
  );
});

test("critical tasks and those of changed skills always run", () => {
  const tasks = [...suiteOf([2, 2]), { id: "vital", critical: true }];
  expect(idsOf(widenSample(tasks, [], new Set(["s1"])))).toEqual(["1-0", "1-1", "vital"]);
});

test("the pin holds until a pinned task goes, and pin renews it", async () => {
  const repo = repository({
    "regression-tax.yml": `${MODEL}sample: 3`,
    "evals/tasks.yml": tasksFor(["a", "b"], 4),
    ...skillsIn("skills/a", "skills/b", "skills/c"),
  });
  expect((await repo.cli(["pin"])).stdout).toContain("Pinned 3 of 8 tasks");
  const pinned = JSON.parse(readFileSync(join(repo.root, "regression-tax.lock"), "utf8")).tasks;

  repo.commit({ "evals/tasks.yml": tasksFor(["a", "b", "c"], 4) });
  const held = await prepare(repo);
  expect([idsOf(held.tasks), held.notes]).toEqual([pinned, []]);

  repo.commit({ "evals/tasks.yml": tasksFor(["b", "c"], 4) });
  expect((await prepare(repo)).notes).toEqual([
    'regression-tax.lock is out of date. Run "regression-tax pin" to renew it.',
  ]);

  repo.write({ "regression-tax.lock": "<<<<<<< HEAD\n{" });
  await expect(prepare(repo)).rejects.toThrow(/regression-tax.lock:1: .*regression-tax pin/s);
  await repo.cli(["pin"]);
  repo.commit();
  expect((await prepare(repo)).notes).toEqual([]);
});
