import { expect, test } from "vitest";
import { configWith, skill, taskFile, tasksOf, waiter } from "../support/cafe.ts";
import { modelServer } from "../support/model-server.ts";
import { repository } from "../support/repository.ts";

test("calibrate measures a suite that asks only whether the skill is loaded", async () => {
  const triggers = taskFile("tea", tasksOf("tea", { expect: { loads: "tea" } }));
  const repo = repository({ ...configWith(), ...skill("tea", undefined, "Serves tea. Gladly."), ...triggers });
  const { status, read } = await repo.cli(["calibrate", "--trials", "2"], (await modelServer(waiter)).env);
  expect([status, JSON.parse(read("calibration.json"))]).toMatchObject([
    0,
    { tasks: 3, placeboVerdict: "pass", flipRate: 0, unaffected: [] },
  ]);
});
