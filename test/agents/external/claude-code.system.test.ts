import { expect, test } from "vitest";
import { textOf } from "../../../src/files.ts";
import { say, use } from "../../support/model-server.ts";
import { skillFile } from "../../support/shop.ts";
import { agentSuite, crowd, wholeCheck } from "../support/agent-suite.ts";
import { inTurn, libraryOf, openBench, openModel } from "../support/kit.ts";

const settings = { agent: "claude-code", model: "anthropic/claude-opus-5-5" };
const load = (skill) => use("Skill", { skill });
const shell = (command) => use("Bash", { command });

agentSuite({ settings, load, shell, mention: "/" });
wholeCheck({ settings, load, shell });

test("stages a plugin with its subagents, commands and hooks", async () => {
  const hook = { type: "command", command: "echo ran > /workspace/hook.txt" };
  const library = libraryOf({
    "shop/skills/stock/SKILL.md": skillFile("stock", "Counts stock.", "Count the shelf."),
    "shop/agents/counter.md": skillFile("counter", "Counts crates.", "You count crates."),
    "shop/commands/tally.md": "---\ndescription: Makes a tally.\n---\nTally it.\n",
    "shop/hooks/hooks.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }),
    "shop/.claude-plugin/plugin.json": '{ "name": "shop" }',
  });
  const main = inTurn(
    use("Agent", { subagent_type: "shop:counter", description: "Count", prompt: "Go." }),
    say("Twelve."),
  );
  const subagent = inTurn(load("shop:stock"), say("12"));
  const model = await openModel((view) => (view.text.includes("You count crates.") ? subagent : main)(view));
  const { run } = await openBench(settings, model);
  const { trace, files } = await run({ library });
  expect(trace).toMatchObject({ answer: "Twelve.", loaded: ["stock"], crowdedOut: [] });
  expect(model.requests[0].text).toContain("shop:tally");
  expect(textOf(files.get("hook.txt"))).toBe("ran\n");
  await run({ library });
  expect(model.requests).toHaveLength(4);
});

test("a plugin's manifest counts as it is written, and a marketplace's entry stands in for a missing one", async () => {
  const model = await openModel(() => say("Done."));
  const { run } = await openBench(settings, model);
  const isListedWith = async (name, manifest) => {
    const files = {
      "shop/skills/stock/SKILL.md": skillFile("stock", "Counts stock.", "Count."),
      [name]: JSON.stringify(manifest),
    };
    const { trace } = await run({ library: libraryOf(files) });
    return trace.crowdedOut.length === 0;
  };
  expect(await isListedWith("shop/.claude-plugin/plugin.json", { name: "shop" })).toBe(true);
  // Claude Code refuses a path that does not begin with "./".
  expect(await isListedWith("shop/.claude-plugin/plugin.json", { name: "shop", skills: ["skills/stock"] })).toBe(false);
  const plugins = [{ name: "store", source: "./", strict: false, skills: ["./shop/skills/stock"] }];
  expect(await isListedWith(".claude-plugin/marketplace.json", { name: "all", owner: { name: "a" }, plugins })).toBe(
    true,
  );
  expect(model.requests.at(-1).text).toContain("store:stock");
  const beside = libraryOf({
    ".claude-plugin/marketplace.json":
      '{ "plugins": [{ "name": "shop", "source": "./shop", "skills": ["./more/stock"] }] }',
    "shop/.claude-plugin/plugin.json": '{ "name": "shop" }',
    "shop/more/stock/SKILL.md": skillFile("stock", "Counts stock.", "Count."),
  });
  expect((await run({ library: beside, start: "stock" })).trace.loaded).toEqual(["stock"]);
});

test("has a project's commands, subagents and hooks", async () => {
  const hook = { type: "command", command: 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/start.sh' };
  const library = libraryOf({
    ".claude/skills/stock/SKILL.md": skillFile("stock", "Counts stock.", "Count the shelf."),
    ".claude/agents/counter.md": skillFile("counter", "Counts crates.", "You count crates."),
    ".claude/commands/tally.md": "---\ndescription: Makes a tally.\n---\nTally $ARGUMENTS twice.\n",
    ".claude/settings.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }),
    ".claude/hooks/start.sh": "echo ran > hook.txt",
  });
  const main = inTurn(use("Agent", { subagent_type: "counter", description: "Count", prompt: "Go." }), say("Twelve."));
  const model = await openModel((view) => (view.text.includes("You count crates.") ? say("12") : main(view)));
  const { trace, files } = await (await openBench(settings, model)).run({ library, start: "tally", prompt: "jars" });
  expect(model.requests[0].text).toContain("Tally jars twice.");
  expect(trace).toMatchObject({
    loaded: ["tally"],
    takenIn: [".claude/agents/counter.md", ".claude/commands/tally.md"],
  });
  expect([...files.keys()]).toEqual(["hook.txt"]);
});

test("reaches a file outside the skill's folder, and counts reading a skill as a load", async () => {
  const library = libraryOf({
    "kept/counting/SKILL.md": skillFile('"stock"', "Counts stock.", "See ../../shared/units.md", "for the units."),
    "shared/units.md": "A crate holds twelve.",
  });
  const read = (path) => use("Read", { file_path: `/home/agent/.claude/skills/stock/${path}` });
  const model = await openModel(inTurn(read("SKILL.md"), read("../../shared/units.md"), say("Done.")));
  const { trace } = await (await openBench(settings, model)).run({ library });
  expect(trace.loaded).toEqual(["stock"]);
  expect(model.requests.at(-1).outputs[1]).toContain("A crate holds twelve.");
});

test("runs a skill that names another model on the configured one", async () => {
  const skill = (name, more) =>
    `---\nname: ${name}\ndescription: Counts.\n${more}model: claude-sonnet-4-5\n---\nBe ${name}.\n`;
  const library = libraryOf({ "a/SKILL.md": skill("named", ""), "b/SKILL.md": skill("forked", "context: fork\n") });
  const main = inTurn(load("forked"), say("Done."));
  const model = await openModel((view) => (view.text.includes("Be forked.") ? say("12") : main(view)));
  const { trace } = await (await openBench(settings, model)).run({ library, prompt: "/named crates" });
  expect(trace).toMatchObject({ answer: "Done.", loaded: ["named", "forked"] });
});

test("replays a long output, whose file the model can read", async () => {
  const model = await openModel(({ outputs: [long, end] }) => {
    if (!long) return shell("seq 20000");
    return end ? say(end.split("\n")[0]) : shell(`tail -1 ${/saved to: (\S+)/.exec(long)[1]}`);
  });
  const { run } = await openBench({ ...settings, model: "anthropic/claude-sonnet-4-6" }, model);
  const { trace } = await run();
  expect(trace.answer).toBe("20000");
  expect((await run()).trace).toEqual(trace);
  expect(model.requests).toHaveLength(3);
  // This model is told the date in another place than the newer ones.
  expect(model.requests[0].text).toContain("Today's date is 2027-01-01");
});

test("names the skills whose descriptions were left out", async () => {
  const model = await openModel(() => say("Done."));
  const { trace } = await (await openBench(settings, model)).run({ library: crowd(60) });
  const dropped = crowd(60).skills.filter(({ description }) => !model.requests[0].text.includes(description));
  expect(dropped.length).toBeGreaterThan(0);
  expect(dropped.length).toBeLessThan(60);
  expect(trace.crowdedOut).toEqual(dropped.map(({ name }) => name));
});
