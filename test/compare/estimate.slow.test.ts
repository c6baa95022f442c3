import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { openCafe, RIGHT, skill, taskFile, tasksOf, waiter } from "../support/cafe.ts";

const LONG = [...range(15).map(() => "Open: menu.txt"), RIGHT];

/** Reports 200,000 tokens a call, nearly all read from the cache. */
const withLongContext = (request) => ({
  ...waiter(request),
  fields: {
    usage: { prompt_tokens: 200_000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 195_000 } },
  },
});

test("the default budget pays for a harmless edit with long episodes, and the next plan is within a quarter", async () => {
  const tasks = taskFile("tea", tasksOf("tea", { files: ["menu.txt"] }));
  const base = { ...skill("tea", LONG), ...tasks, "evals/menu.txt": "Tea." };
  const { repo, model, check } = await openCafe(base, skill("tea", ["Smile.", ...LONG]));
  model.script = withLongContext;
  expect((await check()).report.verdict).toBe("pass");

  repo.write(skill("tea", ["Bow.", ...LONG]));
  const { stdout } = await repo.cli(["check", "--base", "main", "--plan"], model.env);
  const planned = Number(/([\d,]+) tokens/.exec(stdout)[1].replaceAll(",", ""));
  const { tokens } = (await check()).report.cost;
  expect(tokens).toBeGreaterThan(3_000_000);
  expect(Math.abs(planned / tokens - 1)).toBeLessThan(0.25);
});
