import picomatch from "picomatch";
import type { Probe, TaskInput, Trace } from "./agent.ts";
import type { Workspace } from "./sandbox/sandbox.ts";

export const DEFAULT_REPLY = "I have nothing to add. Go on with your best assumptions, and finish the task.";

export type TurnResult = Pick<Trace, "answer" | "ending" | "stoppedAtLoad">;

export const STOPPED_AT_LOAD: TurnResult = { answer: "", ending: "answered", stoppedAtLoad: true };

/** Whether nothing that the agent does next could change the result of a task about loading. */
export const loadsAreSettled = ({ untilLoad }: TaskInput, loaded: readonly string[]): boolean =>
  untilLoad !== undefined &&
  loaded.length > 0 &&
  untilLoad.every((names) => loaded.some((name) => picomatch.isMatch(name, [names].flat(), { bash: true })));

/** `step` comes with the turn that begins a later step of a chain. */
export type TakeTurn = (text: string, step?: TaskInput) => Promise<TurnResult>;

/** Takes one episode of a chain from step to step, so that no agent has to know of chains. */
export interface ChainPlayer {
  steps: readonly TaskInput[];
  /** Puts a later step's files in the workspace, and gives the user's turn. */
  begin(step: number, workspace: Workspace): Promise<string>;
  finish(result: TurnResult): void;
}

export type PlayedTask = TaskInput & { relay?: ChainPlayer };

/** A question mark ends the last line, but for closing marks and an aside such as "(e.g. 2021)". */
export function endsOnQuestion(answer: string): boolean {
  const end = answer.trimEnd().slice(-400);
  return /[?？؟](?:[*_"'”’)\s\p{Extended_Pictographic}]|\ufe0f)*(\([^()\n]*\)[*_.]*)?$/u.test(end);
}

/**
 * Plays the user for any agent: the prompt, one reply if the agent ends on a question, and an experiment's words.
 * In a chain it does so for each step, and the experiment's words go with the last.
 * `takeTurn` gives the agent one turn of one conversation. A chain's later files go into `workspace`.
 */
export async function playUser(
  { task, probe }: { task: PlayedTask; probe?: Probe },
  prompt: string,
  takeTurn: TakeTurn,
  workspace: Workspace,
): Promise<TurnResult & Pick<Trace, "answers">> {
  const { relay } = task;
  if (!relay)
    return playStep(
      { prompt, followUps: task.followUps, reply: task.reply ?? (task.untilLoad && false), probe },
      takeTurn,
    );
  const answers: string[] = [];
  for (let index = 0, text = prompt; ; index++) {
    const isLast = index === relay.steps.length - 1;
    const step = relay.steps[index];
    const turn = { prompt: text, reply: step?.reply, probe: isLast ? probe : undefined };
    const result = await playStep(turn, takeTurn, index > 0 ? step : undefined);
    answers.push(result.answer);
    relay.finish(result);
    // A step that ran out of model calls costs only itself, but a full context leaves no room for the next.
    if (isLast || result.ending === "out of context") return { ...result, answers };
    text = await relay.begin(index + 1, workspace);
  }
}

async function playStep(
  { prompt, followUps = [], reply, probe }: Pick<TaskInput, "prompt" | "followUps" | "reply"> & { probe?: Probe },
  takeTurn: TakeTurn,
  step?: TaskInput,
): Promise<TurnResult> {
  let result = await takeTurn(probe?.form === "prompt" ? `${prompt}\n\n${probe.text}` : prompt, step);
  const goesOn = (): boolean => result.ending === "answered" && !result.stoppedAtLoad;
  for (const text of followUps) if (goesOn()) result = await takeTurn(text);
  if (goesOn() && reply !== false && endsOnQuestion(result.answer)) {
    const next = await takeTurn(reply ?? DEFAULT_REPLY);
    // The question may have been "Anything else?", after the real answer.
    result = { ...next, answer: `${result.answer}\n\n${next.answer}` };
  }
  return goesOn() && probe?.form === "turn" ? takeTurn(probe.text) : result;
}
