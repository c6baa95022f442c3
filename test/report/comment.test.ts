import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { renderComment } from "../../src/report/comment.ts";
import type { Report } from "../../src/report/schema.ts";
import { REPORTS, report, task } from "./support/reports.ts";

const FILE = "skills/prices/SKILL.md";

/** What a reader sees without unfolding anything. */
const shown = (one: Report) =>
  renderComment(one)
    .split("<details")[0]
    .replace(/[\\\u200b]/g, "");
const titleOf = (one: Report) => shown(one).split("\n")[0].slice("### ".length);
const quiet = (changes: Partial<Report>) => report([task("milk", "retained")], changes);
const unread = (file: string, key?: string) => ({
  skill: "prices",
  file,
  key,
  tasks: 0,
  tested: 0,
  gap: "no task read it",
});
const fault = { file: "skills/prices/fee.py", line: 1, rule: "syntax", message: "It does not parse." };
const intended = { ...task("tea", "regression"), intended: true };
const onPurpose = quiet({
  tasks: [intended],
  cautions: ["intended"],
  fixes: [{ ...REPORTS.blocked.fixes[0], tasks: ["tea"] }],
});

test.each<[string, Report]>([
  ["✅ Nothing broke in the tasks that ran", quiet({})],
  ["✅ Nothing broke, and 1 new task passes", quiet({ proposed: [{ id: "honey", kind: "added", passed: true }] })],
  ["✅ Nothing broke on moving from openai-compatible/scripted to new", quiet({ changes: [], headModel: "new" })],
  ["⚠️ Net gain 0: this change breaks 1 task and fixes 1", REPORTS.traded],
  ["❓ Inconclusive: 1 of 3 tasks has no result (net gain so far: 0)", { ...REPORTS.traded, verdict: "inconclusive" }],
  ["⚠️ Changed on purpose: tea", onPurpose],
  [
    "⚠️ Net gain +1: this change fixes 1 task and breaks none; changed on purpose: tea",
    { ...REPORTS.passed, tasks: [...REPORTS.passed.tasks, intended], cautions: ["intended"] },
  ],
  [
    "⚠️ Net gain +1: this change fixes 1 task and breaks none, but some changes to prices were not tested",
    { ...REPORTS.passed, coverage: REPORTS.rules.coverage },
  ],
  ["⚠️ Not tested: prices", report([], { coverage: [unread(FILE)], cautions: ["untested"] })],
  ["❌ Not tested: prices", report([], { coverage: [unread(FILE)], verdict: "block", grounds: ["untested"] })],
  [
    "⚠️ Not tested, and there is a new fault in skills/prices/fee.py",
    report([], { coverage: [unread(fault.file)], faults: [fault], cautions: ["faults", "untested"] }),
  ],
  ["⚠️ Retired: rum", quiet({ retired: [{ skill: "rum", tasks: ["a"] }], cautions: ["retired"] })],
  [
    "❌ Blocked: many tasks pass less often",
    quiet({ verdict: "block", grounds: ["total"], total: { dropped: true, change: -3 } }),
  ],
  [
    "❌ Blocked: this change fixes no task, and the settings ask for a gain",
    quiet({ verdict: "block", grounds: ["net"], rules: { threshold: 1 } }),
  ],
])("the headline %s", (title, one) => {
  expect(titleOf(one)).toBe(title);
});

test("a block says whether to merge, what broke, why, and what to do, in that order", () => {
  expect(shown(REPORTS.blocked)).toMatch(
    /Do not merge.*`tea`, `jam`.*at `\S+:15`\. The agent takes.*called grounding.*What to do next/s,
  );
});

