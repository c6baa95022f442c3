import { setTimeout as sleep } from "node:timers/promises";
import type { Progress } from "../episodes/runner.ts";
import { evaluate, type MeasuredRun } from "./evaluate.ts";
import type { Job, JobTarget } from "./job.ts";

/** Each update costs three of the token's 1,000 requests an hour, so they come ever more slowly. */
const SLOWING = 1.5;
const LONGEST_SECONDS = 300;
/** Causes that the tape replays come within this, and then one post is enough. */
const VERDICT_DELAY_SECONDS = 2;

/** Neither may throw. */
interface Updates {
  /** Gives false to hear no more. */
  showProgress?(progress: Progress): Promise<boolean>;
  postVerdict(run: MeasuredRun): Promise<unknown>;
}

/** Shows progress now and then, and posts the verdict without waiting for its causes. No update is under way when this ends. */
export async function evaluateWithUpdates(job: Job, target: JobTarget, updates: Updates): Promise<MeasuredRun> {
  const [decided, ended] = [new AbortController(), new AbortController()];
  let latest: Progress | undefined;
  async function keepShowingProgress(): Promise<void> {
    const longest = Math.max(job.progressSeconds, LONGEST_SECONDS);
    for (let wait = job.progressSeconds; wait > 0; wait = Math.min(wait * SLOWING, longest)) {
      if (!(await waitsOut(wait, decided)) || (latest && !(await updates.showProgress?.(latest)))) return;
    }
  }
  let updating: Promise<unknown> = keepShowingProgress();
  const run = await evaluate(job, target, {
    onProgress(progress) {
      latest = progress;
    },
    onVerdict(early) {
      decided.abort();
      updating = updating.then(
        async () => (await waitsOut(VERDICT_DELAY_SECONDS, ended)) && updates.postVerdict(early),
      );
    },
  });
  decided.abort();
  ended.abort();
  await updating;
  return run;
}

const waitsOut = (seconds: number, { signal }: AbortController): Promise<boolean> =>
  sleep(seconds * 1000, true, { signal }).catch(() => false);
