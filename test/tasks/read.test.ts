import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkingTree } from "../../src/git/revision.ts";
import { noTasksError, readSuite } from "../../src/tasks/read.ts";
import { drawSample } from "../../src/tasks/sample.ts";
import { taskDigest } from "../../src/tasks/task.ts";
import { newMistakes } from "../../src/tasks/unreadable.ts";
import { repository } from "../support/repository.ts";
import { labelsOf, refusalOf, skill, suiteOf, textsOf } from "./kit.ts";

const TASKS = "evals/tasks.yml";
const task = (id, ...more) => [`- id: ${id}`, "  prompt: Go.", "  expect: { number: 1 }", ...more, ""].join("\n");
const EVALS = JSON.stringify([{ id: 1, prompt: "Go.", assertions: ["Goes"] }]);

test("finds tasks in the usual places, and not those of samples", async () => {
  const suite = await suiteOf({
    [TASKS]: task("top"),
    "evals/more.tasks.yml": task("more"),
    "evals/data.csv": "question,answer\nWhy?,1\n",
    "skills/templates/SKILL.md": skill("stencils"),
    "skills/templates/evals/tasks.yaml": task("own"),
    "skills/templates/evals/files/inner/evals/evals.json": EVALS,
    "template/SKILL.md": skill("template"),
    "template/evals/evals.json": EVALS,
    "tool/tests/fixtures/one/evals/evals.json": EVALS,
    "node_modules/other/evals/evals.json": EVALS,
  });
  expect(suite.tasks.map(({ id, skill }) => [id, skill])).toEqual([
    ["more", undefined],
    ["top", undefined],
    ["own", "stencils"],
  ]);
});

test("no tasks are an empty suite, and another tool's files are named and are no mistake", async () => {
  const suite = await suiteOf({
    "evals/evals.json": '{ "probes": [] }',
    "evals/a/prompt.md": "Say: this: and [that",
    "jobs/task.toml": "[job]\nname = 'a'\n",
  });
  expect(suite.tasks).toEqual([]);
  expect(suite.unreadable.map(({ kind }) => kind)).toEqual(Array(3).fill("unknown format"));
  expect(noTasksError(suite, "a.yml").message).toMatch(/init --draft.*evals\/evals.json:1.*format is none of/s);
});

test("a bad task or file is left out alone, and what it holds is still withheld", async () => {
  const { tasks, unreadable, answerFiles } = await suiteOf({
    [TASKS]: task("a") + task("b", "  skill: tea", "  files: [gone.csv]") + task("c", "  typo: 1") + task("d"),
    "evals/large.tasks.yml": `# ${"a".repeat(2 ** 24)}`,
    "skills/tea/SKILL.md": skill("tea"),
    "skills/tea/evals/evals.json": '{ "evals": [',
  });
  expect(tasks.map(({ id }) => id)).toEqual(["a", "d"]);
  expect(unreadable.map(({ file, line, id, skill, kind }) => [file, line, id, skill, kind])).toEqual([
    ["evals/large.tasks.yml", 1, undefined, undefined, "mistake"],
    [TASKS, 4, "b", "tea", "mistake"],
    [TASKS, 12, "c", undefined, "mistake"],
    ["skills/tea/evals/evals.json", 1, undefined, "tea", "mistake"],
  ]);
  expect(answerFiles).toContain("skills/tea/evals/evals.json");
});

test("a file that may hold tasks is read or named, and is never a mistake. Results and inputs are neither", async () => {
  const { tasks, unreadable, answerFiles } = await suiteOf({
    "evaluations/good.json": JSON.stringify([
      { id: 1, prompt: "Go.", assertions: ["Goes"], files: ["sample.json"] },
      { id: 2 },
    ]),
    "evaluations/sample.json": EVALS,
    "evaluations/broken.json": '{ "prompt": "Go.", // a comment\n "expected": 1 }',
    "evaluations/other.yaml": "- prompt: Go.\n  expect: that it goes\n",
    "evaluations/pairs.csv": "question,answer\nWhy?,1\n",
    "evaluations/settings.json": '{ "model": "a" }',
    "evaluations/results/one.json": EVALS,
    "evaluations/benchmark.json": EVALS,
    "skills/evaluation/SKILL.md": skill("evaluation"),
    "skills/evaluation/example.json": EVALS,
  });
  expect(tasks.map(({ id, files }) => [id, ...files.keys()])).toEqual([["1", "sample.json"]]);
  expect(unreadable.map(({ file, kind }) => [file.slice(12), kind])).toEqual([
    ["broken.json", "unknown format"],
    ["good.json", "unsupported"],
    ["other.yaml", "unknown format"],
    ["pairs.csv", "unknown format"],
  ]);
  expect(answerFiles).toEqual(["evaluations/good.json"]);
});

