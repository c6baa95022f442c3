import { expect, test } from "vitest";
import { gate, meansOf } from "../../bench/gate/designs.ts";
import { EDITS, editOfSkill, LIBRARIES } from "../../bench/gate/worlds.ts";

const onSkill = (name, runs, noise) => meansOf(gate, editOfSkill(name, EDITS[name], noise), runs, "test");
const onLibrary = (name, runs) =>
  meansOf(
    gate,
    LIBRARIES.find((one) => one.name === name),
    runs,
    "test",
  );

test("in simulation a harmless edit of a skill passes, for few episodes", async () => {
  const { blocked, episodes } = await onSkill("Harmless", 200);
  expect(blocked).toBeLessThanOrEqual(0.02);
  expect(episodes).toBeLessThan(27);
  expect((await onSkill("Harmless", 100, "high")).blocked).toBeLessThanOrEqual(0.03);
});

test.each([
  ["One check lost", 0.85],
  ["One check halved", 0.35],
  ["A third of the benefit lost", 0.65],
])("in simulation this is blocked: %s", async (name, least) => {
  expect((await onSkill(name, 100)).blocked).toBeGreaterThan(least);
});

test.each(["1 broken", "All lose a fifth"])("in simulation this is blocked among 100 tasks: %s", async (name) => {
  expect((await onLibrary(name, 30)).blocked).toBeGreaterThan(0.89);
});
