import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { workflowText } from "../../src/github/workflow.ts";
import { prepare, skill, skillsIn, tasksFor } from "../library/kit.ts";
import { modelServer, say, use } from "../support/model-server.ts";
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
  expect(textAt(repo, WORKFLOW)).toBe(workflowText(SCRIPTED[1]));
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
  const repo = repository(shopFiles({ ".github/workflows/skills.yml": workflowText("openai/any") }));
  const { stdout } = await repo.cli(["init", "--config", "billing/regression-tax.yml"]);
  expect(existsSync(join(repo.root, WORKFLOW))).toBe(false);
  expect(stdout).toContain("Kept .github/workflows/skills.yml");
  expect(stdout).toContain('with: { config: "billing/regression-tax.yml" }');
  expect(stdout).toContain("check --base HEAD --config billing/regression-tax.yml");
});

test("the workflow that init writes names a config elsewhere", async () => {
  const repo = repository(shopFiles());
  const { stdout } = await repo.cli(["init", "--config", "billing, eu/gate.yml"]);
  expect(parse(textAt(repo, WORKFLOW)).jobs.gate.steps[0].with).toEqual({ config: "billing, eu/gate.yml" });
  expect(stdout).not.toContain("with:");
});

test("with no tasks, init says how to get some", async () => {
  const repo = repository(skillsIn("skills/a"));
  expect(await repo.cli(["init"])).toMatchObject({ status: 0, stdout: expect.stringContaining("init --draft") });
  expect(existsSync(join(repo.root, "regression-tax.lock"))).toBe(false);
});

test.each([
  [{ "README.md": "" }, [], "no SKILL.md"],
  [skillsIn("skills/a"), ["--model", "gpt"], "provider/model"],
  [skillsIn("skills/a"), ["--config", "../a.yml"], "outside the repository"],
  [skillsIn("skills/a"), ["--draft", "b"], 'no skill "b"'],
  [skillsIn("skills/a"), ["--draft"], "ANTHROPIC_API_KEY"],
])("bad input writes nothing (%#)", async (files, args, message) => {
  const repo = repository(files);
  expect(await repo.cli(["init", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(repo.git("status", "--short")).toBe("");
});

function author({ system, users, calls, tools }) {
  if (system.includes("You write test tasks")) {
    if (users[0].includes("Handles mute")) return say("I would rather not.");
    const tasks = ["Brew: good", "Brew: hopeless", "Unrelated"].map((prompt) => ({ prompt, checks: ["Says how."] }));
    return say(`Here:\n\`\`\`json\n${JSON.stringify({ tasks, nearMisses: ["Sell tea", "Brew beer"] })}\n\`\`\``);
  }
  if (tools.length === 0) return say(users[0].includes("hopeless") ? "1: FAIL - nothing" : '1: PASS - "Steep it."');
  return users[0].startsWith("Brew") && calls.length === 0 ? use("skill", { name: "tea" }) : say("Steep it.");
}

test("drafted tasks are tried, and those that work are kept as model-written", async () => {
  const model = await modelServer(author);
  const repo = repository({
    ...skillsIn("skills/tea", "skills/mute", "skills/jam"),
    "evals/tasks.yml": tasksFor(["jam"]),
  });
  const { status, stdout } = await repo.cli(["init", "--draft", ...SCRIPTED], model.env);
  expect(status).toBe(0);
  for (const line of [
    "2: The answer passed no check",
    "3: The agent did not load",
    "miss-2: The agent loaded",
    "mute: kept no task",
  ]) {
    expect(stdout).toContain(line);
  }
  expect(textAt(repo, "evals/tea.tasks.yml")).toMatch(/^# Model-written, by openai-compatible\/scripted/);

  repo.commit();
  repo.write({ "skills/tea/SKILL.md": skill("tea", "More.") });
  const { tasks, notes } = await prepare(repo);
  expect(tasks.map(({ id, checks }) => [id, checks.map(({ label }) => label)]).slice(1)).toEqual([
    ["model-written/tea/1", ["loads tea", "Says how."]],
    ["model-written/tea/near-miss-1", ["not: loads tea"]],
  ]);
  expect(notes).toEqual([]);
});
