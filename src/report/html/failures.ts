import { type Content, markup } from "../markup.ts";
import type { Report } from "../schema.ts";
import { FAILURES_TITLE, interfaceAdvice, labelRows, patternRows } from "../wording/failures.ts";
import { section, type TaskLinks, table } from "./parts.ts";

export function failuresSection(report: Report, links: TaskLinks): Content {
  const { failures } = report;
  if (!failures) return false;
  const [headings = [], ...rows] = patternRows(report);
  const linked = rows.map((row, index) => [...row.slice(0, -1), [row.at(-1), links(failures[index]?.tasks ?? [])]]);
  const advice = interfaceAdvice(report);
  return section("failures", FAILURES_TITLE, [
    advice && markup`<p>${advice}</p>`,
    table(labelRows(report)),
    table([headings, ...linked]),
  ]);
}
