import { expect, test, vi } from "vitest";
import { permissionsIn } from "../action/support/runner.ts";
import { refuse, say, use } from "../support/model-server.ts";
import { config, HARMFUL, HARMLESS, LINES, PRICES, prices, STOCK, shopkeeper, stock } from "../support/shop.ts";
import { open } from "./nodes.ts";

const BADGES = { inputs: { "badge-branch": "badges" }, permissions: permissionsIn("badges") };
const GAIN = { [STOCK]: stock({ lines: [LINES.gain] }) };

const BRIEF = { [PRICES]: prices({ second: ["Be brief."] }) };

/** The calls that had loaded the skill with that text. */
const withPrices = (requests, text) =>
  requests.filter(({ outputs }) =>
    outputs.some(
      (output) =>
        output.includes("Each item has a sheet.") &&
        [LINES.harmless, "Be brief."].every((line) => output.includes(line) === text.includes(line)),
    ),
  );

/** How many calls a pull request's run paid for on base, whose skill has that text. */
async function paidOnBase(model, pull, text) {
  const from = model.requests.length;
  await pull.check();
  return withPrices(model.requests.slice(from), text).length;
}

const published = (hub, name) => hub.repo.git("show", `badges:${name}`);
const historyIn = (hub) => JSON.parse(published(hub, "history.json")).entries;

test("a run on the default branch warms base for every pull request, and takes over a merged one's tape", async () => {
  const { openPull, run, event, pushToMain, model, hub } = await open();
  const askedBy = async (running) => {
    const from = model.requests.length;
    expect(await running()).toMatchObject({ status: 0, warnings: [] });
    return model.requests.slice(from);
  };
  // Calls' ids differ from run to run, so a call is known by what the model was shown.
  const shown = ({ system, users, outputs }) => JSON.stringify([system, users, outputs]);

  expect(withPrices(await askedBy(() => run(event("push", {}))), prices())).not.toEqual([]);
  const pull = openPull(HARMLESS);
  const ofPull = await askedBy(() => pull.check());
  expect(withPrices(ofPull, prices())).toEqual([]);

  const ofMerge = (await askedBy(() => run(pull.merge()))).map(shown);
  expect(ofPull.map(shown).filter((call) => ofMerge.includes(call))).toEqual([]);
  expect(await askedBy(() => run(pushToMain({ "README.md": "" })))).toEqual([]);
  expect(hub.statuses.filter(({ sha }) => sha !== pull.data.head.sha)).toEqual([]);
});

test("a tape from an earlier commit of a merged pull request, whose workflow nobody merged, is not taken over", async () => {
  const { openPull, run } = await open();
  const pull = openPull(HARMLESS);
  await pull.check();
  const { requests, status } = await run(pull.push({ "README.md": "" }).merge());
  expect(status).toBe(0);
  expect(requests.filter(({ template }) => template.endsWith("{archive_format}"))).toEqual([]);
});

test("badges and their history are published, once for each result", async () => {
  const { run, event, pushToMain, hub } = await open();
  expect(await run(event("push", {}), BADGES)).toMatchObject({ status: 0, warnings: [], outputs: { net: "1" } });
  const tip = hub.repo.git("rev-parse", "badges");
  expect(await run(event("schedule", { schedule: "17 4 * * 1" }), BADGES)).toMatchObject({ status: 0, paid: 0 });
  expect(hub.repo.git("rev-parse", "badges")).toBe(tip);

  pushToMain({ ...HARMFUL, ...GAIN });
  expect((await run(event("workflow_dispatch", {}), BADGES)).status).toBe(0);
  expect(historyIn(hub).map(({ net, tax }) => [net, tax])).toEqual([
    [1, 0],
    [0, 1],
  ]);
  expect(JSON.parse(published(hub, "tax.json"))).toEqual({
    schemaVersion: 1,
    label: "regression tax",
    message: "100%",
    color: "red",
  });
  expect(published(hub, "net-gain.svg")).toContain("<title>net gain: 0</title>");
  expect(published(hub, "history.svg")).toContain("Regression tax");
});

test("two runs at once lose no entry, and the later commit gives the badge", async () => {
  const { run, event, pushToMain, hub } = await open();
  await run(event("push", {}), BADGES);
  const older = pushToMain(HARMFUL);
  vi.stubEnv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z");
  const newer = pushToMain({ ...HARMLESS, ...GAIN });
  vi.unstubAllEnvs();

  // The newer commit is published between the older one's reading of the branch and its writing.
  hub.intercept = async ({ method }) => {
    if (method !== "PATCH") return;
    hub.intercept = undefined;
    await run(newer, BADGES);
  };
  expect((await run(older, BADGES)).status).toBe(0);
  expect(
    historyIn(hub)
      .map(({ commit }) => commit)
      .slice(1),
  ).toEqual([older.sha, newer.sha]);
  expect(JSON.parse(published(hub, "net-gain.json")).message).toBe("+2");
});

