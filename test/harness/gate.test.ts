import { expect, test } from "vitest";
import { audit, check } from "../../src/index.ts";
import { explainTask } from "../../src/report/explain.ts";
import { renderHtml } from "../../src/report/html/page.ts";
import { reportSchema } from "../../src/report/schema.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { headline } from "../../src/report/wording/verdict.ts";
import { adaptHarness } from "../../src/research/adapt/adapt.ts";
import { PRICES, prices, skillFile } from "../support/shop.ts";
import { FILE, harness, openStall, stallFiles, stallholder } from "./kit.ts";

const RESCUE = harness("action:", "  rescue: true");

async function checkChange(files, changes) {
  const stall = await openStall(files);
  stall.repo.write(changes);
  const run = async () => reportSchema.parse(await check({ ...stall.options, base: "main" }));
  return { ...stall, run, report: await run() };
}

test("a new harness is a change: it holds under every condition, and shows in the episode", async () => {
  const { report } = await checkChange(stallFiles({ wordy: 1, plain: 1 }), { [FILE]: RESCUE });
  expect(headline(report)).toMatch(/^Net gain \+1/);
  const [wordy, plain] = report.tasks;
  expect(wordy.first).toEqual({
    base: { none: 0, descriptions: 0, full: 0 },
    head: { none: 1, descriptions: 1, full: 1 },
  });
  expect(wordy.cause).toBeUndefined();
  expect(plain.reached).toBe(false);
  expect(wordy.episodes.head.steps.map(({ kind }) => kind)).toEqual(["user", "agent", "harness", "call", "agent"]);
  expect(explainTask(report, wordy.id)).toMatch(
    /Before, in \d+ of \d+ runs?: call written as text \(action\).*harness: action/s,
  );
  expect(renderHtml(report)).toContain("Rescued a call to read_file");
});

test("a harmful rule blocks at its line, and the fix takes out that rule alone", async () => {
  const text = `${RESCUE}procedure:\n  lessons:\n    gift wrap: Use paper.\n    price: Guess.\n`.replaceAll(
    "\n",
    "\r\n",
  );
  const changes = { [FILE]: text, [PRICES]: prices({ second: ["Be polite."] }) };
  const { report, repo, run } = await checkChange(stallFiles({ plain: 1 }), changes);
  expect(report.verdict).toBe("block");
  expect(report.tasks[0].cause).toMatchObject({ mechanism: "harness", file: FILE, line: 7 });
  expect(report.fixes).toMatchObject([{ edits: [{ line: 7, remove: ["    price: Guess."], insert: [] }] }]);
  repo.write({ ".regression-tax/fix.patch": report.fixes[0].patch });
  repo.git("apply", ".regression-tax/fix.patch");
  expect((await run()).verdict).toBe("pass");
});

test("deleting the file blocks, and the fix brings back the rule that mattered", async () => {
  const base = { ...stallFiles({ wordy: 1 }), [FILE]: `${RESCUE}  repair: true\n` };
  const { report } = await checkChange(base, { [FILE]: null });
  expect(report.tasks[0].cause.culprit).toMatchObject([{ file: FILE, removed: ["  rescue: true"] }]);
  expect(report.fixes[0].patch).toMatch(/new file.*\+ {2}rescue: true\n$/s);
});

test("a comment costs no call, a rule that never acts is not green, and neither alters a request", async () => {
  const { report, model, repo, run } = await checkChange(stallFiles({ plain: 1 }), { [FILE]: harness("# soon") });
  expect([headline(report), model.attempts]).toEqual(["No change to the library", 0]);
  repo.write({ [FILE]: RESCUE });
  expect(headline(await run())).toBe(`Not tested: ${FILE}`);
  const requests = model.requests.map(({ body }) => JSON.stringify(body));
  expect(requests).toEqual([...new Set(requests)]);
  expect(requests).toHaveLength(2);
});

