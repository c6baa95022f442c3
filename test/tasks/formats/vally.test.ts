import { expect, test } from "vitest";
import { stringify } from "yaml";
import { labelsOf, scoresOf, skill, suiteOf, textsOf } from "../kit.ts";

const SKILLS = { "skills/tea/SKILL.md": skill("tea"), "skills/jam/SKILL.md": skill("jam") };
const grader = (type, config?, more = {}) => ({ type, config, ...more });
const LOADS = grader("skill-invocation", { required: ["tea"] });

function read(stimuli, top = {}, files = {}) {
  const named = stimuli.map((one, index) => ({ name: `s${index}`, prompt: "Go.", graders: [LOADS], ...one }));
  return suiteOf({
    ...SKILLS,
    "evals/tea/brew.eval.yaml": stringify({ name: "brew", ...top, stimuli: named }),
    ...files,
  });
}

test("graders pass and fail as Vally's own do", async () => {
  const graders = [
    grader("skill-invocation", { required: ["tea"], disallowed: ["jam"] }),
    grader("output-contains", { substring: "SENCHA" }),
    grader("output-not-contains", { substring: "Jam", case_sensitive: true }),
    grader("output-matches", { pattern: "(?i)^green" }),
    grader("output-matches", { pattern: "error", negate: true }),
    grader("file-exists", { path: "**/menu.md" }),
    grader("file-not-matches", { path: "*.log", pattern: "a" }),
    grader("tool-calls", {
      required: [
        { name: "(?i)^(bash|pwsh)$", command: "^brew" },
        { name: "view", path: "times\\.md$" },
      ],
      disallowed: [{ name: "^bash$", command: "rm " }],
    }),
    grader("completed"),
  ];
  const { tasks, notes } = await read([{ graders }]);
  expect([tasks[0].id, tasks[0].skill, notes]).toEqual(["tea/s0", "tea", []]);
  const calls = [
    ["bash", { command: "brew tea" }],
    ["read_file", { path: "/library/skills/tea/times.md" }],
  ];
  const good = { answer: "Green sencha, no jam.", loaded: ["tea"], calls, files: { "menu.md": "" } };
  expect(await scoresOf(tasks[0], good)).toEqual(Array(12).fill(1));
  const bad = {
    answer: "Jam error",
    loaded: ["jam"],
    calls: [["bash", { command: "rm a; brew" }]],
    files: { "a.log": "a" },
  };
  expect(await scoresOf(tasks[0], bad)).toEqual([...Array(11).fill(0), 1]);
});

test("a type's graders share its weight, and what cannot be graded is named", async () => {
  const graders = [grader("prompt"), grader("completed"), LOADS, grader("wall-time", { max: "1s" })];
  const scoring = { weights: { prompt: 3, "skill-invocation": 1 } };
  const { tasks, notes } = await read([{ graders, rubric: ["Brews", "Pours"] }], { scoring });
  expect(labelsOf(tasks[0])).toEqual(["Brews [1.5]", "Pours [1.5]", "gives an answer [0]", "loads tea"]);
  expect(notes).toEqual([expect.stringContaining('the grader "wall-time"')]);
});

test("environments are joined, and the answers are in no workspace even where their stimulus is left out", async () => {
  const { tasks, unreadable, answerFiles } = await read(
    [
      {
        environment: { files: [{ src: "shop", dest: "." }] },
        grading_environment: { files: [{ src: "shop/key", dest: "key" }] },
      },
      {
        agent_environment: { commands: ["git clone https://example.com/a"] },
        golden_patch: { path: "shop/right.diff" },
      },
      { simulation: { tool_overrides: {} } },
    ],
    { environment: "kitchen" },
    {
      ".vally.yaml": "environments: { kitchen: { files: [{ src: pot.txt, dest: in/pot.txt }], commands: [ls] } }",
      "pot.txt": "Pot",
      "evals/tea/shop/menu.txt": "Menu",
      "evals/tea/shop/right.diff": "+",
      "evals/tea/shop/key/a.txt": "4",
    },
  );
  expect(tasks.map(({ files, setup }) => [textsOf(files), setup])).toEqual([
    [{ "in/pot.txt": "Pot", "menu.txt": "Menu" }, "(\nls\n)"],
  ]);
  expect(answerFiles).toEqual(expect.arrayContaining(["evals/tea/shop/right.diff", "evals/tea/shop/key/a.txt"]));
  expect(unreadable).toMatchObject([
    { id: "tea/s1", skill: "tea", kind: "unsupported", reason: expect.stringContaining("network") },
    { id: "tea/s2", kind: "unsupported" },
  ]);
});

test("turns are one conversation, and a chain where each grader has its turn", async () => {
  const turns = ["Go.", "Yes."];
  const { tasks } = await read([
    { turns },
    { turns, graders: [grader("output-matches", { pattern: "a" }, { turn: 1 })] },
  ]);
  expect(tasks[0]).toMatchObject({ prompt: "Go.", followUps: ["Yes."] });
  expect([tasks[1].steps.map(({ prompt }) => prompt), labelsOf(tasks[1])]).toEqual([
    turns,
    ["step 2 (tea): matches /a/"],
  ]);
});

test("a run that is to end early is graded as it stands", async () => {
  const earlyTerminate = '[{"type":"skill-call","skill":"jam"},{"type":"tool-call-count","count":3}]';
  const { tasks } = await read([{ tags: { earlyTerminate, skill: "jam" }, graders: [grader("completed")] }]);
  expect(tasks).toMatchObject([{ skill: "jam", limits: { steps: 3 }, untilLoad: [["jam"]], gradeUnfinished: true }]);
});
