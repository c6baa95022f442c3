import { expect, test } from "vitest";
import { labelsOf, scoresOf, skill, suiteOf, textsOf } from "../kit.ts";

const TEA = { "skills/tea/SKILL.md": skill("tea") };
const SKILLS = { ...TEA, "skills/jam/SKILL.md": skill("jam") };
const [YES, NO] = ["Brew a pot.", "Mend my bicycle."];
const QUERIES = [
  { query: YES, should_trigger: true },
  { query: NO, should_trigger: false },
];
const PAIR = { should_trigger: [YES], should_not_trigger: [NO] };
const OWN = "skills/tea/evals/trigger-evals.json";

test.each([
  ["under a key", OWN, { skill_name: "old-name", queries: QUERIES }],
  ["as two lists", OWN, PAIR],
  [
    "as two lists of objects",
    "skills/tea/evals/trigger_tests.yaml",
    { should_trigger_prompts: [{ prompt: YES }], should_not_trigger_prompts: [{ prompt: NO }] },
  ],
  ["as positive and negative", "evals/cases/tea.json", { trigger: { positive: [{ prompt: YES }], negative: [NO] } }],
  ["beside the skills, with a name", "evals/triggers.json", { skill: "tea", ...PAIR }],
  ["named after its skill", "evals/tea-trigger-evals.json", QUERIES],
  ["under each skill's name", "evals/triggers.json", { skills: { tea: QUERIES, jam: [] } }],
  ["as a list of skills", "evals/triggers.json", [{ skill: "tea", ...PAIR }]],
  ["with a skill for each query", "evals/triggers.json", QUERIES.map((one) => ({ ...one, skill: "tea" }))],
  [
    "with names for truth values",
    "evals/triggers.json",
    [
      { query: YES, should_trigger: "tea" },
      { query: NO, should_not_trigger: ["tea"] },
    ],
  ],
])("a trigger set %s", async (_, path, value) => {
  const { tasks, unreadable, notes } = await suiteOf({ ...SKILLS, [path]: JSON.stringify(value) });
  expect([unreadable, notes]).toEqual([[], []]);
  expect(tasks.map((task) => [task.prompt, ...labelsOf(task)])).toEqual([
    [YES, "loads tea"],
    [NO, "not: loads tea"],
  ]);
  expect(tasks[0]).toMatchObject({ skill: "tea", reply: false, gradeUnfinished: true });
});

test("a trigger set whose skill is not clear is named, unless there is only one", async () => {
  const set = { "evals/triggers.json": JSON.stringify(QUERIES) };
  expect((await suiteOf({ ...TEA, ...set })).tasks.map(({ skill }) => skill)).toEqual(["tea", "tea"]);
  expect((await suiteOf({ ...SKILLS, ...set })).unreadable.map(({ kind }) => kind)).toEqual([
    "unsupported",
    "unsupported",
  ]);
});

const CASE = { id: 1, prompt: YES, expectations: ["Brews"] };

test.each([
  ["evals/tea/evals.json", { evals: [CASE] }],
  ["evaluations/tea.json", { evals: [CASE] }],
  ["evals/drinks-evals.json", { skill_name: "tea", evals: [CASE] }],
  ["evals/evals.json", [{ ...CASE, skill: "drinks:tea" }]],
  ["skills/tea/evals/evals.json", CASE],
])("%s names its skill", async (path, value) => {
  const { tasks } = await suiteOf({ ...SKILLS, [path]: JSON.stringify(value) });
  expect(tasks.map(({ id, skill }) => [id, skill])).toEqual([["tea/1", "tea"]]);
});

test("typed assertions need no judge, inputs may come from the plugin's root, and no check is dropped in silence", async () => {
  const typed = [
    { text: "Names a leaf", type: "contains_pattern", pattern: "sen\\w+" },
    { type: "not_contains", phrase: "jam" },
    { type: "file_exists", path: "menu.md" },
  ];
  const others = {
    id: 2,
    prompt: NO,
    must_not: ["Brew"],
    expected_script: "a.py",
    assertions: [{ text: "Runs", type: "shell", command: "ls" }],
  };
  const { tasks, notes } = await suiteOf({
    "plugins/p/skills/tea/SKILL.md": skill("tea"),
    "plugins/p/evals/order.txt": "One pot.",
    "plugins/p/skills/tea/evals/evals.json": JSON.stringify({
      evals: [{ id: 1, prompt: YES, assertions: typed, files: ["evals/order.txt"] }, others],
    }),
  });
  expect(textsOf(tasks[0].files)).toEqual({ "evals/order.txt": "One pot." });
  expect(await scoresOf(tasks[0], { answer: "Use sencha.", files: { "menu.md": "" } })).toEqual([1, 1, 1]);
  expect(await scoresOf(tasks[0], { answer: "Jam." })).toEqual([0, 0, 0]);
  expect(labelsOf(tasks[1])).toEqual(["Runs", "The agent avoids this: Brew"]);
  expect(notes.join()).toMatch(/"expected_script".*"command"/);
});

