import { execFileSync } from "node:child_process";
import markdown from "markdown-it";
import { expect, test, vi } from "vitest";
import { gateStories } from "../action/support/gate-stories.ts";
import { BOT } from "../action/support/hub.ts";
import { addComment, refusal } from "../action/support/rest-api.ts";
import { refuse, say } from "../support/model-server.ts";
import {
  config,
  HARMFUL,
  HARMLESS,
  LINES,
  PRICES,
  prices,
  STOCK,
  shopFiles,
  shopkeeper,
  skillFile,
  stock,
} from "../support/shop.ts";
import { onBothNodes, open } from "./nodes.ts";

onBothNodes(gateStories);

const BROKEN = { [PRICES]: "No front matter.\n" };

test("a README commit after a regression is still blocked, for free, and repeats no suggestion", async () => {
  const { openPull, hub } = await open();
  const pull = openPull(HARMFUL);
  const first = await pull.check();
  expect(hub.lineComments).toMatchObject([
    { path: PRICES, line: 9, body: expect.stringMatching(/```suggestion\n```$/) },
  ]);
  const page = hub.artifacts.find(({ name }) => name.endsWith(".html"));
  expect(hub.blobs.get(page.id).toString()).toMatch(/^<!doctype html>/i);
  expect(first.outputs["report-url"]).toMatch(new RegExp(`/actions/runs/\\d+/artifacts/${page.id}$`));
  expect(pull.text()).toContain(`[Full report](${first.outputs["report-url"]})`);

  const second = await pull.push({ "README.md": "Skills.\n" }).check();
  expect(second).toMatchObject({ status: 1, paid: 0, warnings: [], outputs: { net: "-2" } });
  expect(second.requests.length).toBeLessThanOrEqual(20);
  expect(pull.status()).toBe("failure");
  expect(hub.lineComments).toHaveLength(1);
});

test("a change outside the library passes with no key, no comment and no tape", async () => {
  const { openPull, hub } = await open();
  const pull = openPull({ "README.md": "Skills.\n" });
  expect(await pull.check({ secrets: {} })).toMatchObject({ status: 0, outputs: { verdict: "pass" } });
  expect(pull.status()).toBe("success");
  expect([...hub.comments, ...hub.caches, ...hub.artifacts]).toEqual([]);
});

test("with a clone of depth 1 and a base that has moved, only the pull request's change is compared", async () => {
  const { openPull, pushToMain, hub } = await open();
  const base = "feat/a+b/修复";
  hub.repo.git("branch", base);
  const pull = openPull(HARMLESS, { base }).push({ "a.txt": "" }).push({ "b.txt": "" });
  pushToMain({ [STOCK]: stock({ lines: [LINES.gain] }), "regression-tax.yml": config("gate: { threshold: -1 }") });
  for (const name of ["c", "d", "e", "f"]) pushToMain({ [name]: "" });
  hub.repo.git("branch", "-f", base, "main");
  const checkout = (folder) =>
    execFileSync("git", ["clone", "-q", "--depth=1", `file://${hub.repo.root}`, folder], { stdio: "pipe" });

  const { status, report } = await pull.check({ checkout });
  expect(status).toBe(0);
  expect(report).toMatchObject({
    changes: [{ skill: "prices" }],
    revisions: { base: hub.repo.git("rev-parse", base) },
    rules: { threshold: -1 },
  });
});

test("a clone with every commit and no files, as a sparse checkout makes, is not relied on", async () => {
  const { openPull, hub } = await open();
  const pull = openPull(BROKEN);
  hub.repo.git("branch", "change", pull.data.head.sha);
  hub.repo.git("config", "uploadpack.allowFilter", "true");
  function checkout(folder) {
    execFileSync("git", ["clone", "-qn", "--filter=blob:none", `file://${hub.repo.root}`, folder]);
    execFileSync("git", ["remote", "set-url", "origin", `${hub.origin}/example/skills.git`], { cwd: folder });
  }
  expect((await pull.check({ checkout })).outputs.verdict).toBe("block");
});

test("our comment is number 133 of 135, and others that bear our marker are left alone", async () => {
  const { openPull, hub } = await open();
  const pull = openPull(BROKEN);
  await pull.check();
  const ours = hub.comments.pop();
  const copies = [addComment(hub, 1, "contributor", ours.body), addComment(hub, 1, BOT, `> ${ours.body}`)];
  const before = copies.map(({ body }) => body);
  while (hub.comments.length < 132) addComment(hub, 1, "reader", "Thanks.");
  hub.comments.push(ours);
  for (const words of ["Any news?", "Soon."]) addComment(hub, 1, "reader", words);

  const { requests } = await pull.push({ [PRICES]: prices() }).check();
  expect(ours.body).toContain("### ✅");
  expect(copies.map(({ body }) => body)).toEqual(before);
  expect(hub.comments).toHaveLength(135);
  expect(requests.length).toBeLessThanOrEqual(15);
});

