import { figure, signed } from "../../words.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import type { Report } from "../schema.ts";
import { accountRows } from "../wording/audit.ts";
import * as summary from "../wording/figures.ts";
import * as findings from "../wording/findings.ts";
import { plainly } from "../wording/sentence.ts";
import { headline, sensitivity, toneOf } from "../wording/verdict.ts";
import { bullets, folded, section, type TaskLinks, table } from "./parts.ts";

const MOST_OPEN_REMARKS = 6;
const MOST_OPEN_ROWS = 12;

export function verdictSection(report: Report): Markup {
  const remarks = [...findings.obstacles(report), ...findings.remarks(report)].flat().map(plainly);
  const rest = remarks.slice(MOST_OPEN_REMARKS);
  const reach = toneOf(report) === "good" && report.command === "check" && sensitivity(report);
  const measured = report.tasks.some(({ outcome }) => outcome !== "unmeasured");
  return markup`<section id="verdict" class="tone-${toneOf(report)}">
    <h1>${badge(report)}${headline(report)}</h1>
    <p class="quiet">${summary.scope(report).join(" · ")}</p>
    ${reach && markup`<p>${reach}</p>`}
    ${bullets(remarks.slice(0, MOST_OPEN_REMARKS))}
    ${rest.length > 0 && folded(`${rest.length} more`, bullets(rest))}
    ${Boolean(report.runs?.length) && table(summary.runRows(report))}
    ${measured && markup`<div class="totals">${figures(report)}${table(summary.conditionRows(report))}</div>`}
  </section>`;
}

/** An audit gates nothing, and a run that is unsure says so in its headline: neither gets a verdict's badge. */
function badge(report: Report): Content {
  const word = report.command === "audit" ? "audit" : report.verdict;
  return toneOf(report) !== "unsure" && markup`<span class="badge">${word}</span> `;
}

function figures(report: Report): Markup {
  const pairs = [
    ["Net gain", signed(report.net)],
    ["Regressions", figure(report.regressions)],
    ["Gains", figure(report.gains)],
    ["Tax", report.tax === null ? "–" : summary.taxOf(report)],
  ];
  return markup`<dl>${pairs.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

export function skillsSection(report: Report, links: TaskLinks): Content {
  const { skills } = report;
  if (!skills?.length) return false;
  const [headings = [], ...rows] = accountRows(report);
  const withTasks = skills.map(({ wins, breaks }, index) => {
    const moved = [
      wins.length > 0 && markup`<div class="moved"><span class="good">wins</span>${links(wins)}</div>`,
      breaks.length > 0 && markup`<div class="moved"><span class="bad">breaks</span>${links(breaks)}</div>`,
    ];
    const row = rows[index] ?? [];
    return [...row.slice(0, -1), [row.at(-1), moved]];
  });
  return section("skills", "What each skill earns", table([headings, ...withTasks]));
}

export function changesSection(report: Report): Content {
  const { command, changes, harness, coverage, proposed, lint } = report;
  const covered = new Map(coverage.map((entry) => [entry.skill, entry]));
  const ofHarness = harness?.changed ? [{ skill: harness.file, kind: "edited" as const, path: harness.file }] : [];
  const changed: Report["changes"] = command === "check" ? [...changes, ...ofHarness] : [];
  const skills = changed.map(({ skill, kind, path, formerName }) => {
    const { tasks, tested, gap } = covered.get(skill) ?? {};
    const tests = gap ?? (tasks === undefined ? "–" : `${tested} of ${tasks}`);
    return [skill, formerName ? `${kind} from ${formerName}` : kind, markup`<code>${path}</code>`, tests];
  });
  const list = (title: string, count: number, body: Content): Content =>
    count > 0 && folded(`${title} (${figure(count)})`, body, count <= MOST_OPEN_ROWS);
  const lists = [
    list("Changed skills", skills.length, table([["Skill", "Change", "Path", "Tasks that test it"], ...skills])),
    list(
      "Head's own tasks, which do not count",
      proposed.length,
      bullets(proposed.map((task) => markup`<code>${task.id}</code> ${task.kind}`)),
    ),
    list(
      "New lint findings",
      lint.length,
      bullets(lint.map(({ file, line, rule, message }) => markup`<code>${file}:${line}</code> ${message} (${rule})`)),
    ),
  ];
  return lists.some(Boolean) && section("changes", "The change", lists);
}

export function runSection(report: Report): Content {
  if (report.tasks.length === 0) return false;
  const lines = [
    ...summary.runLines(report),
    `Agent: ${report.agent}. Model: ${report.model}.${report.harness ? ` Harness: ${report.harness.file}.` : ""}`,
  ];
  return section("run", "Trials and cost", bullets(lines));
}
