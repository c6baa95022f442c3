import { expect, test } from "vitest";
import { range } from "../../src/lists.ts";
import { backtestRows, backtestSummary, resultOfCommit } from "../../src/report/backtest.ts";
import { renderComment } from "../../src/report/comment.ts";
import { joinReports } from "../../src/report/join.ts";
import { renderTerminal } from "../../src/report/terminal.ts";
import { REPORTS, report, task } from "./support/reports.ts";

const names = range(400).map((index) => `skill-${index}`);

test("many untested skills share a line, and leave room for the notes", () => {
  const coverage = names.map((skill) => ({ skill, tasks: 0, tested: 0, gap: "no task loads it" }));
  const comment = renderComment({ ...REPORTS.passed, coverage, notes: ["The config changed."] });
  expect(comment).toContain("`skill-7` and 392 more were not tested. For each: no task loads it.\n");
  expect(comment).toContain("- The config changed.");
});

test("a list that is cut short says how much it leaves out", () => {
  expect(renderTerminal(report(names.map((name) => task(name, "unmeasured"))))).toContain("skill-2 and 397 more");

  const regressed = task("tea", "regression");
  const culprit = [{ file: "SKILL.md", line: 1, added: names.slice(0, 8), removed: [] }];
  expect(renderTerminal(report([{ ...regressed, cause: { ...regressed.cause, culprit } }]))).toContain("3 more lines");

  const skills = names.map((skill) => ({ ...REPORTS.audit.skills[0], skill }));
  expect(renderComment({ ...REPORTS.audit, skills })).toContain("200 more skills in the full report.");

  const fixes = range(6).map(() => REPORTS.blocked.fixes[0]);
  expect(renderComment({ ...REPORTS.blocked, fixes })).toContain("2 more suggestions in the full report.");
});

test("with several runs, the net gain is given with its own run's pairs", () => {
  const joined = joinReports([
    { label: "a", report: report([task("tea", "regression")]) },
    { label: "b", report: REPORTS.passed },
  ]);
  expect(renderComment(joined)).toMatch(/Net gain −1.*compared in 6 runs/s);
});

test("a backtest gives dollars only where every paid commit has a price", () => {
  const costs = [{ tokens: 0, dollars: 0 }, { tokens: 5000 }];
  const commits = costs.map((cost) => ({ commit: "a", subject: "b", ...resultOfCommit(REPORTS.passed), cost }));
  const backtest = { version: 1, model: "m", commits, passedOver: 0 };
  expect(backtestSummary(backtest)).toContain("cost 5,000 tokens (price unknown)");
  expect(backtestRows(backtest).join()).not.toContain("$");
});
