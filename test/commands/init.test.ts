import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { kitchenModel, menu, rule } from "../drafting/kit.ts";
import { prepare, skillsIn, tasksFor } from "../library/kit.ts";
import { repository } from "../support/repository.ts";
import { shopFiles } from "../support/shop.ts";

const SCRIPTED = ["--model", "openai-compatible/scripted"];
const WORKFLOW = ".github/workflows/regression-tax.yml";
const textAt = (repo, file) => readFileSync(join(repo.root, file), "utf8");

test("init sets up a library with no key, and overwrites nothing", async () => {
  const { "regression-tax.yml": _, ...files } = shopFiles();
  const repo = repository(files);
  const first = await repo.cli(["init", ...SCRIPTED]);
  expect(first.status).toBe(0);
  expect(first.stdout).toMatch(/Found 2 skills and 5 tasks.*its body: +\d+ episodes/s);
  expect(first.stdout).toMatch(/Next:\n +1\. .*backtest.*\n.*doctor/);
  const { on, jobs } = parse(textAt(repo, WORKFLOW));
  expect(Object.keys(on)).toEqual(expect.arrayContaining(["pull_request", "issue_comment", "merge_group", "push"]));
  expect(jobs.gate.permissions).toMatchObject({ contents: "read", "pull-requests": "write", statuses: "write" });
  expect(jobs.gate.steps).toMatchObject([
    {
      uses: expect.stringMatching(/\/regression-tax@v\d/),
      env: { OPENAI_API_KEY: expect.stringMatching(/^\$\{\{ secrets\.OPENAI_API_KEY \}\}$/) },
    },
  ]);
  expect(JSON.parse(textAt(repo, "regression-tax.lock")).tasks).toHaveLength(5);
  expect((await prepare(repo)).config.model).toBe(SCRIPTED[1]);

  repo.commit({ [WORKFLOW]: "mine", "regression-tax.yml": "model: openai/mine\nsample: 2" });
  expect((await repo.cli(["init"])).stdout).toContain(`Kept ${WORKFLOW}`);
  expect(repo.git("status", "--short")).toBe("");
});

test.each([
  ["master", (repo) => repo.git("branch", "-m", "master")],
  [
    "trunk",
    (repo) => {
      repo.git("update-ref", "refs/remotes/origin/trunk", "HEAD");
      repo.git("remote", "add", "origin", "../elsewhere");
      repo.git("remote", "set-head", "origin", "trunk");
    },
  ],
])("the workflow records base on a default branch named %s", async (name, arrange) => {
  const repo = repository(shopFiles());
  arrange(repo);
  await repo.cli(["init"]);
  expect(textAt(repo, WORKFLOW)).toContain(`push: { branches: [${name}] }`);
});

test("init writes no second workflow beside the README's, and says how a config elsewhere is used", async () => {
  const repo = repository(
    shopFiles({ ".github/workflows/skills.yml": "jobs:\n  gate:\n    steps:\n      - uses: acme/regression-tax@v0\n" }),
  );
  const { stdout } = await repo.cli(["init", "--config", "billing/regression-tax.yml"]);
  expect(existsSync(join(repo.root, WORKFLOW))).toBe(false);
  expect(stdout).toContain("Kept .github/workflows/skills.yml");
  expect(stdout).toContain('with: { config: "billing/regression-tax.yml" }');
  expect(stdout).toContain("check --base HEAD --config billing/regression-tax.yml");
});

test("the workflow that init writes names a config elsewhere", async () => {
  const repo = repository(shopFiles());
  const { stdout } = await repo.cli(["init", "--config", "billing, eu/gate.yml"]);
  expect(parse(textAt(repo, WORKFLOW)).jobs.gate.steps[0].with).toMatchObject({ config: "billing, eu/gate.yml" });
  expect(stdout).not.toContain("with:");
});

test("with no tasks, init says that the model writes them, and what that costs", async () => {
  const repo = repository(skillsIn("skills/a"));
  const stdout = expect.stringMatching(/No tasks are needed.*its body: +[1-9]\d* episodes/s);
  expect(await repo.cli(["init"])).toMatchObject({ status: 0, stdout });
  expect(existsSync(join(repo.root, "regression-tax.lock"))).toBe(false);
});

test.each([
  [{ "README.md": "" }, [], "no SKILL.md"],
  [skillsIn("skills/a"), ["--model", "gpt"], "provider/model"],
  [skillsIn("skills/a"), ["--config", "../a.yml"], "outside the repository"],
  [skillsIn("skills/a"), ["--draft", "b"], 'no skill "b"'],
  [{ ...skillsIn("skills/a"), ".gitignore": "*.tasks.yml" }, ["--draft"], "Git ignores"],
  [skillsIn("skills/a"), ["--draft"], "ANTHROPIC_API_KEY"],
])("bad input writes nothing (%#)", async (files, args, message) => {
  const repo = repository(files);
  expect(await repo.cli(["init", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(repo.git("status", "--short")).toBe("");
});

test("drafted tasks are tried, and those that need the skill are kept where git sees them", async () => {
  const model = await kitchenModel();
  const repo = repository({
    ...menu([rule("soup", "bowl"), rule("bread", "plate")]),
    ...skillsIn("skills/mute", "skills/jam"),
    "skills/jam/evals/tasks.yml": tasksFor(["jam"]),
    ".gitignore": "/evals/\n",
  });
  const { status, stdout } = await repo.cli(["init", "--draft", ...SCRIPTED], model.env);
  expect(status).toBe(0);
  expect(stdout).toContain('Dropped "Bring bread.", since the agent passes its checks without');
  expect(stdout).toContain("mute: kept no task");
  expect(textAt(repo, "skill-tasks/menu.tasks.yml")).toMatch(/^# Model-written, by openai-compatible\/scripted/);

  repo.commit();
  repo.write(menu([]));
  const { tasks, notes } = await prepare(repo);
  const written = tasks.filter(({ id }) => id.startsWith("model-written/menu/"));
  expect(written.map(({ start, checks }) => [start, checks[0].label])).toEqual(
    expect.arrayContaining([
      ["menu", "Uses a bowl."],
      [undefined, "loads menu"],
    ]),
  );
  expect([written.length, notes]).toEqual([2, []]);
});
