import type { Agent, AgentRequest, Step, Trace } from "../agents/agent.ts";
import type { Sandbox } from "../agents/sandbox/sandbox.ts";
import { setUp } from "../agents/sandbox/script.ts";
import { Unmeasured } from "../errors.ts";
import { isLfsPointer } from "../files.ts";
import type { Model } from "../models/model.ts";
import type { Grade, Grading } from "../tasks/graders/grader.ts";
import { gradeChecks } from "../tasks/graders/index.ts";
import { skillsNamedBy } from "../tasks/graders/loads.ts";
import type { Check, Task } from "../tasks/task.ts";
import type { GradedEpisode } from "./episode.ts";

/** What one episode is played and graded with. */
export interface EpisodeContext {
  agent: Agent;
  judge: Model;
}

/** Set up to be played. With a pointer in place of a file, it would fail on both sides through no fault of theirs. */
export async function readied(sandbox: Sandbox, task: Task): Promise<Task> {
  const [path] = [...task.files, ...(task.answerKey ?? [])].find(([, file]) => isLfsPointer(file)) ?? [];
  if (path) throw new Unmeasured(`Git LFS stores only a pointer to ${path}. Take it out of LFS.`, "lasting");
  return setUp(sandbox, task);
}

export async function playTask(
  { agent, judge }: EpisodeContext,
  assignment: AgentRequest<Task>,
): Promise<GradedEpisode> {
  const { sandbox } = agent;
  const task = await readied(sandbox, assignment.task);
  const isAboutLoading = task.checks.length > 0 && task.checks.every(({ aboutLoading }) => aboutLoading);
  const untilLoad = task.untilLoad ?? (isAboutLoading ? task.checks.map(skillsNamedBy) : undefined);
  const { trace, files } = await agent.run({ ...assignment, task: { ...task, untilLoad } });
  const grading = { task, library: assignment.library, trace, files, judge, sandbox };
  return gradedEpisode(trace, await gradeAttempt(task.checks, grading));
}

/** An episode that did not end in an answer fails, but for a load that it had made. */
export async function gradeAttempt(checks: readonly Check[], grading: Grading): Promise<Grade[]> {
  const { ending } = grading.trace;
  if (ending === "answered" || (ending === "out of steps" && grading.task.gradeUnfinished))
    return gradeChecks(checks, grading);
  const met = checks.filter(({ aboutLoading, negated }) => aboutLoading && !negated);
  const grades = await gradeChecks(met, grading);
  const note = ending.startsWith("out of") ? `The agent ran ${ending}.` : "The model refused.";
  return checks.map((check) => grades[met.indexOf(check)] ?? { score: 0, note });
}

export const failAll = (checks: readonly Check[], note: string): Grade[] => checks.map(() => ({ score: 0, note }));

export const gradedEpisode = (trace: Trace, grades: readonly Grade[]): GradedEpisode => ({
  trace: { ...trace, steps: trace.steps.map(shortened) },
  fingerprint: trace.fingerprint,
  scores: grades.map(({ score }) => score),
  tokens: trace.tokens,
  calls: trace.calls,
  notes: grades.map(({ note }) => note),
});

/** A run keeps every episode, and after grading only the ends of a tool's output are read. */
function shortened(step: Step): Step {
  if (step.kind !== "call" || step.output.length <= 6000) return step;
  // A copy, since a slice would keep the whole alive.
  return { ...step, output: structuredClone(`${step.output.slice(0, 4000)}\n…\n${step.output.slice(-1500)}`) };
}
