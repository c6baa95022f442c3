import { groupBy, sortBy } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import type { Report, TaskReport } from "../schema.ts";
import { passesOn } from "../wording/causes.ts";
import { OUTCOME_MEANINGS, SIDE_NAMES, SIDES } from "../wording/task.ts";
import { anchorOf, section } from "./parts.ts";
import { taskPanel } from "./task.ts";

type Side = (typeof SIDES)[number];
type Condition = keyof TaskReport["first"][Side];

const PRESSING_FIRST: TaskReport["outcome"][] = ["regression", "gain", "unmeasured", "flaky", "residual", "retained"];
const CONDITION_NAMES = { none: "No skills", descriptions: "Descriptions", full: "Full" } as const;
const CONDITIONS = Object.keys(CONDITION_NAMES) as Condition[];

export function gridSection(report: Report): Content {
  if (report.tasks.length === 0) return false;
  // An audit's base is no skills, which is head's first condition.
  const sides: readonly Side[] = report.command === "audit" ? ["head"] : SIDES;
  const entries = sortBy(report.tasks.entries(), ([, task]) => PRESSING_FIRST.indexOf(task.outcome));
  const rows = entries.map(([index, task], position) =>
    taskRows(report, task, { anchor: anchorOf(index), sides, open: position === 0 && task.outcome === "regression" }),
  );
  const sideName = (side: Side): string => (sides.length > 1 ? SIDE_NAMES[side] : "Library");
  const conditions = CONDITIONS.map(
    (name) => markup`<th scope="col" class="mark"><span>${CONDITION_NAMES[name]}</span></th>`,
  );
  return section("tasks", "Tasks", [
    filters(entries.map(([, task]) => task)),
    markup`<table id="grid">
      <colgroup><col><col class="outcome"></colgroup>
      ${sides.map(() => markup`<colgroup><col class="mark" span="3"></colgroup>`)}
      <colgroup><col class="trials"></colgroup>
      <thead>
        <tr>
          <th scope="col" rowspan="2">Task</th><th scope="col" rowspan="2">Outcome</th>
          ${sides.map((side) => markup`<th scope="colgroup" colspan="3" class="side">${sideName(side)}, first trial</th>`)}
          <th scope="col" rowspan="2" class="trials"><span>All trials<br>base → head</span></th>
        </tr>
        <tr>${sides.map(() => conditions)}</tr>
      </thead>
      ${rows}
    </table>`,
  ]);
}

function filters(tasks: readonly TaskReport[]): Markup {
  const choice = (value: string, count: number, title: string): Markup =>
    markup`<label title="${title}"><input type="radio" name="outcome" value="${value}"${value === "all" && " checked"}>${value} <b>${figure(count)}</b></label>`;
  const outcomes = [...groupBy(tasks, ({ outcome }) => outcome)];
  return markup`<form id="filters" autocomplete="off">
    <fieldset aria-label="Outcome">
      ${choice("all", tasks.length, "every sampled task")}
      ${outcomes.map(([outcome, group]) => choice(outcome, group.length, OUTCOME_MEANINGS[outcome]))}
    </fieldset>
    <output id="shown">${counted(tasks.length, "task")}</output>
    <input type="search" id="search" aria-label="Filter by task, skill or mechanism" placeholder="Task, skill or mechanism  ( / )">
  </form>`;
}

function taskRows(
  report: Report,
  task: TaskReport,
  { anchor, sides, open }: { anchor: string; sides: readonly Side[]; open: boolean },
): Markup {
  const { id, skill, outcome, cause, critical, first, trials } = task;
  const terms = [id, skill, cause?.mechanism, ...(cause?.also ?? []), cause?.skill].join(" ");
  const marks = sides.map((side) => CONDITIONS.map((condition) => mark(first[side][condition])));
  const passes = trials > 0 ? `${passesOn("base", [task])} → ${passesOn("head", [task])}` : "–";
  return markup`<tbody id="${anchor}" data-outcome="${outcome}" data-terms="${terms}">
    <tr>
      <th scope="row"><button type="button" aria-expanded="${String(open)}">${id}</button>
        ${critical && markup`<b class="critical">critical</b>`} <small>${skill}</small></th>
      <td class="outcome">${outcome}</td>${marks}<td class="trials"><span>${passes}</span></td>
    </tr>
    <tr class="panel"><td colspan="${3 + sides.length * CONDITIONS.length}">${taskPanel(report, task)}</td></tr>
  </tbody>`;
}

function mark(score: number | null): Markup {
  if (score === null) return markup`<td class="mark" aria-label="not measured">–</td>`;
  if (score === 1) return markup`<td class="mark good" aria-label="passed">✓</td>`;
  if (score === 0) return markup`<td class="mark bad" aria-label="failed">✕</td>`;
  return markup`<td class="mark">${Math.min(99, Math.round(100 * score))}%</td>`;
}
