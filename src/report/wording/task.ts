import { counted, figure } from "../../words.ts";
import type { EpisodeReport, Fix, Report, StepReport, TaskReport } from "../schema.ts";
import { offeredFixes } from "./causes.ts";

// The plain text about one task that `explain`, the JUnit file and the HTML report share. Renderings escape it.

export const SIDES = ["base", "head"] as const;
export const SIDE_NAMES = { base: "Base", head: "Head" } as const;

export const OUTCOME_MEANINGS: Record<TaskReport["outcome"], string> = {
  regression: "a check is confirmed lost",
  gain: "a check is confirmed won, and none is lost",
  retained: "passes on both sides",
  residual: "fails on both sides",
  flaky: "flipped, and retries did not confirm it",
  unmeasured: "has no result",
};

export function outcomeLine({ outcome, reason }: TaskReport): string {
  return `${outcome}: ${OUTCOME_MEANINGS[outcome]}${reason ? ` (${reason})` : ""}`;
}

export function taskFacts({ skill, critical, reached, outcome, trials, source }: TaskReport): string[] {
  const facts = [
    `${source.file}:${source.line}`,
    skill !== undefined && `about ${skill}`,
    critical && "critical",
    counted(trials, "trial"),
    !reached && outcome !== "unmeasured" && "not reached by the change",
  ];
  return facts.filter((fact) => typeof fact === "string");
}

export function checkRows({ checks, trials }: TaskReport): string[][] {
  const passes = (score: number): string => (trials > 0 ? `${figure(score)}/${trials}` : "–");
  const rows = checks.map(({ label, weight, base, head, change }) => [
    label,
    passes(base),
    passes(head),
    change ?? (weight === 0 ? "does not count" : ""),
  ]);
  return [["Check", "Base", "Head", ""], ...rows];
}

export const fixesFor = (report: Report, { id }: TaskReport): { name: string; fix: Fix }[] =>
  offeredFixes(report).filter(({ fix }) => fix.tasks.includes(id));

export function partingLine({ base, head, parting }: NonNullable<TaskReport["episodes"]>): string {
  return parting >= Math.max(base.steps.length, head.steps.length)
    ? "The episodes have the same steps, and were graded differently."
    : `The episodes part at step ${parting + 1}.`;
}

export const loadedLine = ({ loaded }: EpisodeReport): string => `loaded ${loaded.join(", ") || "no skill"}`;

export const stepTitle = (step: StepReport): string =>
  step.kind === "call" ? `${step.tool} ${step.input}` : step.kind === "harness" ? `harness: ${step.layer}` : step.kind;

export const stepText = (step: StepReport): string => (step.kind === "call" ? step.output : step.text);

export function gradeLines(
  { checks }: { checks: readonly { label: string }[] },
  { grades }: EpisodeReport,
): { passed: boolean; text: string }[] {
  return grades.map(({ score, note }, index) => {
    const result = score >= 1 ? "passed" : score > 0 ? `scored ${Number(score.toFixed(2))}` : "failed";
    return { passed: score >= 1, text: `${result}: ${checks[index]?.label ?? "check"}${note ? ` (${note})` : ""}` };
  });
}
