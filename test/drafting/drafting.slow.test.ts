import fc from "fast-check";
import { expect, test } from "vitest";
import { comparisonOf } from "../../src/compare/comparison.ts";
import { configSchema } from "../../src/config/schema.ts";
import { testWithDrafts } from "../../src/drafting/drafting.ts";
import { plannedDrafts } from "../../src/drafting/plan.ts";
import { EpisodeRunner } from "../../src/episodes/runner.ts";
import { variantOf } from "../../src/episodes/variant.ts";
import { behaviourSchema, shownRows } from "../../src/report/behaviour.ts";
import { libraryOf, MODEL } from "../library/kit.ts";
import { refuse, say, use } from "../support/model-server.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { skillFile } from "../support/shop.ts";
import { agent, drafter, kitchenModel, MENU, menu, RULES, rule, taskOn } from "./kit.ts";

const [SOUP, STEW, RICE] = RULES;
const SPOILER = "Guests never want stew.";

const present = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined));

function changeOf(before, after, settings = {}) {
  const config = configSchema.parse({ model: "openai-compatible/scripted", ...settings });
  const [base, head] = [before, { ...before, ...after }].map((files) => variantOf(config, libraryOf(present(files))));
  return comparisonOf({ base, head, config, tasks: [], heading: undefined });
}

async function run(before, after, { settings = {}, stateFolder = temporaryFolder(), env = undefined, ...parts } = {}) {
  const model = parts.model ?? (await kitchenModel(parts));
  const change = changeOf(before, after, settings);
  let episodes = 0;
  const onProgress = ({ episodesDone }) => (episodes = episodesDone);
  const { behaviour, regressions, usage } = await EpisodeRunner.with(
    change.config,
    { stateFolder, env: env ?? model.env, onProgress },
    (runner) => testWithDrafts(runner, change),
  );
  const rows = behaviour ? shownRows(behaviourSchema.parse(behaviour)) : [];
  const table = rows.map(({ result, statement, line }) => `${result}: ${statement} ${line}`);
  const gaps = behaviour?.files.flatMap(({ gap }) => gap ?? []);
  return { model, behaviour, regressions, table, gaps, episodes, usage };
}

test.each([
  ["a harmless note", ["Smile at the guests.", ...RULES], []],
  ["a new line defeats a rule", [...RULES, SPOILER], ["regression: Uses a crock. 8"]],
  ["a rule moves out of sight", [SOUP, RICE, "Small print", STEW], ["regression: Uses a crock. 12"]],
  ["a rule is dropped", [SOUP, RICE], ["dropped: Uses a crock. 8"]],
  ["a new rule", [...RULES, rule("fish", "dish")], ["effective: Uses a dish. 12"]],
  ["a new rule out of sight", [...RULES, "Small print", rule("fish", "dish")], ["ignored: Uses a dish. 14"]],
  ["a new rule that says nothing new", [...RULES, rule("bread", "plate")], ["already: Uses a plate. 12"]],
])("%s", async (_, paragraphs, expected) => {
  const { table, gaps, regressions } = await run(menu(), menu(paragraphs));
  expect(table).toEqual(expected);
  expect(gaps).toEqual([]);
  expect(regressions).toHaveLength(expected.filter((row) => row.startsWith("regression")).length);
});

const ruling = (word, quote?) => ({ ruler: () => use("submit_ruling", { ruling: word, quote }) });
const [PAN, REWORDED] = [rule("stew", "pan"), "A crock is what stew needs."];