test("an older run that finishes last leaves the newer result alone", async () => {
  const { openPull, holdModel, statusOf, hub } = await open();
  const pull = openPull(HARMLESS);
  const old = pull.data.head.sha;
  const hold = holdModel();
  const slow = pull.check();
  await hold.reached;
  await pull.push(BROKEN).check();
  const newer = pull.text();
  hold.release();
  await slow;
  expect(hub.comments.map(({ body }) => body)).toEqual([newer]);
  expect([statusOf(old), pull.status()]).toEqual(["success", "failure"]);
});

test("of two runs on one commit, the one that started later has the word", async () => {
  const { openPull, holdModel, pushToMain } = await open();
  const pull = openPull(HARMLESS);
  const hold = holdModel();
  const slow = pull.check();
  await hold.reached;
  pushToMain({ "regression-tax.yml": config("budget: { tokens: 1 }") });
  await pull.check();
  hold.release();
  expect(await slow).toMatchObject({ status: 1, outputs: { verdict: "inconclusive" } });
  expect(pull.text()).not.toContain("### ✅");
  expect(pull.status()).toBe("error");
});

test("with 400 skills changed the comment fits and keeps the verdict", async () => {
  const skills = (line) =>
    Object.fromEntries(
      Array.from({ length: 400 }, (_, index) => {
        const name = `a-skill-with-a-name-that-takes-up-room-${index}`;
        return [`skills/${name}/SKILL.md`, skillFile(name, `Topic ${index}.`, line)];
      }),
    );
  const { openPull } = await open({ files: skills("Before.") });
  const pull = openPull({ ...skills("See [notes](missing.md)."), ...HARMFUL });
  const { report, warnings } = await pull.check();
  expect(report.changes).toHaveLength(401);
  expect(warnings).toEqual([]);
  expect(pull.text()).toContain("### ❌");
});

test("when commenting gets 403, the verdict, the status and the summary stand", async () => {
  const { openPull } = await open();
  const pull = openPull(BROKEN);
  const permissions = { contents: "read", statuses: "write", "pull-requests": "read" };
  const { status, summary, warnings } = await pull.check({ permissions });
  expect([status, pull.status()]).toEqual([1, "failure"]);
  expect(summary).toContain("### ❌");
  expect(warnings).toEqual([expect.stringContaining('The token needs "pull-requests: write"')]);
});

test("rate limits and a server error are waited out", async () => {
  const { openPull, hub } = await open();
  const troubles = {
    "GET /repos/{owner}/{repo}/compare/{basehead}": refusal(403, "API rate limit exceeded", {
      "x-ratelimit-remaining": "0",
      "x-ratelimit-reset": String(Math.floor(Date.now() / 1000)),
    }),
    "POST /repos/{owner}/{repo}/issues/{issue_number}/comments": refusal(
      429,
      "You have exceeded a secondary rate limit",
      {
        "retry-after": "1",
      },
    ),
    "GET /repos/{owner}/{repo}/pulls/{pull_number}": refusal(502, "Bad gateway"),
  };
  hub.intercept = ({ method, template }) => {
    const trouble = troubles[`${method} ${template}`];
    delete troubles[`${method} ${template}`];
    return trouble;
  };
  const pull = openPull(BROKEN);
  const { outputs, warnings } = await pull.check();
  expect(troubles).toEqual({});
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining("rate limit was reached")));
  expect([outputs.verdict, pull.status(), pull.results().length]).toEqual(["block", "failure", 1]);
});

test("a rate limit that lasts an hour is an error and no pass", async () => {
  const { openPull, hub } = await open();
  const reset = String(Math.floor(Date.now() / 1000) + 3600);
  hub.intercept = () =>
    refusal(403, "API rate limit exceeded", { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset });
  const { status, outputs, summary } = await openPull({ "README.md": "" }).check();
  expect([status, outputs.verdict]).toEqual([1, "error"]);
  expect(summary).toContain("API rate limit exceeded");
});

