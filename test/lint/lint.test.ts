import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readForLint } from "../../src/commands/lint.ts";
import { lintLibrary } from "../../src/lint/lint.ts";
import { range } from "../../src/lists.ts";
import { link, prepare, readingOf, skill, skillsIn, tasksFor } from "../library/kit.ts";
import { repository } from "../support/repository.ts";
import { PRICES, prices, STOCK, shopFiles, skillFile, stock } from "../support/shop.ts";

const A = "skills/a/SKILL.md";
const brief = (findings) => findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`);
const lint = async (dir) => brief(lintLibrary(await readForLint({ dir })));
const steps = range(8).map((step) => `${step + 1}. Stir the pot.`);

test.each([
  ["a good library", shopFiles(), []],
  ["bad YAML", { [A]: '---\nname: a\ndescription: "Open\n---\n' }, [`${A}:3 invalid`]],
  ["a name with capitals", { [A]: skill("A") }, [`${A}:2 specification`, `${A}:2 specification`]],
  ["no name", { [A]: "---\ndescription: Helps.\n---\n" }, [`${A}:1 specification`]],
  ["a long description", { [A]: skillFile("a", "x".repeat(1025)) }, [`${A}:3 specification`]],
  ["metadata that is a list", { [A]: skillFile("a", "Helps.\nmetadata: [x]") }, [`${A}:4 specification`]],
  ["an unquoted colon", { [A]: skillFile("a", "Ship it: errors and i18n") }, [`${A}:3 front-matter`]],
  ["a byte order mark", { [A]: `\ufeff${skill("a")}` }, [`${A}:1 front-matter`]],
  ["a description cut by #", { [A]: skillFile("a", "Posts to #general at noon.") }, [`${A}:3 front-matter`]],
  [
    "a misspelt file name",
    { ...skillsIn("skills/a"), "skills/b/skill.md": skill("b") },
    ["skills/b/skill.md:1 left-out"],
  ],
  [
    "dead references",
    {
      [A]: skill(
        "a",
        "[Gone](gone.md), [here](scripts/ok.sh#top)",
        "`scripts/gone.sh`",
        "`{baseDir}/lost.txt`",
        "[Key](evals/key.txt)",
      ),
      "skills/a/scripts/ok.sh": "true",
      "skills/a/evals/key.txt": "4",
    },
    [7, 8, 9, 10].map((line) => `${A}:${line} dead-reference`),
  ],
  [
    "examples, addresses and the user's own files",
    {
      ...skillsIn("skills/b"),
      [A]: skill(
        "a",
        "[Web](https://example.com/a.md) [B](../b/SKILL.md) [x](url) `src/app.ts`",
        "```",
        "[x](x.md)",
        "```",
      ),
    },
    [],
  ],
  ["a copy for another agent", skillsIn("skills/a", ".claude/skills/a"), []],
  ["two skills of one name", { ...skillsIn("lib/a"), [A]: skill("a", "Other.") }, [`${A}:2 duplicate-name`]],
  [
    "a listing over the budget",
    Object.fromEntries(
      [..."abcdefghijklmnopqrstuvwx"].map((name) => [`skills/${name}/SKILL.md`, skillFile(name, name.repeat(1000))]),
    ),
    [`${A}:3 listing-budget`],
  ],
  [
    "descriptions that compete",
    {
      [A]: skillFile("a", "Works out the import duty on a shipment of goods."),
      "skills/b/SKILL.md": skillFile("b", "Works out the import duty on a shipment."),
      "skills/c/SKILL.md": skillFile("c", "Works out the cost of a holiday."),
    },
    ["skills/b/SKILL.md:3 competing-descriptions"],
  ],
  [
    "a skill with no task",
    { ...skillsIn("skills/a", "skills/b"), "evals/tasks.yml": tasksFor(["b"]) },
    [`${A}:1 no-task`],
  ],
  [
    "tasks that misspell a skill",
    {
      ...skillsIn("skills/a"),
      "evals/tasks.yml": `${tasksFor(["a", "aa", "ab"])}- { id: n, prompt: No., expect: { not: { loads: [ab, ac, "x*"] } } }`,
    },
    [2, 3, 4].map((line) => `evals/tasks.yml:${line} unknown-skill`),
  ],
  ["many bare steps", { [A]: skill("a", "", ...steps) }, [`${A}:8 unanchored-steps`]],
  ["many steps and a check", { [A]: skill("a", "", ...steps, "9. Check the taste.") }, []],
])("%s", async (_, files, expected) => {
  expect(await lint(repository(files).root)).toEqual(expected);
});