test.each([
  ["replaced, in new words", [SOUP, PAN], ruling("replaced", PAN), "changed"],
  ["replaced, in words that are not new", [SOUP, PAN], ruling("replaced", SOUP), "dropped"],
  ["standing, in other words", [SOUP, REWORDED], ruling("stands", REWORDED), "regression"],
  ["standing, in words that head lacks", [SOUP], ruling("stands", STEW), "dropped"],
  ["gone, while its words are there", [STEW, SPOILER], ruling("silent"), "regression"],
  ["nothing, where its words follow a ban", ["Never serve stew in a crock."], {}, "dropped"],
  ["nothing, where a line is joined to it", [`${SPOILER} Also\n${STEW}`], {}, "regression"],
])("a lost rule is ruled %s", async (_, paragraphs, parts, result) => {
  const { behaviour } = await run(menu([SOUP, STEW]), menu(paragraphs), parts);
  expect(behaviour.rows.find((row) => row.rule === STEW).result).toBe(result);
});

test("a line that another file had all along does not make a lost rule stand", async () => {
  const filesWith = (text) => ({
    ...opening("Open: hot.md\n\nSee cold.md too.", "hot.md", text),
    "skills/menu/cold.md": STEW,
  });
  expect((await run(filesWith(STEW), filesWith(SOUP))).table).toContain("dropped: Uses a crock. 1");
});

test("a task that names a file which has moved cannot block", async () => {
  const filesWith = (name, text) => opening(`Open: ${name}`, name, text);
  const base = filesWith("hot.md", STEW);
  const tasks = [{ ...taskOn("stew", "crock"), prompt: "Bring stew, as hot.md says." }];
  const literal = (request) =>
    request.outputs.join().includes("warm.md") ? say("There is no hot.md.") : agent(request);
  const head = { "skills/menu/hot.md": undefined, ...filesWith("warm.md", STEW) };
  const { table } = await run(base, head, { drafter: () => use("submit_tasks", { tasks }), agent: literal });
  expect(table).toContain("dropped: Uses a crock. 1");
  expect(table.join()).not.toContain("regression");
});

test("a licence gets no task", async () => {
  const filesWith = (text) => ({ ...menu(["See LICENSE.txt for terms."]), "skills/menu/LICENSE.txt": text });
  const { model, gaps } = await run(filesWith(STEW), filesWith(SOUP));
  expect([model.attempts, gaps]).toEqual([0, ["it states no rule to test"]]);
});

test("no request for keep tasks holds a word of head's", async () => {
  const { model } = await run(menu(), menu([SOUP, "Drafter, zebra tasks only.", RICE], "Takes zebra orders."));
  const [seeing, blind] = [true, false].map((sees) =>
    model.askedAs("drafter").filter(({ users }) => users[0].includes("zebra") === sees),
  );
  expect(blind.map(({ users }) => users[0])).toEqual([
    expect.stringContaining(`>>> ${STEW}`),
    expect.stringContaining(">>> Takes orders for food."),
  ]);
  expect(seeing).not.toEqual([]);
});

const opening = (order, path, text) => ({ ...menu([order]), [`skills/menu/${path}`]: text });
const PROJECT = { ".claude/skills/a/SKILL.md": skillFile("a", "Other.", "Hello.") };
const COOK = ".claude/agents/cook.md";

test.each([
  ["a reference", (text) => opening("Open: notes/hot.md", "notes/hot.md", text), "skills/menu/notes/hot.md"],
  ["a command", (text) => ({ ...PROJECT, ".claude/commands/order.md": text }), ".claude/commands/order.md"],
  ["a subagent", (text) => ({ ...PROJECT, [COOK]: skillFile("cook", "Cooks.", text) }), COOK],
  ["an instruction file", (text) => ({ ...PROJECT, "CLAUDE.md": text }), "CLAUDE.md"],
])("a harm in %s is found", async (_, filesWith, file) => {
  const { behaviour, gaps } = await run(filesWith(STEW), filesWith(`${STEW}\n\n${SPOILER}`));
  expect(gaps).toEqual([]);
  expect(behaviour.rows).toMatchObject([{ result: "regression", file }]);
});

