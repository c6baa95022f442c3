import { describe, expect, test } from "vitest";
import { checkComparison } from "../../src/commands/check/comparison.ts";
import { isInstalledFor, listingFor } from "../../src/episodes/variant.ts";
import { textFile } from "../../src/files.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { checkChange, openCafe, RIGHT, skillText, TEA, tasksOf, WRONG } from "../support/cafe.ts";

describe("skills of one name in two plugins", () => {
  const setup = (plugin, lines = [RIGHT], description = `Serves ${plugin}.`) => ({
    [`plugins/${plugin}/.claude-plugin/plugin.json`]: JSON.stringify({ name: plugin }),
    [`plugins/${plugin}/skills/setup/SKILL.md`]: skillText("setup", lines, description),
  });
  const tasks = (drink, folder = `plugins/${drink}/skills/setup`) => ({
    [`${folder}/evals/tasks.yml`]: tasksOf(drink, { skill: "setup" }),
  });
  const BOTH = { ...setup("tea"), ...setup("rum"), ...tasks("tea"), ...tasks("rum") };
  const regressed = ({ report }) => report.tasks.filter(({ outcome }) => outcome === "regression").map(({ id }) => id);
  const TEA_TASKS = ["tea-cup", "tea-pot", "tea-urn"];

  test.each(["plugins/tea/skills/setup", "."])("a new one takes over no task in %s", async (folder) => {
    expect((await checkChange({ ...setup("tea"), ...tasks("tea", folder) }, setup("rum"))).mark).toBe("amber");
  });

  test("each is tested by its own tasks when both change", async () => {
    const head = { ...setup("rum", [RIGHT], "Serves rum. Be kind."), ...setup("tea", [RIGHT], "Other things.") };
    expect(regressed(await checkChange(BOTH, head)).sort()).toEqual(TEA_TASKS);
  });

  test("a renamed one keeps its tasks", async () => {
    const head = {
      "plugins/tea/skills/setup/SKILL.md": skillText("start", [RIGHT], "Serves tea."),
    };
    expect(regressed(await checkChange(BOTH, head))).toEqual([]);
  });

  test("a task that both hold tests the one that changed", async () => {
    const evals = { skill_name: "setup", evals: [{ id: 1, prompt: "A cup of tea.", expectations: ["It is served."] }] };
    const held = ["rum", "tea"].map((plugin) => [`plugins/${plugin}/skills/setup/evals/evals.json`, evals]);
    const { repo } = await openCafe(
      { ...setup("rum"), ...setup("tea"), ...Object.fromEntries(held) },
      setup("tea", [WRONG]),
    );
    const { head, tasks } = await checkComparison({ root: repo.root, base: "main" });
    expect(tasks.map((task) => listingFor(head.library, task).skills[0].body)).toEqual([
      expect.stringContaining(WRONG),
    ]);
  });

  test("loading one is not loading the other", () => {
    const texts = Object.entries({ ...setup("rum"), ...setup("tea") });
    const library = assembleLibrary(new Map(texts.map(([path, text]) => [path, textFile(text)])));
    const task = { skill: "setup", source: { file: "plugins/tea/evals/tasks.yml" } };
    const loads = library.skills.map((skill) => isInstalledFor(library, task, skill));
    expect(loads).toEqual([false, true]);
  });
});

describe("a marketplace", () => {
  const LOCAL = { name: "drinks", source: "./", skills: ["./skills/tea"] };
  const remote = (ref) => ({ name: "ext", source: { source: "github", repo: "example/ext", ref } });
  const market = (name, ...plugins) => ({ ".claude-plugin/marketplace.json": { name, owner: { name: "E" }, plugins } });

  test.each([
    ["moves a remote entry", market("shop", LOCAL, remote("v2")), "amber"],
    ["drops a remote entry", market("shop", LOCAL), "amber"],
    ["is renamed", market("store", LOCAL, remote("v1")), "amber"],
    ["spells a local entry otherwise", market("shop", { ...LOCAL, skills: ["./skills/tea/"] }, remote("v1")), "green"],
  ])("that %s", async (_, head, mark) => {
    expect((await checkChange({ ...TEA, ...market("shop", LOCAL, remote("v1")) }, head)).mark).toBe(mark);
  });
});