test("no badge comes from another branch or from an unfinished run", async () => {
  const { run, event, hub, model } = await open();
  const ref = "refs/heads/other";
  expect(await run(event("push", {}, { ref }), BADGES)).toMatchObject({ status: 0, paid: 0, requests: [] });
  expect(await run(event("workflow_dispatch", {}, { ref }), BADGES)).toMatchObject({
    status: 0,
    outputs: { net: "1" },
  });
  model.script = () => refuse(429, { type: "insufficient_quota" });
  expect((await run(event("push", {}), BADGES)).status).toBe(1);
  expect(hub.repo.git("branch", "--list", "badges")).toBe("");
});

test("badges that cannot be published fail the job, which keeps its summary and the history", async () => {
  const { run, event, hub } = await open();
  const denied = await run(event("push", {}), { inputs: BADGES.inputs });
  expect(denied).toMatchObject({ status: 1, summary: expect.stringContaining("Net gain +1") });
  expect(denied.log).toContain('The token needs "contents: write"');

  const later = '{ "version": 2, "entries": [] }';
  hub.repo.git("branch", "badges", hub.repo.commit({ "history.json": later }));
  expect(await run(event("push", {}), BADGES)).toMatchObject({
    status: 1,
    log: expect.stringContaining("history.json:1"),
  });
  expect(published(hub, "history.json")).toBe(later);
});

test.each([
  ["no tasks", { "evals/tasks.yml": null, "regression-tax.yml": "model: openai-compatible/scripted\n" }],
  [
    "only tasks about loading",
    { "evals/tasks.yml": "- { id: a, prompt: The price of tea?, expect: { loads: prices } }" },
  ],
])("a default branch with %s stays green, and gets no badge", async (_, files) => {
  const { run, pushToMain, hub } = await open();
  const push = pushToMain(files);
  for (const options of [BADGES, { inputs: { shard: "1/2" } }]) {
    const { status, paid, outputs, log } = await run(push, options);
    expect([status, paid, outputs]).toEqual([0, 0, {}]);
    expect(log).toContain("Nothing was measured");
  }
  expect(hub.repo.git("branch", "--list", "badges")).toBe("");
});

test("skills that call a program which the sandbox lacks leave the default branch green, and a missing key does not", async () => {
  const { run, event, model } = await open();
  expect((await run(event("push", {}), { secrets: {} })).status).toBe(1);
  model.script = (request) => {
    const { calls, users } = request;
    if (!users[0].includes("price") || calls[0]?.name !== "skill") return shopkeeper(request);
    return calls.length === 1 ? use("bash", { command: "ffmpeg -i price.mp4" }) : say("I cannot tell.");
  };
  expect(await run(event("push", {}))).toMatchObject({
    status: 0,
    outputs: { verdict: "inconclusive" },
    warnings: [expect.stringContaining("ffmpeg")],
  });
});

test("an audit that finds the library harmful offers no acceptance", async () => {
  const { run, pushToMain } = await open();
  const { status, summary } = await run(pushToMain(HARMFUL));
  expect([status, summary]).toEqual([0, expect.stringContaining("Net gain −1")]);
  expect(summary).not.toContain("accept");
});

test("a task outside the pinned sample is paid for on base once, by the first merged pull request that needs it", async () => {
  const { openPull, run, event, model } = await open({ files: { "regression-tax.yml": config("sample: 1") } });
  await run(event("push", {}));
  const first = openPull(HARMLESS);
  expect(await paidOnBase(model, first, prices())).toBeGreaterThan(0);
  await run(first.merge());
  expect(await paidOnBase(model, openPull(BRIEF), HARMLESS[PRICES])).toBe(0);
});

test("of two pushes whose runs overlap, the one that ends last keeps the other's tape too", async () => {
  const { openPull, run, pushToMain, hub, model } = await open({
    files: { "regression-tax.yml": config("sample: 1") },
  });
  const pull = openPull(HARMLESS);
  await pull.check();
  await run(pull.merge());

  // The first run's cache arrives once the second has looked for one.
  const entry = Object.assign(hub.caches.at(-1), { done: false });
  let lookups = 0;
  hub.delayResults = (path) => {
    if (path.endsWith("GetCacheEntryDownloadURL") && ++lookups === 2) entry.done = true;
  };
  await run(pushToMain(GAIN));

  expect(await paidOnBase(model, openPull(BRIEF), HARMLESS[PRICES])).toBe(0);
});
