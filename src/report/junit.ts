import { explainTask } from "./explain.ts";
import { type Markup, markup } from "./markup.ts";
import type { Report, TaskReport } from "./schema.ts";
import { scope } from "./wording/figures.ts";
import { obstacles, remarks } from "./wording/findings.ts";
import { plainly } from "./wording/sentence.ts";
import { framingOf } from "./wording/sides.ts";
import { outcomeLine } from "./wording/task.ts";
import { headline, ruling, toneOf } from "./wording/verdict.ts";

type Status = "passed" | "failure" | "error" | "skipped";

interface TestCase {
  name: string;
  group: string;
  status: Status;
  message: string;
  detail?: string;
  source?: TaskReport["source"];
}

/** There is a failure exactly when the verdict is block, and an error exactly when it is inconclusive. */
export function renderJUnit(report: Report): string {
  const verdict = verdictCase(report);
  const tasks = report.tasks.map((task) => taskCase(report, task));
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="regression-tax ${report.command}" ${totals([verdict, ...tasks])}>
    ${suite("verdict", [verdict])}${tasks.length > 0 && suite("tasks", tasks)}</testsuites>\n`.source;
}

/** Some blocks have no regressed task, such as one for an invalid skill, so the verdict is a case of its own. */
function verdictCase(report: Report): TestCase {
  const passing = toneOf(report) === "good" ? "passed" : "skipped";
  return {
    name: "verdict",
    group: "regression-tax",
    status: ({ pass: passing, block: "failure", inconclusive: "error" } as const)[report.verdict],
    message: headline(report),
    detail: [
      ruling(report).reason,
      ...[...obstacles(report), ...remarks(report)].flat().map(plainly),
      scope(report).join(" · "),
    ].join("\n"),
  };
}

function taskCase(report: Report, task: TaskReport): TestCase {
  const status = task.intended ? "skipped" : statusOf(task.outcome, report.verdict);
  return {
    name: task.id,
    group: task.skill ?? "tasks",
    status,
    message: plainly(outcomeLine(task, framingOf(report))),
    detail: status === "failure" ? explainTask(report, task.id) : undefined,
    source: task.source,
  };
}

/** What neither passes nor holds the verdict is skipped, with its outcome as the message. */
function statusOf(outcome: TaskReport["outcome"], verdict: Report["verdict"]): Status {
  if (outcome === "retained" || outcome === "gain") return "passed";
  if (outcome === "regression" && verdict === "block") return "failure";
  return outcome === "unmeasured" && verdict === "inconclusive" ? "error" : "skipped";
}

function totals(cases: readonly TestCase[]): Markup {
  const count = (wanted: Status): number => cases.filter(({ status }) => status === wanted).length;
  return markup`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

const suite = (name: string, cases: readonly TestCase[]): Markup =>
  markup`<testsuite name="${name}" ${totals(cases)}>\n${cases.map(testCase)}</testsuite>\n`;

function testCase({ name, group, status, message, detail, source }: TestCase): Markup {
  const place = source && markup` file="${source.file}" line="${source.line}"`;
  const result = status !== "passed" && markup`<${status} message="${message}">${detail}</${status}>`;
  return markup`<testcase name="${name}" classname="${group}"${place}>${result}</testcase>\n`;
}
