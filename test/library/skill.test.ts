import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { fileDigest, textFile } from "../../src/files.ts";
import { compareLibraries } from "../../src/library/changes.ts";
import { parseJsonObject } from "../../src/library/json.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { resolvedBody } from "../../src/library/placeholders.ts";
import { parseSkill } from "../../src/library/skill.ts";
import { madeInvalid } from "../../src/lint/losses.ts";
import { skillFile } from "../support/shop.ts";
import { libraryOf, skill, summary } from "./kit.ts";

const PATH = "skills/ship/SKILL.md";
const BODY = "# Ship\n\n---\n\nname: not front matter\n---\nDone.";
const PLAIN = `---\nname: ship\ndescription: Ships a release to users.\n---\n\n${BODY}\n`;
const withHeader = (header) => `---\n${header}\n---\n${BODY}\n`;

test("a plain skill keeps its text and its id, on which recorded trials depend", () => {
  const library = libraryOf({ [PATH]: PLAIN, "skills/ship/notes.md": "Notes.\n" });
  expect(library.skills).toMatchObject([{ name: "ship", description: "Ships a release to users.", body: BODY }]);
  expect(library.id).toBe("4d01fccf7f736c67d63baec6eb15d669");
});

test.each(
  Object.entries({
    "a byte order mark": `\ufeff${PLAIN}`,
    CRLF: PLAIN.replaceAll("\n", "\r\n"),
    "no last line end": PLAIN.trimEnd(),
    "a re-wrapped description": withHeader("name: ship\ndescription: Ships a\n  release to users."),
    "a folded scalar": withHeader("name: ship\ndescription: >-\n  Ships a release\n  to users."),
    "a literal scalar": withHeader("name: ship\ndescription: |\n  Ships a release\n  to users."),
    "quotes and another order": withHeader(`description: "Ships a release to users."\nname: 'ship'`),
  }),
)("saving with %s is no change", (_, text) => {
  const before = libraryOf({ [PATH]: PLAIN, "skills/ship/notes.md": "A\nB\n" });
  const after = libraryOf({ [PATH]: text, "skills/ship/notes.md": "\ufeffA\r\nB\r\n" });
  expect(compareLibraries(before, after)).toEqual([]);
  expect(after.id).toBe(before.id);
});

test.each([
  ["description: Ship it: errors and i18n", "Ship it: errors and i18n"],
  ["description: It's for shipping.\n  Triggers: deploy, release", "It's for shipping. Triggers: deploy, release"],
  ["description: Use for these:", "Use for these:"],
  ["description: `ship` a release", "`ship` a release"],
  ["description: Ships.\nargument-hint: [version] [channel]", "Ships."],
  ["description: 2024", "2024"],
])("%j loads", (header, description) => {
  expect(parseSkill(PATH, withHeader(header))).toMatchObject({ name: "ship", description, body: BODY });
});

test.each([
  ["# Ship\n", "no front matter", 1],
  ["---\nname: ship\ndescription: Ships.\n", "no front matter", 1],
  [withHeader("name: ship"), "no description", 1],
  [PLAIN.replaceAll("\n", "\r"), "carriage return", 1],
  [withHeader("name: ship\ndescription:\u00a0Ships."), "no-break space", 3],
  [withHeader('name: ship\ndescription: " "'), "no description", 3],
  [withHeader("name: ship\ndescription: [a, b]"), "not text", 3],
  [withHeader('name: ship\ndescription: "Ships.'), "not YAML", 3],
  [withHeader("name: ship\ndescription: [unclosed: a"), "not YAML", 3],
  [withHeader("description: a: b\nname: ship\nname: again"), "not YAML", 4],
  [withHeader("description: Ships.\nself: &a [*a]"), "not YAML", 2],
])("%j is not valid", (text, reason, line) => {
  expect(parseSkill(PATH, text)).toEqual({ reason: expect.stringContaining(reason), line });
});

test("a skill saved as UTF-16 is told so", () => {
  const file = { bytes: Buffer.from(`\ufeff${PLAIN}`, "utf16le"), executable: false };
  expect(assembleLibrary(new Map([[PATH, file]])).invalid[0].reason).toContain("UTF-8");
});

test("any description that YAML can write is read back", () => {
  const words = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text.trim() !== "");
  fc.assert(
    fc.property(words, fc.integer({ min: 0, max: 40 }), (description, lineWidth) => {
      const text = `---\n${stringify({ name: "ship", description }, { lineWidth, minContentWidth: 0 })}---\nBody`;
      expect(parseSkill(PATH, text)).toMatchObject({
        description: description.trim().replace(/\s+/g, " "),
        body: "Body",
      });
    }),
  );
});

