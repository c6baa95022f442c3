import { appendFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { HARMLESS, openShop, TASKS } from "../support/shop.ts";
import { CHECK, isClear, PATIENT, run } from "./kit.ts";

/** Sparse, so that a file beyond the run's memory costs no disk. */
function grow(repo, path, mebibytes) {
  appendFileSync(join(repo.root, path), "");
  truncateSync(join(repo.root, path), mebibytes * 2 ** 20);
}

async function expectRefusal({ repo, model }, words, args = CHECK) {
  const { status, stderr } = await run(repo.root, model.env, { args });
  expect([status, model.attempts, stderr]).toEqual([2, 0, expect.stringContaining(words)]);
  expect(stderr).toSatisfy(isClear);
}

test.each([
  ["regression-tax.yml", 1, ""],
  ["regression-tax.lock", 16, ""],
  ["regression-tax.harness.yml", 1, ""],
  ["evals/tasks.yml", 16, ":1"],
  ["evals/tea.txt", 128, ":1"],
])("%s is refused over %i MiB without being read, on disk and in a commit", PATIENT, async (path, most, line) => {
  const shop = await openShop({ changes: HARMLESS });
  grow(shop.repo, path, 3000);
  await expectRefusal(shop, `${path}${line}: 3,000 MiB is over the limit of ${most} MiB`);

  grow(shop.repo, path, most + 1);
  shop.repo.git("checkout", "-qb", "change");
  shop.repo.commit();
  await expectRefusal(shop, `${path}${line}: ${most + 1} MiB is over the limit`, [...CHECK, "--head", "change"]);
});

test("a task whose file is too large on base already is left out and named, and the rest run", PATIENT, async () => {
  const { repo, model } = await openShop();
  grow(repo, "evals/tea.txt", 129);
  repo.commit();
  repo.write(HARMLESS);
  const { status, report } = await run(repo.root, model.env);
  expect([status, report.notes.join()]).toEqual([0, expect.stringMatching(/Left out evals\/tea.txt:1: 129 MiB/)]);
  expect(report.tasks.map(({ id }) => id)).toSatisfy((ids) => ids.includes("jam") && !ids.includes("tea"));
});

test("a task whose files do not fit a workspace together is refused at its line", PATIENT, async () => {
  const shop = await openShop({ changes: HARMLESS });
  for (const path of ["evals/jam.txt", "evals/summary.txt"]) grow(shop.repo, path, 65);
  await expectRefusal(shop, "evals/tasks.yml:6: 130 MiB is over the limit of 128 MiB for a task's files");
});

test("tasks whose files are too large together are refused without reading them", PATIENT, async () => {
  const more = range(20).map((id) => `- { id: t${id}, prompt: Read., files: [${id}.bin], expect: { number: 1 } }\n`);
  const shop = await openShop({ changes: { ...HARMLESS, "evals/tasks.yml": TASKS + more.join("") } });
  for (const id of range(20)) grow(shop.repo, `evals/${id}.bin`, 100);
  await expectRefusal(shop, "over the limit of 500 MiB for all tasks and their files");
});
