import { expect, test } from "vitest";
import { configWith, openCafe, RIGHT, skill, TEA, taskFile, tasksOf, WRONG } from "../support/cafe.ts";

const spaced = (...lines) =>
  skill(
    "tea",
    lines.flatMap((line) => [line, "", "", ""]),
  );

/** A branch with `ours`, checked out, after main has moved on by `theirs`. */
async function diverged(ours, theirs) {
  const cafe = await openCafe({ ...TEA, ...spaced("Start.", RIGHT, "End.") });
  cafe.repo.git("branch", "change");
  cafe.repo.commit(theirs);
  cafe.repo.git("checkout", "-q", "change");
  cafe.repo.write(ours);
  return cafe;
}

test.each([undefined, "change"])(
  "a harm shows though base has since changed the skill and its answers (head: %s)",
  async (head) => {
    const { repo, check } = await diverged(spaced("Start.", RIGHT, WRONG), {
      ...spaced("A new opening.", "Start.", "Any item is poured.", "End."),
      ...taskFile("tea", tasksOf("tea", {}, "poured")),
    });
    if (head) repo.commit();
    const { mark, report } = await check({ head });
    const { file, line } = report.tasks.find(({ cause }) => cause).cause;
    expect([mark, report.proposed]).toEqual(["block", []]);
    expect(spaced("Start.", RIGHT, WRONG)[file].split("\n")[line - 1]).toBe(WRONG);
  },
);

test("where the two conflict, the branch's own edit is judged, and the conflict is named", async () => {
  const { check } = await diverged(spaced("Start.", RIGHT, "Goodbye."), spaced("Start.", RIGHT, "Farewell."));
  const { report } = await check();
  expect([report.cautions, report.notes]).toEqual([
    ["untested"],
    [expect.stringContaining("conflicts with base in skills/tea/SKILL.md")],
  ]);
});

test("an edit follows a file that base has since moved", async () => {
  const [[path, text]] = Object.entries(spaced("Start.", RIGHT, "End."));
  const { check } = await diverged(spaced("Start.", RIGHT, WRONG), { skills: null, [`lib/${path}`]: text });
  const { mark, report } = await check();
  expect([mark, report.faults, report.changes.map(({ path }) => path)]).toEqual(["block", [], [`lib/${path}`]]);
});

test("what base alone changed is no part of the change", async () => {
  const { model, check } = await diverged({ "README.md": "Tea." }, { ...skill("tea", [WRONG]), ...skill("soup") });
  expect([(await check()).report.changes, model.attempts]).toEqual([[], 0]);
});

test("two old commits are compared under a config that is not committed yet", async () => {
  const { repo, check } = await openCafe(TEA);
  repo.commit({ "regression-tax.yml": null });
  repo.commit(skill("tea", [WRONG]));
  repo.write(configWith());
  expect((await check({ base: "HEAD^", head: "HEAD" })).mark).toBe("block");
});
