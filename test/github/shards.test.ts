import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { permissionsIn } from "../action/support/runner.ts";
import { say } from "../support/model-server.ts";
import { config, HARMFUL, HARMLESS, PRICES, prices, shopkeeper, TASKS } from "../support/shop.ts";
import { open } from "./nodes.ts";

const permissions = permissionsIn("shards", "shard");

const goods = ["oil", "rice", "salt", "soap", "milk", "flour"];
const LARGER = {
  "evals/tasks.yml": goods.reduce(
    (tasks, good) =>
      `${tasks}- { id: ${good}, skill: prices, prompt: What is the price of ${good}?, files: [${good}.txt, summary.txt], expect: { number: 3 } }\n`,
    TASKS,
  ),
  ...Object.fromEntries(goods.map((good) => [`evals/${good}.txt`, "3\n"])),
};

async function runShards({ run }, event, indexes) {
  let paid = 0;
  for (const index of indexes) {
    const shard = await run(event, { inputs: { shard: `${index}/4` }, permissions });
    expect(shard).toMatchObject({ status: 0, warnings: [] });
    expect(shard.outputs).toEqual({});
    paid += shard.paid;
  }
  return paid;
}

test("four shards with one lost give one machine's report, at little more than its cost", async () => {
  const alone = await (await open({ files: LARGER })).openPull(HARMFUL).check();
  const story = await open({ files: LARGER });
  const pull = story.openPull(HARMFUL);
  const event = pull.event();
  const paid = await runShards(story, event, [1, 2, 4]);
  expect([...story.hub.comments, ...story.hub.statuses]).toEqual([]);

  const joined = await story.run(event, { inputs: { shards: 4 } });
  expect(joined).toMatchObject({ status: 1, warnings: [] });
  expect(joined.report.tasks).toEqual(alone.report.tasks);
  expect(pull.text()).toContain("Shard 3/4 did not finish");
  expect(joined.report.cost.paidCalls).toBe(paid + joined.paid);
  expect(paid + joined.paid).toBeLessThan(1.5 * alone.paid);
});

test("on 40 noisy tasks the shards give one machine's findings, and do most of the work", async () => {
  const tasks = Array.from(
    { length: 40 },
    (_, index) => `- { id: t${index}, prompt: Q ${index}, expect: { number: 1 } }`,
  );
  async function start() {
    const story = await open({
      files: { "evals/tasks.yml": tasks.join("\n"), "regression-tax.yml": config("budget: { diagnosis: 0 }") },
    });
    // Each trial has a nonce, so this is chance that gives the same reply to the same request.
    story.model.script = ({ system, users: [prompt] }) => {
      const index = Number(prompt.slice(2));
      const usual = index % 3 === 0 ? 0.7 : 0.97;
      const odds = system.includes("cheap") && index % 8 === 0 ? 0.05 : usual;
      return say(
        createHash("sha256")
          .update(system + prompt)
          .digest()[0] <
          256 * odds
          ? "1"
          : "0",
      );
    };
    return {
      ...story,
      event: story.openPull({ [PRICES]: prices({ description: "Looks up a cheap price." }) }).event(),
    };
  }
  const [one, many] = [await start(), await start()];
  const alone = await one.run(one.event);
  const paid = await runShards(many, many.event, [1, 2, 3, 4]);
  const joined = await many.run(many.event, { inputs: { shards: 4 } });
  // Diagnosis may not pay here, and the shards' tapes can let it replay more.
  const findingsOf = ({ report }) => report.tasks.map(({ cause, ...finding }) => finding);
  expect(findingsOf(joined)).toEqual(findingsOf(alone));
  expect(paid + joined.paid).toBeLessThan(1.5 * alone.paid);
  expect(joined.paid).toBeLessThan(paid);
});

test("with every shard in, the last job needs no key, and a second attempt of the run is free", async () => {
  const story = await open({ files: LARGER });
  const event = story.openPull(HARMLESS).event();
  await runShards(story, event, [1, 2, 3, 4]);
  const last = { inputs: { shards: 4 }, secrets: {} };
  expect(await story.run(event, last)).toMatchObject({ status: 0, report: { verdict: "pass", notes: [] } });
  expect(await runShards(story, event, [2])).toBe(0);
  expect(await story.run(event, last)).toMatchObject({ status: 0, warnings: [] });
});

test("the shards and the last job share one budget, and what it cannot make up is no pass", async () => {
  const whole = await (await open({ files: LARGER })).openPull(HARMLESS).check();
  const tokens = Math.round(0.6 * whole.report.cost.tokens);
  const story = await open({ files: { ...LARGER, "regression-tax.yml": config(`budget: { tokens: ${tokens} }`) } });
  const pull = story.openPull(HARMLESS);
  const event = pull.event();
  await runShards(story, event, [1, 2]);
  const { status, report } = await story.run(event, { inputs: { shards: 4 } });
  expect([status, report.verdict]).toEqual([1, "inconclusive"]);
  expect(report.cost.tokens).toBeLessThanOrEqual(tokens);
  expect(pull.text()).toContain("Shard 3/4, 4/4 did not finish");
});

/** One call at a time, so that every reply is on the tape when the next call is held. */
const ONE_AT_A_TIME = { ...LARGER, "regression-tax.yml": config("concurrency: 1") };
const comment = (pull) => pull.comment("maintainer", "/regression-tax run");

async function cancelSecondShard(story, event) {
  const cancel = story.holdModel({ after: 10 }).reached;
  const shard = await story.run(event, { inputs: { shard: "2/4" }, permissions, cancel });
  expect(shard).toMatchObject({ paid: 10, warnings: [] });
  story.model.script = shopkeeper;
}

const paidTwice = ({ requests }) => requests.length - new Set(requests.map(({ body }) => JSON.stringify(body))).size;

test.each([
  ["a push", (pull) => pull.event(), (pull) => pull.push({ "README.md": "" }).event()],
  ["a command", comment, comment],
])("after a cancelled run of %s, shards replay what they paid for, finished or not", async (_, occasion, next) => {
  const story = await open({ files: ONE_AT_A_TIME });
  const pull = story.openPull(HARMLESS);
  const event = occasion(pull);
  await runShards(story, event, [1]);
  await cancelSecondShard(story, event);
  expect([...story.hub.statuses, ...pull.results()]).toEqual([]);

  expect(await runShards(story, next(pull), [1, 2])).toBeGreaterThan(0);
  expect(paidTwice(story.model)).toBe(0);
});

test("the last job replays what a shard paid for before it timed out", async () => {
  const story = await open({ files: ONE_AT_A_TIME });
  const event = story.openPull(HARMLESS).event();
  await cancelSecondShard(story, event);
  expect(await story.run(event, { inputs: { shards: 4 } })).toMatchObject({ status: 0, warnings: [] });
  expect(paidTwice(story.model)).toBe(0);
});

test("a shard pays for a fork only when a maintainer has named the commit", async () => {
  const story = await open();
  const pull = story.openPull(HARMLESS, { fork: true });
  const approval = `/regression-tax run ${pull.data.head.sha}`;
  for (const event of [pull.event(), pull.comment("contributor", approval)]) {
    expect(await runShards(story, event, [1])).toBe(0);
  }
  expect(await runShards(story, pull.comment("maintainer", approval), [1])).toBeGreaterThan(0);
  expect(pull.replies()).toEqual([]);
});