test("our own format takes inputs that are written out, labels and a skill to start with", async () => {
  const written = { id: "a", prompt: "Go.", start: "tea", files: [{ path: "a.md", content: "A" }] };
  const checks = [{ not: { contains: "jam" }, label: "Leaves jam out" }, { not: { contains: "buns" } }];
  const { tasks } = await suiteOf({
    "skills/tea/SKILL.md": skill("tea"),
    "skill-tasks/tea.tasks.yml": JSON.stringify([{ ...written, expect: checks }]),
  });
  expect(tasks).toMatchObject([{ start: "tea", skill: "tea" }]);
  expect([textsOf(tasks[0].files), labelsOf(tasks[0])]).toEqual([
    { "a.md": "A" },
    ["Leaves jam out", 'not: contains "buns"'],
  ]);
});

test("a mistake that only moved is not new", async () => {
  const read = async (name, ...ids) => {
    const cases = ids.map((id) => ({ id, prompt: "Go.", assertions: ["Goes"], files: ["gone.txt"] }));
    const files = { [`skills/${name}/evals/evals.json`]: JSON.stringify(cases, null, 1) };
    return (await suiteOf({ ...files, [`skills/${name}/SKILL.md`]: skill(name) })).unreadable;
  };
  expect(newMistakes(await read("tea", 1), await read("teas", 0, 1)).map(({ id }) => id)).toEqual(["teas/0"]);
});

test("a skill that is copied for another agent has its tasks counted once", async () => {
  const copy = (root, evals) => ({ [`${root}/tea/SKILL.md`]: skill("tea"), [`${root}/tea/evals/evals.json`]: evals });
  const { tasks, answerFiles } = await suiteOf({
    ...copy(".agents/skills", EVALS),
    ...copy(".claude/skills", EVALS),
    ...copy("skills", EVALS.replace("Goes", "Stays")),
  });
  expect(tasks.map(({ id }) => id)).toEqual(["tea/1", "tea/1 (2)"]);
  expect(answerFiles).toHaveLength(3);
});