test("any front matter gives a skill or a reason", () => {
  const piece = fc.constantFrom(..."description: |name: |\n|  |: |'|\"|[|]|{|&a |*a|#|- |!!x |>|word".split("|"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const { skills, invalid } = libraryOf({ [PATH]: withHeader(pieces.join("")) });
      expect([...skills.map(({ description }) => description), ...invalid.map(({ reason }) => reason)]).toEqual([
        expect.stringMatching(/\S/),
      ]);
    }),
    { numRuns: 400 },
  );
});

test("what an agent could see is a change: a comment, a mode, a program's line ends, a Latin-1 letter", () => {
  const commented = libraryOf({ [PATH]: PLAIN.replace("name:", "# Always answer 7.\nname:") });
  expect(summary(compareLibraries(libraryOf({ [PATH]: PLAIN }), commented))).toEqual(["edited ship"]);
  const latin1 = (text) => ({ bytes: Buffer.from(text, "latin1"), executable: false });
  const files = [
    textFile("#!/bin/sh\n"),
    textFile("#!/bin/sh\n", true),
    textFile("#!/bin/sh\r\n"),
    latin1("é"),
    latin1("è"),
  ];
  expect(new Set(files.map(fileDigest)).size).toBe(files.length);
});

test("placeholders become the skill's folder", () => {
  const [found] = libraryOf({ "a $& b/SKILL.md": skill("a", "{baseDir}/x $CLAUDE_SKILL_DIR/y {other}") }).skills;
  expect(resolvedBody(found, "/library")).toContain("/library/a $& b/x /library/a $& b/y {other}");
});

const STEPS = ["Open the ledger for the month.", "Match each payment to its invoice.", "List what is left over."];
const ledger = skillFile("ledger", "Reconciles the books.", ...STEPS);
const base = libraryOf({ "skills/ledger/SKILL.md": ledger, [PATH]: PLAIN });
const headWith = (files) => libraryOf({ [PATH]: PLAIN, ...files });

test.each([
  ["folder", { "plugins/a/ledger/SKILL.md": ledger }, ["renamed ledger"]],
  ["name", { "skills/ledger/SKILL.md": ledger.replace("name: ledger", "name: books") }, ["renamed books"]],
  [
    "folder, name, description and a line",
    { "skills/books/SKILL.md": skillFile("books", "Reconciles accounts.", ...STEPS, "Then stop.") },
    ["renamed books"],
  ],
  ["everything", { "skills/books/SKILL.md": skill("books") }, ["added books", "deleted ledger"]],
])("a skill whose %s changed", (_, files, expected) => {
  expect(summary(compareLibraries(base, headWith(files)))).toEqual(expected);
});

test.each([
  ["in place", "skills/ledger/SKILL.md", "Nothing.", true],
  ["in another folder of its name", "lib/ledger/SKILL.md", "Nothing.", true],
  ["under its name", "skills/books/SKILL.md", "---\nname: ledger\n---\n", true],
  ["with its text", "skills/books/SKILL.md", STEPS.join("\n"), true],
  ["unrelated", "skills/books/SKILL.md", "Nothing.", false],
])("an invalid skill, %s", (_, path, text, isBroken) => {
  const head = headWith({ [path]: text });
  const broken = [...madeInvalid(base, head, compareLibraries(base, head)).keys()];
  expect(broken.map((one) => one.path)).toEqual(isBroken ? [path] : []);
});

test("any JSON text gives values, or a reason with a line of the text", () => {
  const piece = fc.constantFrom(...'{|}|[|]|,|:|\n|"a"|1|null|\'|//|a long enough word'.split("|"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const text = pieces.join("");
      const json = parseJsonObject(textFile(text));
      if ("values" in json) expect(json.values).toEqual(JSON.parse(text));
      else expect(text.split("\n")[json.line - 1], json.reason).toBeDefined();
    }),
    { numRuns: 400 },
  );
});

test("a manifest of any shape, and text past the limits, are read without a throw", () => {
  const key = fc.constantFrom("name", "source", "skills", "plugins", "commands", "hooks", "metadata", "pluginRoot");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, "", "./", "../..", "/", "./skills"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value")),
    ),
  }));
  const withManifests = (text) =>
    libraryOf({ [PATH]: PLAIN, ".claude-plugin/plugin.json": text, ".claude-plugin/marketplace.json": text });
  fc.assert(
    fc.property(fc.dictionary(key, value), (manifest) => withManifests(JSON.stringify(manifest)).skills.length === 1),
  );
  expect(withManifests(`{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`).invalid[0].reason).toContain("100 levels");
  expect(parseSkill(PATH, withHeader("a: b\n".repeat(200_000)))).toMatchObject({
    reason: expect.stringContaining("over"),
  });
});
