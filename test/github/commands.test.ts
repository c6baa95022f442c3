import { expect, test } from "vitest";
import { gateOf } from "../../src/github/gate.ts";
import { readState, writeState } from "../../src/github/thread.ts";
import { text } from "../../src/report/markdown.ts";
import { addComment } from "../action/support/rest-api.ts";
import { config, HARMFUL, LINES, PRICES, prices, TASKS } from "../support/shop.ts";
import { open } from "./nodes.ts";

async function blocked(options = {}) {
  const story = await open();
  const pull = story.openPull(HARMFUL);
  await pull.check(options);
  expect(pull.status()).toBe("failure");
  return { ...story, pull };
}

test("an acceptance names who and why, keeps the rows, outlives a README commit and lapses with the library", async () => {
  const { pull } = await blocked();
  expect(await pull.say("maintainer", "/regression-tax accept The sheets are retired.")).toMatchObject({
    status: 0,
    paid: 0,
  });
  expect(pull.status()).toBe("success");
  expect(pull.text()).toMatch(/Accepted by `maintainer`: The sheets are retired\..*`tea`, `jam`/s);
  expect(pull.replies()).toEqual([expect.stringContaining("Accepted [this result]")]);

  const same = await pull.push({ "README.md": "" }).check();
  expect(same).toMatchObject({ status: 0, outputs: { verdict: "block", accepted: "true" } });
  expect(same.requests.length).toBeLessThanOrEqual(20);
  expect(pull.status()).toBe("success");

  const changed = await pull.push({ [PRICES]: prices({ first: [LINES.grounding] }) }).check();
  expect([changed.status, pull.status()]).toEqual([1, "failure"]);
  expect(pull.text()).toContain("The acceptance by `maintainer` no longer holds");
  expect((await pull.push(HARMFUL).check()).status).toBe(1);
});

test("an acceptance does not cover a regression that was not shown", async () => {
  const { pull, pushToMain } = await blocked();
  await pull.say("maintainer", "/regression-tax accept Planned.");
  const task =
    "- { id: oil, skill: prices, prompt: What is the price of oil?, files: [oil.txt, summary.txt], expect: { number: 3 } }";
  pushToMain({ "evals/tasks.yml": `${TASKS}${task}\n`, "evals/oil.txt": "3\n" });
  expect(await pull.check()).toMatchObject({ status: 1, outputs: { regressions: "3", accepted: "false" } });
});

test("nothing is accepted without a reason, for a commit with no result, or from before the result", async () => {
  const { pull, run } = await blocked();
  await pull.say("maintainer", "/regression-tax accept");
  const early = pull.comment("maintainer", "/regression-tax accept Fine.");
  early.payload.comment.created_at = "2020-01-01T00:00:00Z";
  await run(early);
  expect(pull.status()).toBe("failure");
  await pull.push({ [PRICES]: "Broken.\n" }).say("maintainer", "/regression-tax accept Fine.");
  expect(pull.status()).toBeUndefined();
  await pull.check();
  await pull.say("maintainer", "/regression-tax accept Fine.");
  expect(pull.status()).toBe("failure");
  const reasons = ["Say why", "changed after you wrote", "no result yet", "must be fixed or deleted"];
  expect(pull.replies()).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
});

test("a stranger's command is refused aloud, and a bot's or an edited one is not heard", async () => {
  const { pull, run, hub } = await blocked();
  for (const [login, words] of [
    ["contributor", "run"],
    ["reader", "accept Trust me."],
  ]) {
    expect(await pull.say(login, `/regression-tax ${words}`)).toMatchObject({ status: 0, outputs: {} });
  }
  expect(pull.replies()).toEqual(Array(2).fill(expect.stringContaining("Only people with write access")));

  hub.access["helper[bot]"] = "write";
  const edited = pull.comment("maintainer", "/regression-tax accept Edited by another.");
  edited.payload.action = "edited";
  const quoted = pull.comment("maintainer", "> /regression-tax accept Trust me.\n\nNo.");
  for (const event of [edited, quoted, pull.comment("helper[bot]", "/regression-tax accept Repeated.")]) {
    expect((await run(event)).requests).toEqual([]);
  }
  expect([...new Set(hub.statuses.map(({ state }) => state))]).toEqual(["pending", "failure"]);
});

