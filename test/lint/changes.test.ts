import { expect, test } from "vitest";
import { freeChecks } from "../../src/lint/compare.ts";
import { readingOf, skill, skillsIn } from "../library/kit.ts";
import { repository } from "../support/repository.ts";

const [TEA, RUM] = ["skills/tea/SKILL.md", "skills/rum/SKILL.md"];
const [MARKET, MANIFEST] = [".claude-plugin/marketplace.json", ".claude-plugin/plugin.json"];
const TWO = skillsIn("skills/tea", "skills/rum");
const market = (...plugins) => ({ [MARKET]: JSON.stringify({ name: "shop", plugins }, null, 1) });
const listing = (...names) => market({ name: "drinks", source: "./", skills: names.map((name) => `./skills/${name}`) });
const manifest = (fields = {}) => ({ [MANIFEST]: JSON.stringify({ name: "drinks", ...fields }, null, 1) });
const PLUGIN = {
  ...TWO,
  ...manifest(),
  "hooks/hooks.json": '{ "hooks": {} }',
  "commands/a.md": "A.",
  "commands/b.md": "B.",
};
const PROJECT = skillsIn(".claude/skills/tea");
const OFFERED = {
  ...skillsIn("p/skills/tea"),
  "p/plugin.json": '{ "name": "p" }',
  ...market({ name: "p", source: "./p" }),
};
const moved = (from, to) => ({ [`${from}/SKILL.md`]: null, ...skillsIn(to) });
const saying = (...lines) => ({ ...TWO, [TEA]: skill("tea", ...lines) });

async function found(base, edits) {
  const sides = await Promise.all([base, { ...base, ...edits }].map((files) => readingOf(files)));
  const { broken, faults } = await freeChecks(...sides.map((side) => ({ ...side, tasks: [] })));
  const brief =
    (level) =>
    ({ file, line, rule }) =>
      `${level} ${file}:${line} ${rule}`;
  return [...broken.map(brief("broken")), ...faults.map(brief("fault"))];
}

test.each([
  ["hooks that no longer parse", PLUGIN, { "hooks/hooks.json": '{\n"hooks": [1,]\n}' }, "hooks/hooks.json:2 invalid"],
  ["hooks that lose their wrapper", PLUGIN, { "hooks/hooks.json": '{ "Stop": [] }' }, "hooks/hooks.json:1 manifest"],
  [
    "a marketplace that no longer parses",
    { ...TWO, ...listing("tea", "rum") },
    { [MARKET]: "{\n,}" },
    `${MARKET}:2 invalid`,
  ],
  ["a command's front matter", PLUGIN, { "commands/a.md": '---\ndescription: "A\n---\n' }, "commands/a.md:2 invalid"],
  [
    "a project's settings",
    { ...PROJECT, ".claude/settings.json": "{}" },
    { ".claude/settings.json": "// Ours\n{}" },
    ".claude/settings.json:1 invalid",
  ],
  ["a skill that is no longer listed", { ...TWO, ...listing("tea", "rum") }, listing("rum"), `${TEA}:1 not-installed`],
  [
    "an entry that leads nowhere",
    { ...TWO, ...listing("tea", "rum") },
    listing("tea", "rum", "mate"),
    `${MARKET}:10 manifest`,
  ],
  ["a listed skill that is deleted", { ...TWO, ...listing("tea", "rum") }, { [RUM]: null }, `${MARKET}:9 manifest`],
  ["a plugin that is no longer offered", OFFERED, market(), `${MARKET}:1 not-installed`],
  [
    "a command that is no longer listed",
    PLUGIN,
    manifest({ commands: ["./commands/a.md"] }),
    "commands/b.md:1 not-installed",
  ],
  ["paths with no ./", PLUGIN, manifest({ skills: ["skills/tea", "skills/rum"] }), `${MANIFEST}:4 manifest`],
  ["a version that is a number", PLUGIN, manifest({ version: 2 }), `${MANIFEST}:3 manifest`],
  [
    "a skill that leaves the searched folder",
    PROJECT,
    moved(".claude/skills/tea", "old/tea"),
    "old/tea/SKILL.md:1 not-installed",
  ],
  [
    "a skill that goes among templates",
    TWO,
    moved("skills/tea", "templates/tea"),
    "templates/tea/SKILL.md:1 not-installed",
  ],
  [
    "a skill that goes too deep",
    PLUGIN,
    moved("skills/tea", "skills/hot/tea"),
    "skills/hot/tea/SKILL.md:1 not-installed",
  ],
  [
    "a skill's file in lower case",
    TWO,
    { [TEA]: null, "skills/tea/skill.md": skill("tea") },
    "skills/tea/skill.md:1 not-installed",
  ],
  [
    "a lost description",
    PROJECT,
    { ".claude/skills/tea/SKILL.md": "---\nname: tea\n---\nTea." },
    ".claude/skills/tea/SKILL.md:1 invalid",
  ],
])("%s blocks", async (_, base, edits, expected) => {
  expect(await found(base, edits)).toEqual([`broken ${expected}`]);
});

