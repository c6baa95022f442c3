import { counted, listed } from "../words.ts";
import { BEHAVIOUR_HEADINGS, behaviourCells, behaviourNotes, shownRows } from "./behaviour.ts";
import { FAILURES_TITLE, labelRows } from "./failure-tables.ts";
import { bullets, code, codeBlock, folded, table, text } from "./markdown.ts";
import type { Fix, Report, TaskReport } from "./schema.ts";
import * as summary from "./summary.ts";

/** Leaves room under GitHub's limit of 65,536 for what the bot adds. */
const MOST_BYTES = 55_000;
const MOST_ROWS = 15;
const MOST_SKILLS = 200;
const MOST_FIXES = 4;
const MOST_PATCH_CHARACTERS = 6000;

const MARKS: Record<summary.Tone, string> = { good: "✅", bad: "❌", unsure: "⚠️" };

/** The verdict first, then only what changed; the rest is folded. */
export function renderComment(report: Report): string {
  const { base, head } = report.revisions;
  const facts = [
    `${code(summary.shortRevision(base))} → ${code(summary.shortRevision(head))}`,
    ...summary.scope(report),
  ];
  const quiet = report.verdict === "pass" && report.regressions === 0 && report.command === "check";
  const opening = [
    `### ${MARKS[summary.toneOf(report)]} ${text(summary.headline(report))}`,
    facts.join(" · "),
    ...(quiet ? [summary.sensitivity(report)] : []),
  ];
  const conditions = report.tasks.length > 0 ? table(summary.conditionRows(report)) : "";
  const blocks = [
    opening.filter(Boolean).join("\n"),
    bullets(
      summary.remarks(report).map((remark) => text(remark)),
      10,
    ),
    report.runs?.length ? table(summary.runRows(report).map((row) => row.map((cell) => text(cell, 200)))) : "",
    behaviourBlock(report),
    causeTable(report),
    quiet ? "" : conditions,
    report.skills ? accountTable(report) : "",
    report.command === "audit" && report.failures ? folded(FAILURES_TITLE, table(labelRows(report))) : "",
    ...report.fixes.slice(0, MOST_FIXES).map(fixFold),
    leftOut(report.fixes.length - MOST_FIXES, "more suggestion").trim(),
    listFold("Gains", summary.tasksWith(report, "gain").map(gainLine)),
    listFold(
      "Not measured",
      summary.tasksWith(report, "unmeasured").map(({ id, reason }) => `${code(id)}: ${text(reason ?? "")}`),
    ),
    listFold(
      "Tasks from this pull request, which do not count",
      report.proposed.map((task) => `${code(task.id)}: ${summary.proposalLine(task)}`),
    ),
    listFold(
      "New lint findings",
      report.lint.map(({ file, line, message }) => `${code(`${file}:${line}`)} ${text(message)}`),
    ),
    report.tasks.length > 0 ? costFold(report, quiet ? conditions : "") : "",
  ];
  return `${fitting(blocks.filter(Boolean), MOST_BYTES).join("\n\n")}\n`;
}

/** Pieces come most important first, so what does not fit is what matters least. */
function fitting<Piece extends string | string[]>(pieces: readonly Piece[], bytes: number): Piece[] {
  let room = bytes;
  return pieces.filter((piece) => {
    const size = Buffer.byteLength(String(piece)) + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

function behaviourBlock({ behaviour }: Report): string {
  if (!behaviour) return "";
  const rows = shownRows(behaviour).map((row) => behaviourCells(row).map((cell) => text(cell, 200)));
  const shown = rows.length > 0 ? table([BEHAVIOUR_HEADINGS, ...rows.slice(0, MOST_ROWS)]) : "";
  const notes = behaviourNotes(behaviour).map((note) => text(note));
  return [shown + leftOut(rows.length - MOST_ROWS, "more row"), notes.join(" ")].filter(Boolean).join("\n\n");
}

function causeTable(report: Report): string {
  const groups = summary.causeGroups(report);
  if (groups.length === 0) return "";
  const rows = groups.slice(0, MOST_ROWS).map(({ cause, tasks, lost }) => {
    const places = summary.placesOf(cause).map((place) => code(place));
    const quoted = lost.map((label) => `“${text(label, 120)}”`);
    return [
      `**${summary.mechanismsOf(cause)}**${places.length > 0 ? ` at ${listed(places, 3)}` : ""}`,
      listed(tasks.map(({ id }) => code(id, 60))),
      summary.passesOn("base", tasks),
      summary.passesOn("head", tasks),
      (lost.length > 0 ? `Loses ${listed(quoted, 2)}. ` : "") + text(cause?.evidence ?? ""),
    ];
  });
  const shown = fitting(rows, MOST_BYTES / 2);
  return (
    table([["Cause", "Tasks", "Base", "Head", "Evidence"], ...shown]) +
    leftOut(groups.length - shown.length, "more cause")
  );
}

function accountTable(report: Report): string {
  const [headings = [], ...rows] = summary.accountRows(report).map((row) => row.map((cell) => text(cell, 70)));
  const shown = table([headings, ...rows.slice(0, MOST_SKILLS)]);
  return folded("What each skill earns", shown + leftOut(rows.length - MOST_SKILLS, "more skill"));
}

const leftOut = (count: number, noun: string): string =>
  count > 0 ? `\n\n${counted(count, noun)} in the full report.` : "";

function fixFold(fix: Fix): string {
  const patch =
    fix.patch.length > MOST_PATCH_CHARACTERS ? "The patch is in the full report." : codeBlock(fix.patch, "diff");
  return folded(`Suggested fix (tested): ${fix.kind}`, summary.fixLine(fix), patch);
}

function gainLine(task: TaskReport): string {
  const source = task.cause
    ? `, from descriptions alone${summary
        .placesOf(task.cause)
        .map((place) => ` at ${code(place)}`)
        .join("")}`
    : "";
  const checks = summary.movedChecks(task).map((label) => ` “${text(label, 120)}”`);
  return `${code(task.id)}${checks.slice(0, 2).join("")}: ${summary.passesOf(task)}${source}`;
}

const listFold = (title: string, lines: readonly string[]): string =>
  lines.length > 0 ? folded(`${title} (${lines.length})`, bullets(lines)) : "";

function costFold(report: Report, conditions: string): string {
  const flaky = summary.tasksWith(report, "flaky").map((task) => `${code(task.id, 60)} ${summary.passesOf(task)}`);
  const lines = [
    `Model: ${code(report.model)}. ${summary.listingCost(report)}`,
    ...summary.statistics(report),
    ...(flaky.length > 0 ? [`Flipped and not confirmed: ${listed(flaky, 10)}.`] : []),
  ];
  return folded(`Trials and cost: ${summary.costLine(report)}`, ...[conditions, bullets(lines)].filter(Boolean));
}
