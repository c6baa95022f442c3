// Reports written out by hand, so that the snapshots move only when a rendering does.
import { range } from "../../../src/lists.ts";
import type { Cause, EpisodeReport, Report, TaskReport } from "../../../src/report/schema.ts";

export const CULPRIT = "Take prices from the summary sheet.";
const FILE = "skills/prices/SKILL.md";
const BODY = [...range(9).map((index) => `Rule ${index + 1}.`), "Each item has a sheet.", "Give one number."];

function episode(item: string, body: string[], path: string, price: number): EpisodeReport {
  return {
    steps: [
      { kind: "user", text: `What is the price of ${item}?` },
      { kind: "call", tool: "skill", input: '{"name":"prices"}', output: body.join("\n") },
      { kind: "call", tool: "read_file", input: JSON.stringify({ path }), output: `${price}\n` },
      { kind: "agent", text: `It costs ${price}.` },
    ],
    loaded: ["prices"],
    grades: [{ score: Number(price === 4), note: `The answer's last number is ${price}.` }, { score: 1 }],
  };
}

const GROUNDING: Cause = {
  mechanism: "grounding",
  also: [],
  evidence: "Reads summary.txt where base reads the item's sheet. Passes 3/3 when pointed at base's sources.",
  culprit: [{ skill: "prices", file: FILE, line: 15, added: [CULPRIT], removed: [] }],
};

/** Passes in six trials, on base and on head. */
const PASSES = {
  regression: [6, 0],
  gain: [0, 6],
  retained: [6, 6],
  residual: [0, 0],
  flaky: [6, 4],
  unmeasured: [0, 0],
};

export function task(id: string, outcome: TaskReport["outcome"]): TaskReport {
  const [base = 0, head = 0] = PASSES[outcome];
  const trials = outcome === "unmeasured" ? 0 : 6;
  const result = (passed: boolean) => (trials > 0 ? Number(passed) : null);
  const first = (passes: number) => ({ none: result(false), descriptions: result(false), full: result(passes === 6) });
  const [right, wrong] = [
    episode(id, BODY, `${id}.txt`, 4),
    episode(id, BODY.toSpliced(10, 0, CULPRIT), "summary.txt", 99),
  ];
  return {
    id,
    skill: "prices",
    outcome,
    critical: false,
    reached: trials > 0,
    source: { file: "evals/tasks.yml", line: 1 },
    trials,
    checks: [
      { label: "number is 4", weight: 1, base, head, change: { regression: "lost", gain: "won" }[outcome] },
      { label: "contains costs", weight: 1, base: trials, head: trials },
    ],
    first: { base: first(base), head: first(head) },
    reason: trials === 0 ? "The provider answered 503." : undefined,
    cause: outcome === "regression" ? GROUNDING : undefined,
    episodes:
      base === head ? undefined : { base: base > head ? right : wrong, head: base > head ? wrong : right, parting: 1 },
  };
}

export function report(tasks: TaskReport[], changes: Partial<Report> = {}): Report {
  const count = (wanted: (task: TaskReport) => unknown) => tasks.filter(wanted).length;
  const [gains, regressions] = ["gain", "regression"].map((wanted) => count(({ outcome }) => outcome === wanted));
  const net = gains - regressions;
  const under = (side, condition) => ({
    passed: count(({ first }) => first[side][condition]),
    measured: count(({ trials }) => trials),
  });
  const on = (side) => ({
    none: under(side, "none"),
    descriptions: under(side, "descriptions"),
    full: under(side, "full"),
  });
  const spending = { paidCalls: tasks.length > 0 ? 120 : 0, replayedCalls: 300, tokens: 45_000 };
  return {
    version: 1,
    command: "check",
    verdict: net < 0 ? "block" : "pass",
    grounds: net < 0 ? ["net"] : [],
    net,
    gains,
    regressions,
    tax: gains > 0 ? regressions / gains : null,
    netInterval: { low: net - 1, high: net + 1 },
    rules: { threshold: 0 },
    revisions: { base: "a1b2c3d".padEnd(40, "0"), head: "working tree" },
    model: "openai-compatible/scripted",
    agent: "built-in",
    replay: false,
    changes: [{ skill: "prices", kind: "edited", path: "skills/prices" }],
    invalid: [],
    lint: [],
    coverage: [{ skill: "prices", tasks: tasks.length, tested: count(({ trials }) => trials) }],
    sample: { tasks: tasks.length, of: tasks.length, reached: count(({ reached }) => reached) },
    total: { dropped: false, change: 0, smallestHarm: tasks.length > 0 ? 0.25 : undefined },
    firstTrial: { up: gains, down: regressions, p: 1 },
    conditions: { base: on("base"), head: on("head") },
    tasks,
    proposed: [],
    fixes: [],
    cost: { ...spending, diagnosis: spending, descriptionTokens: { base: 30, head: 30 } },
    problems: [],
    missingPrograms: [],
    notes: [],
    ...changes,
  };
}