test.each([
  [
    "a new skill that is not listed",
    { ...TWO, ...listing("tea", "rum") },
    skillsIn("skills/gin"),
    "skills/gin/SKILL.md:1 not-installed",
  ],
  ["a new skill that is not valid", TWO, { "skills/gin/SKILL.md": "Gin." }, "skills/gin/SKILL.md:1 invalid"],
  ["hooks that a build may add", PLUGIN, manifest({ hooks: "./built.json" }), `${MANIFEST}:3 manifest`],
  [
    "a deleted script",
    { ...saying("Run scripts/x.sh"), "skills/tea/scripts/x.sh": "true" },
    { "skills/tea/scripts/x.sh": null },
    `${TEA}:7 dead-reference`,
  ],
  [
    "a deleted file at the root",
    { ...saying("Run `tools/x.sh`."), "tools/x.sh": "true" },
    { "tools/x.sh": null },
    `${TEA}:7 dead-reference`,
  ],
  ["a deleted sibling", saying("See [this](../rum/SKILL.md)."), { [RUM]: null }, `${TEA}:7 dead-reference`],
  ["a deleted sibling's name", saying("Use the `rum` skill."), { [RUM]: null }, `${TEA}:7 dead-reference`],
  [
    "a plugin's old name",
    { ...saying("Load drinks:rum"), ...manifest() },
    manifest({ name: "bar" }),
    `${TEA}:7 dead-reference`,
  ],
  [
    "a dead link in a reference",
    TWO,
    { "skills/tea/references/a.md": "\n[B](b.md)" },
    "skills/tea/references/a.md:2 dead-reference",
  ],
  [
    "a hook's missing script",
    PLUGIN,
    { "hooks/hooks.json": '{ "hooks": { "x": "$CLAUDE_PLUGIN_ROOT/a.sh" } }' },
    "hooks/hooks.json:1 dead-reference",
  ],
  ["a dead import", PROJECT, { "CLAUDE.md": "Be kind.\n@docs/style.md" }, "CLAUDE.md:2 dead-reference"],
  ["a command that runs on loading", TWO, saying("Write !`date` there."), `${TEA}:7 runs-on-loading`],
])("%s is a fault", async (_, base, edits, expected) => {
  expect(await found(base, edits)).toEqual([`fault ${expected}`]);
});

test.each([
  ["a release", PLUGIN, manifest({ version: "2.0.0" })],
  ["a list in plugin.json, which only adds to the usual folder", PLUGIN, manifest({ skills: ["./skills/rum"] })],
  ["a skill that is deleted with its entry", { ...TWO, ...listing("tea", "rum") }, { [RUM]: null, ...listing("tea") }],
  [
    "a plugin that moves to its own repository",
    OFFERED,
    market({ name: "p", source: { source: "github", repo: "a/p" } }),
  ],
  ["a skill that moves to another agent's folder", PROJECT, moved(".claude/skills/tea", ".agents/skills/tea")],
  ["an ordinary word that was a skill's name", saying("Add rum."), { [RUM]: null }],
  [
    "a reference that moves with its link",
    { ...saying("[A](a.md)"), "skills/tea/a.md": "A" },
    { ...saying("[A](more/a.md)"), "skills/tea/a.md": null, "skills/tea/more/a.md": "A" },
  ],
  [
    "a file that is made up for an example",
    { ...TWO, "skills/tea/scripts/a.txt": "" },
    saying("Examples: `scripts/turn.py`"),
  ],
  ["a path that is only mentioned", { ...TWO, "skills/tea/scripts/a.txt": "" }, saying("Name it `scripts/turn.py`.")],
  ["a script that never parsed", { ...TWO, "skills/tea/a.py": "print(" }, { "skills/tea/a.py": "print((" }],
  ["a new template", TWO, { "skills/tea/assets/a.py": "def {{name}}():" }],
])("%s is neither", async (_, base, edits) => {
  expect(await found(base, edits)).toEqual([]);
});

test.each([
  ["a.py", "x = 1\ndef broken(:\n", 2],
  ["a.py", "if x:\n    a()\n      b()\n", 3],
  ["a.py", "for a in b:\nc()\n", 1],
  [
    "a.py",
    "match x:\n    case [a, *b] if a: pass\nwith (a as b, c as d):\n    f'{x!r:>{w}} {\"q\"}'\nclass A[T = int]: ...\n",
  ],
  ["a.py", "x = (a +\n b)\nif x: a(); b()\ndef f():\n    # Nothing.\n  \\\n  pass\n"],
  ["a.sh", "true\nif a; then b\n", 2],
  ["run", "#!/usr/bin/env bash\necho 'a\n", 2],
  ["a.sh", "true\r\n", 1],
  ["a.sh", "x=$((cd a) )\n"],
  ["a.sh", "((a) || b)\n"],
  ["a.sh", "#!/bin/zsh\nfor a (b c) echo $a\n"],
  ["a.js", "a();\nconst b = ;\n", 2],
  ["a.js", "export const a = <p />;\nreturn await a;\n"],
  ["a.ts", "const a: number = (1;\n", 1],
  ["a.json", '{\n"a": 1\n"b": 2\n}', 3],
  ["a.json", '// Settings\n{ "a": 1, }'],
])("%s with %j", async (name, text, line = undefined) => {
  const path = `skills/tea/scripts/${name}`;
  expect(await found(TWO, { [path]: text })).toEqual(line ? [`fault ${path}:${line} script`] : []);
});

test("the bundle has every parser, and lint fails only on what keeps a component from users", async () => {
  const scripts = { "skills/tea/a.py": "def a(:", "skills/tea/a.sh": "if a; then b", "skills/tea/a.js": "a(" };
  const repo = repository({ ...TWO, ...scripts });
  const warned = await repo.cli(["lint"]);
  expect(warned.status).toBe(0);
  expect(warned.stdout.match(/(?<=does not parse as )[^:]+/g)).toEqual(["JavaScript", "Python", "a shell script"]);
  repo.write(listing("tea", "rum", "mate"));
  expect(await repo.cli(["lint"])).toMatchObject({ status: 1, stdout: expect.stringContaining("./skills/mate") });
});

test("a script that loses its mode is a fault", async () => {
  const path = "skills/tea/run.sh";
  const [text, executable] = ["#!/bin/sh\ntrue\n", true];
  expect(await found({ ...TWO, [path]: { text, executable } }, { [path]: text })).toEqual([`fault ${path}:1 script`]);
});
