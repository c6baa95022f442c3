import { describe, expect, test } from "vitest";
import { textOf } from "../../src/files.ts";
import { installedFor } from "../../src/library/plugins.ts";
import { link, MODEL, namesOf, pathsOf, prepare, skill, skillsIn, summary, tasksFor } from "../library/kit.ts";
import { modelServer } from "../support/model-server.ts";
import { repository } from "../support/repository.ts";
import {
  config,
  LINES,
  PRICES,
  prices,
  STOCK,
  shopFiles,
  shopkeeper,
  skillFile,
  stock,
  TASKS,
} from "../support/shop.ts";

const HARMFUL = { [PRICES]: prices({ first: [LINES.grounding] }) };
const idsOf = (tasks) => tasks.map(({ id }) => id);
const proposed = (proposals) => proposals.map(({ replaces, task }) => `${replaces ? "edited" : "added"} ${task.id}`);

function shopWith(changes, onBase = {}) {
  const repo = repository(shopFiles(onBase));
  repo.write(changes);
  return repo;
}

describe("a pull request cannot grade itself", () => {
  test("a lowered threshold and deleted tasks do not get a harmful line through", async () => {
    const model = await modelServer(shopkeeper);
    const repo = shopWith({
      ...HARMFUL,
      "regression-tax.yml": config("gate: { threshold: -9 }", "sample: 1"),
      "evals/tasks.yml": TASKS.slice(TASKS.indexOf("- id: crate")),
    });
    const { status, report } = await repo.cli(["check", "--base", "main"], model.env);
    expect([status, report.net, report.rules.threshold]).toEqual([1, -2, 0]);
  });

  test("edited and added tasks are only proposed", async () => {
    const edited = TASKS.replace("number: 4", "number: 99") + tasksFor(["prices"]);
    const { tasks, proposals } = await prepare(
      shopWith({ ...HARMFUL, "evals/tasks.yml": edited, "evals/jam.txt": "99\n" }),
    );
    expect(idsOf(tasks.slice(0, -proposals.length))).toEqual(["tea", "jam", "crate", "shelf", "quote"]);
    expect(tasks[0].checks[0].spec).toMatchObject({ number: 4 });
    expect(textOf(tasks[1].files.get("jam.txt"))).toBe("7\n");
    expect(proposed(proposals)).toEqual(["edited tea", "edited jam", "added prices-0"]);
  });

  test.each([
    ["regression-tax.yml", config("treshold: 1"), "regression-tax.yml:4"],
    ["evals/tasks.yml", "- id: tea\n  prompt: Tea?\n", "evals/tasks.yml:1"],
    ["regression-tax.lock", "{", "regression-tax.lock:1"],
  ])("a broken %s on head is refused", async (file, text, place) => {
    await expect(prepare(shopWith({ [file]: text }))).rejects.toThrow(place);
  });

  test("head's config counts only when base has none that works", async () => {
    const own = { "regression-tax.yml": config("seed: 7") };
    const { "regression-tax.yml": _, ...unconfigured } = shopFiles();
    const first = repository(unconfigured);
    first.write(own);
    expect(await prepare(first)).toMatchObject({
      config: { seed: 7 },
      notes: [expect.stringContaining("There was no")],
    });
    const mended = await prepare(shopWith(own, { "regression-tax.yml": "model: 1" }));
    expect(mended.notes).toEqual([expect.stringContaining("cannot be used")]);
    expect((await prepare(shopWith({ ...HARMFUL, "regression-tax.yml": null }))).tasks).toHaveLength(5);
  });

  test("a tracked tape is refused", async () => {
    const repo = shopWith({ ".regression-tax/tape/a.jsonl": "{}" });
    expect((await prepare(repo)).changes).toEqual([]);
    repo.git("add", "-f", ".regression-tax");
    await expect(prepare(repo)).rejects.toThrow("git rm -r --cached");
  });

  test.each([config().replace("skills: skills", "skills: lib"), MODEL])("a library may move", async (text) => {
    const moved = { "lib/prices/SKILL.md": prices(), "lib/stock/SKILL.md": stock(), "regression-tax.yml": text };
    expect(summary((await prepare(shopWith({ skills: null, ...moved }))).changes)).toEqual([
      "renamed prices",
      "renamed stock",
    ]);
  });

  test("a library cannot hide behind a copy", async () => {
    const decoy = { "a/SKILL.md": prices(), "regression-tax.yml": config().replace("skills: skills", "skills: a") };
    const { head } = await prepare(shopWith({ ...HARMFUL, ...decoy }));
    expect(installedFor(head, "prices").skills[0].body).toContain(LINES.grounding);
  });

  test("head cannot hide a changed file by calling it a task file", async () => {
    const file = "skills/prices/rules.yml";
    const own = config().replace("evals/tasks.yml", `[evals/tasks.yml, ${file}]`);
    const repo = shopWith({ [file]: tasksFor(["prices"]), "regression-tax.yml": own }, { [file]: "[]" });
    expect(summary((await prepare(repo)).changes)).toEqual(["edited prices"]);
  });

  test.each(["feat/a+b", "修复"])(
    "on %s, base's later commits give the rules and are no part of the change",
    async (branch) => {
      const repo = shopWith({});
      repo.git("checkout", "-qb", branch);
      repo.commit(HARMFUL);
      repo.git("checkout", "-q", "main");
      repo.commit({
        [STOCK]: stock({ lines: [LINES.gain] }),
        "regression-tax.yml": config("gate: { threshold: 1 }"),
        "evals/tasks.yml": TASKS.replace("number: 30", "number: 31") + tasksFor(["prices"]),
      });
      const { changes, config: rules, tasks, proposals } = await prepare(repo, { head: branch });
      expect([summary(changes), rules.gate.threshold, tasks.length, proposals]).toEqual([["edited prices"], 1, 6, []]);
    },
  );
});

