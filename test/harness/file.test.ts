import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { editHarness, parseHarness, placeOfRule } from "../../src/harness/file.ts";
import { type HarnessRule, rulesOf } from "../../src/harness/schema.ts";
import { harness } from "./kit.ts";

test.each([
  ["action:\n  rescue: true\n", /:1: The file has no version/],
  ["version: 2\n", /:1: .*Upgrade/],
  [harness("action:", "  rescu: true"), /:3: "rescu" is not a known key/],
  [harness("action:", "  rescue: yes"), /:3: rescue: Write true or false/],
  [harness("trajectory:", "  repeat:"), /:3: "repeat" has no value/],
  [harness("trajectory:", "  repeat: {task}"), /:3: repeat: .*quotes/],
  [harness("trajectory:", "  repeat: &a Stop.", "  empty: *a"), /:4: Write the value out/],
  [harness("trajectory:", "  errors:", "    [Errno 2]: Look again."), /:4: .*Put it in quotes/],
  [harness("procedure:", "  lessons:", "    - Read first."), /:3: lessons: Give lines of the form/],
])("%j is refused with its line", (text, message) => {
  expect(() => parseHarness(text)).toThrow(message);
});

test("comments, empty headings and switches that are off are no rules", () => {
  expect(rulesOf(parseHarness("# later\n"))).toEqual([]);
  expect(rulesOf(parseHarness(harness("contract:", "action: { rescue: false }")))).toEqual([]);
});

test("a file of too many rules is refused", () => {
  const lessons = Array.from({ length: 10_000 }, (_, index) => `    topic ${index}: Read it.`);
  expect(() => parseHarness(harness("procedure:", "  lessons:", ...lessons))).toThrow(/:1: .*under 200,000 characters/);
});

test("a key that looks like a number is the text that it spells", () => {
  const { trajectory } = parseHarness(harness("trajectory:", "  errors: { 007: Wait., 1.10: Upgrade. }"));
  expect(trajectory.errors).toEqual({ "007": "Wait.", "1.10": "Upgrade." });
});

test("an edit keeps the comments of a file that has nothing else", () => {
  expect(editHarness("--- # Ours.\n# Later.\n", [])).toBe("# Ours.\n# Later.\nversion: 1\n");
});

test.each(["\n", "\r"])("an edit keeps a person's comments and rules, with lines that end in %j", (end) => {
  const text = "# Ours.\nversion: 1\naction: # soon\ntrajectory:\n  errors:\n    404: 'Try once.' # flaky\n".replaceAll(
    "\n",
    end,
  );
  const edited = editHarness(text, [{ path: ["action", "arguments", "bash", "cmd"], value: "command" }]);
  for (const kept of ["# Ours.", "# soon", ": 'Try once.' # flaky"]) expect(edited).toContain(kept);
  expect(parseHarness(edited).action).toEqual({ arguments: { bash: { cmd: "command" } } });
  expect(placeOfRule(text, ["trajectory", "errors", "404"])).toEqual({ start: 5, lines: [text.split(end)[5]] });
  expect(editHarness(text, [{ path: ["trajectory", "errors", "404"] }])).not.toContain("trajectory");
});

test("any rule that is added reads back, and can be taken away again", () => {
  const words = fc.string({ minLength: 1 }).filter((text) => text.trim() === text && text !== "__proto__");
  const start = harness("action: { rescue: true }");
  fc.assert(
    fc.property(words, words, (key, value) => {
      const rule: HarnessRule = { path: ["trajectory", "errors", key], value };
      const edited = editHarness(start, [rule]);
      expect(rulesOf(parseHarness(edited)).slice(1)).toEqual([rule]);
      expect(editHarness(edited, [{ path: rule.path }])).toBe(start);
    }),
  );
});

test("damaged text is read or refused, and never crashes", () => {
  const text = harness("contract:", "  bash: Be brief.", "action:", "  tools: { run: bash }");
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(8), fc.string({ maxLength: 4 }), (at, cut, put) => {
      try {
        expect(parseHarness(text.slice(0, at) + put + text.slice(at + cut)).version).toBe(1);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});
