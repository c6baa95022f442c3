import { expect, test } from "vitest";
import { refuse, say } from "../support/model-server.ts";
import { HARMLESS, openShop, TASKS } from "../support/shop.ts";

const NEW = `${TASKS}- { id: crumpet, prompt: What is the price of tea?, files: [tea.txt], expect: [number: 4, contains: butter] }\n`;

test("a task that is not committed runs once, and shows its steps and each grade", async () => {
  const { repo, model } = await openShop({ changes: { "evals/tasks.yml": NEW } });
  const { status, stdout } = await repo.cli(["try", "crumpet"], model.env);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Task crumpet loaded prices\n.*read_file.*It costs 4\..*passed: .*failed: .*butter/s);
  expect(model.requests).toHaveLength(4);
});

test("it replays a check's first trial, and another trial is another draw", async () => {
  const { repo, model, check } = await openShop({ changes: HARMLESS });
  await check();
  expect((await repo.cli(["try", "tea"], model.env)).stdout).toContain("0 model calls paid");
  expect((await repo.cli(["try", "tea", "--trial", "2"], model.env)).stdout).toContain("4 model calls paid");
});

test("a long answer is shown whole, and as text", async () => {
  const { repo, model } = await openShop({ script: () => say(`${"line\n".repeat(20)}\u001b[2Jend 30`) });
  const { stdout } = await repo.cli(["try", "quote"], model.env);
  expect(stdout).toContain("end 30");
  expect(stdout).not.toContain("\u001b");
});

test("an unknown task names the nearest, and a refused request is no grade", async () => {
  const { repo, model } = await openShop({ script: () => refuse(400) });
  expect(await repo.cli(["try", "shelv"], model.env)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("shelf"),
  });
  expect(await repo.cli(["try", "tea"], model.env)).toMatchObject({ status: 3, stdout: "" });
});
