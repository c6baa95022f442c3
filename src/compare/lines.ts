import { hunks, linesOf } from "../diagnosis/parts.ts";
import { filesOf } from "../episodes/variant.ts";
import type { Cause, Report } from "../report/schema.ts";
import { clipped } from "../words.ts";
import type { Comparison } from "./comparison.ts";

const SHOWN = { hunks: 12, lines: 20, characters: 300 };

/** The first of a file's changes, to show beside what tested them. */
export function changedLines({ base, head, files }: Comparison, path: string): Report["coverage"][number]["hunks"] {
  const from = files.find((file) => file.path === path)?.from ?? path;
  const excerpt = (lines: readonly string[]): string[] =>
    lines.slice(0, SHOWN.lines).map((line) => clipped(line, SHOWN.characters));
  return hunks(linesOf(base.library.files.get(from)), linesOf(head.library.files.get(path)))
    .slice(0, SHOWN.hunks)
    .map(({ start, added, removed }) => ({ line: start + 1, added: excerpt(added), removed: excerpt(removed) }));
}

/** Head is the merge with base's tip. The report gives each line where the pull request's own file has it. */
export function withAuthorsLines({ head, unmerged }: Comparison, report: Report): Report {
  if (unmerged.size === 0) return report;
  const merged = filesOf(head);
  const edits = new Map([...unmerged].map(([path, own]) => [path, hunks(linesOf(own), linesOf(merged.get(path)))]));
  function moved<T extends { file?: string; line?: number }>(place: T): T {
    const { file = "", line } = place;
    if (line === undefined) return place;
    const above = (edits.get(file) ?? []).filter(({ start, added }) => start + added.length < line);
    return { ...place, line: above.reduce((at, { added, removed }) => at - added.length + removed.length, line) };
  }
  const movedCause = (cause: Cause): Cause => ({ ...moved(cause), culprit: cause.culprit.map(moved) });
  const { harm } = report.total;
  return {
    ...report,
    faults: report.faults?.map(moved),
    behaviour: report.behaviour && {
      ...report.behaviour,
      rows: report.behaviour.rows.map((row) => (row.result === "dropped" ? row : moved(row))),
    },
    lint: report.lint.map(moved),
    total: { ...report.total, harm: harm && { ...harm, cause: movedCause(harm.cause) } },
    tasks: report.tasks.map((task) => ({ ...task, cause: task.cause && movedCause(task.cause) })),
    fixes: report.fixes.map((fix) => ({ ...fix, edits: fix.edits.map(moved) })),
  };
}
