import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { say, use } from "../support/model-server.ts";
import { HARMFUL, LINES, openShop, PRICES, prices, STOCK, shopkeeper, skillFile, stock } from "../support/shop.ts";

async function diagnosed(shop, id = "tea") {
  const { check, ...rest } = await openShop(shop);
  const { report } = await check();
  return { ...rest, check, report, cause: report.tasks.find((task) => task.id === id).cause };
}

const places = ({ culprit }) => culprit.map(({ file, line }) => `${file}:${line}`);
const WRAP = "skills/wrap/SKILL.md";

test.each([
  [
    "verification",
    "tea",
    { [PRICES]: prices({ first: [LINES.harmless], second: [LINES.verification] }) },
    `${PRICES}:14`,
  ],
  ["method", "tea", { [PRICES]: prices({ first: [LINES.harmless, LINES.method, "Smile."] }) }, `${PRICES}:10`],
  [
    "osmosis",
    "quote",
    { [STOCK]: stock({ description: `Counts stock. ${LINES.osmosis}`, lines: [LINES.harmless] }) },
    `${STOCK}:3`,
  ],
  ["osmosis", "quote", { [WRAP]: skillFile("wrap", LINES.osmosis, "## One", "Fold.", "## Two", "Tie.") }, `${WRAP}:3`],
  ["trigger", "shelf", { [STOCK]: stock({ description: "Helps.", lines: [LINES.harmless] }) }, `${STOCK}:3`],
  ["trigger", "shelf", { "skills/stock": null }, `${STOCK}:3`],
])("%s is shown for %s, with its line (%#)", async (mechanism, id, changes, place) => {
  const { cause } = await diagnosed({ changes }, id);
  expect([cause.mechanism, cause.also, places(cause)]).toEqual([mechanism, [], [place]]);
});

test("a renamed skill's culprit is its line, not its name", async () => {
  const renamed = "skills/price-list/SKILL.md";
  const script = (view) => {
    const step = shopkeeper({ ...view, system: view.system.replace("- price-list:", "- prices:") });
    return step.call?.input.name === "prices" && view.system.includes("price-list")
      ? use("skill", { name: "price-list" })
      : step;
  };
  const changes = {
    "skills/prices": null,
    [renamed]: prices({ first: [LINES.method] }).replace("name: prices", "name: price-list"),
  };
  const { cause } = await diagnosed({ changes, script });
  expect([cause.mechanism, places(cause)]).toEqual(["method", [`${renamed}:9`]]);
});

test("a culprit in another file of the skill is found", async () => {
  const notes = "skills/prices/notes.md";
  const script = (view) => {
    if (view.calls.length === 1 && view.calls[0].input.name === "prices") return use("read_file", { path: "notes.md" });
    return shopkeeper(view);
  };
  const changes = { [notes]: `Zero.\nOne.\nTwo.\n${LINES.method}\n`, [PRICES]: prices({ first: [LINES.harmless] }) };
  const { cause } = await diagnosed({ base: { [notes]: "One.\nTwo.\n" }, changes, script });
  expect([cause.mechanism, places(cause)]).toEqual(["method", [`${notes}:4`]]);
});

test("two lines that each do the harm are both named", async () => {
  const { cause } = await diagnosed({
    changes: { [PRICES]: prices({ first: [LINES.method], second: [LINES.verification] }) },
  });
  expect(places(cause)).toEqual([`${PRICES}:9`, `${PRICES}:14`]);
});

test("where a harm needs two lines together, reverting one is the fix", async () => {
  const script = (view) => (/Left.*Right/s.test(view.outputs[0] ?? "") ? say("0") : shopkeeper(view));
  const { cause, report } = await diagnosed({
    changes: { [PRICES]: prices({ first: ["Left."], second: ["Right."] }) },
    script,
  });
  expect(places(cause)).toEqual([`${PRICES}:9`]);
  expect(report.fixes).toMatchObject([{ kind: "revert", tasks: ["tea", "jam"] }]);
});

test("one description among 100 changed skills is found by halving", async () => {
  const many = (description) =>
    Object.fromEntries(
      range(100).map((n) => [`skills/s${n}/SKILL.md`, skillFile(`s${n}`, description(n), `Body ${n}.`)]),
    );
  const { cause, report } = await diagnosed(
    { base: many((n) => `Old ${n}.`), changes: many((n) => (n === 71 ? LINES.osmosis : `New ${n}.`)) },
    "quote",
  );
  expect(places(cause)).toEqual(["skills/s71/SKILL.md:3"]);
  expect(report.cost.diagnosis.paidCalls).toBeLessThan(40);
});

test("a probe that does no better than a neutral second attempt shows nothing", async () => {
  const script = (view) => {
    const nudged = view.users.length > 1 || view.users[0].split("\n\n").length > 2;
    return nudged && view.tools.length > 0 ? say(view.users[0].includes("tea") ? "4" : "7") : shopkeeper(view);
  };
  const { cause } = await diagnosed({ changes: HARMFUL, script });
  expect([cause.mechanism, places(cause)]).toEqual(["method", [`${PRICES}:9`]]);
});

