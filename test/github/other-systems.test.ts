import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PERMISSIONS } from "../action/support/runner.ts";
import { isDiagnosis } from "../action/support/story.ts";
import { runCli, temporaryFolder } from "../support/repository.ts";
import { HARMFUL, HARMLESS } from "../support/shop.ts";
import { open } from "./nodes.ts";

/** A CI system with a shallow clone and a machine user's token, beside an Enterprise Server. */
async function otherSystem({ login = "ci-account" } = {}) {
  const story = await open({ enterprise: true });
  const { hub, model } = story;
  hub.tokens.set("ci-token", { login, permissions: PERMISSIONS });
  const clone = temporaryFolder();
  execFileSync("git", ["clone", "-q", "--depth=1", `file://${hub.repo.root}`, clone]);
  const address = ["--repo", "example/skills", "--pull-request", "1", "--server-url", hub.serverUrl];
  const cli = (...args) => runCli(clone, ["github", ...address, ...args], { ...model.env, GITHUB_TOKEN: "ci-token" });
  return { ...story, cli, clone };
}

test("the CLI keeps the same comment and status up to date, and posts the verdict before its causes", async () => {
  const { cli, openPull, hub, holdModel } = await otherSystem();
  const pull = openPull(HARMFUL);
  const { release } = holdModel({ only: isDiagnosis });
  const running = cli();
  await vi.waitUntil(() => pull.status() === "failure", 80_000);
  release();
  const { status, read, stderr } = await running;
  expect([status, pull.status(), stderr]).toEqual([1, "failure", ""]);
  expect(hub.comments).toMatchObject([
    { user: { login: "ci-account" }, body: expect.stringContaining(read("comment.md")) },
  ]);
  expect(hub.comments[0].body).not.toContain("/regression-tax accept");

  pull.push(HARMLESS);
  expect([(await cli()).status, pull.status(), hub.comments.length]).toEqual([0, "success", 1]);

  pull.merge();
  expect(await cli()).toMatchObject({ status: 2, stderr: expect.stringContaining("is closed") });
});

test("the CLI pays for a fork only with --approve, and asks whom an app's token writes as", async () => {
  const { cli, openPull, model } = await otherSystem({ login: "gate[bot]" });
  const pull = openPull(HARMLESS, { fork: true });
  expect(await cli()).toMatchObject({ status: 2, stderr: expect.stringContaining("--bot-login") });
  expect((await cli("--bot-login", "gate[bot]")).status).toBe(3);
  expect(model.requests).toEqual([]);
  expect((await cli("--bot-login", "gate[bot]", "--approve", pull.data.head.sha)).status).toBe(0);
});

test("the CLI refuses a checkout that tracks a tape, whatever the pull request's head is", async () => {
  const { cli, openPull, clone, hub } = await otherSystem();
  openPull(HARMLESS);
  mkdirSync(join(clone, ".regression-tax/tape"), { recursive: true });
  writeFileSync(join(clone, ".regression-tax/tape/mine.jsonl"), "");
  execFileSync("git", ["add", "."], { cwd: clone });
  expect(await cli()).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be trusted") });
  expect(hub.statuses).toEqual([]);
});

test("the Action gates on Enterprise Server, which has none of these artifacts", async () => {
  const { openPull } = await open({ enterprise: true });
  const pull = openPull(HARMFUL);
  const { status, outputs } = await pull.check();
  expect([status, pull.status(), outputs["report-url"]]).toEqual([1, "failure", ""]);
  expect(pull.text()).toMatch(/### ❌.*\[Job log\]/s);
});