test("a task that was changed on purpose gets no revert", () => {
  expect(renderComment(onPurpose)).not.toMatch(/Tested fix|Breaks|```/);
});

test("a report with no causes yet names the tasks and no mechanism", () => {
  const early = shown(report([{ ...task("tea", "regression"), cause: undefined }]));
  expect(early).toContain("`tea`");
  expect(early).not.toMatch(/unclassified|Why|at fault/i);
});

test("two models are called so, and no line is blamed", () => {
  const comment = shown(report([{ ...task("tea", "regression"), cause: undefined }], { headModel: "new" }));
  expect(comment).toMatch(/6\/6 times with the old model, and 0\/6 with the new one.*Stay with/s);
});

test("no place is listed twice", () => {
  const tea = task("tea", "regression");
  const jam = { ...task("jam", "regression"), cause: { ...tea.cause, mechanism: "verification" as const } };
  const comment = shown(report([tea, jam], { coverage: [unread(FILE), unread(fault.file)], faults: [fault] }));
  expect(comment).toContain("called grounding and verification");
  expect([FILE, fault.file].map((file) => comment.split(file).length - 1)).toEqual([1, 1]);
});

test("a task that the change never reached, and has no result, is not mentioned", () => {
  const elsewhere = { ...task("oats", "unmeasured"), skill: "stock" };
  expect(renderComment(report([task("milk", "retained"), elsewhere]))).not.toContain("oats");
});

test.each([
  [0.25, false],
  [0.31, true],
  [1, true],
])("a run that could see a drop of %f warns beside its headline: %s", (smallestHarm, warns) => {
  const [, second] = shown(quiet({ total: { dropped: false, change: 0, smallestHarm } })).split("\n");
  expect(second.includes("30 points")).toBe(warns);
});

test("each untested file or key is named with its reason, and 300 of them take one line", () => {
  expect(shown(quiet({ coverage: [unread(FILE, "allowed-tools")] }))).toContain(
    `\`allowed-tools\` in \`${FILE}\` was not tested: no task read it.`,
  );
  const many = quiet({ coverage: range(300).map((index) => unread(`skills/prices/${index}.md`)) });
  expect(shown(many)).toMatch(/- `0.md`, .* and 292 more \(all under `skills\/prices\/`\) were not tested/);
  expect(shown(many).length).toBeLessThan(1000);
});

test("an id that a shell would act on is not put in a command", () => {
  expect(shown(report([task("$(tea)", "regression")]))).toContain("`regression-tax explain TASK`");
});

test("a patch that showing would alter is left to the full report", () => {
  const fixes = [{ ...REPORTS.blocked.fixes[0], patch: "-a\r\n" }];
  expect(renderComment({ ...REPORTS.blocked, fixes })).toContain("The patch is in the full report.");
});

test.each([
  [{ dollars: 0.314 }, "cost $0.31"],
  [{ dollars: 0.001 }, "cost under $0.01"],
  [{ unpriced: ["house"] }, "cost 45,000 tokens (no price is known for house)"],
])("the cost, given %j", (money, words) => {
  expect(shown(quiet({ cost: { ...REPORTS.passed.cost, ...money } }))).toContain(words);
});

test("a harm by a file's mode blames no instructions", () => {
  const tea = task("tea", "regression");
  const culprit = [{ file: "run.sh", line: 1, added: [], removed: [] }];
  const comment = shown(report([{ ...tea, cause: { ...tea.cause, mechanism: "method", culprit } }]));
  expect(comment).toMatch(/mode or line ends.*Restore the file/s);
  expect(comment).not.toContain("instructions");
});

test("reasons that differ only in a skill's name share a line, and many skills' files are counted", () => {
  const coverage = range(30).map((index) => {
    const skill = `skill-${index % 3}`;
    return { ...unread(`skills/${skill}/${index}.md`), skill, gap: `no task is about ${skill} or loads it` };
  });
  expect(shown(quiet({ coverage }))).toContain(
    "- 30 files were not tested: 10 used by `skill-0`, 10 used by `skill-1`, 10 used by `skill-2`. For each: no task is about its skill or loads it.",
  );
});

test("a block by model-written tasks alone states no net gain, and no figure that seems to dispute it", () => {
  const behaviour = {
    ...REPORTS.rules.behaviour,
    rows: [{ ...REPORTS.rules.behaviour.rows[0], result: "regression" as const }],
  };
  const tasks = [{ ...task("tea", "regression"), modelWritten: true }];
  const comment = renderComment(report([], { tasks, behaviour, verdict: "block", grounds: ["rule"] }));
  expect(comment).toContain("❌ Blocked: the agent no longer follows 1 rule");
  expect(comment).not.toMatch(/net gain|interval|McNemar|%/i);
});
