import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { say, use } from "../support/model-server.ts";
import { config, HARMLESS, LINES, openShop, PRICES, prices, skillFile, TASKS } from "../support/shop.ts";
import { isClear, PATIENT, run, start } from "./kit.ts";

const levels = (count, line) => range(count).map(line).join("\n");

/** Each is a mapping with no indentation. */
const YAML = {
  "aliases that multiply": `a0: &a0 [x]\n${levels(30, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}`,
  "merges that multiply": `a0: &a0 {x: 1}\n${levels(30, (n) => `a${n + 1}: &a${n + 1} {<<: [${`*a${n},`.repeat(9)}]}`)}`,
  "an alias inside itself": "a: &a [*a]",
  "45,000 brackets": `a: ${"[".repeat(45_000)}${"]".repeat(45_000)}`,
  "3,000 indentations": levels(3000, (n) => `${" ".repeat(n)}a:`),
};

describe.each(Object.entries(YAML))("YAML with %s", (_, yaml) => {
  test.each([
    ["regression-tax.yml", config(yaml)],
    ["evals/tasks.yml", `${TASKS}${yaml.replace(/^/gm, "  ")}\n`],
  ])("in %s is refused by name before any call", PATIENT, async (file, content) => {
    const { model, repo } = await openShop({ changes: { ...HARMLESS, [file]: content } });
    const { status, stderr } = await run(repo.root, model.env);
    expect(stderr).toContain(`${file}:`);
    expect(stderr).toSatisfy(isClear);
    expect([status, model.attempts]).toEqual([2, 0]);
  });

  test("in front matter makes the skill invalid, which blocks", PATIENT, async () => {
    const { model, repo } = await openShop({ changes: { [PRICES]: prices({ description: `A price.\n${yaml}` }) } });
    const { status, report } = await run(repo.root, model.env);
    expect([status, model.attempts]).toEqual([1, 0]);
    expect(report.invalid).toEqual([
      { path: PRICES, line: expect.any(Number), reason: expect.stringContaining("front matter") },
    ]);
  });
});

test("a pattern that never ends is named and is no pass, and Ctrl-C ends a replay of it", PATIENT, async () => {
  const { model, repo } = await openShop({
    base: { "evals/tasks.yml": "- { id: slow, skill: prices, prompt: Hum., expect: { regex: '^(a+)+$' } }\n" },
    changes: HARMLESS,
    script: () => say(`${"a".repeat(60)}!`),
  });
  const { status, stdout } = await run(repo.root, model.env);
  expect(stdout).toContain("/^(a+)+$/");
  expect(status).toBe(3);

  // The replay is busy for over a second by the clock, however fast the machine.
  const { child, ended } = start(repo.root, model.env);
  await once(child.stderr, "readable");
  await sleep(500);
  child.kill("SIGINT");
  expect((await ended).signal).toBe("SIGINT");
});

test.each([
  ["one", 1, []],
  // Each request lists every skill, so a task for each costs more than the default budget.
  ["all", 400, ["budget: { tokens: 200000000 }"]],
])("among 400 skills of which %s changed, the harmful line is found", PATIENT, async (_, count, settings) => {
  const names = range(400).map((index) => `toolContext-${index}`);
  const skill = (name, ...lines) => [
    `skills/${name}/SKILL.md`,
    skillFile(
      name,
      `Answers questions for ${name}. ${"Use it for that toolContext alone. ".repeat(6)}`,
      ...lines,
      "",
      ...range(60).map((rule) => `Rule ${rule} of ${name}.`),
    ),
  ];
  const tasks = names.map((name) => ({ id: name, skill: name, prompt: `Ask ${name}.`, expect: { number: 4 } }));
  const { model, repo } = await openShop({
    base: {
      ...Object.fromEntries(names.map((name) => skill(name))),
      "evals/tasks.yml": JSON.stringify(tasks),
      "regression-tax.yml": config(...settings),
    },
    changes: Object.fromEntries(
      names
        .filter((name) => count > 1 || name === "toolContext-271")
        .map((name) => skill(name, name === "toolContext-271" ? LINES.method : LINES.harmless)),
    ),
    script({ tools, users, calls, outputs }) {
      if (!tools.includes("skill")) return say("No idea.");
      if (calls.length === 0) return use("skill", { name: /toolContext-\d+/.exec(users[0])[0] });
      return say(outputs[0].includes(LINES.method) ? "8" : "4");
    },
  });
  const { status, report } = await run(repo.root, model.env);
  expect(status).toBe(1);
  expect(report.changes).toHaveLength(count);
  expect(report.tasks.filter(({ outcome }) => outcome === "regression")).toMatchObject([
    { id: "toolContext-271", cause: { file: "skills/toolContext-271/SKILL.md", line: 6 } },
  ]);
});
