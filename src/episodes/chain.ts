import type { AgentRequest, Trace } from "../agents/agent.ts";
import { firstTurn } from "../agents/built-in/prompt.ts";
import type { ChainPlayer, PlayedTask, TurnResult } from "../agents/dialogue.ts";
import type { Files } from "../files.ts";
import { unique } from "../lists.ts";
import { stepsToPlay } from "../tasks/chain.ts";
import type { Grade, Grading } from "../tasks/graders/grader.ts";
import { readsOnlyAnswer } from "../tasks/graders/index.ts";
import { judge } from "../tasks/graders/judge.ts";
import type { Check, Task } from "../tasks/task.ts";
import type { GradedEpisode } from "./episode.ts";
import { type EpisodeContext, failAll, gradeAttempt, gradedEpisode, readied } from "./play.ts";
import { splitTrace } from "./split-trace.ts";
import { addFiles, filesIn } from "./workspaces.ts";

const turnOf = ({ prompt, files }: Task): string => firstTurn(prompt, [...files.keys()]);

/**
 * The agent is given the first step as it would be given that task alone, and a later step's files come only with its
 * turn. So nothing of what follows can reach a step's requests, and the tape replays it whatever comes next.
 */
export async function playChain(stage: EpisodeContext, assignment: AgentRequest<Task>): Promise<GradedEpisode> {
  const { agent } = stage;
  const { task: chain, library } = assignment;
  const { sandbox } = agent;
  const steps = await Promise.all(stepsToPlay(chain).map((step) => readied(sandbox, step)));
  const looksAtFiles = chain.checks.some((check) => !check.aboutLoading && !readsOnlyAnswer(check));
  const results: TurnResult[] = [];
  const left: Files[] = [];
  const relay: ChainPlayer = {
    steps,
    finish: (result) => results.push(result),
    async begin(index, workspace) {
      const step = steps[index] as Task;
      left.push(looksAtFiles ? await filesIn(workspace) : new Map());
      await addFiles(workspace, step.files);
      return turnOf(step);
    },
  };
  const played: PlayedTask = { ...(steps[0] as Task), relay };
  const { trace, files } = await agent.run({ ...assignment, task: played });
  left.push(files);

  const finished = results.map((result, index) => ({ result, step: steps[index] as Task }));
  const parts = splitTrace(
    trace,
    finished.map((one) => ({ ...one, turn: turnOf(one.step) })),
    library,
  );
  const grades: Grade[] = [];
  for (const [index, step] of steps.entries()) {
    const part = parts[index];
    if (!part) {
      grades.push(...failAll(step.checks, "The agent ran out of context before this step."));
      continue;
    }
    // What an earlier step left is given to this one, and is not its work.
    const task = { ...step, files: new Map([...(left[index - 1] ?? []), ...step.files]) };
    const grading = { task, library, trace: part, files: left[index] as Files, judge: stage.judge, sandbox };
    const context = chain.steps?.[index]?.standsAlone ? [] : parts.slice(0, index);
    grades.push(...(await gradeStep(grading, context)));
  }
  const sources = unique(parts.flatMap((part) => part.sources));
  return { ...gradedEpisode({ ...trace, sources }, grades), parts };
}

/** A step may speak of "that figure", which a judge can grade only if it has heard the earlier steps. */
async function gradeStep(grading: Grading, earlier: readonly Trace[]): Promise<Grade[]> {
  const { checks } = grading.task;
  if (earlier.length === 0) return gradeAttempt(checks, grading);
  const isJudged = ({ kind }: Check): boolean => kind === judge.kind;
  const others = await gradeAttempt(
    checks.filter((check) => !isJudged(check)),
    grading,
  );
  const heard = earlier.flatMap(({ steps }) => steps.filter(({ kind }) => kind !== "call"));
  const trace = { ...grading.trace, steps: [...heard, ...grading.trace.steps] };
  const judged = await gradeAttempt(checks.filter(isJudged).map(aboutLastRequest), { ...grading, trace });
  return checks.map((check) => (isJudged(check) ? judged : others).shift() as Grade);
}

function aboutLastRequest(check: Check): Check {
  const spec = check.spec as { judge: string };
  return { ...check, spec: { ...spec, judge: `Of the work on the user's last request only: ${spec.judge}` } };
}
