import { diffArrays } from "diff";
import { clipped, counted } from "../../words.ts";
import { type Markup, type MarkupContent, markup } from "../markup.ts";
import type { StepReport, TaskReport } from "../schema.ts";
import * as words from "../wording/episodes.ts";
import { SIDES, type SideLabels } from "../wording/sides.ts";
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

/** Step by step, with the two sides of a step together, so that a phone shows them one above the other. */
export function episodesBlock(task: TaskReport, framing: SideLabels): MarkupContent {
  const { episodes } = task;
  if (!episodes) return false;
  const pairs = words.pairedSteps(episodes);
  const act = words.firstDifferentAct(pairs);
  const rows = pairs.map((pair, index) => stepRow(pair, framing, index === act));
  // Where the sides never part, the steps themselves are what the reader came for.
  const shared = Math.max(
    0,
    pairs.findIndex((pair) => !words.isSameStep(pair)),
  );
  const prompt = episodes.head.steps.find(({ kind }) => kind === "user");
  const opening = folded(
    markup`${counted(shared, "step")} alike on both sides ${prompt && markup`<q>${clipped(words.stepText(prompt), 200)}</q>`}`,
    markup`<ol>${rows.slice(0, shared)}</ol>`,
  );
  const grades = SIDES.map((side) => {
    const lines = words.gradeLines(task, episodes[side]).map(({ passed, text }, check) => {
      const isAlike = episodes.base.grades[check]?.score === episodes.head.grades[check]?.score;
      return markup`<p class="grade ${passed ? (isAlike ? "quiet" : "good") : "bad"}">${text}</p>`;
    });
    return markup`<div class="${side}"><h4>${framing.name[side]} <small>${words.loadedLine(episodes[side])}</small></h4>${lines}</div>`;
  });
  return markup`<div class="episodes">
    <p><b>One run, step by step.</b> ${words.partingLine(episodes)}</p>${shared > 0 && opening}
    <ol start="${shared + 1}">${rows.slice(shared)}</ol>
    <div class="pair grades">${grades}</div>
  </div>`;
}

function stepRow(pair: words.StepPair, { name }: SideLabels, isFirstAct: boolean): Markup {
  const { base, head } = pair;
  if (head && words.isSameStep(pair)) return markup`<li>${stepBlock(head)}</li>`;
  const compared = base && head?.kind === "call" && words.isSameAction(pair) && comparedLines(base, head);
  if (head && compared) return markup`<li><h4>The same call gives different text</h4>${stepBlock(head, compared)}</li>`;
  const sides = SIDES.map((side) => {
    const step = pair[side];
    return markup`<div class="${side}"><h4>${name[side]}</h4>${step ? stepBlock(step) : markup`<span class="quiet">no such step</span>`}</div>`;
  });
  const note = isFirstAct && markup`<mark>The first thing that the agent does differently</mark>`;
  return markup`<li class="${isFirstAct && "parting"}">${note}<div class="pair">${sides}</div></li>`;
}

const linesOf = (text: string): string[] => text.trimEnd().split("\n");

/** A diff of two steps' texts, open around what differs. */
function comparedLines(base: StepReport, head: StepReport): Line[] | undefined {
  const [before = [], after = []] = [base, head].map(words.stepText).map(linesOf);
  const lines = diffArrays(before, after, { maxEditLength: MOST_EDITS })?.flatMap(({ added, removed, value }) =>
    value.map(
      (text): Omit<Line, "open"> => ({
        text: `${added ? "+" : removed ? "−" : " "} ${text}`,
        kind: added ? "added" : removed ? "removed" : "same",
      }),
    ),
  );
  const isNear = (index: number): boolean =>
    lines?.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(({ kind }) => kind !== "same") ??
    false;
  return lines?.map((line, index) => ({ ...line, open: isNear(index) }));
}

function stepBlock(step: StepReport, lines?: Line[]): Markup {
  const title =
    step.kind === "call" ? markup`<b>${step.tool}</b> ${step.input}` : markup`<b>${words.stepTitle(step)}</b>`;
  return titledText(title, words.stepText(step), lines);
}

/** A step's title, and the start of its text with the rest folded. */
export function titledText(title: MarkupContent, text: string, lines?: Line[]): Markup {
  const shown = lines ?? linesOf(text).map((text, index): Line => ({ text, kind: "same", open: index < OPEN_LINES }));
  return markup`<div class="title">${title}</div><div class="code">${runsOf(shown).map(runBlock)}</div>`;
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
