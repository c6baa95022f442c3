import { clipped, counted } from "../words.ts";
import { BEHAVIOUR_HEADINGS, behaviourCells, behaviourNotes, shownRows } from "./behaviour.ts";
import { bullets, code, codeBlock, folded, prose, table, text } from "./markdown.ts";
import { culpritLines, legible } from "./plain.ts";
import type { Fix, Report } from "./schema.ts";
import { ACCOUNTS_TITLE, accountRows } from "./wording/audit.ts";
import * as causes from "./wording/causes.ts";
import { changeName } from "./wording/coverage.ts";
import { FAILURES_TITLE, labelRows, showsFailures } from "./wording/failures.ts";
import { conditionRows, RUN_TITLE, runLines, runRows, scope, shortRevision } from "./wording/figures.ts";
import * as findings from "./wording/findings.ts";
import { type Sentence, say } from "./wording/sentence.ts";
import { framingOf } from "./wording/sides.ts";
import { headline, ruling, type Tone, toneOf } from "./wording/verdict.ts";

/** Leaves room under GitHub's limit of 65,536 for what the bot adds. */
const MOST_BYTES = 55_000;
const MOST_CAUSES = 6;
const MOST_FINDINGS = 8;
const MOST_ROWS = 15;
const MOST_FOLDED_LINES = 100;
const MOST_SKILLS = 200;
const MOST_FIXES = 4;
const MOST_PATCH_CHARACTERS = 6000;

const MARKS: Record<Tone, string> = { good: "✅", bad: "❌", unsure: "⚠️" };
/** Every change with a warning sign may merge, and this one may not. */
const NO_VERDICT = "❓";

/** May this merge; what the agent does differently, and why; what to do next. The rest is folded. */
export function renderComment(report: Report): string {
  const { answer, reason } = ruling(report);
  const groups = causes.causeGroups(report);
  const steps = findings.nextSteps(report).map(prose);
  const { base, head } = report.revisions;
  const facts = scope(report).map((fact) => text(fact));
  const blocks = [
    `### ${report.verdict === "inconclusive" ? NO_VERDICT : MARKS[toneOf(report)]} ${text(headline(report))}\n**${answer}** ${text(reason, 800)}`.trimEnd(),
    escapedTable(runRows(report)),
    findingList(findings.obstacles(report)),
    behaviourBlock(report),
    ...groups.slice(0, MOST_CAUSES).map((group) => causeBlock(group, report)),
    leftOut(groups.length - MOST_CAUSES, "more cause"),
    findingList(findings.remarks(report)),
    steps.length > 0 ? `**What to do next**\n${bullets(steps)}` : "",
    [`${code(shortRevision(base))} → ${code(shortRevision(head))}`, ...facts].join(" · "),
    ...folds(report),
  ];
  return `${fitting(blocks.filter(Boolean)).join("\n\n")}\n`;
}

/** Blocks come most important first, so what does not fit is what matters least. */
function fitting(blocks: readonly string[]): string[] {
  let room = MOST_BYTES;
  return blocks.filter((block) => {
    const size = Buffer.byteLength(block) + 2;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

const leftOut = (count: number, noun: string): string =>
  count > 0 ? `${counted(count, noun)} in the full report.` : "";

const escapedTable = (rows: string[][], most = 200): string =>
  rows.length > 0 ? table(rows.map((row) => row.map((cell) => text(cell, most)))) : "";

const findingList = (kinds: readonly findings.FindingSentences[]): string =>
  kinds
    .filter((lines) => lines.length > 0)
    .map((lines) => bullets(lines.map(prose), MOST_FINDINGS))
    .join("\n");

function behaviourBlock({ behaviour }: Report): string {
  if (!behaviour) return "";
  const rows = shownRows(behaviour)
    .map(behaviourCells)
    .map((cells) => cells.map((cell, column) => (column === cells.length - 1 ? code(cell) : text(cell, 200))));
  const blocks = [
    rows.length > 0 && table([BEHAVIOUR_HEADINGS, ...rows.slice(0, MOST_ROWS)]),
    leftOut(rows.length - MOST_ROWS, "more row"),
    behaviourNotes(behaviour)
      .map((note) => text(note))
      .join(" "),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

function causeBlock(group: causes.CauseGroup, report: Report): string {
  const { title, detail } = causes.harmOf(group, report);
  const harm = `**${title}:** ${prose(detail)}`;
  const { cause } = group;
  if (!cause) return harm;
  const lines = cause.culprit.slice(0, 3).flatMap(culpritLines);
  return [
    harm,
    `**Why:** ${prose(causes.whyLine(cause))}`,
    ...(lines.length > 0 ? [codeBlock(lines.map((line) => clipped(line, 300)).join("\n"), "diff")] : []),
  ].join("\n\n");
}

function folds(report: Report): string[] {
  const fixes = causes.offeredFixes(report);
  const untested = findings.unexplained(report);
  const [headings = [], ...accounts] = accountRows(report);
  const isMeasured = report.tasks.length > 0;
  return [
    ...fixes.slice(0, MOST_FIXES).map(({ fix }) => fixFold(fix)),
    leftOut(fixes.length - MOST_FIXES, "more suggestion"),
    report.skills
      ? folded(
          ACCOUNTS_TITLE,
          escapedTable([headings, ...accounts.slice(0, MOST_SKILLS)], 70),
          leftOut(accounts.length - MOST_SKILLS, "more skill"),
        )
      : "",
    showsFailures(report) ? folded(FAILURES_TITLE, escapedTable(labelRows(report))) : "",
    listFold("Style advice on this change", findings.lintLines(report)),
    listFold("Notes on the set-up", findings.needsNotes(report) ? [] : findings.notes(report)),
    isMeasured
      ? folded(
          RUN_TITLE,
          bullets(runLines(report).map((line) => text(line))),
          escapedTable(framingOf(report).gates ? [] : conditionRows(report)),
        )
      : "",
    listFold(
      "Each untested change",
      untested.length > MOST_FINDINGS ? untested.map((change) => say`${changeName(change)}: ${change.gap}`) : [],
    ),
  ];
}

function fixFold(fix: Fix): string {
  // A patch whose line ends or control characters were changed for showing would no longer apply.
  const fits = fix.patch.length <= MOST_PATCH_CHARACTERS && legible(fix.patch) === fix.patch;
  const patch = fits ? codeBlock(fix.patch, "diff") : "The patch is in the full report.";
  return folded(`Tested fix: ${causes.fixTitle(fix)}`, causes.fixLine(fix), patch);
}

const listFold = (title: string, lines: readonly Sentence[]): string =>
  lines.length > 0 ? folded(`${title} (${lines.length})`, bullets(lines.map(prose), MOST_FOLDED_LINES)) : "";
