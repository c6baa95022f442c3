import { groupBy, sortBy } from "../../lists.ts";
import { counted, figure } from "../../words.ts";
import { type Markup, type MarkupContent, markup } from "../markup.ts";
import type { Report, TaskReport } from "../schema.ts";
import { failureLines } from "../wording/failures.ts";
import { framingOf, SIDES } from "../wording/sides.ts";
import * as words from "../wording/task.ts";
import { whyBlock } from "./causes.ts";
import { episodesBlock } from "./episodes.ts";
import { anchorOf, prose, section, table } from "./parts.ts";

export function gridSection(report: Report): MarkupContent {
  if (report.tasks.length === 0) return false;
  const { name } = framingOf(report);
  const tasks = sortBy(report.tasks, (task) => Object.keys(words.RESULT_NAMES).indexOf(words.resultOf(task)));
  const rows = tasks.map((task, index) => taskRows(report, task, index === 0 && words.resultOf(task) === "regression"));
  return section("tasks", "Tasks", [
    markup`<p class="quiet">A percentage is the share of a task's checks that passed, over the runs that both sides made. Open a task to see each check.</p>`,
    filters(tasks),
    markup`<table id="grid">
      <colgroup><col><col class="outcome"><col class="score" span="2"><col class="runs"></colgroup>
      <thead><tr>
        <th scope="col">Task</th><th scope="col">Result</th>
        ${[...SIDES.map((side) => name[side]), "Runs"].map((heading) => markup`<th scope="col" class="number">${heading}</th>`)}
      </tr></thead>
      ${rows}
    </table>`,
  ]);
}

function filters(tasks: readonly TaskReport[]): Markup {
  const choice = (value: string, name: string, count: number): Markup =>
    markup`<label><input type="radio" name="show" value="${value}"${value === "all" && " checked"}>${name} <b>${figure(count)}</b></label>`;
  const results = [...groupBy(tasks, words.resultOf)];
  return markup`<form id="filters" autocomplete="off">
    <fieldset aria-label="Result">
      ${choice("all", "all", tasks.length)}
      ${results.map(([result, group]) => choice(result, words.RESULT_NAMES[result], group.length))}
    </fieldset>
    <output id="shown">${counted(tasks.length, "task")}</output>
    <input type="search" id="search" aria-label="Filter by task, skill or cause" placeholder="Task, skill or cause  ( / )">
  </form>`;
}

function taskRows(report: Report, task: TaskReport, open: boolean): Markup {
  const { id, skill, cause, critical, modelWritten, trials } = task;
  const terms = [id, skill, cause?.mechanism, ...(cause?.also ?? []), cause?.skill].join(" ");
  const result = words.resultOf(task);
  const mixed = words.mixedChecks(task);
  const numbers = [...SIDES.map((side) => words.scoreOn(side, task)), figure(trials)];
  return markup`<tbody id="${anchorOf(id)}" data-result="${result}" data-terms="${terms}">
    <tr>
      <th scope="row"><button type="button" aria-expanded="${String(open)}">${id}</button>
        ${critical && markup`<b class="critical">critical</b>`} <small>${skill}${modelWritten && " (model-written)"}</small></th>
      <td class="outcome">${words.RESULT_NAMES[result]}${mixed && markup`<br><small>${mixed}</small>`}</td>${numbers.map((number) => markup`<td class="number">${number}</td>`)}
    </tr>
    <tr class="panel"><td colspan="5">${taskPanel(report, task)}</td></tr>
  </tbody>`;
}

/** What unfolds under a task's row: the same as `explain` prints. */
function taskPanel(report: Report, task: TaskReport): Markup {
  const framing = framingOf(report);
  const cause = words.causeOf(report, task);
  const fixes = words.fixesFor(report, task).map(({ name }) => markup`<p><a href="#fixes">Tested fix: ${name}</a></p>`);
  return markup`<p>${prose(words.outcomeLine(task, framing))}</p>
    <p class="quiet">${words.taskFacts(task, framing).join(" · ")} · <a href="#${anchorOf(task.id)}">link to this task</a></p>
    <div class="pair">
      <div class="checks">
        ${table(words.checkRows(task, framing))}
        ${failureLines(task, framing).map((line) => markup`<p class="quiet">${line}</p>`)}
      </div>
      <div>${cause && whyBlock(cause)}${fixes}<div class="first-try">${table(words.firstTryRows(report, task))}</div></div>
    </div>${episodesBlock(task, framing)}`;
}
