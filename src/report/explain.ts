import MiniSearch from "minisearch";
import { InputError } from "../errors.ts";
import { unique } from "../lists.ts";
import { clipped, counted, listed } from "../words.ts";
import { columns, firstLines, indented, inert, noPaint, type Paint, paintedCulprit } from "./plain.ts";
import type { Cause, EpisodeReport, Report, StepReport, TaskReport } from "./schema.ts";
import { fixLine, meaningOf, mechanismsOf } from "./wording/causes.ts";
import * as steps from "./wording/episodes.ts";
import { failureLines } from "./wording/failures.ts";
import { costLine } from "./wording/figures.ts";
import { capitalized, plainly } from "./wording/sentence.ts";
import { framingOf, SIDES, type SideLabels } from "./wording/sides.ts";
import * as words from "./wording/task.ts";

const MOST_STEPS = 12;
const MOST_STEP_LINES = 8;
const MOST_LINE_CHARACTERS = 240;

/** All that a report knows of one task, as text for a terminal or a log. */
export function explainTask(report: Report, taskId: string, paint: Paint = noPaint): string {
  const task = report.tasks.find(({ id }) => id === taskId);
  if (!task) throw unknownTask(report, taskId);
  const framing = framingOf(report);
  const cause = words.causeOf(report, task);
  const section = (heading: string, body: string): string => `${paint("bold", inert(heading))}\n${indented(body)}`;
  const trouble = failureLines(task, framing);
  const blocks = [
    section(
      `Task ${task.id}`,
      inert(`${plainly(words.outcomeLine(task, framing))}\n${words.taskFacts(task, framing).join(" · ")}`),
    ),
    task.checks.length > 0 && indented(columns(words.checkRows(task, framing))),
    trouble.length > 0 && section("Trouble with tools", inert(trouble.join("\n"))),
    cause && section(`Why: ${mechanismsOf(cause)}`, causeLines(cause, paint).join("\n")),
    ...words
      .fixesFor(report, task)
      .map(({ name, fix }) => section(`Tested fix: ${name}`, inert(`${fixLine(fix)}\n${fix.patch.trimEnd()}`))),
    task.episodes && `One run, step by step. ${steps.partingLine(task.episodes)}`,
    ...episodeSections(task, framing).map(([heading, body]) => section(heading, inert(body))),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export interface TriedTask {
  id: string;
  checks: readonly { label: string }[];
  episode: EpisodeReport;
  cost: Report["cost"]["diagnosis"];
}

/** Every step of one episode, and its grades. */
export function showTriedTask(tried: TriedTask, paint: Paint = noPaint): string {
  const { id, episode } = tried;
  const blocks = [
    paint("bold", inert(`Task ${id} ${steps.loadedLine(episode)}`)),
    inert(
      episode.steps.map((step, index) => stepBlock(step, index + 1, 0, { whole: step.kind === "agent" })).join("\n"),
    ),
    steps
      .gradeLines(tried, episode)
      .map(({ passed, text }) => paint(passed ? "green" : "red", inert(text)))
      .join("\n"),
    paint("dim", `${costLine(tried)}. One trial confirms nothing; --trial gives another draw.`),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function causeLines(cause: Cause, paint: Paint): string[] {
  const places = cause.culprit.flatMap((place) => [
    inert(`At ${place.file}:${place.line}`),
    ...paintedCulprit(place, paint),
  ]);
  return [inert(`${capitalized(meaningOf(cause))}. ${cause.evidence}`), ...places];
}

/** Each side from where they part, with the steps numbered alike. */
function episodeSections(task: TaskReport, { name }: SideLabels): [heading: string, body: string][] {
  const { episodes } = task;
  if (!episodes) return [];
  const pairs = steps.pairedSteps(episodes);
  const parting = pairs.findIndex((pair) => !steps.isSameStep(pair));
  return SIDES.map((side) => {
    const blocks = pairs.flatMap((pair, index) => {
      const step = pair[side];
      return step && index >= parting ? stepBlock(step, index + 1, sharedLines(pair.base, pair.head)) : [];
    });
    // The last step holds the answer, so the gap goes before it.
    const gap = blocks.length - MOST_STEPS;
    if (gap > 0) blocks.splice(MOST_STEPS - 1, gap, `… ${counted(gap, "step")} left out`);
    const grades = steps.gradeLines(task, episodes[side]).map(({ text }) => text);
    return [`${name[side]}: the agent ${steps.loadedLine(episodes[side])}`, [...blocks, ...grades].join("\n")];
  });
}

/** How many lines to skip, so that a difference deep in a skill's body is still shown, after two lines of context. */
function sharedLines(base?: StepReport, head?: StepReport): number {
  if (!base || !head) return 0;
  const [left, right] = [steps.stepText(base).split("\n"), steps.stepText(head).split("\n")];
  const differing = left.findIndex((line, index) => line !== right[index]);
  const shared = differing < 0 && right.length > left.length ? left.length : differing;
  return shared < MOST_STEP_LINES ? 0 : shared - 2;
}

function stepBlock(step: StepReport, number: number, skipped: number, { whole = false } = {}): string {
  const lines = steps.stepText(step).trimEnd().split("\n").slice(skipped);
  const shown = [
    ...(skipped > 0 ? [`… ${counted(skipped, "line")} as on the other side`] : []),
    ...(whole ? lines : firstLines(lines, MOST_STEP_LINES).map((line) => clipped(line, MOST_LINE_CHARACTERS))),
  ];
  const title = `${number}. ${clipped(steps.stepTitle(step), MOST_LINE_CHARACTERS)}`;
  return [title, ...shown.map((line) => `   │ ${line}`.trimEnd())].join("\n");
}

function unknownTask({ tasks, proposed }: Report, wanted: string): InputError {
  const start = `The report has no task "${clipped(wanted, 100)}".`;
  if (proposed.some(({ id }) => id === wanted)) {
    return new InputError(`${start} The change adds it, so it has no base to compare with.`);
  }
  if (tasks.length === 0) return new InputError(`${start} That run needed no task.`);
  return new InputError(`${start} ${nearestIds(tasks, wanted)}`);
}

export function nearestIds(tasks: readonly { id: string }[], wanted: string): string {
  const ids = unique(tasks.map(({ id }) => id));
  const index = new MiniSearch<{ id: string }>({ fields: ["id"] });
  index.addAll(ids.map((id) => ({ id })));
  const near = index.search(clipped(wanted, 100), { fuzzy: 0.4, prefix: true }).map(({ id }) => String(id));
  return near.length > 0 ? `The nearest ids: ${near.slice(0, 5).join(", ")}.` : `Name one of these: ${listed(ids)}.`;
}
