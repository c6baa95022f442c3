import { type Markup, markup } from "../markup.ts";
import type { Report, TaskReport } from "../schema.ts";
import { fixLine, mechanismsOf } from "../summary.ts";
import { failureLines } from "../wording/failures.ts";
import { checkRows, fixesFor, outcomeLine, taskFacts } from "../wording/task.ts";
import { episodesBlock } from "./episodes.ts";
import { culpritBlocks, table } from "./parts.ts";

/** What unfolds under a task's row: the same as `explain` prints. */
export function taskPanel(report: Report, task: TaskReport): Markup {
  const { cause } = task;
  const fixes = fixesFor(report, task).map(
    ({ name, fix }) => markup`<p class="quiet"><a href="#fixes">${name}</a> ${fixLine(fix)}</p>`,
  );
  return markup`<div class="pair">
      <div>
        <p>${outcomeLine(task)}</p><p class="quiet">${taskFacts(task).join(" · ")}</p>
        ${table(checkRows(task))}${failureLines(task).map((line) => markup`<p class="quiet">${line}</p>`)}
      </div>
      <div>${cause && markup`${culpritBlocks(cause)}<p><b>${mechanismsOf(cause)}.</b> ${cause.evidence}</p>`}${fixes}</div>
    </div>${episodesBlock(task)}`;
}
