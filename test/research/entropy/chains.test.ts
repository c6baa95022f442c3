import { expect, test } from "vitest";
import { stringify } from "yaml";
import { renderComment } from "../../../src/report/comment.ts";
import { refuse, say, use } from "../../support/model-server.ts";
import { labelsOf, refusalOf, runTasks, suiteOf } from "../../tasks/kit.ts";
import { clerk, config, filesOf, HABIT, INTERFERING, openOffice, outputsOfTurn, skill, task } from "./kit.ts";

const CHAIN = { id: "invoice", steps: [{ task: "tax-1" }, { task: "price-1" }, { task: "stock-1" }] };

test("a chain's checks name their step and the switch before it", async () => {
  const { id: _, ...written } = task("price", 2);
  const steps = [{ task: "tax-1" }, written, { skill: "price", prompt: "Thanks." }, { task: "price-1" }];
  const { tasks } = await suiteOf(filesOf([{ id: "mixed", steps }]));
  expect(labelsOf(tasks.at(-1))).toEqual([
    "step 1 (tax): number is 11",
    "step 2 (tax → price): number is 22",
    "step 4 (price): number is 21",
  ]);
});

const STEP = "    - { prompt: Go., expect: { number: 1 } }\n";

test.each([
  [`  steps:\n${STEP}`, /:2: steps: Give a list of 2 to 10 steps/],
  [`  steps:\n${STEP.repeat(11)}`, /:2: steps: Give a list of 2 to 10 steps/],
  [`  prompt: Go.\n  steps:\n${STEP}${STEP}`, /:2: In a chain, each step has its own "prompt"/],
  [`  steps:\n${STEP}    - prompt: Go.\n`, /:4: The last step of "a" has no checks that count/],
  [`  steps:\n${STEP}    - task: a\n`, /:4: There is no task "a" that is not a chain itself/],
  [`  steps:\n${STEP}    - { promt: Go. }\n`, /:4: "promt" is not a known key/],
  [`  steps:\n    - { prompt: Go., files: [tasks.yml] }\n${STEP}`, /:3: "tasks.yml" holds expected answers/],
])("a bad chain is refused: %#", async (text, message) => {
  expect(await refusalOf({ "evals/tasks.yml": `- id: a\n${text}` })).toMatch(message);
});

test("each step gets its files with its turn, and is graded on its own work", async () => {
  const run = (command, expect, more = {}) => ({ prompt: `$ ${command}`, expect, ...more });
  const tasks = [
    {
      id: "files",
      steps: [
        run("ls; echo one > out.txt", [{ exact: "a.txt" }, { in: "out.txt", exact: "one" }]),
        run("echo two > out.txt; base64 b.bin", [{ exact: "AP8=" }, { in: "out.txt", exact: "two" }]),
        run(
          "cat a.txt",
          [{ exact: "replaced" }, { not: { file: "out.txt", created: true } }, { tool: "bash", max: 1 }],
          {
            setup: "echo replaced > a.txt",
          },
        ),
      ].map((step, index) => ({ ...step, files: [["a.txt"], ["b.bin"], []][index] })),
    },
    {
      id: "stuck",
      limits: { steps: 2 },
      steps: [{ prompt: "Loop.", expect: { contains: "x" } }, run("echo 5", { number: 5 })],
    },
    {
      id: "memory",
      steps: [
        { prompt: "Load.", expect: { loads: "spare" } },
        run("echo 7", { not: { loads: "spare" } }),
        {
          prompt: "Triple that.",
          skill: "spare",
          expect: [{ number: 21 }, { loads: "spare" }, { judge: "Triples it." }],
        },
      ],
    },
  ];
  const { results, model } = await runTasks(
    tasks,
    (view) => {
      const [turn, own] = [view.users.at(-1), outputsOfTurn(view)];
      if (view.tools.length === 0) return say("1: PASS");
      if (turn === "Loop." || (turn === "Load." && own.length === 0)) return use("skill", { name: "spare" });
      if (turn === "Triple that.") return say(String(3 * view.body.messages.at(-2).content));
      return own.length > 0 ? say(own[0]) : use("bash", { command: turn.split("\n")[0].slice(2) });
    },
    { files: { "evals/a.txt": "first\n", "evals/b.bin": new Uint8Array([0, 255]) } },
  );
  expect(results).toEqual({ files: [1, 1, 1, 1, 1, 1, 1], stuck: [0, 1], memory: [1, 1, 1, 1, 1] });
  const judged = JSON.parse(model.requests.find(({ tools }) => tools.length === 0).users[0]);
  expect(judged.transcript.slice(-3)).toEqual([{ agent: "7\n" }, { user: "Triple that." }, { agent: "21" }]);
});