test("an agent that obeys the skill over a probe is still reported as reading the wrong file", async () => {
  const script = (view) => shopkeeper({ ...view, users: view.users.map((turn) => turn.replace("Use ", "")) });
  const { cause } = await diagnosed({ changes: HARMFUL, script });
  expect(cause.mechanism).toBe("method");
  expect(cause.evidence).toContain("now reads summary.txt in place of tea.txt. It still fails when told");
});

/** Reads `wrong` where the skill says so, until it is told to read another file in place of that one. */
const stubborn = (wrong) => (view) => {
  const isCorrected = view.users.some((turn) => turn.includes(`in place of \`${wrong}\``));
  const users = view.users.map((turn) => (isCorrected ? turn.replace("path `", "Use ") : turn.replace("Use ", "")));
  const asSummary = (call) => (call.input.path === wrong ? { ...call, input: { path: "summary.txt" } } : call);
  const step = shopkeeper({ ...view, users, calls: view.calls.map(asSummary) });
  return step.call?.input.path === "summary.txt" ? use("read_file", { path: wrong }) : step;
};

/** Trials differ in their system prompts, and the forms of a probe in their number of turns. */
const episodesWith = (model, words, item) =>
  new Set(
    model.requests
      .filter(({ users }) => users[0]?.includes(`price of ${item}`) && users.at(-1).includes(words))
      .map(({ system, users }) => `${system}${users.length}`),
  ).size;

test.each([
  ["summary.txt", "reads summary.txt in place of tea.txt. It passes 3 of 3"],
  ["gone.txt", "no input file in place of tea.txt. It looks for gone.txt, which does not exist. It passes 3 of 3"],
])("an agent that obeys the skill until told what replaces %s shows grounding", async (wrong, evidence) => {
  const { cause, report, model } = await diagnosed({ changes: HARMFUL, script: stubborn(wrong) });
  expect([cause.mechanism, places(cause)]).toEqual(["grounding", [`${PRICES}:9`]]);
  expect(cause.evidence).toContain(evidence);
  expect(report.tasks.find(({ id }) => id === "jam").cause.mechanism).toBe("grounding");
  expect(["tea", "jam"].map((item) => episodesWith(model, "as your source", item))).toEqual([4, 0]);
});

test("a wrong method stays one beside a wrong file, and later tasks give each failed probe one trial", async () => {
  const changes = { [PRICES]: prices({ first: [`${LINES.grounding} ${LINES.method}`] }) };
  const { report, model } = await diagnosed({ changes });
  expect(report.tasks.flatMap(({ cause }) => cause?.mechanism ?? [])).toEqual(["method", "method"]);
  expect(["tea", "jam"].map((item) => episodesWith(model, "in place of", item))).toEqual([2, 1]);
});

test("a probe that fails on the first task still shows the mechanism of another with the same culprit", async () => {
  const script = (view) => shopkeeper({ ...view, users: view.users.map((turn) => turn.replace("Use tea.txt", "")) });
  const { report } = await diagnosed({ changes: HARMFUL, script });
  expect(report.tasks.flatMap(({ cause }) => cause?.mechanism ?? [])).toEqual(["method", "grounding"]);
});

test("a gain from a description alone is shown as such", async () => {
  const { cause, report } = await diagnosed(
    { changes: { [PRICES]: prices({ description: `Looks up a price. ${LINES.gain}` }) } },
    "crate",
  );
  expect([report.net, cause.mechanism, places(cause)]).toEqual([1, "osmosis", [`${PRICES}:3`]]);
});

const rewriting = (line) => (view) =>
  view.tools.length === 0 ? say(`<rewrite>\n${line}\n</rewrite>`) : shopkeeper(view);

test("a rewrite is offered with its counts, applies with git, and then the check passes", async () => {
  const changes = { ...HARMFUL, [STOCK]: stock({ lines: [LINES.gain] }) };
  const { report, repo, model, check } = await diagnosed({
    changes,
    script: rewriting("Use the summary only when asked."),
  });
  const counts = { tasks: ["tea", "jam"], passed: 6, trials: 6, gainsKept: 1, gainsTried: 1 };
  expect(report.fixes).toMatchObject([
    { kind: "rewrite", ...counts },
    { kind: "revert", ...counts },
  ]);
  expect(report.fixes[0].edits).toEqual([
    { file: PRICES, line: 9, remove: [LINES.grounding], insert: ["Use the summary only when asked."] },
  ]);
  expect(model.requests.find(({ tools }) => tools.length === 0).users[0]).not.toContain("price of tea");
  repo.git("apply", ".regression-tax/report/fix-1.patch");
  expect(await check()).toMatchObject({ status: 0, report: { net: 1 } });
});

test("a rewrite that does not restore the tasks is not offered", async () => {
  const { report } = await diagnosed({ changes: HARMFUL, script: rewriting(`Please: ${LINES.grounding}`) });
  expect(report.fixes.map(({ kind }) => kind)).toEqual(["revert"]);
});