test("head's file must be sound, and base's may be mended", async () => {
  const broken = harness("contract:", "  Bash: Be brief.");
  const { report, repo, run } = await checkChange({ ...stallFiles({ plain: 1 }), [FILE]: broken }, { [FILE]: null });
  expect(report.notes.join()).toContain("Base's harness cannot be used");
  repo.write({ [FILE]: broken });
  await expect(run()).rejects.toThrow(`${FILE}:3: The built-in agent has no tool "Bash"`);
  repo.write({ [FILE]: harness("action:", "  arguments:", "    bash: { command: cmd }") });
  await expect(run()).rejects.toThrow(`${FILE}:4: bash has no argument "cmd"`);
});

test("with another agent, the file is not applied, and adapt and retrieval are refused", async () => {
  const other = ["agent: command", "agentCommand: 'true'"];
  const { report, repo, run, options } = await checkChange(stallFiles({ plain: 2 }, ...other), { [FILE]: RESCUE });
  expect([report.tasks, report.notes]).toEqual([[], [expect.stringContaining("for the built-in agent only")]]);
  await expect(adaptHarness(options, options)).rejects.toThrow("adapt is for the built-in agent only");
  repo.write(stallFiles({ plain: 2 }, ...other, "listing: { retrieve: 5 }"));
  await expect(run()).rejects.toThrow('"listing:" is for the built-in agent only');
});

test("an audit labels failures, with the harness on both sides", async () => {
  const files = { ...stallFiles({ wordy: 1, misnaming: 2, looping: 1, careless: 1 }), [FILE]: RESCUE };
  const report = await audit((await openStall(files)).options);
  expect(report.gains).toBe(0);
  expect(report.failures).toMatchObject([
    { label: "action", pattern: "wrong arguments (read_file)", tasks: ["misnaming-ash", "misnaming-bay"] },
    { label: "trajectory", evidence: expect.stringContaining("6 times") },
    { label: "reasoning" },
  ]);
  expect(renderTerminal(report)).toMatch(/\(action\) +2\n.*"regression-tax adapt"/s);
  expect(renderHtml(report)).toMatch(/Why tasks fail.*repeated call \(read_file\)/s);
});

test("in a chain, the step that failed is the one labelled", async () => {
  const files = stallFiles({ plain: 1, wordy: 1 });
  const steps = files["evals/tasks.yml"].replace(/id: [\w-]+, /g, "").replace(/^-/gm, "    -");
  const script = (view) =>
    stallholder(view.users.length > 1 ? { ...view, users: view.users.slice(1), outputs: [] } : view);
  const { options } = await openStall({ ...files, "evals/tasks.yml": `- id: both\n  steps:\n${steps}` }, script);
  expect((await audit(options)).failures).toMatchObject([{ evidence: expect.stringContaining("wordy-ash.txt") }]);
});

test("retrieval lists only the best matches, and the report counts only those", async () => {
  const others = ["wrap", "post"].map((name) => [`skills/${name}/SKILL.md`, skillFile(name, "What we send.", "Go.")]);
  const files = { ...stallFiles({ plain: 1 }, "listing: { retrieve: 1 }"), ...Object.fromEntries(others) };
  const { model, options } = await openStall(files);
  const report = await audit(options);
  expect([...new Set(model.requests.flatMap(({ system }) => system.match(/^- \w+/gm) ?? []))]).toEqual(["- prices"]);
  expect(report.cost.descriptionTokens.head).toBe(
    report.skills.find(({ skill }) => skill === "prices").descriptionTokens,
  );
});

test("a lesson that holds the task file is refused", async () => {
  const files = stallFiles({ plain: 2 });
  const { repo, options } = await openStall(files);
  const copy = files["evals/tasks.yml"].split("\n").map((line) => `      ${line}`);
  repo.write({ [FILE]: harness("procedure:", "  lessons:", "    price: |", ...copy) });
  await expect(check({ ...options, base: "main" })).rejects.toThrow("It holds a copy of evals/tasks.yml");
});
