import { expect, test, vi } from "vitest";
import { isDiagnosis } from "../action/support/story.ts";
import { refuse } from "../support/model-server.ts";
import { HARMFUL, PRICES, shopkeeper } from "../support/shop.ts";
import { open } from "./nodes.ts";

const STILL_LOOKING = "still looking for the causes";
const CULPRIT = /SKILL\.md:9/;
const until = (condition) => vi.waitUntil(condition, 80_000);

/** A harmful pull request whose run has its verdict, and waits in its diagnosis. */
async function diagnosing(options = {}) {
  const story = await open();
  const pull = story.openPull(HARMFUL);
  const { release } = story.holdModel({ only: isDiagnosis });
  const stop = {};
  const cancel = new Promise((resolve) => Object.assign(stop, { cancel: resolve }));
  const running = pull.check({ ...options, cancel });
  await until(() => pull.status() === "failure");
  expect(pull.text()).toContain(STILL_LOOKING);
  expect(pull.text()).not.toMatch(CULPRIT);
  return { ...story, ...stop, pull, running, release };
}

test("the status and the comment come before the causes, which are then added", async () => {
  const { pull, running, release, hub } = await diagnosing({ inputs: { "progress-seconds": 0.2 } });
  expect(hub.lineComments).toEqual([]);
  release();
  expect(await running).toMatchObject({ status: 1, warnings: [] });
  expect(hub.comments).toMatchObject([{ body: expect.stringMatching(CULPRIT) }]);
  expect(pull.text()).not.toContain("⏳");
  expect([pull.status(), hub.lineComments]).toMatchObject(["failure", [{ path: PRICES }]]);
});

test("a block can be accepted and queued during diagnosis, and stays accepted", async () => {
  const { pull, running, release, run, hub, statusOf } = await diagnosing();
  await pull.say("maintainer", "/regression-tax accept Planned.");
  expect([pull.status(), pull.text()]).toEqual(["success", expect.stringContaining(STILL_LOOKING)]);

  await until(() => hub.artifacts.some(({ name, id }) => name.includes("-tape-") && hub.blobs.has(id)));
  const queued = pull.enqueue();
  const inQueue = await run(queued, { cancel: until(() => statusOf(queued.sha) === "success") });
  expect([inQueue.paid, statusOf(queued.sha)]).toEqual([0, "success"]);

  release();
  expect(await running).toMatchObject({ status: 0, outputs: { accepted: "true" } });
  expect([pull.status(), pull.text()]).toEqual(["success", expect.stringMatching(/Accepted by.*SKILL\.md:9/s)]);
});

test("the verdict stands when the job is cancelled during diagnosis, and a command finds the causes", async () => {
  const { pull, running, cancel, model } = await diagnosing();
  cancel();
  expect((await running).warnings).toEqual([]);
  expect([pull.status(), pull.text()]).toEqual(["failure", expect.stringContaining("The verdict stands")]);
  expect(pull.text()).not.toContain(STILL_LOOKING);

  model.script = shopkeeper;
  await pull.say("maintainer", "/regression-tax run");
  expect(pull.text()).toMatch(CULPRIT);
});

test("causes that arrive after a newer commit's result leave that result alone", async () => {
  const { pull, running, release, hub } = await diagnosing();
  await pull.push({ "README.md": "" }, { force: true }).check();
  const newer = pull.text();
  release();
  await running;
  expect([pull.status(), pull.text(), hub.lineComments]).toEqual(["success", newer, []]);
});

test("a key that is refused during diagnosis leaves the block, which can be accepted", async () => {
  const { openPull } = await open({ script: (request) => (isDiagnosis(request) ? refuse(401) : shopkeeper(request)) });
  const pull = openPull(HARMFUL);
  expect(await pull.check()).toMatchObject({ status: 1, outputs: { verdict: "block" } });
  await pull.say("maintainer", "/regression-tax accept Planned.");
  expect(pull.status()).toBe("success");
});
