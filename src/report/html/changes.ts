import { groupBy, sortBy } from "../../lists.ts";
import { counted } from "../../words.ts";
import {
  BEHAVIOUR_HEADINGS,
  type BehaviourRow,
  behaviourCells,
  behaviourNotes,
  shownRows,
  type WrittenTask,
} from "../behaviour.ts";
import { type Markup, type MarkupContent, markup } from "../markup.ts";
import type { Report } from "../schema.ts";
import { type CoverageEntry, changesOf, fileOf } from "../wording/coverage.ts";
import { lintLines } from "../wording/findings.ts";
import { closed, names, say } from "../wording/sentence.ts";
import { bullets, codeLine, folded, type Hunk, hunkLines, prose, section, table } from "./parts.ts";

const MOST_OPEN_FILES = 6;
/** A report holds all of a change that is shorter. */
const LONG_CHANGE_LINES = 12;

const TONES: Record<string, string> = { regression: "bad", dropped: "unsure", ignored: "unsure" };

export function behaviourSection({ behaviour }: Report): MarkupContent {
  if (!behaviour) return false;
  const rows = shownRows(behaviour).map((row) => {
    const [result, ...cells] = behaviourCells(row);
    const place = cells.pop();
    return [markup`<b class="${TONES[row.result] ?? "good"}">${result}</b>`, ...cells, markup`<code>${place}</code>`];
  });
  const { tasks, model } = behaviour;
  const body = [
    rows.length > 0 && table([BEHAVIOUR_HEADINGS, ...rows]),
    ...behaviourNotes(behaviour).map((note) => markup`<p>${note}</p>`),
    tasks.length > 0 && folded(`The ${counted(tasks.length, "task")} that ${model} wrote`, tasks.map(writtenTaskCard)),
  ];
  return body.some(Boolean) && section("behaviour", "What the agent does differently", body);
}

function writtenTaskCard({ id, prompt, files, checks }: WrittenTask): Markup {
  const items = checks.map(
    ({ statement, quote, file, line }) =>
      markup`${statement} <span class="quiet">From <code>${file}:${line}</code>: <q>${quote}</q></span>`,
  );
  return markup`<article class="card">
    <h3>${id}</h3><div class="code">${codeLine(prompt)}</div>
    ${files.map(({ path, content }) => folded(path, markup`<div class="code">${codeLine(content)}</div>`))}
    <p>It checks that the agent:</p>${bullets(items)}
  </article>`;
}

/** Each changed file with its lines and what tested them, the untested first. */
export function changesSection(report: Report): MarkupContent {
  const files = sortBy(groupBy(changesOf(report), fileOf), ([, changes]) => Number(!changes.some(({ gap }) => gap)));
  const lint = lintLines(report).map((line) => prose(line));
  const body = [
    ...files.map(([file, changes]) => fileBlock(report, file, changes, files.length <= MOST_OPEN_FILES)),
    lint.length > 0 && folded(`Style advice on this change (${lint.length})`, bullets(lint)),
  ];
  return body.some(Boolean) && section("changes", "What changed, and what tested it", body);
}

function fileBlock(report: Report, file: string, changes: readonly CoverageEntry[], open: boolean): Markup {
  const gaps = changes.filter(({ gap }) => gap).length;
  const [tone, status] =
    gaps === 0 ? ["good", "tested"] : ["unsure", gaps < changes.length ? "partly tested" : "not tested"];
  const tests = changes.map(({ key, gap, tested, by = [] }) => {
    const part = key ? say`The ${names([key])} field` : changes.length > 1 ? "The text" : "It";
    if (gap) return prose(say`${part} was not tested: ${closed(gap)}`);
    // A model-written task's id tells a reader nothing.
    const own = by.filter((id) => !report.behaviour?.tasks.some((task) => task.id === id));
    const who = own.length > 0 && say`${own.length < tested ? ", among them" : ":"} ${names(own, own.length)}`;
    return prose(say`${part} was seen by ${counted(tested, "task")} that could have shown a harm${who}.`, report.tasks);
  });
  const hunks = changes.find((change) => change.hunks)?.hunks ?? [];
  const isLong = hunks.flatMap(({ added, removed }) => [...added, ...removed]).length >= LONG_CHANGE_LINES;
  const diff = hunks.map(
    (hunk) => markup`<div class="code hunk">${hunkLines(hunk)}${testsOfLines(report, file, hunk)}</div>`,
  );
  return folded(
    markup`<code>${file}</code> <b class="${tone}">${status}</b>`,
    [bullets(tests), diff, isLong && markup`<p class="quiet">Of a long change, only the start is shown.</p>`],
    open,
  );
}

/** Such a row has the line that its rule had before the change. */
const isOnBase = ({ result }: BehaviourRow): boolean => result === "dropped" || result === "kept";

/** What model-written checks showed of these very lines. A rule that is gone is known by its words. */
function testsOfLines({ behaviour }: Report, file: string, { line, added, removed }: Hunk): MarkupContent {
  const isAdded = (rule: { file: string; line: number }): boolean =>
    rule.file === file && rule.line >= line && rule.line < line + added.length;
  const isHere = (row: BehaviourRow): boolean =>
    (row.file === file && removed.join("\n").includes(row.rule)) || (!isOnBase(row) && isAdded(row));
  const notes = [
    ...(behaviour?.rows ?? []).filter(isHere).map((row) => {
      const [result, statement, before, after] = behaviourCells(row);
      return `↳ ${result}${isOnBase(row) ? "" : `, line ${row.line}`}: ${statement} (${before} before, ${after} after)`;
    }),
    ...(behaviour?.untestable ?? [])
      .filter(isAdded)
      .map(({ line, reason }) => `↳ Line ${line} cannot be tested here: ${closed(reason)}`),
  ];
  return notes.map((note) => codeLine(note, "meta"));
}
