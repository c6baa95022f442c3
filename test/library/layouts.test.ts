import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { textFile, textOf } from "../../src/files.ts";
import { openCommit, openWorkingTree } from "../../src/git/revision.ts";
import { descriptionsOnly } from "../../src/library/conditions.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { LIMITS, refuseTooMany } from "../../src/library/limits.ts";
import { installedFor } from "../../src/library/plugins.ts";
import { readLibrary } from "../../src/library/read.ts";
import { repository, temporaryFolder } from "../support/repository.ts";
import { foldersOf, link, MODEL, namesOf, pathsOf, prepare, read, skill, skillsIn, summary, tasksFor } from "./kit.ts";

const withNothingHeld = { withheld: new Set<string>() };

test("skills are found wherever they are kept, and samples are not", async () => {
  const real = [
    ".agents/skills/a",
    ".claude/skills/b",
    ".github/skills/c",
    "plugins/test/skills/d",
    "skills/.curated/e",
    "skills/evals",
    "skills/my skill",
    "skills/outer",
    "skills/outer/inner",
    "skills/templates",
    "skills/test",
  ];
  const samples = [
    "eng/tests/fixtures/f",
    "node_modules/g/skills/h",
    "skills/_template",
    "skills/outer/assets/starter",
    "skills/outer/evals/files/i",
    "template",
    "templates/j",
  ];
  const { library, omissions, notes } = await read(skillsIn(...real, ...samples));
  expect(foldersOf(library)).toEqual(real);
  expect(omissions.map(({ path }) => path)).toEqual(samples.map((folder) => `${folder}/SKILL.md`));
  expect(notes).toEqual([]);
  expect(library.skills.find(({ name }) => name === "outer").resources).toEqual([
    "skills/outer/assets/starter/SKILL.md",
  ]);
  expect(assembleLibrary(library.files).id).toBe(library.id);
});

test("a skill called test counts among its siblings, and the config can name any folder", async () => {
  expect(foldersOf((await read(skillsIn("deploy", "test"))).library)).toEqual(["deploy", "test"]);
  const named = await read(skillsIn("tests/fixtures/a", "skills/b"), { roots: ["tests/fixtures"] });
  expect(foldersOf(named.library)).toEqual(["tests/fixtures/a"]);
});

test("a skill at the root has the repository's files, but for paperwork that it does not name", async () => {
  const { library } = await read({
    "SKILL.md": skill("solo", "Follow CONTRIBUTING.md."),
    "CONTRIBUTING.md": "Rules.",
    "README.md": "Hello.",
    "regression-tax.harness.yml": "{}",
    ".github/workflows/ci.yml": "{}",
    "evals/answer.txt": "4",
    "scripts/run.sh": "true",
  });
  expect(pathsOf(library)).toEqual(["CONTRIBUTING.md", "SKILL.md", "scripts/run.sh"]);
});

test("binary files keep their bytes and programs their mode, in the working tree as in a commit", async () => {
  const bytes = new Uint8Array([0, 13, 10, 255, 254]);
  const repo = repository({});
  repo.write({ ...skillsIn("a"), "a/图 1.png": bytes, "a/run.sh": "true\r\n" });
  chmodSync(join(repo.root, "a/run.sh"), 0o755);
  for (const revision of [await openWorkingTree(repo.root), await openCommit(repo.root, repo.commit())]) {
    const { files } = (await readLibrary(revision, withNothingHeld)).library;
    expect(files.get("a/图 1.png")).toEqual({ bytes, executable: false });
    expect(files.get("a/run.sh")).toEqual(textFile("true\r\n", true));
  }
});