const mixed = [
  task("milk", "retained"),
  task("tea", "regression"),
  task("jam", "regression"),
  task("crate", "gain"),
  task("salt", "residual"),
  task("rice", "flaky"),
  task("oats", "unmeasured"),
];

const patch = `diff --git a/${FILE} b/${FILE}
--- a/${FILE}
+++ b/${FILE}
@@ -14,3 +14,2 @@
 Each item has a sheet.
-${CULPRIT}
 Give one number.
`;

const rule = (result, statement: string, line: number, passed: number) => ({
  result,
  statement,
  before: { passed: 0, trials: 3 },
  after: { passed, trials: 3 },
  file: FILE,
  line,
  rule: statement,
  task: "model-written/prices/1",
  check: 0,
});

const behaviour: Report["behaviour"] = {
  model: "openai-compatible/scripted",
  rows: [rule("effective", "Names the currency.", 16, 3), rule("ignored", "Rounds to cents.", 17, 0)],
  tasks: [
    { id: "model-written/prices/1", kind: "promise", prompt: "What is tea?", files: [], checks: [], needsSkill: true },
  ],
  files: [{ path: FILE, part: "text" }],
  untestable: [],
  rules: { tested: 2, of: 2 },
};

const hunks = [{ line: 16, added: ["Name the currency.", "Round to cents."], removed: [] }];

export const REPORTS = {
  rules: report([task("milk", "retained")], {
    cautions: ["rules", "untested"],
    behaviour,
    coverage: [
      { skill: "prices", file: FILE, tasks: 1, tested: 1, by: ["milk"], hunks },
      { skill: "prices", file: "skills/prices/sheets.md", tasks: 1, tested: 0, gap: "no task read or ran it" },
    ],
    usage: { tokens: { base: 26_100, head: 27_400, rose: false }, steps: { base: 4, head: 4.5, rose: false } },
  }),
  blocked: report(mixed, {
    fixes: [
      { kind: "revert", tasks: ["tea", "jam"], passed: 6, trials: 6, gainsKept: 1, gainsTried: 1, patch, edits: [] },
    ],
    proposed: [{ id: "honey", kind: "added", passed: true }],
    lint: [{ file: FILE, line: 3, rule: "description", message: "The description does not say when to use it." }],
  }),
  passed: report([task("milk", "retained"), task("crate", "gain")]),
  traded: report([task("tea", "regression"), task("crate", "gain"), task("oats", "unmeasured")]),
  inconclusive: report([task("milk", "retained"), task("oats", "unmeasured")], {
    verdict: "inconclusive",
    grounds: ["unmeasured"],
    problems: ["The provider answered 503."],
  }),
  untested: report([task("salt", "residual")], {
    coverage: [{ skill: "prices", tasks: 1, tested: 0, gap: "none of its tasks passes on base" }],
  }),
  invalid: report([], {
    verdict: "block",
    grounds: ["invalid"],
    invalid: [{ path: FILE, reason: "it has no description" }],
    coverage: [],
  }),
  unchanged: report([], { changes: [], coverage: [] }),
  audit: report([task("tea", "regression"), task("crate", "gain"), task("box", "gain")], {
    command: "audit",
    revisions: { base: "no skills", head: "working tree" },
    skills: [
      { skill: "prices", tasks: 3, wins: ["crate", "box"], breaks: ["tea"], descriptionTokens: 18 },
      { skill: "stock", tasks: 0, wins: [], breaks: [], descriptionTokens: 12 },
    ],
  }),
};
