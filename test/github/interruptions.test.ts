import { expect, test, vi } from "vitest";
import { BOT } from "../action/support/hub.ts";
import { addComment, refusal } from "../action/support/rest-api.ts";
import { config, HARMFUL, HARMLESS, PRICES, shopkeeper } from "../support/shop.ts";
import { open } from "./nodes.ts";

const BROKEN = { [PRICES]: "No front matter.\n" };
const isStatus = ({ method, template }) => method === "POST" && template.endsWith("/statuses/{sha}");

test.each([
  ["a push", (pull) => pull.event()],
  ["a command", (pull) => pull.comment("maintainer", "/regression-tax run")],
])("a cancelled run of %s says so, and the next one replays what it paid for", async (_, occasion) => {
  // One call at a time, so that every reply is on the tape when the next call is held.
  const files = { "regression-tax.yml": config("concurrency: 1") };
  const { openPull, holdModel, run, model } = await open({ files });
  const pull = openPull(HARMLESS);
  const hold = holdModel({ after: 15 });
  const cancel = hold.reached.then(() => vi.waitUntil(() => pull.text()?.includes("⏳"), 60_000));
  const cancelled = await run(occasion(pull), { cancel, inputs: { "progress-seconds": 0.2 } });
  expect([pull.status(), cancelled.warnings]).toEqual(["error", []]);
  expect(pull.text()).toMatch(/^(?!.*⏳).*stopped before it had a verdict/s);

  model.script = shopkeeper;
  const { paid } = await pull.check();
  const uninterrupted = await (await open({ files })).openPull(HARMLESS).check();
  expect([pull.status(), paid]).toEqual(["success", uninterrupted.paid - cancelled.paid]);
});

test("a cancelled run leaves no status pending in the queue, and keeps the default branch's tape", async () => {
  const { openPull, holdModel, run, event, statusOf, hub } = await open();
  const queued = openPull(HARMLESS).enqueue();
  await run(queued, { cancel: holdModel().reached });
  expect(statusOf(queued.sha)).toBe("error");
  await run(event("push", {}), { cancel: holdModel({ after: 60 }).reached });
  expect(hub.caches).toMatchObject([{ ref: "refs/heads/main", done: true }]);
});

test("a run that is cancelled before the cache has arrived does not put a part of the tape in its place", async () => {
  const { openPull, run, event, hub } = await open();
  await run(event("push", {}));
  const pull = openPull(HARMLESS);
  await pull.check();
  const caches = hub.caches.length;
  hub.delayResults = (path) => path.endsWith("GetCacheEntryDownloadURL") && new Promise(() => {});
  const fetched = new Promise((resolve) => {
    hub.intercept = ({ template }) => void (template.endsWith("{archive_format}") && setTimeout(resolve, 1000));
  });
  await run(pull.merge(), { cancel: fetched });
  expect(hub.caches).toHaveLength(caches);
});

test("a cancelled run leaves the result of another run on the same commit alone", async () => {
  const { openPull, holdModel, model } = await open();
  const pull = openPull(HARMLESS);
  const other = holdModel().reached.then(() => {
    model.script = shopkeeper;
    return pull.check();
  });
  await pull.check({ cancel: other });
  expect(pull.status()).toBe("success");
  expect(pull.text()).not.toContain("stopped");
});

test("a run whose pending status arrives after a later run's result puts that result back", async () => {
  const { openPull, hub } = await open();
  const pull = openPull(BROKEN);
  hub.intercept = async (call) => {
    if (!isStatus(call)) return;
    hub.intercept = undefined;
    await pull.check();
  };
  await pull.check();
  expect(pull.status()).toBe("failure");
});

test("re-running a job from before a change of base judges against today's base", async () => {
  const { openPull, run, hub } = await open();
  hub.repo.git("branch", "next");
  const pull = openPull(BROKEN, { base: "next" });
  const old = pull.event();
  pull.data.base.ref = "main";
  await run(old);
  expect(pull.status()).toBe("failure");
});

test("a change of base during a run gives an error, and not the old base's pass", async () => {
  const { openPull, holdModel, hub } = await open();
  hub.repo.git("branch", "next");
  const pull = openPull(HARMLESS, { fork: true });
  const hold = holdModel();
  const running = pull.say("maintainer", `/regression-tax run ${pull.data.head.sha}`);
  await hold.reached;
  pull.data.base.ref = "next";
  hold.release();
  expect([(await running).status, pull.status()]).toEqual([1, "error"]);
});

test("a job that starts after its pull request was merged does not judge the later commits in reverse", async () => {
  const { openPull, run, pushToMain, hub } = await open({ files: HARMFUL });
  const pull = openPull({ "README.md": "" });
  const late = pull.event();
  pull.merge(pull.data.head.sha);
  pushToMain(HARMLESS);
  expect(await run(late)).toMatchObject({ status: 0, paid: 0 });
  expect([...hub.statuses, ...hub.comments]).toEqual([]);
});

test("a job that cannot replace its pending status fails", async () => {
  const { openPull, hub } = await open();
  hub.intercept = (call) =>
    isStatus(call) && call.body.state !== "pending" ? refusal(401, "Bad credentials") : undefined;
  expect(await openPull({ "README.md": "" }).check()).toMatchObject({
    status: 1,
    log: expect.stringContaining("is still pending"),
  });
});

test("where two runs at once each made a comment, the next keeps one", async () => {
  const { openPull, hub } = await open();
  const pull = openPull(BROKEN);
  await pull.check();
  addComment(hub, 1, BOT, pull.text());
  await pull.push({ "README.md": "" }, { force: true }).check();
  expect(pull.results()).toMatchObject([{ body: expect.stringContaining("### ✅") }]);
});

test("the post step of a job that was cancelled at its start runs no gate", async () => {
  const { openPull, run } = await open();
  const pull = openPull(HARMLESS);
  const { paid } = await run(pull.event(), { cancel: Promise.resolve() });
  expect([paid, pull.status(), pull.text()]).toEqual([0, undefined, undefined]);
});
