import { isScored, type Scored, type Series } from "./series.ts";
import { type Claim, contrastsOf, type ErrorBudget, earnsRetry, pairsNeeded, standingOf } from "./task-test.ts";

/** One task's trials, and what might be claimed from them. */
export interface TaskTrials<T extends Scored = Scored> {
  series: Series<T>;
  claims: Claim[];
  /** How many pairs there were when half of the next one dismissed the open claims. */
  dismissedAt?: number;
}

/** Asks at once for the pairs that it will need anyway. Steps also grow with the series, so that a long doubt ends sooner. */
export async function retry(inquiry: TaskTrials, field: ErrorBudget): Promise<void> {
  const { series, claims } = inquiry;
  while (!series.stopReason && inquiry.dismissedAt !== series.pairs.length) {
    const { length } = series.pairs;
    const { open } = standingOf(series.pairs, claims, field);
    if (open.length === 0) return;
    const needed = open.map((claim) => pairsNeeded(series.pairs, claim, claims, field));
    if (await isDismissedByOneSide(inquiry, open)) inquiry.dismissedAt = length;
    else await series.extendTo(length + Math.max(...needed, Math.floor(length / 4)));
  }
}

/** Where a pass on the side thought to be worse would end the doubt whatever the other side did, that side goes first. */
async function isDismissedByOneSide({ series, claims }: TaskTrials, open: readonly Claim[]): Promise<boolean> {
  const survives = (claim: Claim, score: number): boolean =>
    earnsRetry([...contrastsOf(series.pairs, claim), [1, score]], claims);
  const direction = open[0]?.direction;
  if (open.some((claim) => claim.direction !== direction || survives(claim, 1))) return false;
  const episode = await series.peek(direction === "lost" ? "head" : "base");
  return isScored(episode) && !open.some((claim) => survives(claim, episode.scores[claim.check] ?? 0));
}
