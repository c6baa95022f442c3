// Changes that no episode can show, and that must not look green.
import { expect, test } from "vitest";
import { use } from "../support/model-server.ts";
import { config, HARMLESS, LINES, openShop, PRICES, prices, shopkeeper, TASKS } from "../support/shop.ts";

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
  expect([status, read("comment.md").split("\n")[0]]).toEqual([0, `### ⚠️ Not tested: ${path}`]);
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

test("front matter that only real agents obey is not tested by the built-in one", async () => {
  const changes = { [PRICES]: prices({ description: "Looks up a price.\ndisable-model-invocation: true" }) };
  const { stdout } = await (await openShop({ changes })).check();
  expect(stdout).toContain("prices was not tested: the built-in agent does not read disable-model-invocation.");
});

test.each([
  ["sum.py", "python3 $F", "sum.py cannot run, since the sandbox lacks python3"],
  ["sum.py", "cat $F; python3 $F 2>&1 | tail", "sum.py cannot run, since the sandbox lacks python3"],
  ["sum.sh", "$F", "each call of sum.sh fails alike on both sides"],
  ["sum.sh", "bash $F", undefined],
])("an agent that passes without %s tests it only if `%s` works", async (name, command, gap) => {
  const path = `skills/prices/${name}`;
  const script = (view) =>
    view.calls.length === 1 ? use("bash", { command: command.replaceAll("$F", `/library/${path}`) }) : shopkeeper(view);
  const { check } = await openShop({ base: { [path]: "# Old\n" }, changes: { [path]: "# New\n" }, script });
  expect((await check()).report.coverage.map((skill) => skill.gap)).toEqual([gap]);
});

test("a task whose input is in Git LFS is unmeasured, and says so", async () => {
  const base = { "evals/tea.txt": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 2\n" };
  const { status, report, read } = await (await openShop({ base, changes: HARMLESS })).check();
  expect([status, report.tasks.find(({ id }) => id === "tea").outcome]).toEqual([0, "unmeasured"]);
  expect(read("comment.md")).toContain("Git LFS stores only a pointer to tea.txt");
});