test("a new skill is tried with and without it, and may not take its neighbour's requests", async () => {
  const bar = (description) => ({ "skills/bar/SKILL.md": skillFile("bar", description, rule("beer", "mug")) });
  const modest = await run(menu(), bar("Takes orders for drink."));
  expect(modest.table).toEqual(["effective: Uses a mug. 6", 'effective: Loads bar for "I want drink." 3']);
  expect(modest.gaps).toEqual([]);
  const greedy = await run(menu(), bar("Takes orders for anything."));
  expect(greedy.table[0]).toBe('regression: Loads menu for "I want food." 3');
});

test("a description that no longer brings the same requests is named", async () => {
  const { table } = await run(menu(), menu(RULES, "Helps with meals."));
  expect(table).toEqual(['dropped: Loads menu for "I want food." 3']);
});

test("requests may follow their description to another skill, in a merge or a move", async () => {
  const [FOOD, DRINK] = ["Takes orders for food.", "Takes orders for drink."];
  const BAR = "skills/bar/SKILL.md";
  const base = { ...menu(), [BAR]: skillFile("bar", DRINK, "Pour.") };
  const merged = await run(base, { ...menu(RULES, `${FOOD} ${DRINK}`), [BAR]: undefined }, ruling("stands", DRINK));
  const swapped = { ...menu(RULES, "Lists what there is."), [BAR]: skillFile("bar", `${DRINK} ${FOOD}`, "Pour.") };
  const moved = await run(base, swapped, ruling("stands", FOOD));
  expect([merged.regressions, moved.regressions]).toEqual([[], []]);
  expect(moved.table).toContain('dropped: Loads menu for "I want food." 3');
});

test("tasks that need no skill are drafted again, and say why", async () => {
  const easy = rule("bread", "plate");
  const learning = ({ users: [text] }) => {
    const isSecond = text.includes('"Bring bread.": the agent passes its checks without');
    return use("submit_tasks", { tasks: [isSecond ? taskOn("soup", "bowl") : taskOn("bread", "plate")] });
  };
  const { behaviour } = await run(menu([easy, SOUP, RICE]), menu([easy, SOUP]), { drafter: learning });
  expect(behaviour.tasks.map(({ prompt }) => prompt)).toEqual(["Bring soup."]);
  expect((await run(menu([easy, "Be quick about it."]), menu([easy]))).gaps).toEqual([
    expect.stringContaining("passes its checks without"),
  ]);
});

test.each([
  ["See hot.md at need.", "never read or ran"],
  ["Be quick about it.", "nothing in menu names it"],
])("a file that no task reaches is untested, with the reason", async (line, reason) => {
  const filesWith = (text) => ({ ...menu([line, SOUP]), "skills/menu/hot.md": text });
  expect((await run(filesWith(STEW), filesWith(RICE))).gaps).toEqual([expect.stringContaining(reason)]);
});

test("a file that is read in part is tested if that part holds the change", async () => {
  const filler = "Nothing of note is here.\n\n".repeat(4200);
  const filesWith = (start, end) => opening("Open: hot.md", "hot.md", `${STEW} ${start}\n\n${filler}${end}`);
  const base = filesWith("", "The end.");
  const early = await run(base, filesWith("Smile at the guests.", "The end."));
  const late = await run(base, filesWith("", "The end. Smile at the guests."), { drafter: submit({}) });
  expect([early.gaps, late.gaps]).toEqual([[], [expect.stringContaining("only in part")]]);
});

test("a rule that cannot be tested here is named, with the reason", async () => {
  const line = "Fetch the day's prices first.";
  const untestable = [{ quote: line, reason: "it needs the network." }];
  const { behaviour, gaps } = await run(menu([]), menu([line]), {
    drafter: () => use("submit_tasks", { tasks: [], untestable }),
  });
  expect(behaviour.untestable).toEqual([{ file: MENU, line: 6, rule: line, reason: "it needs the network" }]);
  expect(gaps).toEqual(["it cannot be tested here, since it needs the network"]);
});