test("the gate names the step that broke, the switch and the line", async () => {
  const { check } = await openOffice(filesOf([CHAIN]));
  const report = await check(INTERFERING);
  expect(report.tasks.filter(({ outcome }) => outcome === "regression")).toMatchObject([
    {
      id: "invoice",
      cause: { mechanism: "method", skill: "tax", culprit: [{ added: expect.arrayContaining([HABIT]) }] },
    },
  ]);
  expect(renderComment(report)).toContain("step 2 (tax → price): number is 21");
});

test("a listing by retrieval has each step's skill, and a harness's hint names each step's own file", async () => {
  const chain = { id: "two", steps: [{ task: "tax-1" }, { task: "price-1" }] };
  const { check, model } = await openOffice(
    filesOf([], {
      "regression-tax.yml": config({ listing: { retrieve: 1 }, tasks: "evals/tasks.yml", sample: "all" }),
      "evals/tasks.yml": stringify([task("tax", 1), task("price", 1), chain]),
      "regression-tax.harness.yml": stringify({ version: 1, trajectory: { noCall: "Read {file}." } }),
    }),
    () => say("No."),
  );
  await check({ "skills/stock/SKILL.md": skill("stock", "Be brief.") });
  const { system, users } = model.requests.find(
    (request) => request.users.length === 4 && request.system.includes("- "),
  );
  expect(system.match(/^- \w+/gm).sort()).toEqual(["- price", "- tax"]);
  expect([users[1], users[3]]).toEqual(["Read tax-1.txt.", "Read price-1.txt."]);
});

test("with neighbours on base, a broken switch blocks though no task is a chain", async () => {
  const { check } = await openOffice(filesOf([], { "regression-tax.yml": config({ entropy: { neighbours: 1 } }) }));
  const report = await check({ ...INTERFERING, "regression-tax.yml": config() });
  expect([report.verdict, report.net, report.sample.tasks]).toEqual(["block", -1, 7]);
  expect(report.tasks.at(-1)).toMatchObject({
    id: "tax → price",
    outcome: "regression",
    cause: { skill: "tax" },
  });
});

test("switches are off by default, and head cannot turn them on", async () => {
  const { check, model } = await openOffice(filesOf());
  const report = await check({ ...INTERFERING, "regression-tax.yml": config({ entropy: { neighbours: 1 } }) });
  expect(report.verdict).toBe("pass");
  expect(model.requests.filter(({ users }) => users.length > 1)).toEqual([]);
});

test("a task that breaks alone is not counted again for its switch", async () => {
  const tasks = [task("tax", 1), task("price", 1)];
  const settings = config({ entropy: { neighbours: 2 }, budget: { diagnosis: 0 } });
  const { check } = await openOffice(
    filesOf([], { "regression-tax.yml": settings, "evals/tasks.yml": stringify(tasks) }),
  );
  const report = await check({ "skills/price/SKILL.md": skill("price", HABIT) });
  expect(report.tasks.map(({ id, outcome }) => [id, outcome])).toEqual([
    ["tax-1", "retained"],
    ["price-1", "regression"],
    ["price → tax", "retained"],
  ]);
});

test("switches that could not be screened are named", async () => {
  const { check } = await openOffice(
    filesOf([], { "regression-tax.yml": config({ entropy: { neighbours: 1 } }) }),
    (view) => (view.users.length > 1 && view.users[0].includes("stock") ? refuse(400) : clerk(view)),
  );
  const { notes } = await check({ "skills/tax/SKILL.md": skill("tax", "Be brief.") });
  expect(notes.join()).toContain("could not measure stock → tax");
});
