import { expect, test } from "vitest";
import { checkChange, configWith, RIGHT, skill, taskFile, tasksOf } from "../support/cafe.ts";

const ONLY_CUPS = skill("water", [RIGHT, "A urn is spilt."]);

/** Only a cup of water and a cup of tea are pinned, and tea relies on water by `order`. */
const library = (order, more = {}) => ({
  ...configWith("sample: 2"),
  "regression-tax.lock": "version: 1\nseed: 1\ntasks: [water-cup, tea-cup]\n",
  ...skill("water"),
  ...taskFile("water", tasksOf("water").slice(0, 1)),
  ...skill("tea", [order]),
  ...taskFile("tea", tasksOf("tea", more)),
  "skills/tea/order.txt": "Load: water\n",
  ...skill("soup"),
  ...taskFile("soup", tasksOf("soup", more)),
});

test.each([
  ["names it", library("Load: water")],
  ["is only seen to load it", library("Open: order.txt")],
  ["names it, and no task names its skill", library("Load: water", { skill: undefined })],
])("a task outside the sample shows a harm to the changed skill when its own skill %s", async (_, base) => {
  const { report } = await checkChange(base, ONLY_CUPS);
  expect(report.tasks.filter(({ outcome }) => outcome === "regression").map(({ id }) => id)).toEqual(["tea-urn"]);
  expect(report.tasks.filter(({ id }) => id.startsWith("soup"))).toEqual([]);
});

test("a task with no skill outside the sample shows that a description no longer draws it", async () => {
  const base = library(RIGHT, { skill: undefined });
  const { report } = await checkChange(base, skill("soup", [RIGHT], "Other things."));
  expect([report.verdict, report.regressions]).toEqual(["block", 3]);
});
