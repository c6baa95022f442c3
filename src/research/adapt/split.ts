import { digest } from "../../digest.ts";
import { InputError } from "../../errors.ts";
import { groupBy, sortBy } from "../../lists.ts";
import { wordsOf } from "../../search.ts";
import { asStep } from "../../tasks/chain.ts";
import type { Task } from "../../tasks/task.ts";
import { counted } from "../../words.ts";

export interface TaskSplit {
  training: Task[];
  heldOut: Task[];
}

/** What a task asks. A chain's later step counts only if it is a task of its own: "Now double it" gives nothing away. */
const turnsOf = (task: Task): string[] =>
  (task.steps ?? [asStep(task)])
    .filter(({ standsAlone }, index) => standsAlone || index === 0)
    .map(({ prompt, files }) => digest(wordsOf(prompt), [...files.keys()]));

/**
 * By a hash of what each task asks, so that copies stay together and a new task moves at most one other. A chain with
 * steps on both sides is on neither.
 */
export function splitTasks(tasks: readonly Task[], share: number, seed: number): TaskSplit {
  const questions = groupBy(tasks, (task) => digest("split", seed, wordsOf(task.prompt), [...task.files.keys()]));
  const count = Math.min(questions.size - 1, Math.max(1, Math.round(share * questions.size)));
  const ranked = sortBy(questions, ([key]) => key);
  const trained = new Set(ranked.slice(0, count).flatMap(([, own]) => own));
  const sharesNoTurnWith = (others: readonly Task[]): ((task: Task) => boolean) => {
    const asked = new Set(others.flatMap(turnsOf));
    return (task) => !turnsOf(task).some((turn) => asked.has(turn));
  };
  const rest = tasks.filter((task) => !trained.has(task));
  const training = tasks
    .filter((task) => trained.has(task))
    .filter(sharesNoTurnWith(rest.filter(({ steps }) => !steps)));
  const heldOut = rest.filter(sharesNoTurnWith(training));
  if (training.length === 0 || heldOut.length === 0) {
    throw new InputError(
      `The sample has ${counted(tasks.length, "task")}, and adapt needs one to learn from and one to hold out that have no prompt in common. Add tasks, or raise "sample:".`,
    );
  }
  return { training, heldOut };
}
