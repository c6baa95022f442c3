import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fewest } from "../../src/diagnosis/culprit.ts";
import { finerParts, hunks, partsOf } from "../../src/diagnosis/parts.ts";
import { patchBetween, revert } from "../../src/diagnosis/revert.ts";
import { textFile } from "../../src/files.ts";
import { compareLibraries } from "../../src/library/changes.ts";
import { assembleLibrary } from "../../src/library/library.ts";
import { range } from "../../src/lists.ts";
import { repository } from "../support/repository.ts";
import { skillFile } from "../support/shop.ts";

const reverted = (library, parts) => revert({ library }, parts).library;

const libraryOf = (files) =>
  assembleLibrary(new Map(Object.entries<string>(files).map(([path, text]) => [path, textFile(text)])));
const partsBetween = (base, head) => partsOf(compareLibraries(base, head), base, head).flat();

const lines = fc.array(fc.constantFrom("a", "b", "c", "## Heading", "---"), { maxLength: 8 });
const skill = (name) =>
  fc.option(fc.record({ word: fc.constantFrom("One", "Two"), body: lines, notes: fc.option(lines) })).map((spec) => ({
    ...(spec && { [`${name}/SKILL.md`]: skillFile(name, `${spec.word} ${name}.`, `About ${name}`, ...spec.body) }),
    ...(spec?.notes && { [`${name}/notes.md`]: `${name}\n${spec.notes.join("\n")}` }),
  }));
const library = fc.tuple(skill("alpha"), skill("beta")).map(([a, b]) => libraryOf({ ...a, ...b }));

test("reverting every part gives base again, by hunks and by lines", () => {
  fc.assert(
    fc.property(library, library, (base, head) => {
      const parts = partsBetween(base, head);
      const bodies = ({ skills }) => skills.map(({ name, description, body }) => [name, description, body]);
      expect(reverted(head, parts).skills.map(({ digest }) => digest)).toEqual(base.skills.map(({ digest }) => digest));
      expect(bodies(reverted(head, parts.flatMap(finerParts)))).toEqual(bodies(base));
    }),
    { numRuns: 300 },
  );
});

test("the search finds exactly the items that are needed together, in few questions", async () => {
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(99), { minLength: 1, maxLength: 3 }), async (needed) => {
      let questions = 0;
      const found = await fewest(
        range(100),
        async (chosen) => ++questions > 0 && needed.every((item) => chosen.includes(item)),
      );
      expect(found).toEqual([...needed].sort((a, b) => a - b));
      expect(questions).toBeLessThanOrEqual(14 * needed.length);
    }),
  );
});

test("a patch applies with git to files with CRLF, a byte order mark, spaces in their names, and to whole files", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const before = {
    "my skills/a/SKILL.md": saved(skillFile("a", "One.", "x", "y")),
    "my skills/gone/SKILL.md": skillFile("gone", "Two.", "z"),
  };
  const after = {
    "my skills/a/SKILL.md": saved(skillFile("a", "One.", "x", "harm", "y")),
    "my skills/né/SKILL.md": skillFile("new", "Three.", "w"),
  };
  const head = libraryOf(after);
  const repo = repository({ ".gitattributes": "* -text\n", ...after });
  repo.write({ "fix.patch": patchBetween(head.files, reverted(head, partsBetween(libraryOf(before), head)).files) });
  repo.git("apply", "--index", "fix.patch");
  expect(repo.git("ls-files", "my skills").split("\n")).toEqual(Object.keys(before));
  for (const [path, text] of Object.entries(before)) expect(readFileSync(join(repo.root, path), "utf8")).toBe(text);
});

test("one line is found in a rewritten file of 200,000 lines", async () => {
  const rows = range(200_000).map((n) => `row ${n}`);
  const withRows = (some) => libraryOf({ "a/SKILL.md": skillFile("a", "One.", "x"), "a/data.csv": some.join("\n") });
  const [base, head] = [withRows(rows), withRows(rows.map((row) => `new ${row}`))];
  const parts = partsBetween(base, head);
  expect(reverted(head, parts).id).toBe(base.id);
  const isEnough = async (chosen) => chosen.some(({ start }) => start === 123_456);
  expect(await fewest(parts.flatMap(finerParts), isEnough)).toMatchObject([{ removed: ["row 123456"] }]);
});

test("a new last paragraph is shown with no empty line after it", () => {
  expect(hunks(["a", ""], ["a", "", "b", ""])).toEqual([{ start: 1, added: ["", "b"], removed: [] }]);
});
