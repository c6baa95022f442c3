import { expect, test } from "vitest";
import { stringify } from "yaml";
import { range } from "../../../src/lists.ts";
import { renderEntropyPage } from "../../../src/research/entropy/html/page.ts";
import { prepareStudy } from "../../../src/research/entropy/prepare.ts";
import { entropyReportSchema } from "../../../src/research/entropy/schema.ts";
import { refuse, say, use } from "../../support/model-server.ts";
import { repository } from "../../support/repository.ts";
import { suiteOf } from "../../tasks/kit.ts";
import {
  clerk,
  config,
  entropies,
  filesOf,
  INTERFERING,
  NAMES,
  openOffice,
  outputsOfTurn,
  skill,
  task,
} from "./kit.ts";

test("the command ranks the harmful switch first, writes a benchmark, and runs again for free", async () => {
  const { repo, model } = await openOffice(filesOf([], INTERFERING));
  const run = await repo.cli(["entropy", "--compose", "3", "--steps", "3"], model.env);
  const report = entropyReportSchema.parse(JSON.parse(run.read("entropy.json")));
  expect(run.status).toBe(0);
  expect(run.stdout).toContain("Using tax first harms price: its pass rate falls from 100% to 0%");
  expect(Object.values(entropies(report))).toEqual([1.833, 1, 1, 1, 1, 1]);
  const { first, second, alone } = report.hardest[0].episodes;
  expect([first, second, alone].map(({ loaded, grades }) => [loaded[0], grades[0].score])).toEqual([
    ["tax", 1],
    ["price", 0],
    ["price", 1],
  ]);
  expect(run.read("entropy.html")).toContain("tax → price: 1.83");

  const { levels, chains } = report.benchmark;
  expect(levels.map(({ level, samples, alone }) => [level, samples, alone.accuracy])).toEqual([
    ["low", 4, 1],
    ["mid", 4, 1],
    ["high", 4, 1],
  ]);
  expect(chains[2].entropy).toBeCloseTo((11 / 6 + 1) / 2);
  expect(chains[2].chained.accuracy).toBeLessThan(0.7);
  const suite = await suiteOf(filesOf([], { "evals/chains.tasks.yml": run.read("chains.tasks.yml") }));
  expect(suite.tasks.flatMap(({ steps }) => (steps ? [steps.map((step) => step.skill)] : []))).toEqual(
    chains.map(({ skills }) => skills),
  );

  const paid = model.attempts;
  const again = await repo.cli(["entropy"], model.env);
  expect([model.attempts, JSON.parse(again.read("entropy.json")).pairs]).toEqual([paid, report.pairs]);
});

test("a first step is paid for once, though it lists a workspace whose paths all tasks share", async () => {
  const tasks = NAMES.flatMap((name, index) => {
    const own = { id: name, skill: name, prompt: name, files: ["data.txt", `${name}.txt`], expect: { number: index } };
    return [
      [`skills/${name}/SKILL.md`, skill(name)],
      [`skills/${name}/evals/tasks.yml`, stringify([{ ...own, instructions: `Think of ${name}.` }])],
      [`skills/${name}/evals/data.txt`, `${index}\n`],
      [`skills/${name}/evals/${name}.txt`, ""],
    ];
  });
  const { repo, model } = await openOffice({ "regression-tax.yml": config(), ...Object.fromEntries(tasks) }, (view) => {
    const [output] = outputsOfTurn(view);
    return output ? say(output) : use("bash", { command: "ls; cat data.txt" });
  });
  const { pairs } = JSON.parse((await repo.cli(["entropy"], model.env)).read("entropy.json"));
  expect(pairs.map(({ accuracy }) => accuracy.chain)).toEqual(Array(6).fill(1));
  // Two calls in each of two trials: for three tasks, and for the second steps of six pairs.
  const calls = (turns) => model.requests.filter(({ users }) => users.length === turns).length;
  expect([calls(1), calls(2)]).toEqual([12, 24]);
});

test("a step that goes on with an earlier skill is counted", async () => {
  const { study } = await openOffice(filesOf(), (view) => (view.users.length > 1 ? say("As before.") : clerk(view)));
  const { benchmark } = (await study({ compose: 3, steps: 2 })).report;
  expect(benchmark).toMatchObject({
    steps: 24,
    alone: { wrongSkill: 0, complete: 1 },
    chained: { wrongSkill: 12, complete: 0 },
    byStep: [{ chained: 1 }, { alone: 1, chained: 0 }],
  });
});

const inPlugins = (settings) => ({
  ...filesOf([], { "regression-tax.yml": config(settings) }),
  "skills/stock/SKILL.md": "",
  "store/skills/stock/SKILL.md": skill("stock"),
  "store/.claude-plugin/plugin.json": '{ "name": "store" }',
});