test("a case that lists its skill's own text starts with the skill loaded, and gets no copy of base's", async () => {
  const files = ["SKILL.md", "references/times.md", "examples/order.md"];
  const { tasks } = await suiteOf({
    ...TEA,
    "skills/tea/references/times.md": "Four minutes.",
    "skills/tea/examples/order.md": "One pot.",
    "skills/tea/evals/evals.json": JSON.stringify([{ ...CASE, files }]),
  });
  expect([tasks[0].start, ...tasks[0].files.keys()]).toEqual(["tea", "examples/order.md"]);
});

test("a Tessl scenario has its weights and inputs, and its criteria are withheld", async () => {
  const checklist = [
    { name: "Leaf", description: "Names sencha", max_score: 70 },
    { description: "Is brief", max_score: 30 },
  ];
  const scenario = (name, settings) => ({
    [`evals/${name}/task.md`]: "# Tea\n\nRead inputs/order.txt.\n",
    [`evals/${name}/criteria.json`]: JSON.stringify({ type: "weighted_checklist", checklist }),
    [`evals/${name}/scenario.json`]: JSON.stringify(settings),
  });
  const { tasks, unreadable, answerFiles } = await suiteOf({
    ...TEA,
    ...scenario("a", { include: ["./inputs"], fixtures: { code: { type: "directory", path: "../shop" } } }),
    ...scenario("b", { fixture: { type: "commit" } }),
    "evals/a/inputs/order.txt": "One pot.",
    "evals/a/setup.sh": "touch ready",
    "evals/shop/menu.txt": "Tea",
    "evals/summary.json": "{}",
  });
  expect(tasks).toMatchObject([{ id: "tea/a", skill: "tea", setup: expect.stringContaining("touch ready") }]);
  expect(labelsOf(tasks[0])).toEqual(["Leaf: Names sencha [70]", "Is brief [30]"]);
  expect(textsOf(tasks[0].files)).toEqual({ "inputs/order.txt": "One pot.", "menu.txt": "Tea" });
  expect(unreadable).toMatchObject([{ id: "tea/b", kind: "unsupported" }]);
  expect(answerFiles).toEqual(expect.arrayContaining(["evals/a/criteria.json", "evals/summary.json"]));
});

test("a Waza suite gives its graders to each of its tasks", async () => {
  const { tasks, unreadable, notes } = await suiteOf({
    ...SKILLS,
    "evals/drinks/eval.yaml":
      "skill: tea\ntasks: [tasks/*.yaml]\ngraders: [{ type: text, config: { regex_not_match: [(?i)error] } }, { type: code }]",
    "evals/drinks/tasks/a.yaml":
      "id: a\ninputs: { prompt: Go., files: [{ path: pot.txt }] }\nexpected: { output_contains: [sencha] }",
    "evals/drinks/tasks/b.yaml": "id: b\nenabled: false\ninputs: { prompt: Go. }",
    "evals/drinks/fixtures/pot.txt": "Pot",
  });
  expect(tasks.map((task) => [task.id, ...task.files.keys(), ...labelsOf(task)])).toEqual([
    ["tea/a", "pot.txt", "not: matches /(?i)error/", 'contains "sencha"'],
  ]);
  expect([unreadable, notes]).toEqual([[], [expect.stringContaining('the grader "code"')]]);
});

test("promptfoo: a glob in a variable gives a test for each file, and a test that cannot be run costs no other", async () => {
  const { tasks, unreadable } = await suiteOf({
    ...SKILLS,
    "evals/promptfoo-routing.yaml": `prompts: ["{{ask}}"]
tests:
  - { vars: { ask: "file://asks/*.txt" }, assert: [{ type: equals, value: tea }] }
  - { vars: { ask: Look. } }
  - file://make.py`,
    "evals/asks/a.txt": "A?",
    "evals/asks/b.txt": "B?",
  });
  expect(tasks.map((task) => [task.prompt, task.skill, ...labelsOf(task)])).toEqual([
    ["A?", "tea", "loads tea"],
    ["B?", "tea", "loads tea"],
  ]);
  expect(unreadable.map(({ line, kind }) => [line, kind])).toEqual([
    [4, "unsupported"],
    [5, "unsupported"],
  ]);
});
