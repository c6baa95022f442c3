import { expect, test } from "vitest";
import { checkChange, REWORDED, RIGHT, skill, skillText, TEA, taskFile, tasksOf, WRONG } from "../support/cafe.ts";
import { config, HARMLESS, LINES, openShop, PRICES, prices, TASKS } from "../support/shop.ts";

// Changes that no episode can show, and that must not look green.

const PLUGIN = ".claude-plugin/plugin.json";
const MARKET = ".claude-plugin/marketplace.json";
const MANIFESTS = { [PLUGIN]: '{ "name": "shop" }', [MARKET]: '{ "plugins": [{ "name": "shop", "source": "./" }] }' };

test.each([
  [PLUGIN, { [PLUGIN]: '{ "name": "shop", }' }],
  [MARKET, { [MARKET]: "{" }],
  ["skills/prices/skill.md", { [PRICES]: null, "skills/prices/skill.md": prices() }],
])("a change after which no agent can read %s blocks with no call", async (path, changes) => {
  const { status, report } = await (await openShop({ base: MANIFESTS, changes })).check();
  expect(status).toBe(1);
  expect(report).toMatchObject({ grounds: ["invalid"], invalid: [{ path }], notes: [], cost: { paidCalls: 0 } });
});

test("a manifest that is broken on both sides is only named", async () => {
  const { status, report } = await (await openShop({ base: { [MARKET]: "{" } })).check();
  expect([status, report.notes]).toEqual([0, [expect.stringContaining(MARKET)]]);
});

const SHELVED = "skills/templates/bills/SKILL.md";

test.each([
  ["skills/new/SKILL.md", {}, "# No front matter\n"],
  ["skills/new/skill.md", {}, prices()],
  [
    SHELVED,
    { "evals/tasks.yml": TASKS.replaceAll("skill: stock", "skill: bills"), [SHELVED]: prices() },
    prices({ first: [LINES.method] }),
  ],
])("a change to %s, which no agent gets, is not tested", async (path, base, text) => {
  const { repo, check } = await openShop({ base, changes: { [path]: text } });
  const { status, read } = await check();
  expect([status, read("comment.md").split("\n")[0]]).toEqual([
    0,
    expect.stringMatching(`^### ⚠️ Not tested.* ${path}$`),
  ]);
  repo.commit({ "regression-tax.yml": config("gate: { untested: block }") });
  expect((await check()).read("comment.md")).toContain("✅ No change to the library");
  repo.write({ [path]: `${text}More.\n` });
  expect(await check()).toMatchObject({ status: 1, report: { grounds: ["untested"] } });
});

test("a fixture that shares a real skill's name is no change", async () => {
  const { check } = await openShop({ changes: { "test/fixtures/prices/SKILL.md": prices() } });
  expect((await check()).report.coverage).toEqual([]);
});

test("a new commit of a submodule among the skills is not tested", async () => {
  const { repo, check } = await openShop();
  const point = (digit) => repo.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},skills/theirs`);
  point("1");
  repo.git("commit", "-m", "Add");
  expect((await check()).report.coverage).toEqual([]);
  point("2");
  expect((await check()).stdout).toContain("skills/theirs was not tested: it is a submodule.");
});

const gapsOf = ({ report }) => Object.fromEntries(report.coverage.map(({ file, key, gap }) => [key ?? file, gap]));
const TEA_FILE = "skills/tea/SKILL.md";
const NOTES = "skills/tea/references/notes.md";
const SCRIPT = "skills/tea/brew.sh";

test("a tested edit does not vouch for the files and keys beside it", async () => {
  const head = { ...skill("tea", ["Smile.", RIGHT], "Serves tea.\nallowed-tools: Read\nversion: 2"), [NOTES]: "New." };
  const result = await checkChange({ ...TEA, [NOTES]: "Old." }, head);
  expect(gapsOf(result)).toEqual({
    [TEA_FILE]: undefined,
    "allowed-tools": "the built-in agent does not read it",
    [NOTES]: "no task read or ran it",
  });
  expect([result.mark, result.shown.includes("notes.md")]).toEqual(["amber", true]);
});

test.each([
  ["a file that is read", `Open: /library/${NOTES}`, NOTES, "New.", undefined],
  [
    "a pointer to Git LFS",
    `Open: /library/${NOTES}`,
    NOTES,
    "version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
    /LFS/,
  ],
  ["a binary file", `Open: /library/${NOTES}`, NOTES, "\0\0", /binary/],
  ["a script that runs", `Run: bash /library/${SCRIPT}`, SCRIPT, "echo new\n", undefined],
  ["a script that fails on head, unnoticed", `Run: bash /library/${SCRIPT}`, SCRIPT, "exit 4\n", /error/],
])("%s tests the change only if it truly reaches the agent", async (_, order, path, text, gap) => {
  const result = await checkChange({ ...TEA, ...skill("tea", [order, RIGHT]), [path]: "echo old\n" }, { [path]: text });
  expect([result.mark, gapsOf(result)]).toEqual([
    gap ? "amber" : "green",
    { [path]: gap && expect.stringMatching(gap) },
  ]);
});

test("a check on loading tests a description, and no body", async () => {
  const base = { ...TEA, ...taskFile("tea", tasksOf("tea", { expect: { loads: "tea" } })) };
  const result = await checkChange(base, skill("tea", [WRONG], "Serves tea. Hot."));
  expect(gapsOf(result)).toEqual({ description: undefined, [TEA_FILE]: expect.any(String) });
});

test("a hook file is not tested by an agent that runs no hooks", async () => {
  const base = { ...TEA, ".claude-plugin/plugin.json": { name: "cafe" }, "hooks/hooks.json": { hooks: {} } };
  const result = await checkChange(base, { ...REWORDED, "hooks/hooks.json": { hooks: { Stop: [] } } });
  expect(gapsOf(result)).toEqual({
    [TEA_FILE]: undefined,
    "hooks/hooks.json": expect.stringContaining("uses no hook"),
  });
});

test("a project's instructions are tested by every task, and a published library's reach no agent", async () => {
  const change = { "CLAUDE.md": `Be kind.\n${WRONG}\n` };
  const project = { ".claude/skills/tea/SKILL.md": skillText("tea"), ...taskFile("tea"), "CLAUDE.md": "Be kind.\n" };
  expect((await checkChange(project, change)).shown).toContain("CLAUDE.md:2");
  expect((await checkChange(TEA, change)).report).toMatchObject({ changes: [], cost: { paidCalls: 0 } });
});

test("a task whose input is in Git LFS is unmeasured, and says so", async () => {
  const base = { "evals/tea.txt": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 2\n" };
  const { status, report, read } = await (await openShop({ base, changes: HARMLESS })).check();
  expect([status, report.tasks.find(({ id }) => id === "tea").outcome]).toEqual([0, "unmeasured"]);
  expect(read("comment.md")).toContain("Git LFS stores only a pointer to tea.txt");
});

test("a manifest that installs the same in other words is no change", async () => {
  const listing = (skills) => ({ ".claude-plugin/plugin.json": { name: "cafe", skills } });
  const { mark, report } = await checkChange({ ...TEA, ...listing(["./skills/"]) }, listing("./skills"));
  expect([mark, report.changes, report.cost.paidCalls]).toEqual(["green", [], 0]);
});

test("a skill that is loaded only by name tests nothing of its description", async () => {
  const base = { ...TEA, ...skill("tea", ["Load: water"]), ...skill("water") };
  const result = await checkChange(base, skill("water", [RIGHT], "Other things."));
  expect(gapsOf(result)).toEqual({ description: expect.stringContaining("another skill names it") });
});