test("a folder is checked by itself, also one that git ignores", async () => {
  const repo = repository({
    ".gitignore": "mine",
    [A]: skill("a", "[Up](../../up.md)"),
    "up.md": "",
    "skills/b/SKILL.md": "",
    "evals/tasks.yml": tasksFor(["a", "b"]),
  });
  repo.write({ "mine/c/SKILL.md": "" });
  expect(await lint(join(repo.root, "skills/a"))).toEqual([]);
  expect(await lint(join(repo.root, "mine"))).toEqual(["c/SKILL.md:1 invalid"]);
});

test("outside git, only an invalid skill fails, and users' text stays text", async () => {
  const repo = repository({ [A]: skillFile("a", "Ship it: now") });
  rmSync(join(repo.root, ".git"), { recursive: true });
  link(repo, { "skills/x\n::error::y": "nowhere" });
  const warned = await repo.cli(["lint"]);
  expect(warned.status).toBe(0);
  expect(warned.stdout).toMatch(/^skills\/a\/SKILL.md:3: warning: .*some agents drop.*\[front-matter\]\n/);
  expect(warned.stdout).toContain("link to nothing");
  expect(warned.stdout).not.toMatch(/^::/m);

  repo.write({ "skills/b/SKILL.md": "Broken." });
  expect(await repo.cli(["lint", "skills"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("skills/b/SKILL.md:1: error: Agents cannot read"),
  });
  expect(await repo.cli(["lint", "nowhere"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no folder"),
  });
});

test("a pull request is told of new findings alone, though old ones move", async () => {
  const old = prices({ first: ["[Gone](gone.md)"] });
  const repo = repository(shopFiles({ [PRICES]: old }));
  repo.write({
    "skills/prices": null,
    "skills/shop/prices/SKILL.md": old.replace("## Sources", "[New](new.md)\n\n## Sources"),
    [STOCK]: `\ufeff${stock()}`,
  });
  expect(brief((await prepare(repo)).faults)).toEqual([
    "skills/shop/prices/SKILL.md:6 dead-reference",
    `${STOCK}:1 front-matter`,
  ]);
});

test("a skill that tasks name and that is taken for a template is pointed out", async () => {
  const repo = repository({ ...skillsIn("skills/a", "skills/templates/b"), "evals/tasks.yml": tasksFor(["a", "b"]) });
  expect((await repo.cli(["lint"])).stdout).toContain("skills/templates/b/SKILL.md is taken for a template. Add its");
});

test("a pull request that renames a skill is told of the tasks that keep the old name", async () => {
  const repo = repository(shopFiles());
  repo.write({ "skills/stock": null, "skills/store/SKILL.md": stock().replace("name: stock", "name: store") });
  expect(brief((await prepare(repo)).lint)).toContain("evals/tasks.yml:11 unknown-skill");
});

test.each([
  ["anthropic/claude-sonnet-4-6", 5, false],
  ["anthropic/claude-sonnet-4-6", 7, true],
  ["anthropic/claude-haiku-5-5", 80, false],
  ["anthropic/claude-haiku-5-5", 86, true],
])("with %s, %i descriptions of 275 characters are over the budget: %s", async (model, count, isOver) => {
  const files = range(count).map((n) => [`skills/s${n}/SKILL.md`, skillFile(`s${n}`, `${n}`.padEnd(275, "x"))]);
  const findings = lintLibrary({ ...(await readingOf(Object.fromEntries(files))), tasks: [], model });
  expect(findings.some(({ rule }) => rule === "listing-budget")).toBe(isOver);
});