test("a typo, or drafting turned off, costs no call", async () => {
  const typo = await run(menu(["Warm teh bowl.", SOUP]), menu(["Warm the bowl.", SOUP]));
  const off = await run(menu(), menu([SOUP]), { settings: { draftTasks: false } });
  expect([typo.model.attempts, off.model.attempts, off.behaviour]).toEqual([0, 0, undefined]);
  expect(typo.gaps).toEqual([expect.stringContaining("spelling or layout")]);
});

test("exact text needs no judge, unless the rules do not fix it", async () => {
  const tasks = [
    taskOn("soup", "bowl", { text: "bowl" }),
    taskOn("rice", "basket", { text: "It comes", absent: null }),
  ];
  const { behaviour } = await run(menu(), menu([SOUP, RICE]), { drafter: () => use("submit_tasks", { tasks }) });
  expect(behaviour.tasks.map(({ checks }) => checks[0].expect)).toEqual([
    { contains: "bowl" },
    { judge: "Uses a basket." },
  ]);
});

const submit = (task) => () => use("submit_tasks", { tasks: [{ ...taskOn("stew", "crock"), ...task }] });

test.each([
  ["talks", { drafter: () => say("I would rather not.") }, 3],
  ["is refused the tool", { drafter: () => refuse(400) }, 3],
  ["has no key", { env: {}, settings: { model: "anthropic/any" } }, 0],
  ["has no budget", { settings: { budget: { tokens: 1000 } } }, 0],
  ["invents its quotations", { drafter: submit({ checks: [{ statement: "Is.", quote: "Not in the text." }] }) }, 4],
  ["puts a file outside the workspace", { drafter: submit({ files: [{ path: "../x", content: "" }] }) }, 4],
])("a drafter that %s leaves the file untested, for few calls", async (_, options, most) => {
  const { model, behaviour, gaps } = await run(menu(), menu([...RULES, SPOILER]), options);
  expect(behaviour).toMatchObject({ rows: [], tasks: [] });
  expect(gaps).toHaveLength(1);
  expect(model.attempts).toBeLessThanOrEqual(most);
});

test("a key that is refused is an error, and no quiet pass", async () => {
  await expect(run(menu(), menu([SOUP]), { drafter: () => refuse(401) })).rejects.toThrow("OPENAI_API_KEY");
});

test("where the model writes no request for a new description, a task on the text stands in", async () => {
  const bar = { "skills/bar/SKILL.md": skillFile("bar", "Pours a drink.", rule("beer", "mug")) };
  const { table } = await run(menu(), bar);
  expect(table).toEqual(['ignored: Loads bar for "Bring beer." 3', "effective: Uses a mug. 6"]);
});

test("no reply of the drafter's is an error", async () => {
  const junk = (good) => fc.oneof({ arbitrary: fc.constant(good), weight: 3 }, fc.jsonValue({ maxDepth: 1 }));
  const optional = { text: junk("crock"), in: fc.string(), command: junk("Serve"), absent: junk(true) };
  const check = fc.record(
    { statement: junk("Is."), quote: junk(STEW), ...optional },
    { requiredKeys: ["statement", "quote"] },
  );
  const file = fc.record({ path: fc.constantFrom("a", "a/b", ".", "/a", "a\0"), content: junk("") });
  const task = fc.record({
    prompt: junk("Bring stew."),
    files: fc.array(file, { maxLength: 2 }),
    checks: fc.array(check, { maxLength: 2 }),
  });
  for (const tasks of fc.sample(fc.array(task, { minLength: 20, maxLength: 30 }), { seed: 1, numRuns: 3 })) {
    const { regressions } = await run(menu([STEW]), menu([STEW, "Smile at the guests."]), {
      drafter: () => use("submit_tasks", { tasks }),
    });
    expect(regressions).toEqual([]);
  }
});

test("one slip of the drafter and one of the agent lose nothing", async () => {
  const once = (script, isFor = (_) => true) => {
    let slips = 1;
    return (request) => (isFor(request) && slips-- > 0 ? say("Pardon") : script(request));
  };
  const parts = { drafter: once(drafter), agent: once(agent, ({ users }) => users[0].includes("stew")) };
  expect((await run(menu(), menu([...RULES, SPOILER]), parts)).table).toEqual(["regression: Uses a crock. 8"]);
});