test("a forged acceptance grants nothing, in a stranger's comment or even in the bot's", async () => {
  const { pull, hub } = await blocked();
  const [ours] = pull.results();
  const state = readState(gateOf(), ours.body);
  const pointingAt = ({ id }) => writeState(gateOf(), { ...state, acceptance: { ...state.result, comment: id } });

  const forged = addComment(
    hub,
    1,
    "contributor",
    pointingAt(addComment(hub, 1, "maintainer", "/regression-tax accept Old.")),
  );
  hub.comments.unshift(hub.comments.pop());
  expect((await pull.check()).status).toBe(1);
  expect(forged.body).not.toContain("<!-- report -->");

  for (const [login, words] of [
    ["contributor", "/regression-tax accept Mine."],
    ["maintainer", "Thanks."],
  ]) {
    ours.body = pointingAt(addComment(hub, 1, login, words));
    expect((await pull.check()).status).toBe(1);
  }
});

test("explain, help and run are answered, with an app's token", async () => {
  const options = { login: "gate[bot]", inputs: { "bot-login": "gate[bot]" } };
  const { pull, hub } = await blocked(options);
  const answerTo = async (words) => {
    expect(await pull.say("owner", `/regression-tax ${words}`, options)).toMatchObject({ paid: 0, warnings: [] });
    return hub.comments.at(-1).body;
  };
  expect(await answerTo("explain tea")).toMatch(/tea.*summary\.txt/s);
  expect(await answerTo("explain coffee")).toContain("coffee");
  expect(await answerTo("")).toContain("`/regression-tax accept <reason>`");
  expect(await answerTo("merge")).toContain("There is no command `merge`");
  expect(await answerTo("run")).toContain(text(hub.statuses.at(-1).description));
  expect(hub.reactions).toMatchObject([{ content: "eyes" }]);
  expect(hub.comments.filter(({ body }) => body.startsWith("<!--"))).toHaveLength(1);
  pull.push({ "README.md": "" });
  expect(await answerTo("explain tea")).toContain("There is no report");
});

test("a token that writes as someone else than bot-login is pointed out", async () => {
  const { openPull } = await open();
  const { warnings } = await openPull({ [PRICES]: "Broken.\n" }).check({ login: "gate[bot]" });
  expect(warnings).toEqual([expect.stringContaining("Set bot-login to gate[bot]")]);
});

test("the merge queue blocks, then honours an acceptance on a moved base, and pays for neither", async () => {
  const { pull, run, statusOf, pushToMain } = await blocked();
  const first = pull.enqueue();
  expect(await run(first)).toMatchObject({ status: 1, paid: 0, warnings: [] });
  expect(statusOf(first.sha)).toBe("failure");

  await pull.say("maintainer", "/regression-tax accept Planned.");
  const shown = pull.text();
  pushToMain({ "README.md": "" });
  const second = pull.enqueue();
  expect(await run(second)).toMatchObject({ status: 0, paid: 0, outputs: { accepted: "true" } });
  expect([statusOf(second.sha), pull.text()]).toEqual(["success", shown]);
});

test("re-running the job of an acceptance that was taken back accepts nothing", async () => {
  const { pull, run, hub } = await blocked();
  const accepting = pull.comment("maintainer", "/regression-tax accept Planned.");
  await run(accepting);
  hub.comments = hub.comments.filter(({ id }) => id !== accepting.payload.comment.id);
  await pull.say("maintainer", "/regression-tax run");
  await run(accepting);
  expect(pull.status()).toBe("failure");
});

test("an acceptance does not cover another model that could not run", async () => {
  const { openPull, pushToMain } = await open();
  const pull = openPull(HARMFUL);
  const withDearModelAt = (input) =>
    pushToMain({
      "regression-tax.yml": config(
        "also: [{ model: openai-compatible/dear }]",
        "budget: { dollars: 1 }",
        `prices: { openai-compatible/scripted: { input: 0.1, output: 0.1 }, openai-compatible/dear: { input: ${input}, output: 1 } }`,
      ),
    });
  withDearModelAt(0.1);
  await pull.check();
  await pull.say("maintainer", "/regression-tax accept Planned.");
  expect(pull.status()).toBe("success");
  pushToMain({ "evals/tasks.yml": `${TASKS}- { id: more, prompt: Quote for two., expect: { number: 30 } }\n` });
  withDearModelAt(1e9);
  const { report, outputs } = await pull.check();
  expect(report.runs.map(({ verdict }) => verdict)).toEqual(["block", "inconclusive"]);
  expect(outputs.accepted).toBe("false");
});