test("plugins are paired only when asked, and then every episode has one listing", async () => {
  const apart = (await (await openOffice(inPlugins({}))).study()).report;
  expect(Object.keys(entropies(apart)).sort()).toEqual(["price tax", "tax price"]);
  expect(apart.notes.join()).toContain("Skills of different plugins were not paired");

  const { study, model } = await openOffice(inPlugins({ entropy: { acrossPlugins: true } }));
  expect((await study()).report.pairs).toHaveLength(6);
  expect(model.requests.every(({ system }) => NAMES.every((name) => system.includes(`- ${name}:`)))).toBe(true);
});

test("a written chain gets the plugins of all its steps", async () => {
  const chain = stringify([{ id: "both", steps: [{ task: "stock-1" }, { task: "tax-1" }] }]);
  const { check } = await openOffice({ ...inPlugins({}), "evals/more.tasks.yml": chain });
  const { tasks } = await check({ "skills/price/SKILL.md": skill("price", "Be brief.") });
  expect(tasks.at(-1)).toMatchObject({ id: "both", outcome: "retained" });
});

test("a domain comes from the config, then metadata, then the folder", async () => {
  const { root } = repository(
    filesOf([], {
      "regression-tax.yml": config({ entropy: { domains: { money: ["t*"] } } }),
      "skills/tax/SKILL.md": skill("tax").replace("name:", "metadata: { domain: law }\nname:"),
      "skills/price/SKILL.md": skill("price").replace("name:", "metadata: { domain: sales }\nname:"),
    }),
  );
  const { domains } = (await prepareStudy({ root })).design;
  expect(Object.fromEntries(domains)).toEqual({ tax: "money", price: "sales", stock: "skills" });
});

test("a spent budget gives an incomplete report, and no figure for what was not run", async () => {
  const { study } = await openOffice(filesOf([], { "regression-tax.yml": config({ budget: { tokens: 100 } }) }));
  const { report } = await study({ compose: 3 });
  expect(report).toMatchObject({ complete: false, pairs: [], benchmark: undefined });
  expect(report.notes[0]).toContain("Raise budget.tokens");
  expect(renderEntropyPage(report)).toContain("Incomplete: No switch was measured");
});

test("a composed chain that was never measured has no accuracy", async () => {
  const { study } = await openOffice(filesOf(), (view) => (view.users.length > 2 ? refuse(400) : clerk(view)));
  const { report } = await study({ compose: 3, steps: 3 });
  const none = { accuracy: null, complete: null };
  expect(report.benchmark.chains[0]).toMatchObject({ samples: 0, alone: none, chained: none });
  expect(renderEntropyPage(report)).toContain("not measured");
});

test("with no pair measured, nothing is exported over an earlier run's data", async () => {
  const { study } = await openOffice(filesOf(), () => refuse(400));
  expect(await study({ export: 3 })).toMatchObject({ report: { complete: false }, training: undefined });
});

function manySkills(count) {
  const names = range(count).map((index) => `skill${index}`);
  const tasks = names.map((name) => ({ id: name, skill: name, prompt: name, expect: { contains: "done" } }));
  return {
    "regression-tax.yml": config({ entropy: { allPairsUpTo: 0, trials: 1 } }),
    "evals/tasks.yml": stringify(tasks),
    ...Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skill(name)])),
  };
}

test.each([
  ["done", /No measured switch looks costly, and \d+ of 110 were only predicted.*allPairsUpTo to 11/s],
  ["No.", /Not tested: no task passed alone.*no switch to these could look costly: skill0/s],
])("a run that could not have seen a cost does not look clean: the model says %j", async (answer, words) => {
  const { study } = await openOffice(manySkills(11), () => say(answer));
  const page = renderEntropyPage((await study()).report);
  expect(page).toMatch(words);
  expect(page).toContain('class="tone-unsure"');
});

test.each([
  [{ "evals/tasks.yml": stringify([task("tax", 1)]) }, {}, /a switch needs two skills with tasks/],
  [{ "regression-tax.yml": config({ entropy: { domains: { a: ["taks"] } } }) }, {}, /no skill is named "taks"/],
  [{ "regression-tax.yml": config({ entropy: { embeddings: "anthropic/x" } }) }, {}, /yml:3: .*no embeddings/],
  [{}, { compose: 3, steps: 7 }, /too few tasks for a chain of 7 steps/],
])("bad input is refused before any call: %#", async (changes, extras, message) => {
  const { study, model } = await openOffice(filesOf([], changes));
  await expect(study(extras)).rejects.toThrow(message);
  expect(model.attempts).toBe(0);
});
