import { expect, test } from "vitest";
import { labelsOf, scoresOf, skill, suiteOf } from "../kit.ts";

const CONFIG = "skills/tea/promptfooconfig.yaml";
const OK = [{ type: "contains", value: "ok" }];

/** The config lies in the skill's folder, where only a file that is withheld stays out of the library. */
const read = (config, files = {}) =>
  suiteOf({
    "skills/tea/SKILL.md": skill("tea"),
    "evals/tasks.yml": "- { id: other, prompt: Go., expect: { number: 1 } }",
    [CONFIG]: JSON.stringify({ prompts: ["Go."], tests: [{ assert: OK }], ...config }),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`skills/tea/${path}`, text])),
  }).then((suite) => ({ ...suite, tasks: suite.tasks.slice(1) }));

test.each([
  [{ type: "equals", value: "Paris" }, "Paris\n", "**Paris**."],
  [{ type: "not-equals", value: "" }, "Paris", ""],
  [{ type: "equals", value: { a: 1 } }, '{"a": 1}', '{"a": 1, "b": 2}'],
  [{ type: "not-contains", value: "’" }, "Don't", "Don’t"],
  [{ type: "not-contains", value: "\n" }, "One line", "Two\nlines"],
  [{ type: "contains", value: "data/a.txt" }, "See data/a.txt", "Inside"],
  [{ type: "contains-any", value: "tea,jam," }, "jam", "buns"],
  [{ type: "contains-any", value: '"1,200", jam' }, "1,200", "200"],
  [{ type: "contains-any", value: ["file://data/a.txt"] }, "Inside", "file://data/a.txt"],
  [{ type: "contains-json" }, 'So: [{"a": 1}]', "As shown [1]."],
  [{ type: "is-json", value: "required: [a]" }, '{"a": 1}', "{}"],
  [{ type: "skill-used", value: { name: "tea", max: 0 } }, { loaded: [] }, { loaded: ["tea"] }],
  ["file://checks.yaml", "Oolong", "Green"],
])("%j passes %j and fails %j", async (assertion, good, bad) => {
  const files = { "data/a.txt": "Inside", "checks.yaml": "- { type: contains, value: Oolong }" };
  const [task] = (await read({ tests: [{ assert: [assertion] }] }, files)).tasks;
  const episodes = [good, bad].map((one) => (typeof one === "string" ? { answer: one } : one));
  expect(await Promise.all(episodes.map((one) => scoresOf(task, one)))).toEqual([[1], [0]]);
});

test.each([
  ["a rule in a prompt", ["A\n---\nB"], {}, ["A\n---\nB"]],
  ["a rule in Markdown", ["file://p.md"], {}, ["A\n---\nB"]],
  ["a file named without file://", ["p.txt"], {}, ["A", "B"]],
  ["a glob", ["file://p.*"], {}, ["A\n---\nB", "A", "B"]],
  ["a map of labels", { Hello: "greeting" }, {}, ["Hello"]],
  ["a comment", ["A{# aside #}"], {}, ["A"]],
  ["a variable in a variable", ["{{a}}"], { vars: { a: "{{b}} {{c}}", b: "B" } }, ["B {{c}}"]],
  ["a path as a variable", ["{{a}}"], { vars: { a: "data/a.txt" } }, ["data/a.txt"]],
  ["a list of files", ["{{a}}"], { vars: { a: ["file://data/a.txt", "B"] } }, ["Inside", "B"]],
  ["a JSON file", ["{{a}}"], { vars: { a: "file://a.json" } }, ['{ "n": 1.50 }']],
  ["a list of variables' files", ["{{n}}"], { vars: ["a.json"] }, ["1.5"]],
  ["a name that every object has", ["A{{constructor}}"], {}, ["A"]],
  ["a test's own prompts", { A: "one", B: "two" }, { prompts: ["tw*"] }, ["B"]],
])("reads %s as promptfoo does", async (_, prompts, own, wanted) => {
  const files = { "p.md": "A\n---\nB", "p.txt": "A\n---\nB", "data/a.txt": "Inside", "a.json": '{ "n": 1.50 }' };
  const { tasks } = await read({ prompts, tests: [{ ...own, assert: OK }] }, files);
  expect(tasks.map(({ prompt }) => prompt)).toEqual(wanted);
});

const LONG_LISTS = Object.fromEntries([..."abcde"].map((name) => [name, [..."0123456"]]));

test.each([
  [{ prompts: ["file://SKILL.md"] }, "a SKILL.md as a value"],
  [{ prompts: ['[{"role": "user", "content": "Go."}]'] }, "several messages"],
  [{ prompts: [" "] }, "an empty prompt"],
  [{ prompts: ["{{ {a: 1} | dump }}"] }, "other braces"],
  [{ prompts: ["exec:./make.sh"] }, "the prompt exec:"],
  [{ defaultTest: { vars: { skill: "file://SKILL.md" } } }, "a SKILL.md as a value"],
  [{ defaultTest: { vars: { $ref: "#/shared" } } }, "no mapping"],
  [{ defaultTest: { vars: LONG_LISTS } }, "combinations"],
  [{ defaultTest: { providerOutput: "ok" } }, "providerOutput"],
  [{ defaultTest: { options: { transformVars: "vars" } } }, "transformVars"],
])("leaves out and names %j", async (config, note) => {
  const { tasks, unreadable, answerFiles } = await read(config);
  expect(tasks).toEqual([]);
  expect(unreadable).toMatchObject([{ kind: "unsupported", reason: expect.stringContaining(note) }]);
  expect(answerFiles).toEqual(["evals/tasks.yml", CONFIG]);
});

test("withholds the answers of tests that cannot be run, and not the skill's files that a prompt quotes", async () => {
  const expecting = (name, more = {}) => ({ type: "equals", value: `file://${name}`, ...more });
  const secrets = ["a.txt", "b.txt", "c.txt", "d.yaml", "e.txt", "make.py"];
  const { answerFiles } = await read(
    {
      prompts: ["Give the expected form: {{guide}}"],
      scenarios: ["file://d.yaml"],
      tests: [
        { assert: [expecting("a.txt", { transform: "output" })] },
        { options: { transform: "output" }, assert: [expecting("b.txt")] },
        { assert: [{ type: "assert-set", threshold: 0.5, assert: [expecting("c.txt")] }] },
        { vars: { guide: "file://guide.md", expected: "file://e.txt" }, assert: OK },
        "file://make.py:tests",
      ],
    },
    Object.fromEntries([...secrets, "guide.md"].map((name) => [name, "Text"])),
  );
  expect(answerFiles.slice(2).sort()).toEqual(secrets.map((name) => `skills/tea/${name}`));
});

test("a cell that names one of promptfoo's types is never the expected answer", async () => {
  const cells = ["word-count: 3", "model-graded-factuality: Hot", "trajectory:tool-used: Bash", "is-fine"];
  const { tasks, notes } = await read(
    { tests: "file://cases.csv" },
    { "cases.csv": `a,${cells.map((_, index) => `__Expected${index}`)}\nx,${cells}\n` },
  );
  expect(labelsOf(tasks[0])).toEqual([expect.stringMatching(/agrees.*Hot/), "calls Bash", 'is "is-fine"']);
  expect(notes).toEqual([expect.stringContaining('"word-count"')]);
});
