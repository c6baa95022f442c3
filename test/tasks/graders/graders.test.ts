import { expect, test } from "vitest";
import { Unmeasured } from "../../../src/errors.ts";
import { checkOf, GRADERS } from "../../../src/tasks/graders/index.ts";
import { followRenames } from "../../../src/tasks/graders/loads.ts";
import { grade, scoresOf } from "../kit.ts";

function taskWith(fields, options = {}) {
  const grader = GRADERS.find(({ kind }) => kind in fields);
  return { prompt: "Go.", files: new Map(), checks: [checkOf(grader, grader.schema.parse(fields), options)] };
}

const BASH = ["bash", { command: "wc -l a.txt" }];

test.each([
  [{ number: 0.377 }, "37.7%", "37.7"],
  [{ number: "37.7%" }, "0.377", "3.77%"],
  [{ number: 1200000 }, "$1.2 million", "1.2"],
  [{ number: "1.2 million" }, "1,200,000", "1.2 billion"],
  [{ number: 10, tolerance: 0.5 }, "9.5", "9.4"],
  [{ number: 1200000 }, "$1.2M", "1.2m"],
  [{ number: 0.377 }, "$37.7\\%$", "$37.7$"],
  [{ exact: "*" }, "*", "."],
  [{ exact: "Paris" }, "```\nParis\n```", "Lyon"],
  [{ contains: "5 kg", wholeWords: true }, "3.5 kg, or 5 kg.", "3.5 kg"],
  [{ contains: "1.2.3", wholeWords: true }, "1.2.3.", "1.2.3.4"],
  [{ contains: "152", wholeWords: true }, "duty,2021,152,7", "2,152"],
  [{ contains: "2021", wholeWords: true }, "2021,152", "2021,5"],
  [{ regex: "\\[:tea:]" }, "[:tea:]", "tea"],
  [{ regex: "tea", over: "new files", in: "*.md" }, { files: { "a.md": "tea" } }, { files: { "tea.md": "" } }],
  [{ jsonSchema: { items: { format: "email" } } }, '["a=b@example.com"]', '["example.com"]'],
  [{ contains: "’", verbatim: true }, "Don’t", "Don't"],
  [{ jsonSchema: { required: ["a"] } }, '{"a": 1}', "I cannot tell [1]."],
  [{ jsonSchema: { items: { format: "date" } } }, '["2021-01-02"]', '["2 January"]'],
  [{ jsonSchema: { $async: true, type: "array" } }, "[]", "{}"],
  [{ contains: "tea", in: "/workspace/out\\a.txt" }, { files: { "out/a.txt": "tea" } }, { answer: "tea" }],
  [{ file: "out/" }, { files: { "out/a.txt": "" } }, { files: { "a.txt": "" } }],
  [{ exact: "007" }, "**007**.", "7"],
  [{ contains: "don't add" }, "Don’t\nadd salt", "Add salt"],
  [{ contains: "Tea", matchCase: true }, "Tea", "tea"],
  [{ contains: "茶", wholeWords: true }, "是茶的", "是水"],
  [{ regex: "(?i)^\\p{L}+$" }, "Été", "p{L}"],
  [{ json: { a: [1, { b: 2 }] } }, 'So: {"a": [1, {"b": 2, "c": 3}], "d": 4}', '{"a": [1, {"b": "2"}]}'],
  [{ json: [1] }, "[1]", "[1, 2]"],
  [{ jsonSchema: { required: ["a"] }, whole: true }, '{"a": 1}', 'So: {"a": 1}'],
  [
    { jsonSchema: { $schema: "https://json-schema.org/draft/2020-12/schema", prefixItems: [{ const: 1 }] } },
    "[1]",
    "[2]",
  ],
  [{ number: 4, in: "./out/*.txt" }, { files: { "out/a.txt": "3", "out/b.txt": "4" } }, { answer: "4" }],
  [{ tool: "Bash", input: "wc -l" }, { calls: [BASH] }, { calls: [["bash", { command: "ls" }]] }],
  [{ tool: "bash", max: 1 }, { calls: [] }, { calls: [BASH, BASH] }],
  [{ regex: "wc", over: "transcript" }, { calls: [BASH] }, { answer: "None" }],
  [{ regex: "^a.md$", over: "new files" }, { files: { "a.md": "" } }, { answer: "a.md" }],
  [{ loads: "pdf-*" }, { loaded: ["tea", "pdf-forms"] }, { loaded: ["pdf"] }],
])("%j passes %j and fails %j", async (fields, good, bad) => {
  const episodes = [good, bad].map((one) => (typeof one === "string" ? { answer: one } : one));
  expect(await Promise.all(episodes.map((one) => scoresOf(taskWith(fields), one)))).toEqual([[1], [0]]);
});

