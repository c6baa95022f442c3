import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { permissionsIn } from "../action/support/runner.ts";
import { agent, drafter, judge, MENU, menu, RULES, roleOf, rule } from "../drafting/kit.ts";
import { say } from "../support/model-server.ts";
import { open } from "./nodes.ts";

const shrug = () => say("Who can say?");
// A request to rewrite the lines at fault has no tools either.
const judgeOrShrug = (request) => (request.users[0].includes('"transcript"') ? judge(request) : shrug());
const ROLES = { drafter, agent, judge: judgeOrShrug, ruler: shrug };
const SPOILT = menu([...RULES, "Guests never want stew."]);

/** A library with no tasks, and a config that holds only the model. */
async function openKitchen() {
  const library = { "regression-tax.yml": "model: openai-compatible/scripted\n", ...menu() };
  const story = await open({ library, script: (request) => ROLES[roleOf(request)](request) });
  return { ...story, drafts: () => story.model.requests.filter((request) => roleOf(request) === "drafter").length };
}

test("a broken rule blocks, and later pushes, shards and the queue use the same drafts and the acceptance", async () => {
  const { openPull, pushToMain, run, drafts, hub } = await openKitchen();
  const pull = openPull(SPOILT);
  expect(await pull.check()).toMatchObject({ status: 1, warnings: [], report: { grounds: ["rule"] } });
  expect(hub.lineComments).toMatchObject([{ path: MENU }]);
  const asked = drafts();
  await pull.say("maintainer", "/regression-tax accept Planned.");
  const accepted = { status: 0, paid: 0, outputs: { accepted: "true" } };
  expect(await pull.push({ "README.md": "" }).check()).toMatchObject(accepted);

  pushToMain({ "LICENSE.md": "" });
  const queued = pull.enqueue();
  expect((await run(queued, { inputs: { shard: "1/1" }, permissions: permissionsIn("shards", "shard") })).paid).toBe(0);
  expect(await run(queued, { inputs: { shards: 1 } })).toMatchObject(accepted);
  expect(drafts()).toBe(asked);

  const more = await pull.push(menu([...RULES, "Guests never want stew. Guests never want rice."])).check();
  expect([more.status, more.outputs.accepted]).toEqual([1, "false"]);
});

test("keep answers with a patch whose tasks then guard the library", async () => {
  const { openPull, run, hub } = await openKitchen();
  const { git, root, commit } = hub.repo;
  const pull = openPull(menu([...RULES, rule("fish", "dish")]));
  expect((await pull.check()).status).toBe(0);
  expect(await pull.say("maintainer", "/regression-tax keep")).toMatchObject({ status: 0, paid: 0, warnings: [] });

  await run(pull.merge());
  git("checkout", "-q", "--detach", "main");
  const [, input] = /^```diff\n(.*?)^```/ms.exec(pull.replies()[0]);
  execFileSync("git", ["apply", "--index"], { cwd: root, input });
  git("update-ref", "refs/heads/main", commit());
  const { status, report } = await openPull(menu([...RULES, rule("fish", "bucket")])).check();
  expect([status, report.regressions]).toEqual([1, 1]);
});

test("a line that the agent ignores passes with a warning at that line", async () => {
  const { openPull } = await openKitchen();
  const { status, outputs, log } = await openPull(menu([...RULES, "Small print", rule("fish", "dish")])).check();
  expect([status, outputs.cautions]).toEqual([0, "rules"]);
  expect(log).toContain(`::warning title=The agent ignores this line,file=${MENU},line=14::`);
});