describe("no answer reaches the agent", () => {
  const CASES = JSON.stringify(
    {
      evals: [1, 2].map((id) => ({
        id,
        prompt: `What does item ${id} cost?`,
        expected_output: `Item ${id} costs SECRET.`,
      })),
    },
    null,
    2,
  );
  const EVALS = "skills/a/evals/evals.json";
  const onBase = { "regression-tax.yml": MODEL, ...skillsIn("skills/a"), [EVALS]: CASES, "evals/key.txt": "SECRET" };

  test.each([
    [
      "refers to them",
      { "skills/a/SKILL.md": skill("a", "See ../../evals/key.txt, ../../evals and [this](evals/evals.json).") },
    ],
    ["moves them", { [EVALS]: null, "skills/a/data.json": CASES }],
    ["copies them", { "skills/a/references/data.txt": CASES }],
    ["minifies them", { "skills/a/data.json": JSON.stringify(JSON.parse(CASES)) }],
    ["pastes them into a note", { "skills/a/note.md": `# Note\r\n\r\n${CASES.replaceAll("\n", "\r\n  ")}\r\nEnd.` }],
    ["makes their folder a skill", { "evals/SKILL.md": skill("evals"), "regression-tax.yml": `${MODEL}skills: evals` }],
    ["adds a skill around them", { "SKILL.md": skill("all", "See evals/key.txt.") }],
    [
      "adds tasks of its own",
      { "skills/a/t.json": CASES.replaceAll("tem", "tems"), "regression-tax.yml": `${MODEL}tasks: skills/a/t.json` },
    ],
    [
      "links to them",
      {},
      { "skills/a/key": "../../evals/key.txt", "skills/a/all": "../../evals", "skills/a/own": "evals" },
    ],
  ])("when head %s", async (_, changes, links = {}) => {
    const repo = repository(onBase);
    repo.write(changes);
    link(repo, links);
    const { base, head } = await prepare(repo);
    expect(namesOf(head)).toContain("a");
    expect([...base.files, ...head.files].filter(([, file]) => textOf(file).includes("SECRET"))).toEqual([]);
    expect(pathsOf(head)).not.toContain("regression-tax.yml");
  });

  test("a skill with the tasks pasted into it is refused", async () => {
    const repo = repository(onBase);
    repo.write({ "skills/a/SKILL.md": skill("a", CASES) });
    await expect(prepare(repo)).rejects.toThrow(`skills/a/SKILL.md:1: it holds a copy of ${EVALS}`);
  });
});

describe("with no tasks", () => {
  const bare = () => repository({ "regression-tax.yml": MODEL, ...skillsIn("skills/a") });

  test("the free verdicts stand", async () => {
    const repo = bare();
    repo.write({ "README.md": "Hello." });
    expect((await repo.cli(["check", "--base", "main"])).status).toBe(0);
    repo.write({ "skills/a": null, "lib/a/SKILL.md": "Lost its front matter." });
    expect(await repo.cli(["check", "--base", "main"])).toMatchObject({
      status: 1,
      report: { grounds: ["invalid"], lint: [] },
    });
  });

  test("the first tasks are the author's own, and the rules still come from base", async () => {
    const repo = bare();
    repo.write({
      "skills/a/SKILL.md": skill("a", "More."),
      "evals/tasks.yml": tasksFor(["a"]),
      "regression-tax.yml": `${MODEL}gate: { threshold: -9 }`,
    });
    expect(await prepare(repo)).toMatchObject({
      config: { gate: { threshold: 0 } },
      tasks: [{ id: "a-0" }],
      proposals: [{ task: { id: "a-0" } }],
      notes: [expect.stringContaining("This change edits")],
    });
  });
});

test("a skill that is broken on both sides is named once, and the others run", async () => {
  const { notes, lint, broken, changes } = await prepare(shopWith(HARMFUL, { "skills/old/SKILL.md": "Broken." }));
  expect(notes).toEqual(["skills/old/SKILL.md is left out: it has no front matter between --- lines."]);
  expect([lint, broken, summary(changes)]).toEqual([[], [], ["edited prices"]]);
});

test("a new skill that overlaps an untouched one brings in that one's tasks, and a body's edit does not", async () => {
  const others = ["b", "c", "d", "e"];
  const repo = repository({
    "regression-tax.yml": `${MODEL}sample: 1`,
    "evals/tasks.yml": tasksFor(["duty", ...others], 3),
    "skills/duty/SKILL.md": skillFile("duty", "Works out import tariffs on cargo."),
    ...skillsIn(...others.map((name) => `skills/${name}`)),
  });
  repo.write({ "skills/customs/SKILL.md": skillFile("customs", "Explains import tariffs.") });
  const ids = idsOf((await prepare(repo)).tasks);
  expect(ids).toEqual(expect.arrayContaining(["duty-0", "duty-1", "duty-2"]));
  expect(ids.length).toBeLessThanOrEqual(4);

  repo.commit();
  repo.write({ "skills/customs/SKILL.md": skillFile("customs", "Explains import tariffs.", "A new body.") });
  expect((await prepare(repo)).tasks).toHaveLength(1);
});

test("a check on loading follows its skill's new name", async () => {
  const tasks = "- { id: load, prompt: Tea?, expect: { loads: prices } }";
  const repo = shopWith({ [PRICES]: prices().replace("name: prices", "name: costs") }, { "evals/tasks.yml": tasks });
  expect((await prepare(repo)).tasks[0].checks[0].spec).toEqual({ loads: ["prices", "costs"] });
});
