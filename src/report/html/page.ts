import { markup } from "../markup.ts";
import type { Report } from "../schema.ts";
import { RUN_TITLE, shortRevision } from "../wording/figures.ts";
import { headline, toneOf } from "../wording/verdict.ts";
import { adviceSection, causesSection } from "./causes.ts";
import { behaviourSection, changesSection } from "./changes.ts";
import { gridSection } from "./grid.ts";
import { failuresSection, remarksSection, runSection, skillsSection, summaryOf } from "./overview.ts";
import { renderPage } from "./shell.ts";

/** The page of a check or an audit, in the comment's order. */
export function renderHtml(report: Report): string {
  const [changes, tasks, run] = [changesSection(report), gridSection(report), runSection(report)];
  const jumps = [
    changes && markup`<a href="#changes">What changed</a>`,
    tasks && markup`<a href="#tasks">Tasks</a>`,
    run && markup`<a href="#run">${RUN_TITLE}</a>`,
  ];
  const causes = causesSection(report);
  const { base, head } = report.revisions;
  return renderPage({
    command: report.command,
    headline: headline(report),
    tone: toneOf(report),
    header: markup`<span><code>${shortRevision(base)}</code> → <code>${shortRevision(head)}</code></span>
      <span>${report.model}${report.headModel && ` → ${report.headModel}`}</span><nav>${jumps}</nav>`,
    summary: summaryOf(report),
    sections: [
      behaviourSection(report),
      markup`<div class="findings">${causes && markup`<div>${causes}${remarksSection(report)}</div>`}${adviceSection(report)}</div>`,
      skillsSection(report),
      changes,
      tasks,
      failuresSection(report),
      run,
    ],
  });
}
