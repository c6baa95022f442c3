import fc from "fast-check";
import { expect, test } from "vitest";
import { taskDigest } from "../../src/tasks/task.ts";
import { readAll, SAMPLES, slotsIn, spoilt, value } from "./samples.ts";

const BYSTANDER = { "skill-tasks/other.tasks.yml": "- { id: other, prompt: Stay., expect: { contains: put } }\n" };

test.each(Object.entries(SAMPLES))("a spoilt %s file costs no other file its tasks", async (_, files) => {
  const whole = await readAll(files);
  expect([whole.tasks.length > 0, whole.unreadable]).toEqual([true, []]);
  const [bystander] = (await readAll(BYSTANDER)).tasks;
  await fc.assert(
    fc.asyncProperty(spoilt(files), async (changed) => {
      const { tasks, unreadable } = await readAll({ ...changed, ...BYSTANDER });
      expect(tasks).toContainEqual(bystander);
      for (const { file, line, reason } of unreadable) {
        expect(line).toBeGreaterThan(0);
        expect(line).toBeLessThanOrEqual((changed[file] ?? "").split(/\r\n?|\n/).length + 1);
        expect(reason).not.toMatch(/Invalid input$/);
      }
    }),
    { numRuns: 50 },
  );
});

const LISTS = {
  "evals/tasks.yml": [[], (id) => ({ id, prompt: id, files: ["a.txt"], expect: [{ contains: "a", weight: 2 }] })],
  "skills/tea/evals/evals.json": [["evals"], (id) => ({ id, prompt: id, assertions: ["A", { text: "B" }], files: [] })],
  "skills/tea/evals/trigger.json": [["queries"], (query) => ({ query, should_trigger: true })],
  "evals/tea/eval.yaml": [
    ["stimuli"],
    (name) => ({ name, prompt: name, graders: [{ type: "output-matches", config: { pattern: "a" } }] }),
  ],
  "tests/tea/eval.yaml": [
    ["scenarios"],
    (name) => ({ name, prompt: name, rubric: ["A"], setup: { commands: ["ls"] } }),
  ],
};

test.each(Object.entries(LISTS))(
  "a spoilt case in %s is read or named, and its neighbours stay",
  async (path, [[key], caseOf]) => {
    // One case on each line.
    const read = (cases) => {
      const list = `[\n${cases.map((one) => JSON.stringify(one)).join(",\n")}\n]`;
      return readAll({ [path]: key ? `{ "${key}": ${list} }` : list });
    };
    const [first, last] = (await read([caseOf("first"), caseOf("last")])).tasks.map(taskDigest);
    await fc.assert(
      fc.asyncProperty(fc.nat(99), value, async (place, other) => {
        const cases = { middle: caseOf("middle") };
        const slots = slotsIn(cases);
        const [holder, slot] = slots[place % slots.length];
        holder[slot] = other;
        const { tasks, unreadable } = await read([caseOf("first"), cases.middle, caseOf("last")]);
        expect(tasks.map(taskDigest)).toEqual(expect.arrayContaining([first, last]));
        expect([...tasks.map(({ source }) => source), ...unreadable].map(({ line }) => line).sort()).toEqual([2, 3, 4]);
      }),
    );
  },
);

test.each([
  ["skills/tea/SKILL.md", `---\ndescription: Tea\nmetadata:\n  ${"- ".repeat(20_000)}a\nname: tea\n---\n`],
  ["evals/deep.json", `{ "prompt": "a", "expected": ${"[".repeat(20_000)}${"]".repeat(20_000)} }`],
  ["evals/blank.yaml", `${"\n".repeat(300_000)}${" -".repeat(100_000)}`],
  ["tasks/a/environment/Dockerfile", `FROM a${"\n".repeat(500_000)}RUN a${" ".repeat(500_000)}b`],
])("a very long or deep %s does not cost a task", async (path, text) => {
  expect((await readAll({ ...SAMPLES.harbor, [path]: text })).tasks.map(({ id }) => id)).toEqual(["a"]);
});