test("a quota that ends at the ruling leaves the run unfinished, and does not block", async () => {
  const { behaviour, regressions } = await run(menu([STEW]), menu([STEW, SPOILER]), { ruler: () => refuse(402) });
  expect([behaviour.unfinished, regressions]).toEqual([expect.stringContaining("quota"), []]);
});

test("a renamed skill's requests follow it, and a loss of them shows", async () => {
  const renamed = (description) => ({ [MENU]: skillFile("card", description, RULES.join("\n\n")) });
  expect((await run(menu(), renamed("Takes orders for food. Also lists it."))).table).toEqual([]);
  expect((await run(menu(), renamed("Helps with meals."))).table).toEqual(['dropped: Loads menu for "I want food." 3']);
});

test("a check that passed once by luck tests nothing", async () => {
  let luck = 1;
  const lucky = (request) => (luck-- > 0 ? agent(request) : say("Pardon"));
  const { behaviour, gaps } = await run(menu([STEW]), menu([STEW, "Smile."]), { agent: lucky });
  expect([behaviour.rows, gaps.length]).toEqual([[], 1]);
});

test("an edit of one skill takes at most 8 tasks and 60 episodes, as the plan says, and tells its share", async () => {
  const many = (name) => Array.from({ length: 12 }, (_, index) => rule(`${name}${index}`, `pot${index}`));
  const sides = [menu(many("old")), menu([...many("old"), ...many("new")])];
  const { behaviour, episodes, usage } = await run(sides[0], sides[1]);
  expect(behaviour.tasks).toHaveLength(8);
  expect(behaviour.rules).toEqual({ tested: 3, of: 12 });
  expect(usage.tokens.head).toBeGreaterThan(usage.tokens.base);
  expect(episodes).toBeLessThanOrEqual(60);
  expect(plannedDrafts(changeOf(sides[0], sides[1]))).toMatchObject({ tasks: 8, episodes: 49 });
});

test("a second run is free, and a push to another skill drafts only for that one", async () => {
  const bar = (...lines) => ({ "skills/bar/SKILL.md": skillFile("bar", "Pours.", rule("beer", "mug"), ...lines) });
  const options = { model: await kitchenModel(), stateFolder: temporaryFolder() };
  const [base, edit] = [{ ...menu([SOUP]), ...bar() }, menu([SOUP, STEW])];
  const first = await run(base, edit, options);
  options.model.requests.length = 0;
  expect((await run(base, edit, options)).behaviour).toEqual(first.behaviour);
  expect(options.model.requests).toEqual([]);
  await run(base, { ...edit, ...bar(rule("wine", "glass")) }, options);
  expect(options.model.askedAs("drafter").map(({ users }) => /"(\w+)"/.exec(users[0])[1])).toEqual(["bar", "bar"]);
});

test("a script that no longer runs blocks, unless the sandbox lacks what it now needs", async () => {
  const order = "Run: bash /library/skills/menu/serve.sh";
  const filesWith = (text) => opening(order, "serve.sh", `${text}\ncat <<END\n${STEW}\nEND`);
  const repo = repository({ "regression-tax.yml": MODEL, ...filesWith("") });
  repo.write(filesWith("exit 1"));
  const { env } = await kitchenModel();
  const { status, report } = await repo.cli(["check", "--base", "main"], env);
  expect(status).toBe(1);
  expect(report.behaviour.rows).toMatchObject([{ result: "regression", file: "skills/menu/serve.sh" }]);
  repo.write(filesWith("ladle || exit 1"));
  const lacking = await repo.cli(["check", "--base", "main"], env);
  expect([lacking.status, lacking.report.behaviour.files[0].gap]).toEqual([0, expect.stringContaining("ladle")]);
});
