import { retry, type TaskTrials } from "./retry.ts";
import { type Failed, type Pair, type Scored, Series, type Side } from "./series.ts";
import { claimsAbout, type ErrorBudget, fieldOf, SMALLEST_FIELD } from "./task-test.ts";

/** Fewer pairs than this show little, so a change that reaches few tasks has them repeated. */
export const LEAST_PAIRS = 20;

export const leastPasses = (reached: number): number => Math.max(1, Math.round(LEAST_PAIRS / (reached || 1)));

export interface GateTask {
  checks: readonly { weight: number }[];
  critical: boolean;
}

export interface MeasureOptions<Task extends GateTask, T extends Scored> {
  tasks: readonly Task[];
  run(task: Task, side: Side, trial: number): Promise<T | Failed>;
  /** Numbers the trials after the first. The same for the same two libraries, in either order. */
  firstFreshTrial: number;
  /** Whether the task is about a changed skill, and so counts as reached even if its first trial saw no change. */
  isTargeted(task: Task): boolean;
  /** A net loss down to this passes, so the total still matters there. */
  threshold?: number;
}

export interface Entry<Task, T extends Scored> extends TaskTrials<T> {
  task: Task;
  weights: number[];
  reached: boolean;
}

/**
 * Runs each task once, gives each reached one `least` trials, and retries the flips. No task waits for another's retries.
 * `countReached` says how many tasks the change reaches in the whole sample.
 */
export async function screen<Task extends GateTask, T extends Scored>(
  options: MeasureOptions<Task, T>,
  countReached: (reached: readonly Task[]) => number = ({ length }) => length,
): Promise<{ entries: Entry<Task, T>[]; least: number; field: ErrorBudget }> {
  const entries = options.tasks.map((task): Entry<Task, T> => {
    const weights = task.checks.map((check) => check.weight);
    const series = new Series((side, trial) => options.run(task, side, trial), options.firstFreshTrial);
    return { task, series, weights, claims: claimsAbout(weights), reached: options.isTargeted(task) };
  });
  const firstTrials = entries.map(async (entry) => {
    await entry.series.extendTo(1);
    entry.reached ||= entry.series.pairs.some(differs);
    return entry;
  });
  const known = Promise.all(firstTrials).then(() => {
    const reached = entries.filter((entry) => entry.reached);
    const field = fieldOf(reached.map(({ series, claims }) => ({ pairs: series.pairs, claims })));
    return { field, least: leastPasses(countReached(reached.map(({ task }) => task))) };
  });
  async function inquire(first: Promise<Entry<Task, T>>): Promise<void> {
    const entry = await first;
    if (!entry.reached) return;
    // The least trials are needed whatever the retries find, so they run beside them.
    await Promise.all([retry(entry, SMALLEST_FIELD), known.then(({ least }) => entry.series.runAhead(least))]);
    const { least, field } = await known;
    await entry.series.extendTo(least);
    await retry(entry, field);
  }
  const [{ least, field }] = await Promise.all([known, ...firstTrials.map(inquire)]);
  return { entries, least, field };
}

/**
 * Runs what a measurement of `sample` will ask of some of its tasks, whatever the others do. `measure` would take
 * the share for a small suite, and buy it far more.
 */
export async function runShare<Task extends GateTask, T extends Scored>(
  share: MeasureOptions<Task, T>,
  sample: readonly Task[],
): Promise<void> {
  const untargeted = (tasks: readonly Task[]): number => tasks.filter((task) => !share.isTargeted(task)).length;
  // Of the tasks that name no changed skill, as many are taken to be reached elsewhere as here.
  await screen(share, (reached) => {
    const rate = untargeted(reached) / (untargeted(share.tasks) || 1);
    return sample.length - (1 - rate) * untargeted(sample);
  });
}

const differs = ({ base, head }: Pair): boolean =>
  base.fingerprint !== head.fingerprint || base.scores.some((score, check) => score !== head.scores[check]);
