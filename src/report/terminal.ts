import { BEHAVIOUR_HEADINGS, behaviourCells, behaviourNotes, shownRows } from "./behaviour.ts";
import { columns, firstLines, indented, inert, noPaint, type Paint, paintedCulprit } from "./plain.ts";
import type { Report } from "./schema.ts";
import { accountRows } from "./wording/audit.ts";
import * as causes from "./wording/causes.ts";
import { interfaceAdvice, labelRows, patternRows, showsFailures } from "./wording/failures.ts";
import { conditionRows, costLine, runRows, scope, shortRevision } from "./wording/figures.ts";
import * as findings from "./wording/findings.ts";
import { plainly, type Sentence, say } from "./wording/sentence.ts";
import { framingOf } from "./wording/sides.ts";
import { headline, ruling, toneOf } from "./wording/verdict.ts";

const MOST_FINDINGS = 10;
const MOST_PATTERNS = 8;

const COLOURS = { good: "green", bad: "red", unsure: "yellow" } as const;

/** In the comment's order. The method's own figures are left to the HTML report. */
export function renderTerminal(report: Report, paint: Paint = noPaint): string {
  const { behaviour, cost, revisions } = report;
  const { answer, reason } = ruling(report);
  const framing = framingOf(report);
  const list = (heading: string, lines: readonly Sentence[]): string =>
    lines.length > 0 ? `${paint("bold", heading)}\n${indented(findingList([lines]))}` : "";
  const rows = behaviour ? shownRows(behaviour).map(behaviourCells) : [];
  const facts = [`${shortRevision(revisions.base)} → ${shortRevision(revisions.head)}`, ...scope(report)];
  const calls = cost.paidCalls + cost.replayedCalls > 0 ? `\n${costLine(report)}.` : "";
  const blocks = [
    `${paint("bold", paint(COLOURS[toneOf(report)], inert(headline(report))))}\n${inert(`${answer} ${reason}`.trimEnd())}`,
    columns(runRows(report)),
    findingList(findings.obstacles(report)),
    rows.length > 0 && columns([BEHAVIOUR_HEADINGS, ...rows]),
    behaviour && inert(behaviourNotes(behaviour).join("\n")),
    ...causes.causeGroups(report).map((group) => causeBlock(group, report, paint)),
    findingList(findings.remarks(report)),
    ...(framing.gates ? [] : auditBlocks(report)),
    list("What to do next", findings.nextSteps(report)),
    list(
      "Tested fixes",
      causes.offeredFixes(report).map(({ name, fix }) => say`${name}: ${causes.fixLine(fix)}`),
    ),
    list("Style advice on this change", findings.lintLines(report)),
    list("Notes on the set-up", findings.needsNotes(report) ? [] : findings.notes(report)),
    paint("dim", inert(facts.join(" · ") + calls)),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

const findingList = (kinds: readonly findings.FindingSentences[]): string =>
  inert(kinds.flatMap((lines) => firstLines(lines.map(plainly), MOST_FINDINGS)).join("\n"));

function causeBlock(group: causes.CauseGroup, report: Report, paint: Paint): string {
  const { title, detail } = causes.harmOf(group, report);
  const { cause } = group;
  const why = cause
    ? [
        inert(`Why: ${plainly(causes.whyLine(cause))}`),
        ...cause.culprit.flatMap((place) => paintedCulprit(place, paint)),
      ]
    : [];
  return `${paint("bold", title)}\n${indented([inert(plainly(detail)), ...why].join("\n"))}`;
}

const auditBlocks = (report: Report): (string | undefined)[] => [
  columns(conditionRows(report)),
  report.skills && columns(accountRows(report)),
  ...(showsFailures(report)
    ? [columns(labelRows(report)), columns(patternRows(report).slice(0, 1 + MOST_PATTERNS)), interfaceAdvice(report)]
    : []),
];
