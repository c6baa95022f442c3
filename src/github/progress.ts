import { setTimeout as sleep } from "node:timers/promises";
import type { Progress } from "../episodes/runner.ts";

/** Each update costs three of the token's 1,000 requests an hour, so they come ever more slowly. */
const SLOWING = 1.5;
const LONGEST_SECONDS = 300;

/** Calls `show` now and then while `work` runs, until it gives false. No call is under way when this ends. */
export async function showingProgress<T>(
  seconds: number,
  show: (progress: Progress) => Promise<boolean>,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  let latest: Progress | undefined;
  async function keepShowing(): Promise<void> {
    for (let wait = seconds; wait > 0; wait = Math.min(wait * SLOWING, Math.max(seconds, LONGEST_SECONDS))) {
      const awake = await sleep(wait * 1000, true, { signal: ended.signal }).catch(() => false);
      if (!awake || (latest && !(await show(latest)))) return;
    }
  }
  const showing = keepShowing();
  try {
    return await work((progress) => {
      latest = progress;
    });
  } finally {
    ended.abort();
    await showing;
  }
}