test("hostile words from a task, the agent and a maintainer are shown as text", async () => {
  const hostile = "</details></script> | ``` @team <!-- /report -->";
  const tasks = shopFiles()["evals/tasks.yml"].replace("id: tea", `id: "tea ${hostile}"`);
  const { openPull, model } = await open({ files: { "evals/tasks.yml": tasks } });
  model.script = (request) => {
    const step = shopkeeper(request);
    return step.text ? say(`${hostile}\n::error::forged\n${step.text}`) : step;
  };
  const pull = openPull(HARMFUL);
  const { log } = await pull.check();
  expect(log).not.toMatch(/^\s*::error::forged/m);
  await pull.say("maintainer", `/regression-tax explain tea ${hostile}`);
  await pull.say("maintainer", `/regression-tax accept ${hostile}`);

  expect(pull.replies()[0]).toContain("forged");
  expect(pull.text()).toMatch(/Accepted by.*### ❌.*<\/details>/s);
  for (const body of [pull.text(), ...pull.replies()]) {
    const html = markdown({ html: true }).render(body);
    expect(html.replace(/<code.*?<\/code>/gs, "")).not.toMatch(/@team|<\/script>/);
    expect(html.split("</details>").length).toBe(html.split("<details>").length);
  }
});

test("a long run shows its progress, and then its result in the same comment", async () => {
  const { openPull, holdModel, hub } = await open();
  const pull = openPull(HARMLESS);
  const hold = holdModel({ only: ({ outputs }) => outputs.length > 0 });
  const running = pull.check({ inputs: { "progress-seconds": 0.2 } });
  await vi.waitUntil(() => /⏳ Testing `\w{7}`: \d+ of \d+ task runs/.test(pull.text()), 60_000);
  expect(pull.status()).toBe("pending");
  hold.release();
  await running;
  expect(hub.comments).toHaveLength(1);
  expect(pull.text()).not.toContain("⏳");
});

test("report-only mode shows a block and passes, but an error still fails", async () => {
  const { openPull } = await open();
  const inputs = { "report-only": true };
  const pull = openPull(BROKEN);
  expect(await pull.check({ inputs })).toMatchObject({ status: 0, outputs: { verdict: "block" } });
  expect(pull.status()).toBe("success");
  expect(pull.text()).toMatch(/report-only mode.*### ❌/s);

  pull.push({ "regression-tax.yml": config("sample: some") });
  expect(await pull.check({ inputs })).toMatchObject({ status: 1, paid: 0, outputs: { verdict: "error" } });
  expect(pull.status()).toBe("error");
  expect(pull.text()).toContain("regression-tax.yml:4");
});

test("a refused key is an error that names the key", async () => {
  const { openPull, model } = await open();
  model.script = () => refuse(401);
  const pull = openPull(HARMLESS);
  expect(await pull.check()).toMatchObject({ status: 1, outputs: { verdict: "error" } });
  expect(pull.text()).toContain("refused OPENAI_API_KEY");
  expect(pull.status()).toBe("error");
});

test("two libraries each have their comment, status and commands", async () => {
  const names = ["prices", "stock"];
  const configs = names.map((name) => [`${name}/regression-tax.yml`, config().replace(": skills", `: skills/${name}`)]);
  const { openPull, run } = await open({ files: Object.fromEntries(configs) });
  const pull = openPull({ ...HARMFUL, [STOCK]: stock({ description: "Does sums." }) });
  async function runBoth(event) {
    for (const [path] of configs) await run(event, { inputs: { config: path } });
    return names.map((name) => pull.status(`regression-tax/${name}`));
  }
  expect(await runBoth(pull.event())).toEqual(["failure", "failure"]);
  expect(await runBoth(pull.comment("maintainer", "/regression-tax:stock accept Planned."))).toEqual([
    "failure",
    "success",
  ]);
  expect(pull.results().map(({ body }) => /Library `(\w+)`/.exec(body)[1])).toEqual(names);
  expect(pull.replies()).toHaveLength(1);
});

test.each([
  [{ shard: "5/4" }, 'The input "shard": Shards are numbered from 1'],
  [{ shard: "1/4", shards: 4 }, 'The input "shards"'],
  [{ "report-only": "perhaps" }, 'The input "report-only": Give true or false.'],
  [{ name: "../up" }, 'The name "../up" cannot be used'],
  [{ "badge-branch": "main" }, "is the default branch"],
])("the input %j is refused", async (inputs, message) => {
  const { openPull } = await open();
  const { status, log, requests } = await openPull(HARMLESS).check({ inputs });
  expect([status, requests]).toEqual([1, []]);
  expect(log).toContain(message);
});
