import fc from "fast-check";
import { expect, test } from "vitest";
import { MARK } from "../../src/drafting/prompts.ts";
import { showPassage } from "../../src/drafting/request.ts";
import { editsOf, quoteFinder, relatedRules, rulesIn } from "../../src/drafting/rules.ts";

const rules = (text, file = "SKILL.md") => rulesIn(file, text);
const edits = (before, after, file?) => editsOf(rules(before, file), rules(after, file));
const texts = (list) => list.map(({ text }) => text);

test("sentences, rows and lines of code are rules, each with its line", () => {
  const text =
    "# Tea\n\n- Warm the pot. Pour it\n  slowly.\n\n| Leaf | Time |\n| - | - |\n| Green | 2 min |\n\n```sh\nbrew -t 2\n```\n";
  expect(rules(text).map(({ line, lastLine, text }) => [line, lastLine, text])).toEqual([
    [1, 1, "Tea"],
    [3, 3, "Warm the pot."],
    [3, 4, expect.stringMatching(/^Pour it +slowly\.$/)],
    [6, 6, "| Leaf | Time |"],
    [8, 8, "| Green | 2 min |"],
    [11, 11, "brew -t 2"],
  ]);
});

test.each([
  ["Warm teh pot first.", "Warm the pot first."],
  ["Keep the leaves seperate.", "Keep the leaves separate."],
  ["Note what has occured.", "Note what has occurred."],
  ["Warm the pot, then\npour it out", "Warm the pot then pour\nit out."],
  ["* Warm the pot.\n* Pour it out.", "1. Warm the pot.\n\n2. Pour it out."],
  ["|Leaf|Time|\n|-|-|", "| Leaf | Time |\n| ---- | ---- |"],
])("%j and %j mean the same", (before, after) => expect(edits(before, after)).toEqual([]));

test.each([
  ["Steep for 12 minutes.", "Steep for 21 minutes."],
  ["Steep for 1.5 minutes.", "Steep for 15 minutes."],
  ["Do now warm the pot.", "Do not warm the pot."],
  ["Serve the black tea.", "Serve the block tea."],
  ["Name the file note.", "Name the file notes."],
  ["Run `brew --froce now`.", "Run `brew --force now`."],
  ["You must warm the pot.", "You MUST warm the pot."],
  ["Warm the pot. Pour it out.", "Pour it out. Warm the pot."],
  ["if ready:\n  pour()", "if ready:\npour()", "brew.py"],
])("%j and %j differ", (before, after, file?) => expect(edits(before, after, file)).not.toEqual([]));

test("an edit holds what went, what came, and what stands around it", () => {
  const found = edits(
    "One is here. Two is here. Three is here.",
    "One is here. New is here. Two is here. Last is here.",
  );
  expect(found.map(({ removed, added, around }) => [removed, added, around].map(texts))).toEqual([
    [[], ["New is here."], ["One is here.", "Two is here."]],
    [["Three is here."], ["Last is here."], ["Two is here."]],
  ]);
});

test("a new line is related to the old rule on the same matter, however far", () => {
  const base = rules("Serve milk in a jug. Warm every pot. Wipe all tables. Count our spoons.");
  expect(texts(relatedRules(base, rules("Never offer milk.")))).toEqual(["Serve milk in a jug."]);
});

test.each([
  ["warm the pot with hot water", [[1]]],
  ["1. Warm the **pot** with `hot` water.\n2. Pour it", [[1, 2]]],
  ["Warm the pot … out slowly", [[1, 2]]],
  ["Warm the cup with hot water", []],
  ["out slowly … Warm the pot", []],
  ["the pot", []],
  ["...", []],
])("the quotation %j stands at %j", (quote, lines) => {
  const find = quoteFinder(rules("1. Warm the *pot* with hot water.\n2. Pour it out slowly."));
  expect(find(quote).map((place) => place.map(({ line }) => line))).toEqual(lines);
});

test("in any text, rules lie on its lines, and a text has no edit against itself", () => {
  const piece = fc.constantFrom(
    "Warm the pot. ",
    "\n",
    "\n\n",
    "- ",
    "> ",
    "```",
    "|",
    "-|-",
    "# ",
    "茶を注ぐ。",
    "<p>",
    "    ",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = pieces.join("");
      for (const { line, lastLine } of rules(text)) {
        expect(line).toBeGreaterThan(0);
        expect(lastLine).toBeLessThanOrEqual(text.split("\n").length);
      }
      expect(edits(text, text)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a long file is cut down to the lines around the marked ones", () => {
  const lines = Array.from({ length: 1000 }, (_, index) => `step ${index}`);
  const passage = { path: "run.sh", lines, rules: rules(lines.join("\n"), "run.sh") };
  const shown = showPassage(passage, new Set([passage.rules[700]]), 32).split("\n");
  expect(shown.slice(1, -1)).toEqual(["[…]", "step 699", `${MARK}step 700`, "step 701", "[…]"]);
});
