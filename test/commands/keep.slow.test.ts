import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { keptTasks } from "../../src/commands/keep.ts";
import { kitchenModel, MENU, menu, RULES, rule, taskOn } from "../drafting/kit.ts";
import { MODEL, prepare } from "../library/kit.ts";
import { use } from "../support/model-server.ts";
import { repository } from "../support/repository.ts";

test("with no task file, a harm is blocked at its line, and the tasks can be kept", async () => {
  const tasks = [
    { ...taskOn("soup", "bowl"), files: [{ path: "order/note.txt", content: "- id: x\n" }] },
    taskOn("stew", "crock", { text: "crock" }),
    taskOn("rice", "basket"),
    taskOn("bread", "plate"),
  ];
  const model = await kitchenModel({ drafter: () => use("submit_tasks", { tasks }) });
  const repo = repository({ "regression-tax.yml": MODEL, ...menu() });
  expect((await repo.cli(["keep"])).status).toBe(2);
  repo.write(menu([RULES[0], "Guests never want stew.", RULES[1], rule("bread", "plate")]));
  const { status, report } = await repo.cli(["check", "--base", "main"], model.env);
  expect(status).toBe(1);
  expect(report.tasks).toMatchObject([{ outcome: "regression", cause: { file: MENU, line: 8 } }]);

  const { path, patch } = keptTasks(report);
  execFileSync("git", ["apply", "--cached"], { cwd: repo.root, input: patch });
  expect((await repo.cli(["keep"])).stdout).toContain(`Wrote ${path}`);
  expect(repo.git("diff", "--", path)).toBe("");

  // Neither the dropped rule nor the one that needs no skill is kept.
  repo.commit();
  repo.write(menu([]));
  const kept = (await prepare(repo)).tasks;
  const shapes = kept.map(({ prompt, start, files, checks: [{ kind, label }] }) => [
    prompt,
    start,
    [...files.keys()],
    kind,
    label,
  ]);
  expect(shapes.sort()).toEqual([
    ["Bring soup.", "menu", ["order/note.txt"], "judge", "Uses a bowl."],
    ["Bring stew.", "menu", [], "contains", "Uses a crock."],
  ]);
});
