import { type MarkupContent, markup } from "../markup.ts";
import type { Report } from "../schema.ts";
import { ACCOUNTS_TITLE, accountRows } from "../wording/audit.ts";
import { causeGroups } from "../wording/causes.ts";
import { FAILURES_TITLE, interfaceAdvice, labelRows, patternRows, showsFailures } from "../wording/failures.ts";
import { conditionRows, RUN_TITLE, runLines, runRows, scope, statistics } from "../wording/figures.ts";
import { type FindingSentences, needsNotes, notes, obstacles, remarks } from "../wording/findings.ts";
import { framingOf } from "../wording/sides.ts";
import { ruling } from "../wording/verdict.ts";
import { bullets, firstOpen, folded, prose, section, table, taskLinks } from "./parts.ts";

const MOST_OPEN_FINDINGS = 8;

const findingList = (report: Report, kinds: readonly FindingSentences[]): MarkupContent =>
  firstOpen(
    kinds.flat().map((line) => prose(line, report.tasks)),
    MOST_OPEN_FINDINGS,
    bullets,
  );

const hasHarm = (report: Report): boolean => causeGroups(report).length > 0;

/** Where something broke, that comes first, and these follow it. */
export const remarksSection = (report: Report): MarkupContent =>
  hasHarm(report) &&
  remarks(report).flat().length > 0 &&
  section("remarks", "Also", findingList(report, remarks(report)));

/** What stands under the headline. An audit's three conditions are its main result, and a check's are background. */
export function summaryOf(report: Report): MarkupContent {
  const { answer, reason } = ruling(report);
  return [
    markup`<p class="ruling"><b>${answer}</b> ${reason}</p>`,
    findingList(report, [...obstacles(report), ...(hasHarm(report) ? [] : remarks(report))]),
    table(runRows(report)),
    !framingOf(report).gates && table(conditionRows(report)),
    markup`<p class="quiet">${scope(report).join(" · ")}</p>`,
  ];
}

export function skillsSection(report: Report): MarkupContent {
  const { skills } = report;
  if (!skills?.length) return false;
  const [headings = [], ...rows] = accountRows(report);
  const withTasks = skills.map(({ wins, breaks }, index) => [
    ...(rows[index] ?? []),
    [
      breaks.length > 0 && markup`<div class="moved"><span class="bad">breaks</span>${taskLinks(breaks)}</div>`,
      wins.length > 0 && markup`<div class="moved"><span class="good">fixes</span>${taskLinks(wins)}</div>`,
    ],
  ]);
  return section("skills", ACCOUNTS_TITLE, table([[...headings, "Which tasks"], ...withTasks]));
}

export function failuresSection(report: Report): MarkupContent {
  if (!showsFailures(report)) return false;
  const [headings = [], ...rows] = patternRows(report);
  const linked = rows.map((row, index) => [
    ...row.slice(0, -1),
    [row.at(-1), taskLinks(report.failures?.[index]?.tasks ?? [])],
  ]);
  const advice = interfaceAdvice(report);
  return section("failures", FAILURES_TITLE, [
    advice && markup`<p>${advice}</p>`,
    table(labelRows(report)),
    table([headings, ...linked]),
  ]);
}

export function runSection(report: Report): MarkupContent {
  const lines = [
    ...(report.tasks.length > 0 ? runLines(report) : []),
    ...(needsNotes(report) ? [] : notes(report).map((note) => prose(note))),
  ];
  const { gates } = framingOf(report);
  const figures = [bullets(statistics(report)), gates && table(conditionRows(report))];
  const caveat = markup`<p class="quiet">These decide nothing. In them, a gain in one task can hide a loss in another. “Descriptions only” means that the agent saw what each skill is for, and none of its instructions.</p>`;
  return (
    lines.length > 0 &&
    section("run", RUN_TITLE, [
      bullets(lines),
      figures.some(Boolean) && folded("Further statistics", [caveat, figures]),
    ])
  );
}
