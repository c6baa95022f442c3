import type { ChainStep, Check, Task } from "./task.ts";

export const CHAIN_STEPS = { least: 2, most: 10 };

/** What holds for a chain's whole conversation. */
export type ChainSettings = Pick<Task, "id" | "source" | "tools" | "limits" | "instructions"> & { critical?: boolean };

export type StepWithChecks = ChainStep & Pick<Task, "checks">;

export const switchName = (from: string, to: string): string => `${from} → ${to}`;

/** A conversation has one system prompt, so a task's own instructions go into its turn. */
export const promptWithInstructions = ({ instructions, prompt }: Task): string =>
  instructions ? `${instructions}\n\n${prompt}` : prompt;

export const asStep = (task: Task): StepWithChecks => ({
  ...task,
  prompt: promptWithInstructions(task),
  standsAlone: true,
});

/** Each check's label names its step and the switch before it, and so every rendering of a report does. */
export function chainOf(frame: ChainSettings, links: readonly StepWithChecks[]): Task {
  const steps = links.map(
    ({ skill, prompt, files, reply, setup, answerKey, standsAlone }): ChainStep => ({
      skill,
      prompt,
      files,
      reply,
      setup,
      answerKey,
      standsAlone,
    }),
  );
  const checks = links.flatMap((link, step) =>
    link.checks.map((check): Check => ({ ...check, step, label: `${stepName(steps, step)}: ${check.label}` })),
  );
  const { prompt, files } = steps[0] as ChainStep;
  const skill = steps.findLast((step) => step.skill)?.skill;
  return { ...frame, critical: frame.critical ?? false, skill, prompt, files, checks, steps };
}

function stepName(steps: readonly ChainStep[], index: number): string {
  const [from, to] = [steps[index - 1]?.skill, steps[index]?.skill];
  const about = index > 0 && from !== to ? switchName(from ?? "no skill", to ?? "no skill") : to;
  return `step ${index + 1}${about ? ` (${about})` : ""}`;
}

/** The steps up to the last one that has a check, each as a task. Any later step would be paid for and never graded. */
export function stepsToPlay({ steps = [], checks, ...chain }: Task): Task[] {
  return steps
    .slice(0, (checks.at(-1)?.step ?? 0) + 1)
    .map((step, index) => ({ ...chain, ...step, checks: checks.filter((check) => check.step === index) }));
}