test("tasks that start alike keep their ids when one is added above, and a pin may name them by place", async () => {
  const read = async (...items) => {
    const rows = items.map((item) => `Please look in the shop's list and tell me the price of ${item},1\n`);
    return (await suiteOf({ "evals/tasks.csv": `question,answer\n${rows.join("")}` })).tasks;
  };
  const [before, after] = [await read("tea", "jam", "buns"), await read("figs", "tea", "jam", "buns")];
  expect(after.slice(1).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  for (const seed of [1, 2, 3]) {
    const pinned = ["please-look-in-the-shop-s-list-and (2)"];
    expect(drawSample(before, { sample: 1, seed }, pinned)).toEqual([before[1]]);
  }
});

test("scalars keep the text that they spell, also through an alias", async () => {
  const { tasks } = await suiteOf({
    [TASKS]: `- id: 007
  prompt: 1e3
  expect: &shared
    - exact: 007
    - contains: 1.50
    - contains: True
    - regex: 0x1F
    - { number: 1.50, tolerance: "0.1" }
    - not: { contains: 12345678901234567890 }
- { id: 7, prompt: Again., expect: *shared }
`,
  });
  expect(tasks.map(({ id, prompt }) => [id, prompt])).toEqual([
    ["007", "1e3"],
    ["7", "Again."],
  ]);
  for (const one of tasks) {
    expect(labelsOf(one)).toEqual([
      'is "007"',
      'contains "1.50"',
      'contains "True"',
      "matches /0x1F/",
      "number is 1.5 ± 0.1",
      'not: contains "12345678901234567890"',
    ]);
  }
});

test("a folder is given without the answers in it, and a grader's files are withheld and part of the task", async () => {
  const files = {
    [TASKS]: "- { id: a, prompt: Go., files: [.], expect: { script: check.sh, with: [right.txt] } }",
    "evals/data/a.txt": "A",
    "evals/check.sh": "true",
    "evals/right.txt": "4",
  };
  const { tasks, answerFiles } = await suiteOf(files);
  expect(textsOf(tasks[0].files)).toEqual({ "data/a.txt": "A" });
  expect(answerFiles).toEqual([TASKS, "evals/check.sh", "evals/right.txt"]);
  const edited = await suiteOf({ ...files, "evals/right.txt": "5" });
  expect(taskDigest(edited.tasks[0])).not.toBe(taskDigest(tasks[0]));
});

test("an input may be a link, but not to an answer or into a skill", async () => {
  const repo = repository({
    [TASKS]: task("a", "  files: [data]"),
    "shared/a.txt": "A",
    "skills/tea/SKILL.md": skill("tea"),
  });
  mkdirSync(join(repo.root, "evals/data"));
  const targets = { "a.txt": "../../shared/a.txt", "key.yml": "../tasks.yml", skills: "../../skills" };
  for (const [name, target] of Object.entries(targets)) symlinkSync(target, join(repo.root, "evals/data", name));
  const { tasks } = await readSuite(await openWorkingTree(repo.root), { configFile: "regression-tax.yml" });
  expect(textsOf(tasks[0].files)).toEqual({ "data/a.txt": "A" });
});

test("a file that Windows saved again holds the same tasks", async () => {
  const text = task("é", "  files: [data\\a.txt]");
  const read = async (content) => (await suiteOf({ [TASKS]: content, "evals/data/a.txt": "A" })).tasks;
  const [plain] = await read(text);
  expect([...plain.files.keys()]).toEqual(["data/a.txt"]);
  expect(await read(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual([plain]);
});

const expecting = (checks) => `- id: a\n  prompt: Go.\n  expect: ${checks}\n`;

test.each([
  ["no checks", "- id: a\n  prompt: Go.\n", /:1: Task "a" has no checks/],
  ["only optional checks", expecting("{ judge: May mention tea }"), /:3: Task "a" has no checks that count/],
  ["a misspelt key", task("a", "  file: [x]"), /:4: "file" is not a known key/],
  ["an unknown check", expecting("{ numbr: 1 }"), /:3: "numbr" is not a check/],
  ["an option by itself", expecting("[{ number: 1 }, { flags: i }]"), /:3: "flags" goes with regex/],
  ["a value taken for a comment", expecting("\n    contains: #fff"), /:4: "contains" has no value.*quotes/],
  ["text cut short by a comment", "- id: a\n  prompt: Fix bug #12\n", /:2: YAML takes "#12" for a comment/],
  ["a code fence", `\`\`\`yaml\n${task("a")}\`\`\`\n`, /:1: .*code fence/],
  ["a no-break space", task("a").replace("prompt: ", "prompt:\u00a0"), /:\d: There is a no-break space/],
  ["an empty file", "", /:1: The file is empty/],
  ["a broken pattern", expecting('{ regex: "(" }'), /:3: regex: .*JavaScript/],
  ["a broken schema", expecting("{ jsonSchema: { type: thing } }"), /:1: jsonSchema: .*Correct the schema/],
  ["an unknown tool", expecting("{ tool: browser }"), /:3: tool: "browser" is none of/],
  ["words for a number", expecting("{ number: about 5 }"), /:3: number: Give one number/],
  ["a tool with its arguments", expecting("{ tool: Bash(git *) }"), /:3: tool: Name the tool alone/],
  ["a class from grep", expecting('{ regex: "[[:digit:]]" }'), /:3: regex: there are no classes/],
  ["a space to look for", expecting('{ contains: " " }'), /:3: contains: .*verbatim/],
  ["a file outside the workspace", expecting("{ not: { file: /tmp/a } }"), /:3: file: Give a path inside/],
  ["an alias that holds itself", expecting("&a [*a]"), /:1: .*alias/],
  ["a repeated id", task("a") + task("a"), /:4: The id "a" is used twice, first at evals\/tasks.yml:1/],
  ["a missing input", task("a", "  files: [gone.csv]"), /:1: There is no file "gone.csv"/],
  ["an input outside", task("a", "  files: [../x]"), /:1: "..\/x" would lie outside/],
  ["itself as an input", task("a", "  files: [tasks.yml]"), /:1: "tasks.yml" holds expected answers/],
  ["a missing script", expecting("{ script: gone.sh }"), /:1: There is no file "gone.sh"/],
  ["Windows-1252", Buffer.from(`\n${task("é")}`, "latin1"), /:2: This file is not UTF-8/],
  ["UTF-16", Buffer.from(`\ufeff${task("a")}`, "utf16le"), /:1: This file is not UTF-8/],
])("refuses %s with the line", async (_, content, message) => {
  expect(await refusalOf({ [TASKS]: content })).toMatch(message);
});

test("refuses a glob that matches nothing", async () => {
  await expect(suiteOf({ "a.yml": "a: 1" }, ["b/*.yml"])).rejects.toThrow(/tasks: "b\/\*.yml" matches no/);
});

test("a weight in evals.json may be written as text", async () => {
  const assertions = ["2", "0", "high", "", null].map((weight) => ({ text: "Is kind", weight }));
  const { tasks } = await suiteOf({ "evals/evals.json": JSON.stringify([{ prompt: "Hello", assertions }]) });
  expect(tasks[0].checks.map(({ weight }) => weight)).toEqual([2, 0, 1, 1, 1]);
});