test("a missing file does not pass a check on what it must not hold", async () => {
  const task = taskWith({ contains: "salt", in: "a.md" }, { negated: true });
  expect(await scoresOf(task, { files: { "a.md": "tea" } })).toEqual([1]);
  expect(await grade(task, {})).toMatchObject([{ score: 0, note: "There is no file a.md." }]);
});

test("a pattern that backtracks for ever gives no score, and does not excuse the task", async () => {
  await expect(grade(taskWith({ regex: "^(a+)+$" }), { answer: `${"a".repeat(60)}!` })).rejects.toMatchObject({
    message: expect.stringContaining("/^(a+)+$/"),
    persistence: "passing",
  });
});

test("a schema's pattern is stopped too, and JSON nested without end is no JSON", async () => {
  const answer = `{"a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  expect(await scoresOf(taskWith({ json: { a: 1 } }), { answer })).toEqual([0]);
  const slow = taskWith({ jsonSchema: { items: { pattern: "^(a+)+$" } } });
  await expect(grade(slow, { answer: `["${"a".repeat(60)}!"]` })).rejects.toBeInstanceOf(Unmeasured);
});

test.each([
  ["1: <PASS, PARTLY or FAIL> - <a short quotation>", "gave no grade"],
  ["1: PASS/FAIL", "gave no grade"],
  ["<think>\n1: PASS, I first thought, but", "gave no grade"],
  ["1: PASS - the first part\n2: FAIL - the second part", "checks that it was not given"],
  ["1. Pass the tea round\n1: FAIL - it does not", 0],
  ["1: PARTIAL - some", 0.5],
  ["1: PASS because it does", 1],
])("the judge's reply %j gives %j", async (text, result) => {
  const judge = { name: "judge", complete: async () => ({ text }) };
  const [found] = await scoresOf(taskWith({ judge: "Pass the tea round" }), { judge }).catch(({ message }) => [
    message,
  ]);
  expect(found).toEqual(typeof result === "string" ? expect.stringContaining(result) : result);
});

test.each([
  ["May sales are summed", 1],
  ["May no longer ask", 1],
  ["May  not ask", 1],
  ["May note the sales", 0],
])("%j has the weight %d", (judge, weight) => {
  expect(taskWith({ judge }).checks[0].weight).toBe(weight);
});

test("a check on loading follows its skill's new name", async () => {
  const task = followRenames(taskWith({ loads: "tea" }), new Map([["tea", "teas"]]));
  const scores = await Promise.all(["tea", "teas", "jam"].map((name) => scoresOf(task, { loaded: [name] })));
  expect(scores).toEqual([[1], [1], [0]]);
});

test("checks on loading follow a split, and a merge lifts a ban on the merged skill", async () => {
  const successors = new Map([
    ["tea", ["green", "black"]],
    ["jam", ["pantry"]],
    ["buns", ["pantry"]],
  ]);
  const scores = (check, loaded) => scoresOf(followRenames(taskWith(check), successors), { loaded });
  const negated = (check) => ({
    ...taskWith(check),
    checks: taskWith(check).checks.map((one) => ({ ...one, negated: true })),
  });
  expect(await scores({ loads: "tea" }, ["black"])).toEqual([1]);
  expect(await scores({ loads: "jam" }, ["pantry"])).toEqual([1]);
  expect(await scoresOf(followRenames(negated({ loads: "tea" }), successors), { loaded: ["black"] })).toEqual([0]);
  expect(await scoresOf(followRenames(negated({ loads: "jam" }), successors), { loaded: ["pantry"] })).toEqual([1]);
});
