import { expect, test } from "vitest";
import { backtestSchema } from "../../src/report/backtest.ts";
import { configWith, openCafe, REWORDED, skill, TEA, taskFile, WRONG } from "../support/cafe.ts";

async function history(...changes) {
  const { repo, model } = await openCafe(TEA);
  repo.commit({ "regression-tax.yml": null });
  const commits = changes.map(repo.commit);
  repo.write(configWith());
  return { repo, model, commits, backtest: (...args) => repo.cli(["backtest", ...args], model.env) };
}

test("a backtest gives a row for each of the last commits that changed the library, oldest first", async () => {
  const broken = { ...skill("soup"), "evals/soup.tasks.yml": "- id: soup\n" };
  const { model, commits, backtest } = await history(
    skill("jam"),
    REWORDED,
    { "README.md": "Tea." },
    broken,
    skill("tea", [WRONG]),
  );
  const plan = await backtest("--commits", "3", "--plan");
  expect([plan.status, model.attempts]).toEqual([0, 0]);
  expect(plan.stdout).toMatch(new RegExp(`${commits[1].slice(0, 7)} +Change +[1-9]`));

  const { status, stdout, read } = await backtest("--commits", "3");
  const result = backtestSchema.parse(JSON.parse(read("backtest.json")));
  expect(result.commits.map(({ commit, verdict }) => [commits.indexOf(commit), verdict])).toEqual([
    [1, "pass"],
    [3, "error"],
    [4, "block"],
  ]);
  expect([status, result.passedOver, result.commits[0].tested]).toEqual([0, 1, 1]);
  expect(stdout).toContain("evals/soup.tasks.yml:1");
  expect(read(`${result.commits[2].report}/comment.md`)).toContain("skills/tea/SKILL.md:6");
});

test("tasks that the config names and no commit has come from the working tree", async () => {
  const { repo, backtest } = await history({ evals: null }, skill("tea", [WRONG]));
  repo.write({ ...taskFile("tea"), ...configWith("tasks: evals/tea.tasks.yml") });
  const { read } = await backtest("--commits", "1");
  expect(JSON.parse(read("backtest.json")).commits).toMatchObject([{ verdict: "block" }]);
});

test("a history with no change to the library is refused", async () => {
  expect(await (await history()).backtest()).toMatchObject({ status: 2, stderr: expect.stringContaining("No commit") });
});
