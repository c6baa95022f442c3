import { expect, test } from "vitest";
import { modelServer, say, use } from "../../support/model-server.ts";
import { skillFile } from "../../support/shop.ts";
import { inTurn, libraryOf, openBench } from "../support/kit.ts";
import { expectFilesTakenIn } from "../support/taken-in-suite.ts";

const settings = { sandbox: "virtual" };
const load = (name) => use("skill", { name });
const shell = (command) => use("bash", { command });
const library = libraryOf({
  "tea/SKILL.md": skillFile("tea", "Brews tea.", "Steep $ARGUMENTS."),
  "jam/SKILL.md": skillFile("jam", "Makes jam.", "Stir."),
});

test("a file is taken in when the model saw all of it or a program put it to work", () =>
  expectFilesTakenIn({ settings, load, shell }, modelServer));

test("a task can start with a skill loaded, and runs plainly where there is none", async () => {
  const model = await modelServer(({ outputs }) => say(outputs[0] ?? "Plain."));
  const { run } = await openBench(settings, model);
  const started = await run({ library, start: "tea", prompt: "oolong" });
  expect(started.trace).toMatchObject({
    answer: "Steep oolong.",
    loaded: ["tea"],
    takenIn: ["tea/SKILL.md"],
    calls: 1,
  });
  expect((await run({ library, prompt: "/tea mate" })).trace.answer).toBe("Steep mate.");
  expect((await run({ library, prompt: "/tmp is full" })).trace.answer).toBe("Plain.");
  expect((await run({ start: "tea" })).trace).toMatchObject({ answer: "Plain.", loaded: [] });
});

test("a project's instructions are in the system prompt, and only the user starts a manual-only skill", async () => {
  const project = libraryOf({
    "CLAUDE.md": "Be kind. @docs/tone.md",
    "docs/tone.md": "Whisper.",
    ".claude/skills/ship/SKILL.md": "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nCast off.",
    ".claude/commands/tally.md": "---\ndescription: Tallies.\n---\nTally $ARGUMENTS[1].",
    ".claude/agents/critic.md": skillFile("critic", "Finds faults.", "Frown."),
  });
  const model = await modelServer(({ outputs }) => (outputs[0] ? say(outputs[0]) : load("ship")));
  const { run } = await openBench(settings, model);
  const { trace } = await run({ library: project });
  expect(trace).toMatchObject({ loaded: [], takenIn: ["CLAUDE.md", "docs/tone.md"] });
  expect(model.requests[0].system).toMatch(/- tally: Tallies\..*Be kind\..*Whisper\./s);
  expect(model.requests[0].system).not.toMatch(/Ships|faults/);
  const answerTo = async (task) => (await run({ library: project, ...task })).trace.answer;
  expect(await answerTo({ start: "ship" })).toBe("Cast off.");
  expect(await answerTo({ start: "critic" })).toBe("Frown.");
  expect(await answerTo({ prompt: "/tally the crates" })).toBe("Tally crates.");
});

test("a plugin's skill answers to `plugin:skill`, under that plugin's name alone", async () => {
  const { run } = await openBench(settings, await modelServer(inTurn(load("drinks:tea"), say("Done."))));
  const loadedUnder = async (name) => {
    const files = {
      ".claude-plugin/plugin.json": JSON.stringify({ name }),
      "skills/tea/SKILL.md": skillFile("tea", "Brews.", "Steep."),
    };
    return (await run({ library: libraryOf(files) })).trace.loaded;
  };
  expect([await loadedUnder("drinks"), await loadedUnder("beverages")]).toEqual([["tea"], []]);
});

test("a refusal ends the episode as a result", async () => {
  const model = await modelServer(() => ({ ...say(""), fields: { stop_reason: "refusal" } }));
  const { trace } = await (await openBench({ ...settings, model: "anthropic/scripted" }, model)).run();
  expect(trace).toMatchObject({ ending: "refused", answer: "" });
});

test("a replay counts the same calls and tokens as the paid episode", async () => {
  const model = await modelServer(inTurn(load("tea"), say("Done.")));
  const { run } = await openBench(settings, model);
  const [paid, replayed] = [await run({ library }), await run({ library })];
  expect(model.requests).toHaveLength(2);
  expect(paid.trace.tokens).toBeGreaterThan(0);
  expect(replayed.trace).toMatchObject({ calls: 2, tokens: paid.trace.tokens });
});

test("a task about loading ends once its skills are loaded, or else at the first answer", async () => {
  const plan = [use("read_file", { path: "none" }), load("jam"), load("tea"), say("Which cup?")];
  const { run } = await openBench(settings, await modelServer(inTurn(...plan)));
  const endOf = async (untilLoad) => {
    const { calls, loaded, answer } = (await run({ library, untilLoad })).trace;
    return [calls, loaded.join(), answer];
  };
  expect(await endOf([])).toEqual([2, "jam", ""]);
  expect(await endOf([["tea", "j*"]])).toEqual([2, "jam", ""]);
  expect(await endOf(["tea"])).toEqual([3, "jam,tea", ""]);
  expect(await endOf(["rum"])).toEqual([4, "jam,tea", "Which cup?"]);
});

test("follow-ups are said whatever the agent answered, and the last answer counts", async () => {
  const model = await modelServer(({ users }) => say(`${users.filter((text) => text === "Yes.").length}`));
  const { trace } = await (await openBench(settings, model)).run({ followUps: ["Yes.", "Yes."] });
  expect(trace).toMatchObject({ answer: "2", calls: 3 });
});