describe("links", () => {
  test("a linked skill counts once, and bad links are named and never followed", async () => {
    const outside = temporaryFolder();
    writeFileSync(join(outside, "SKILL.md"), skill("secret"));
    const { library, notes } = await read(
      { ...skillsIn("skills/a"), "shared/style.md": "Be brief." },
      {
        links: {
          ".claude/skills": "../skills",
          ".agents/skills/a/SKILL.md": "../../../skills/a/SKILL.md",
          "skills/again": "a",
          "skills/a/shared": "../../shared",
          "skills/a/up": "..",
          "skills/dangling": "nowhere",
          "skills/ping": "pong",
          "skills/pong": "ping",
          "skills/absolute": outside,
          "skills/climbing": "../../elsewhere",
          "docs/unrelated": "nowhere",
        },
      },
    );
    expect(pathsOf(library)).toEqual(["skills/a/SKILL.md", "skills/a/shared/style.md"]);
    expect(textOf(library.files.get("skills/a/shared/style.md"))).toBe("Be brief.");
    expect(notes).toEqual([
      "skills/a/up is left out: it is a link that leads back to itself.",
      "skills/absolute is left out: it is a link out of the repository.",
      "skills/climbing is left out: it is a link out of the repository.",
      "skills/dangling is left out: it is a link to nothing.",
      "skills/ping is left out: it is a link that leads back to itself.",
      "skills/pong is left out: it is a link that leads back to itself.",
    ]);
  });

  test("a link brings in a skill from outside the config's folders", async () => {
    const { library } = await read(
      { ...skillsIn("vendor/a", "vendor/unlinked"), "b.md": skill("b") },
      { roots: ["skills"], links: { "skills/a": "../vendor/a", "skills/b/SKILL.md": "../../b.md" } },
    );
    expect(foldersOf(library)).toEqual(["skills/b", "vendor/a"]);
  });

  test("a folder that was replaced by a link on disk is not read through it", async () => {
    const outside = temporaryFolder();
    writeFileSync(join(outside, "SKILL.md"), skill("secret"));
    const repo = repository(skillsIn("skills/a", "skills/b"));
    rmSync(join(repo.root, "skills/a"), { recursive: true });
    link(repo, { "skills/a": outside });
    const { library, notes } = await readLibrary(await openWorkingTree(repo.root), withNothingHeld);
    expect(namesOf(library)).toEqual(["b"]);
    expect(notes).toEqual(["skills/a is left out: it is a link out of the repository."]);
  });

  test("a submodule among the skills is named", async () => {
    const repo = repository(skillsIn("skills/a"));
    repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},skills/theirs`);
    repo.git("commit", "-qm", "Add a submodule");
    const { notes } = await readLibrary(await openCommit(repo.root, "main"), withNothingHeld);
    expect(notes).toEqual(["skills/theirs is left out: it is a submodule."]);
  });
});

test("files that a skill refers to are part of it, and so are those that they refer to", async () => {
  const repo = repository({
    "regression-tax.yml": MODEL,
    "evals/tasks.yml": tasksFor(["a", "b"]),
    "skills/a/SKILL.md": skill(
      "a",
      "See ../../tools/index.md, `../../tools/my notes.md`, ../../data/*.csv and ../b/SKILL.md.",
    ),
    "skills/a/scripts/run.sh": ". ../../../lib/common.sh",
    "skills/b/SKILL.md": skill("b", "Never run `ls ../..`."),
    "tools/index.md": "[Mail](mail%20api.md#send)",
    "tools/mail api.md": "Send.",
    "tools/my notes.md": "Notes.",
    "tools/unused.md": "Unused.",
    "data/2021.csv": "1",
    "lib/common.sh": "true",
  });
  repo.write({ "tools/mail api.md": "Send twice.", "tools/unused.md": "Still unused." });
  const { head, changes } = await prepare(repo);
  expect(head.skills.map(({ resources }) => resources)).toEqual([
    [
      "data/2021.csv",
      "lib/common.sh",
      "skills/a/scripts/run.sh",
      "tools/index.md",
      "tools/mail api.md",
      "tools/my notes.md",
    ],
    [],
  ]);
  expect(summary(changes)).toEqual(["edited a"]);
});

test("an agent gets no file whose change would not show", async () => {
  const { library } = await read({ ...skillsIn("skills/a"), "skills/b/SKILL.md": "Broken.", "skills/b/hint.md": "7" });
  expect(pathsOf(installedFor(library))).toEqual(["skills/a/SKILL.md"]);
});

describe("plugins", () => {
  const plugins = () =>
    repository({
      "regression-tax.yml": MODEL,
      "evals/tasks.yml": tasksFor(["a", "b", "c"]),
      ...skillsIn("plugins/one/skills/a", "plugins/one/skills/b", "plugins/two/skills/c", ".claude/skills/dev"),
      "plugins/one/.claude-plugin/plugin.json": '{ "name": "one", "version": "1.0.0" }',
      "plugins/one/agents/critic.md": "Find faults.",
      "plugins/one/README.md": "Hello.",
      "plugins/two/plugin.json": '\ufeff{ "name": "two", "hooks": { "Stop": [] } }',
    });

  test("each has a listing of its own under every condition, with its whole folder", async () => {
    const { head } = await prepare(plugins());
    for (const library of [head, descriptionsOnly(head)]) {
      const listings = ["a", "c", "dev", undefined].map((name) => namesOf(installedFor(library, name)));
      expect(listings).toEqual([["a", "b"], ["c"], ["dev"], ["dev", "a", "b", "c"]]);
      expect(installedFor(library, "a")).toBe(installedFor(library, "b"));
    }
    expect(pathsOf(installedFor(head, "a"))).toContain("plugins/one/agents/critic.md");
    expect(pathsOf(installedFor(head, "c"))).toEqual(["plugins/two/plugin.json", "plugins/two/skills/c/SKILL.md"]);
    expect(pathsOf(installedFor(descriptionsOnly(head), "c"))).toEqual(pathsOf(installedFor(head, "c")));
  });

  test("a release is no change, and a subagent's edit changes its own plugin alone", async () => {
    const repo = plugins();
    repo.write({
      "plugins/one/.claude-plugin/plugin.json": '{ "name": "one", "version": "2.0.0" }',
      "plugins/one/README.md": "",
    });
    expect((await prepare(repo)).changes).toEqual([]);
    repo.write({ "plugins/one/agents/critic.md": "Approve." });
    const { base, head, changes } = await prepare(repo);
    expect(summary(changes)).toEqual(["edited critic"]);
    expect(["a", "c"].map((name) => installedFor(head, name).id === installedFor(base, name).id)).toEqual([
      false,
      true,
    ]);
  });

  test("a task keeps its plugin's listing when head renames or deletes its skill", async () => {
    const repo = plugins();
    repo.write({ "plugins/one/skills/a/SKILL.md": skill("z"), "plugins/two/skills/c": null });
    const { head } = await prepare(repo);
    for (const library of [head, descriptionsOnly(head)]) {
      expect(["a", "c"].map((name) => namesOf(installedFor(library, name)))).toEqual([["z", "b"], []]);
    }
  });

  test("a marketplace can deal out one folder's skills, and moving one is a change", async () => {
    const marketplace = (...lists) => ({
      ".claude-plugin/marketplace.json": JSON.stringify({
        plugins: lists.map((list, index) => ({
          name: `p${index}`,
          source: "./",
          skills: list.map((name) => `./skills/${name}`),
        })),
      }),
    });
    const repo = repository({
      "regression-tax.yml": MODEL,
      "evals/tasks.yml": tasksFor(["a"]),
      ...skillsIn("skills/a", "skills/b", "skills/c"),
      ...marketplace(["a", "b"], ["c"]),
    });
    repo.write(marketplace(["a"], ["b", "c"]));
    const { base, head, changes } = await prepare(repo);
    expect([base, head].map((library) => namesOf(installedFor(library, "c")))).toEqual([["c"], ["b", "c"]]);
    expect(summary(changes)).toEqual(["edited .claude-plugin/marketplace.json", "edited b"]);
  });

  test("a plugin at the root brings its parts and what they run, and not the whole repository", async () => {
    const { library } = await read({
      ...skillsIn("skills/a"),
      ".claude-plugin/plugin.json": '{ "name": "solo" }',
      "hooks/hooks.json": '{ "command": "$CLAUDE_PLUGIN_ROOT/bin/start.sh now" }',
      "bin/start.sh": "true",
      "site/index.html": "",
    });
    expect(library.components.map(({ kind, path, resources }) => [kind, path, ...resources])).toEqual([
      ["manifest", ".claude-plugin/plugin.json"],
      ["hook file", "hooks/hooks.json", "bin/start.sh"],
      ["skill", "skills/a/SKILL.md"],
    ]);
    expect(pathsOf(library)).not.toContain("site/index.html");
  });
});

test("of two skills with one name, the changed one is listed", async () => {
  const repo = repository({
    "regression-tax.yml": MODEL,
    "evals/tasks.yml": tasksFor(["a"]),
    ...skillsIn("skills/a", ".claude/skills/a"),
  });
  expect(foldersOf(installedFor((await prepare(repo)).head))).toEqual(["skills/a"]);
  repo.write({ ".claude/skills/a/SKILL.md": skill("a", "Guess."), ...skillsIn("a") });
  const { base, head, faults } = await prepare(repo);
  for (const library of [base, head, descriptionsOnly(head)]) {
    expect(foldersOf(installedFor(library, "a"))).toEqual([".claude/skills/a"]);
  }
  expect(faults.map(({ rule }) => rule)).toContain("duplicate-name");
});

test("a library over a limit is refused, and the message names the cause", async () => {
  const repo = repository(skillsIn("a"));
  repo.write({ "a/film.bin": new Uint8Array(LIMITS.fileBytes + 1) });
  await expect(readLibrary(await openWorkingTree(repo.root), withNothingHeld)).rejects.toThrow(
    /a\/film.bin has 32 MiB.*Move/,
  );
  expect(() => refuseTooMany(LIMITS.files + 1)).toThrow("20,001 files");
});
