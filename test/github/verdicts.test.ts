// Ordinary pull requests, which the Action must answer as the CLI does.
import { expect, test } from "vitest";
import { configWith, REWORDED, RIGHT, skill, TEA, taskFile, tasksOf, tested, WRONG, waiter } from "../support/cafe.ts";
import { open } from "./nodes.ts";

const openCafe = (files) => open({ library: { ...configWith(), ...files }, script: waiter });
const accept = (pull) => pull.say("maintainer", "/regression-tax accept Planned.");
const approve = (pull) => pull.say("maintainer", `/regression-tax run ${pull.data.head.sha}`);

const factsOf = ({ verdict, grounds, cautions, net, coverage, tasks, proposed }) => ({
  ...{ verdict, grounds, cautions, net, coverage, proposed },
  tasks: tasks.map(({ id, outcome, intended }) => [id, outcome, intended]),
});

/** Runs the Action, and holds its report against the CLI's. */
async function checkBothWays({ hub, model }, pull) {
  const result = await pull.check();
  const { report } = await hub.repo.cli(["check", "--base", "main", "--head", pull.data.head.sha], model.env);
  hub.repo.write({ ".regression-tax/.gitignore": "*" });
  expect(factsOf(result.report)).toEqual(factsOf(report));
  expect(result.warnings).toEqual([]);
  return { ...result, description: hub.statuses.at(-1).description };
}

test("a new skill with its own tasks passes green", async () => {
  const story = await openCafe(TEA);
  const { status, outputs, report, description } = await checkBothWays(story, story.openPull(tested("milk")));
  expect([status, outputs.cautions, report.proposed.length]).toEqual([0, "", 3]);
  expect(description).not.toContain("warning");
});

test("a library with no tasks passes with a warning, on a pull request, in the queue and once merged", async () => {
  const story = await openCafe(skill("tea"));
  const pull = story.openPull(REWORDED);
  const { status, paid, outputs, description } = await checkBothWays(story, pull);
  expect([status, paid, outputs.cautions, pull.status()]).toEqual([0, 0, "untested", "success"]);
  expect([description, pull.text()]).toEqual([
    expect.stringMatching(/^Passes with a warning/),
    expect.stringContaining("⚠️"),
  ]);
  const queued = pull.enqueue();
  expect(await story.run(queued)).toMatchObject({ status: 0, outputs: { cautions: "untested" } });
  expect((await story.run(pull.merge(queued.sha))).status).toBe(0);
});

const poured = (word = "poured", more = {}) => ({
  ...skill("tea", ["Any item is poured."]),
  ...taskFile("tea", tasksOf("tea", more, word)),
});

test("a branch may change its tasks on purpose, in the merge queue too", async () => {
  const story = await openCafe(TEA);
  const pull = story.openPull(poured());
  expect(await checkBothWays(story, pull)).toMatchObject({ status: 0, outputs: { cautions: "intended" } });
  expect(await story.run(pull.enqueue())).toMatchObject({ status: 0, paid: 0, outputs: { accepted: "false" } });
});

test("a fork's rewritten tasks need an acceptance, which lapses when it rewrites them again", async () => {
  const { openPull, run } = await openCafe(TEA);
  const pull = openPull(poured(), { fork: true });
  expect(await approve(pull)).toMatchObject({ status: 1, outputs: { verdict: "block" } });
  expect((await run(pull.enqueue())).status).toBe(1);
  await accept(pull);
  expect(await run(pull.enqueue())).toMatchObject({ status: 0, paid: 0, outputs: { accepted: "true" } });
  expect(await approve(pull.push(poured("It is")))).toMatchObject({ status: 1, outputs: { accepted: "false" } });
});

test("a critical task that a branch changes on purpose needs an acceptance", async () => {
  const critical = { critical: true };
  const { openPull } = await openCafe({ ...TEA, ...taskFile("tea", tasksOf("tea", critical)) });
  const pull = openPull(poured("poured", critical));
  expect((await pull.check()).report.grounds).toContain("critical");
  await accept(pull);
  expect(await pull.push({ "README.md": "" }).check()).toMatchObject({ status: 0, outputs: { accepted: "true" } });
});

test("where base has moved, the merged text is judged and the fix is suggested at the author's own line", async () => {
  const middle = ["One.", "Two.", "Three.", "Four."];
  const story = await openCafe(tested("tea", [RIGHT, ...middle]));
  const pull = story.openPull(skill("tea", [RIGHT, ...middle, WRONG]));
  story.pushToMain(skill("tea", ["Smile.", "Bow.", RIGHT, ...middle]));
  const { status, log } = await checkBothWays(story, pull);
  const file = "skills/tea/SKILL.md";
  const line = story.hub.repo.git("show", `${pull.data.head.sha}:${file}`).split("\n").indexOf(WRONG) + 1;
  expect([status, story.hub.lineComments]).toMatchObject([1, [{ path: file, line }]]);
  expect(log).toContain(`file=${file},line=${line}::`);
});

const withModel = (name) => ({ "regression-tax.yml": configWith()["regression-tax.yml"].replace("scripted", name) });

test("a worse model is blocked, and accepting it does not cover another", async () => {
  const story = await openCafe(TEA);
  const pull = story.openPull(withModel("clumsy"));
  expect(await checkBothWays(story, pull)).toMatchObject({
    status: 1,
    report: { headModel: "openai-compatible/clumsy" },
  });
  await accept(pull);
  expect(pull.status()).toBe("success");

  story.model.script = (request) =>
    waiter({ ...request, body: { model: request.body.model === "careless" ? "clumsy" : request.body.model } });
  expect(await pull.push(withModel("careless")).check()).toMatchObject({ status: 1, outputs: { regressions: "2" } });
});

test.each([
  ["a file that no task reads", (words) => ({ "skills/tea/notes.md": words })],
  [
    "a file of a skill that no agent loads",
    (words) => ({ "skills/old/SKILL.md": "---\n[\n---\n", "skills/old/notes.md": words }),
  ],
])("an accepted change to %s stays accepted until it is edited again", async (_, notes) => {
  const { openPull } = await openCafe({ ...TEA, ...notes("Old."), ...configWith("gate: { untested: block }") });
  const pull = openPull(notes("New."));
  expect((await pull.check()).report.grounds).toEqual(["untested"]);
  await accept(pull);
  expect((await pull.push({ "README.md": "" }).check()).status).toBe(0);
  expect((await pull.push(notes("Newer.")).check()).status).toBe(1);
});

test("a rise in tokens can be accepted, and the acceptance does not cover a task that breaks later", async () => {
  const { openPull, pushToMain } = await openCafe({ ...TEA, ...configWith("gate: { costlier: block }") });
  const pull = openPull(skill("tea", [RIGHT, "A mug is spilt.", "Take your time. ".repeat(1500)]));
  expect((await pull.check()).report.grounds).toEqual(["costlier"]);
  await accept(pull);
  expect((await pull.check()).status).toBe(0);
  const [mug] = tasksOf("tea", { id: "mug", prompt: "A mug of tea." });
  pushToMain(taskFile("mugs", [mug]));
  expect(await pull.check()).toMatchObject({ status: 1, outputs: { regressions: "1", accepted: "false" } });
});
