import { expect, test } from "vitest";
import { FORK } from "../action/support/hub.ts";
import { permissionsIn } from "../action/support/runner.ts";
import { config, HARMFUL, HARMLESS, PRICES } from "../support/shop.ts";
import { open } from "./nodes.ts";

const FOLLOW_UP = { permissions: permissionsIn("forks") };

test("a fork is no pass until a maintainer names its commit, and a force-push needs a new approval", async () => {
  const { openPull, run, hub } = await open();
  const pull = openPull(HARMLESS, { fork: true });
  const read = pull.data.head.sha;

  const own = await pull.check();
  expect(own).toMatchObject({ status: 1, outputs: { verdict: "inconclusive" } });
  expect(own.summary).toContain(`\`/regression-tax run ${read}\``);
  expect(hub.statuses).toEqual([]);

  // The key is at hand here, and must not be used.
  expect(await run(pull.completed(), FOLLOW_UP)).toMatchObject({ paid: 0, warnings: [] });
  expect(pull.text()).toContain(`\`/regression-tax run ${read}\``);
  expect(pull.status()).toBe("error");

  for (const named of ["", read.slice(0, 12)]) {
    expect((await pull.say("maintainer", `/regression-tax run ${named}`)).paid).toBe(0);
    expect(pull.replies().at(-1)).toContain("needs the full hash");
  }
  expect(await pull.say("maintainer", `/regression-tax run ${read}`)).toMatchObject({ status: 0, warnings: [] });
  expect(pull.status()).toBe("success");
  expect((await pull.say("maintainer", `/regression-tax run ${read}`)).paid).toBe(0);

  // Neither of these takes back what the maintainer's run found.
  expect((await pull.check()).status).toBe(0);
  await run(pull.completed(), FOLLOW_UP);
  expect(pull.status()).toBe("success");

  pull.push(HARMFUL, { force: true });
  expect((await pull.check()).status).toBe(1);
  expect((await pull.say("maintainer", `/regression-tax run ${read}`)).paid).toBe(0);
  expect(pull.replies().at(-1)).toContain("is not this pull request's latest commit");
  expect(pull.status()).toBeUndefined();

  await pull.say("maintainer", `/regression-tax run ${pull.data.head.sha}`);
  expect(pull.status()).toBe("failure");
  expect(hub.checks).toMatchObject([
    { head_sha: pull.data.head.sha, output: { annotations: [{ path: PRICES, start_line: 9 }] } },
  ]);
  expect(hub.caches).toEqual([]);
});

test("the free checks decide on a fork where they can", async () => {
  const { openPull, run } = await open();
  const pull = openPull({ "README.md": "" }, { fork: true });
  await run(pull.completed(), FOLLOW_UP);
  expect(pull.status()).toBe("success");

  const own = await pull.push({ [PRICES]: "Broken.\n" }).check();
  expect(own).toMatchObject({ status: 1, outputs: { verdict: "block" } });
  expect(own.log).toMatch(/^::error .*file=skills\/prices\/SKILL\.md/m);
});

test.each([
  ["its pull request", { event: "pull_request", head_repository_id: FORK.id }],
  ["a review, said to be of this repository", { event: "pull_request_review" }],
])("a tape or a report from a fork's run on %s is never used", async (_, origin) => {
  const { openPull, hub, run } = await open();
  const pull = openPull(HARMLESS, { fork: true });
  const approval = `/regression-tax run ${pull.data.head.sha}`;
  const { paid } = await pull.say("maintainer", approval);
  // The same artifacts, as the fork's workflow could upload them.
  const disown = () => {
    for (const { workflow_run } of hub.artifacts) Object.assign(workflow_run, origin, { head_sha: pull.data.head.sha });
  };
  disown();
  await pull.say("maintainer", "/regression-tax explain tea");
  expect(pull.replies().at(-1)).toContain("There is no report");
  expect((await pull.say("maintainer", approval)).paid).toBe(paid);
  disown();
  const { requests } = await run(pull.merge());
  expect(requests.filter(({ template }) => template.endsWith("{archive_format}"))).toEqual([]);
});

test("a fork cannot supply the config, or bring a tape", async () => {
  const { openPull, pushToMain } = await open();
  const taped = openPull({ ...HARMLESS, ".regression-tax/tape/mine.jsonl": "" }, { fork: true });
  pushToMain({ "regression-tax.yml": null });
  const configured = openPull({ ...HARMLESS, "regression-tax.yml": config() }, { fork: true });
  const approve = (pull) => pull.say("maintainer", `/regression-tax run ${pull.data.head.sha}`);

  expect(await approve(configured)).toMatchObject({ status: 1, paid: 0 });
  expect(configured.text()).toContain("A fork cannot supply regression-tax.yml");
  pushToMain({ "regression-tax.yml": config() });
  expect(await approve(taped)).toMatchObject({ status: 1, paid: 0 });
  expect(taped.text()).toContain("a committed tape cannot be trusted");
});

test("a run with no secrets, as Dependabot's, is no pass and says how to start one", async () => {
  const { openPull } = await open();
  const pull = openPull(HARMLESS);
  expect(await pull.check({ secrets: {} })).toMatchObject({ status: 1, outputs: { verdict: "inconclusive" } });
  expect(pull.status()).toBe("error");
  const [, command] = /comments `(.*?)`/.exec(pull.text());
  await pull.say("maintainer", command);
  expect(pull.status()).toBe("success");
});

test("under pull_request_target a fork gets only the free checks, and no run writes the default branch's cache", async () => {
  const { openPull, run, event, hub } = await open();
  const target = ({ data }) => event("pull_request_target", { pull_request: data });
  const fork = openPull(HARMLESS, { fork: true });
  expect([(await run(target(fork))).paid, fork.status()]).toEqual([0, "error"]);

  const own = openPull(HARMFUL);
  expect(await run(target(own))).toMatchObject({ status: 1, warnings: [] });
  expect([hub.caches, hub.checks]).toMatchObject([[], [{ head_sha: own.data.head.sha }]]);
});
