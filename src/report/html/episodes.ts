import { diffArrays } from "diff";
import { clipped, counted } from "../../words.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import type { StepReport, TaskReport } from "../schema.ts";
import * as words from "../wording/task.ts";
import { codeLine, folded, type LineKind } from "./parts.ts";

const OPEN_LINES = 6;
const CONTEXT_LINES = 2;
/** Beyond this, two texts have too little in common for a comparison to help. */
const MOST_EDITS = 100;

interface Line {
  text: string;
  kind: LineKind;
  /** Otherwise it is folded. */
  open: boolean;
}

const linesOf = (step: StepReport | undefined): string[] => (step ? words.stepText(step).trimEnd().split("\n") : []);

/** The steps that both sides share are folded, so the reader starts where they part. */
export function episodesBlock(task: TaskReport): Content {
  const { episodes } = task;
  if (!episodes) return false;
  const { parting } = episodes;
  const shared = episodes.base.steps.slice(0, parting);
  const opening = shared.find(({ kind }) => kind === "user") ?? shared[0];
  const prompt = opening && clipped(words.stepText(opening), 200);
  const columns = words.SIDES.map((side) => {
    const [own, other] = [episodes[side], episodes[side === "base" ? "head" : "base"]];
    const titles = new Set(other.steps.map(words.stepTitle));
    const steps = own.steps.slice(parting).map((step, index) => {
      const compared =
        index === 0 ? comparedLines(episodes.base.steps[parting], episodes.head.steps[parting], side) : undefined;
      return stepItem(step, { lines: compared, alone: !titles.has(words.stepTitle(step)) });
    });
    const grades = words.gradeLines(task, own).map(({ passed, text }, check) => {
      const flipped = own.grades[check]?.score !== other.grades[check]?.score;
      return markup`<p class="grade ${flipped ? (passed ? "good" : "bad") : "quiet"}">${text}</p>`;
    });
    return markup`<div class="episode ${side}">
      <h3>${words.SIDE_NAMES[side]} <small>${words.loadedLine(own)}</small></h3>
      <ol start="${parting + 1}">${steps}</ol>${grades}
    </div>`;
  });
  const before = folded(
    markup`${counted(shared.length, "shared step")} <q>${prompt}</q>`,
    markup`<ol>${shared.map((step) => stepItem(step))}</ol>`,
  );
  return markup`<div class="episodes">
    <p><b>${words.partingLine(episodes)}</b></p>${shared.length > 0 && before}
    <div class="pair">${columns}</div>
  </div>`;
}

/** One side of a diff of two steps' texts, open around what differs. */
function comparedLines(
  base: StepReport | undefined,
  head: StepReport | undefined,
  side: "base" | "head",
): Line[] | undefined {
  const changes = diffArrays(linesOf(base), linesOf(head), { maxEditLength: MOST_EDITS }) ?? [];
  const lines = changes.flatMap(({ added, removed, value }) =>
    value.map((text): Omit<Line, "open"> => ({ text, kind: added ? "added" : removed ? "removed" : "same" })),
  );
  const differs = ({ kind }: Pick<Line, "kind">): boolean => kind !== "same";
  if (!lines.some(differs)) return undefined;
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(differs);
  return lines
    .map((line, index) => ({ ...line, open: isNear(index) }))
    .filter(({ kind }) => kind !== (side === "base" ? "added" : "removed"));
}

/** `alone` marks a call that the other side never makes. */
function stepItem(step: StepReport, { lines, alone }: { lines?: Line[]; alone?: boolean } = {}): Markup {
  const title =
    step.kind === "call"
      ? markup`<b>${step.tool}</b> ${alone ? markup`<mark>${step.input}</mark>` : step.input}`
      : markup`<b>${words.stepTitle(step)}</b>`;
  const shown = lines ?? linesOf(step).map((text, index): Line => ({ text, kind: "same", open: index < OPEN_LINES }));
  return markup`<li><div class="title">${title}</div><div class="code">${runsOf(shown).map(runBlock)}</div></li>`;
}

/** Neighbours that are drawn alike. One element for each run keeps a report with many long steps small. */
function runsOf(lines: readonly Line[]): Line[][] {
  const runs: Line[][] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run?.[0]?.kind === line.kind && run[0].open === line.open) run.push(line);
    else runs.push([line]);
  }
  return runs;
}

function runBlock(run: readonly Line[]): Markup {
  const block = codeLine(run.map(({ text }) => `${text}\n`).join(""), run[0]?.kind);
  return run[0]?.open || run.length === 1 ? block : folded(counted(run.length, "line"), block);
}
