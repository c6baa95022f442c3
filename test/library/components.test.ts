import fc from "fast-check";
import { expect, test } from "vitest";
import { changedFiles } from "../../src/library/changed-files.ts";
import { compareLibraries } from "../../src/library/changes.ts";
import { descriptionsOnly } from "../../src/library/conditions.ts";
import { instructionsOf } from "../../src/library/kinds/instructions.ts";
import { installedFor } from "../../src/library/plugins.ts";
import { dependentsOf, textMoves } from "../../src/library/relations.ts";
import { skillFile } from "../support/shop.ts";
import { pathsOf, read, readingOf, skill, skillsIn, summary } from "./kit.ts";

const libraryOf = async (files, source = {}) => (await readingOf(files, source)).library;
const sidesOf = (base, edits) => Promise.all([base, { ...base, ...edits }].map((files) => libraryOf(files)));
const kindsOf = ({ components }) => components.map(({ kind, name }) => `${kind} ${name}`);
const TEA = "skills/tea/SKILL.md";

const PROJECT_FILES = {
  "CLAUDE.md": "Be kind. @docs/style.md `@docs/other.md` See [this](README.md), package.json and src/index.ts.",
  "AGENTS.md": "Be brief.",
  "docs/style.md": "Short words. @more.md",
  "docs/more.md": "No jargon.",
  "docs/unnamed.md": "",
  "README.md": "",
  "package.json": "{}",
  "src/index.ts": "",
  ".claude/commands/git/push.md": "# Push it\nNow.",
  ".claude/agents/critic.md": skill("critic"),
  ".claude/settings.json": JSON.stringify({ command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/stop.sh' }),
  ".claude/hooks/stop.sh": "true",
  ".mcp.json": "{}",
};

test("a project's skills come with its instructions, commands, subagents and settings", async () => {
  const library = await libraryOf({ ...PROJECT_FILES, ...skillsIn(".claude/skills/tea") });
  expect(kindsOf(installedFor(library, "tea"))).toEqual([
    "subagent critic",
    "command git:push",
    "settings .claude/settings.json",
    "skill tea",
    "MCP file .mcp.json",
    "instruction file AGENTS.md",
    "instruction file CLAUDE.md",
  ]);
  const left = Object.keys(PROJECT_FILES).filter((path) => !library.files.has(path));
  expect(left).toEqual(["docs/unnamed.md", "README.md", "package.json", "src/index.ts"]);
  for (const one of [library, descriptionsOnly(library)]) {
    expect(instructionsOf(one).map(({ path }) => path)).toEqual([
      "AGENTS.md",
      "CLAUDE.md",
      "docs/style.md",
      "docs/more.md",
    ]);
    expect(one.components[1].description).toBe("Push it");
  }
});

test("a published skill comes with none of them, though it names them or the repository has skills of its own", async () => {
  const published = { ...PROJECT_FILES, [TEA]: skill("tea", "Read AGENTS.md and .claude/settings.json.") };
  expect(pathsOf(await libraryOf(published))).toEqual([TEA]);
  const both = await libraryOf({ ...published, ...skillsIn(".claude/skills/dev") });
  expect(["tea", undefined, "dev"].map((name) => instructionsOf(installedFor(both, name)).length)).toEqual([0, 0, 4]);
});

test("a link from an agent's folder makes a skill the project's, unless it is published", async () => {
  const linked = async (folder) =>
    pathsOf(
      (
        await read(
          { ...skillsIn(`${folder}/tea`), "CLAUDE.md": "Hi." },
          { links: { ".claude/skills": `../${folder}` } },
        )
      ).library,
    );
  expect(await linked("ai")).toContain("CLAUDE.md");
  expect(await linked("skills")).toEqual([TEA]);
});

test("a plugin with no skill counts, and other programs' manifests do not", async () => {
  const library = await libraryOf({
    ...skillsIn(".claude/skills/tea"),
    "plugins/q/.claude-plugin/plugin.json": '{ "name": "q" }',
    "plugins/q/commands/review.md": "Review.",
    "plugins/q/bin/tool": "",
    "plugin.json": '{ "type": "panel" }',
    "hooks/useThing.ts": "",
    "tests/fixtures/r/.claude-plugin/plugin.json": "{",
  });
  expect(library.plugins.map(({ name }) => name)).toEqual(["q"]);
  expect(library.invalid).toEqual([]);
  expect(pathsOf(installedFor(library, "q:review"))).toEqual([
    "plugins/q/.claude-plugin/plugin.json",
    "plugins/q/bin/tool",
    "plugins/q/commands/review.md",
  ]);
});

test.each([
  "Run `tools/weigh.sh`.",
  "bash ./tools/weigh.sh 3",
  "$(git rev-parse --show-toplevel)/tools/weigh.sh",
  "$REPO/tools/weigh.sh",
  "<root>/tools/weigh.sh",
  "{baseDir}/../../tools/weigh.sh",
  "tools\\weigh.sh",
  "[it](/tools/weigh.sh)",
])("%s names a file, and so what that file runs, but no answers", async (words) => {
  const files = {
    "tools/weigh.sh": '. "$(dirname "$0")/lib.sh"; cat tools/key.txt',
    "tools/lib.sh": "",
    "tools/key.txt": "4",
  };
  const library = await libraryOf({ ...files, [TEA]: skill("tea", words) }, { withheld: new Set(["tools/key.txt"]) });
  expect(library.skills[0].resources).toEqual(["tools/lib.sh", "tools/weigh.sh"]);
});

test("a path that fits the skill's own file names no other, and nor does an address", async () => {
  const text = skill("tea", "Run scripts/a.sh. See https://example.com/scripts/b.sh");
  const library = await libraryOf({
    [TEA]: text,
    "skills/tea/scripts/a.sh": "",
    "scripts/a.sh": "",
    "scripts/b.sh": "",
  });
  expect(library.skills[0].resources).toEqual(["skills/tea/scripts/a.sh"]);
});

test("only Claude Code's own folder has skills with no description, and a nested one with no front matter is a page", async () => {
  const bare = "# Brews tea\nBoil.";
  const library = await libraryOf({
    ".claude/skills/a/SKILL.md": bare,
    "skills/b/SKILL.md": bare,
    ...skillsIn("skills/c"),
    "skills/c/d/SKILL.md": bare,
  });
  expect(library.skills).toMatchObject([{ description: "Brews tea" }, { resources: ["skills/c/d/SKILL.md"] }]);
  expect(library.invalid.map(({ path }) => path)).toEqual(["skills/b/SKILL.md"]);
});

test("a change is told by file and by key", async () => {
  const script = "#!/bin/sh\ntrue\n";
  const base = {
    [TEA]: skill("tea"),
    "skills/tea/a.md": "A\n",
    "skills/tea/b.sh": script,
    "skills/tea/c.sh": "true\n",
    "skills/tea/d.md": "D",
  };
  const [before, after] = await sidesOf(base, {
    [TEA]: skill("tea").replace("name:", "context: fork\nname:"),
    "skills/tea/a.md": "\ufeffA\r\n",
    "skills/tea/b.sh": { text: script, executable: true },
    "skills/tea/c.sh": "true\r\n",
    "skills/tea/d.md": null,
    "skills/tea/e.md": "E",
  });
  expect(changedFiles(before, after)).toMatchObject([
    { path: TEA, kind: "edited", isMain: true, keys: ["context"], body: false, components: [{ name: "tea" }] },
    { path: "skills/tea/b.sh", kind: "edited", form: "mode" },
    { path: "skills/tea/c.sh", kind: "edited", form: "line ends" },
    { path: "skills/tea/d.md", kind: "deleted" },
    { path: "skills/tea/e.md", kind: "added" },
  ]);
});

test("a renamed plugin changes its skills' names, and its manifest alone among the files", async () => {
  const named = (name) => ({ ".claude-plugin/plugin.json": JSON.stringify({ name }) });
  const sides = await sidesOf({ ...skillsIn("skills/tea"), ...named("drinks") }, named("bar"));
  expect(summary(compareLibraries(...sides))).toEqual(["edited .claude-plugin/plugin.json", "edited tea"]);
  expect(changedFiles(...sides)).toMatchObject([{ keys: ["name"], onlyInstalls: true }]);
});

test("skills rely on those that they name, on those that these use, and on what is always at work", async () => {
  const says = {
    shared: "",
    direct: "See `shared`.",
    far: "Load the direct skill.",
    related: "Related: `direct`.",
    word: "A shared pot.",
  };
  const files = Object.entries(says).map(([name, text]) => [`.claude/skills/${name}/SKILL.md`, skill(name, text)]);
  const library = await libraryOf({ ...Object.fromEntries(files), "CLAUDE.md": "Hi." });
  const relying = (name) =>
    dependentsOf(
      library,
      library.components.filter((one) => one.name === name),
    ).map((one) => one.name);
  expect(relying("shared")).toEqual(["direct", "far"]);
  expect(relying("CLAUDE.md")).toHaveLength(5);
});

const [BREW, POUR] = [
  "Warm the pot and steep the leaves for four minutes.",
  "Pour two measures over ice and add some lime.",
];
const drink = (name, description, ...body) => ({ [`skills/${name}/SKILL.md`]: skillFile(name, description, ...body) });

test.each([
  [
    "a split",
    drink("bar", "Makes drinks.", BREW, POUR),
    { ...drink("bar", "Makes drinks.", BREW), ...drink("rum", "Cocktails.", POUR) },
    { bar: ["bar", "rum"] },
  ],
  [
    "a merge of equal bodies",
    {
      ...drink("tea", "Brews green tea.", BREW),
      ...drink("mate", "Prepares yerba mate.", BREW),
      ...drink("chai", "Spices chai.", BREW),
    },
    { "skills/mate/SKILL.md": null, ...drink("tea", "Brews green tea. Prepares yerba mate.", BREW) },
    { mate: ["tea"] },
  ],
  [
    "a retirement beside a new skill of the same pattern",
    drink("shipping", "Use when a customer asks about a parcel.", "Tell the customer that it takes three days."),
    {
      "skills/shipping/SKILL.md": null,
      ...drink(
        "warranty",
        "Use when a customer asks about the warranty.",
        "Tell the customer that it lasts two years.",
      ),
    },
    {},
  ],
  [
    "the same, where all skills have one body",
    { ...drink("tea", "Brews tea.", BREW), ...drink("mate", "Makes mate.", BREW) },
    { "skills/mate/SKILL.md": null, ...drink("cocoa", "Makes cocoa.", BREW) },
    {},
  ],
  ["a rename", drink("tea", "Brews.", BREW), { [TEA]: null, ...drink("chai", "Brews.", BREW) }, { tea: ["chai"] }],
  [
    "a retirement beside a typo",
    { ...drink("tea", "Brews tea.", BREW), ...drink("mate", "Makes mate.", BREW) },
    { "skills/mate/SKILL.md": null, ...drink("tea", "Brews tea.", BREW, "Enjoy.") },
    {},
  ],
])("text is followed through %s", async (_, base, edits, expected) => {
  expect(Object.fromEntries(textMoves(...(await sidesOf(base, edits))))).toEqual(expected);
});

test("an earlier reading is used again only where reading anew would give the same", async () => {
  const paths = [
    ...Object.keys(PROJECT_FILES),
    TEA,
    "skills/tea/a.md",
    "skills/rum/SKILL.md",
    ".claude/skills/dev/SKILL.md",
  ];
  paths.push(
    "tools/weigh.sh",
    "data/2021.csv",
    "commands/a.md",
    "hooks/run",
    "plugin.json",
    ".claude-plugin/plugin.json",
  );
  const texts = [null, "{}", skill("tea"), skill("tea", "Run tools/weigh.sh on ../../data/ @docs/style.md")];
  const files = (maxKeys) => fc.dictionary(fc.constantFrom(...paths), fc.constantFrom(...texts), { maxKeys });
  let reused = 0;
  await fc.assert(
    fc.asyncProperty(files(14), files(1), async (some, edits) => {
      const base = { [TEA]: texts[3], ...some };
      const earlier = await readingOf(base);
      const [quick, anew] = await Promise.all(
        [earlier, undefined].map((one) => readingOf({ ...base, ...edits }, {}, one)),
      );
      expect([quick.library.id, pathsOf(quick.library)]).toEqual([anew.library.id, pathsOf(anew.library)]);
      reused += Number(quick.library === earlier.library && Object.keys(edits).length > 0);
    }),
    { numRuns: 300 },
  );
  expect(reused).toBeGreaterThan(20);
});
