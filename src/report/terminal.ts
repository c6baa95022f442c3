import { listed } from "../words.ts";
import { BEHAVIOUR_HEADINGS, behaviourCells, behaviourNotes, shownRows } from "./behaviour.ts";
import { interfaceAdvice, labelRows, patternRows } from "./failure-tables.ts";
import { columns, firstLines, indented, inert, noPaint, type Paint } from "./plain.ts";
import type { Cause, Report } from "./schema.ts";
import * as summary from "./summary.ts";
import { patchName } from "./task-summary.ts";

const MOST_PATTERNS = 8;
const MOST_UNMEASURED = 10;
const MOST_CULPRIT_LINES = 5;

const COLOURS = { good: "green", bad: "red", unsure: "yellow" } as const;

export function renderTerminal(report: Report, paint: Paint = noPaint): string {
  const { base, head } = report.revisions;
  const facts = [`${summary.shortRevision(base)} → ${summary.shortRevision(head)}`, ...summary.scope(report)];
  const title = paint("bold", paint(COLOURS[summary.toneOf(report)], inert(summary.headline(report))));
  const list = (heading: string, lines: string[]): string =>
    lines.length > 0 ? `${paint("bold", heading)}\n${inert(indented(lines.join("\n")))}` : "";
  const counts = (task: Report["tasks"][number]): string => `${task.id}: ${summary.passesOf(task)}`;
  const rows = report.behaviour ? shownRows(report.behaviour).map(behaviourCells) : [];
  const measured = report.tasks.length > 0;
  const blocks = [
    `${title}\n${inert(facts.join(" · "))}`,
    inert(summary.remarks(report).join("\n")),
    report.runs?.length ? columns(summary.runRows(report)) : "",
    rows.length > 0 ? columns([BEHAVIOUR_HEADINGS, ...rows]) : "",
    report.behaviour ? inert(behaviourNotes(report.behaviour).join("\n")) : "",
    ...summary.causeGroups(report).map((group) => causeBlock(group, paint)),
    list(
      "Gains",
      summary.tasksWith(report, "gain").map((task) => counts(task) + (task.cause ? ", from descriptions alone" : "")),
    ),
    list(
      "Tested fixes",
      report.fixes.map((fix, index) => `${patchName(index)}: ${summary.fixLine(fix)}`),
    ),
    list(
      "Not measured",
      firstLines(
        summary.tasksWith(report, "unmeasured").map(({ id, reason }) => `${id}: ${reason}`),
        MOST_UNMEASURED,
        "more task",
      ),
    ),
    list(
      "Head's own tasks, which do not count",
      report.proposed.map((task) => `${task.id}: ${summary.proposalLine(task)}`),
    ),
    list(
      "New lint findings",
      report.lint.map(({ file, line, message }) => `${file}:${line}: ${message}`),
    ),
    measured ? columns(summary.conditionRows(report)) : "",
    report.skills ? columns(summary.accountRows(report)) : "",
    ...(report.command === "audit" && report.failures
      ? [columns(labelRows(report)), columns(patternRows(report).slice(0, 1 + MOST_PATTERNS)), interfaceAdvice(report)]
      : []),
    measured ? paint("dim", summary.runLines(report).join("\n")) : "",
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function causeBlock({ cause, tasks, lost }: summary.CauseGroup, paint: Paint): string {
  const places = summary.placesOf(cause);
  const heading = `${summary.mechanismsOf(cause)}${places.length > 0 ? ` at ${listed(places)}` : ""}`;
  const lines = [
    `${listed(
      tasks.map(({ id }) => id),
      10,
    )}: base ${summary.passesOn("base", tasks)}, head ${summary.passesOn("head", tasks)}`,
    lost.length > 0 ? `Loses: ${listed(lost, 3)}` : "",
    cause?.evidence ?? "",
  ];
  const body = [...culpritLines(cause, paint), ...lines.filter(Boolean).map(inert)];
  return `${paint("bold", inert(heading))}\n${indented(body.join("\n"))}`;
}

export const culpritLines = (cause: Cause | undefined, paint: Paint): string[] =>
  (cause?.culprit ?? []).flatMap(({ added, removed }) => [
    ...firstLines(removed, MOST_CULPRIT_LINES).map((line) => paint("red", inert(`- ${line}`))),
    ...firstLines(added, MOST_CULPRIT_LINES).map((line) => paint("green", inert(`+ ${line}`))),
  ]);
