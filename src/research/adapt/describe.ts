import { LABELS } from "../../agents/failure-labels.ts";
import { ruleName } from "../../harness/schema.ts";
import { columns, indented, inert } from "../../report/plain.ts";
import { costLine } from "../../report/wording/figures.ts";
import { counted, listed, percent, signed } from "../../words.ts";
import type { Adaptation } from "./adapt.ts";
import type { HeldOutEvaluation } from "./held-out.ts";
import type { Estimate } from "./intervals.ts";
import type { SearchStep } from "./search.ts";

const rate = ({ value, low, high }: Estimate): string => `${percent(value)} (${percent(low)} to ${percent(high)})`;

const points = ({ value, low, high }: Estimate): string =>
  `${signed(100 * value)} points (${signed(100 * low)} to ${signed(100 * high)})`;

const ENDINGS: Record<Adaptation["stopped"], string> = {
  "nothing helps": "The search ended when nothing more helped.",
  "tried enough": "The search ended at its limit. Raise adapt.candidates to go on.",
  interrupted: "The search did not finish, and only what was confirmed is kept.",
};

function headline({ added, file, unsaved }: Adaptation): string {
  if (added.length === 0) return `No intervention was confirmed, so ${file} is not written.`;
  const rules = counted(added.length, "rule");
  return unsaved
    ? `Confirmed ${rules}, and left ${file} alone: ${unsaved}. Take them from the copy among the results.`
    : `Added ${rules} to ${file}. Review it, and commit it like a change to a skill.`;
}

const stepRow = ({ pattern, tasks, rules, stackedOn, result, risen, gains, regressions }: SearchStep): string[] => [
  pattern,
  String(tasks),
  (stackedOn.length > 0 ? "… and " : "") + rules.map(ruleName).join(", "),
  gains === undefined ? result : `${result}: ${risen} rose; confirmed ${gains} up, ${regressions} down`,
];

function evaluationBlock(title: string, { model, tasks, trials, scores, problem }: HeldOutEvaluation): string {
  const heading = `${title}, ${model}: ${counted(tasks, "task")}, ${counted(trials, "trial")} each, 95% intervals`;
  const failed = (side: "before" | "after"): string =>
    LABELS.map((label) => `${scores?.failures[side][label]} ${label}`).join(", ");
  const rows = scores && [
    ["Before", rate(scores.before), `failures: ${failed("before")}`],
    ["After", rate(scores.after), `failures: ${failed("after")}`],
    ["Change", points(scores.change)],
    ...scores.layers.map(({ layer, loss, share }) => [
      `From ${layer}`,
      points(loss),
      share === null ? "" : `share: ${percent(share)}`,
    ]),
  ];
  const lines = [rows && columns(rows), problem && `Not every trial was measured. ${problem}`];
  return `${heading}\n${indented(lines.filter(Boolean).join("\n"))}`;
}

export function describeAdaptation(adaptation: Adaptation): string {
  const { steps, split, stopped, interruption, unmeasured, heldOut, transfer, notes } = adaptation;
  const learnt = `Learnt from ${counted(split.training.length - unmeasured.length, "task")}.`;
  const lost = unmeasured.length > 0 && `These could not be measured: ${listed(unmeasured)}.`;
  const search = [learnt, lost, ENDINGS[stopped], interruption];
  const blocks = [
    `${headline(adaptation)}\n${search.filter(Boolean).join(" ")}`,
    notes.join("\n"),
    steps.length > 0 && columns([["Failure", "Tasks", "Intervention", "Result"], ...steps.map(stepRow)]),
    evaluationBlock("Held out", heldOut),
    transfer && evaluationBlock("Transfer", transfer),
    `${costLine(adaptation)}.`,
  ];
  return inert(blocks.filter(Boolean).join("\n\n"));
}
