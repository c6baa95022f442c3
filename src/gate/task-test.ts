import { sum } from "../lists.ts";
import { type Contrast, evidence, plausibility } from "./evidence.ts";
import type { Pair } from "./series.ts";

export type Direction = "lost" | "won";

/** That one check of a task was lost, or won. */
export interface Claim {
  check: number;
  direction: Direction;
}

/** The chance that a harmless change gets any check confirmed as lost. Gains get the same again. */
const TASK_ERROR_RATE = 0.01;
/** The part of it spent on checks that flipped in the first trial. The rest covers all others. */
const FLIPPED_SHARE = 0.85;
const MOST_PAIRS = 40;
/** Below this plausibility a claim is dropped. */
const WORTH_A_RETRY = 1.5;
/** With this many shares, a check that flips twice running still earns a third trial. */
const MOST_SHARES = 6;

export const contrastsOf = (pairs: readonly Pair[], { check, direction }: Claim): Contrast[] =>
  pairs.map(({ base, head }) => {
    const [before = 0, after = 0] = [base.scores[check], head.scores[check]];
    return direction === "lost" ? [before, after] : [after, before];
  });

export const claimsAbout = (weights: readonly number[]): Claim[] =>
  (["lost", "won"] as const).flatMap((direction) =>
    weights.flatMap((weight, check) => (weight > 0 ? [{ check, direction }] : [])),
  );

export const flippedFirst = (pairs: readonly Pair[], claim: Claim): boolean =>
  contrastsOf(pairs.slice(0, 1), claim).some(([better, worse]) => better > worse);

/** How many claims share the error rate: for each direction those that flipped first, and all checks. */
export interface ErrorBudget {
  flipped: Record<Direction, number>;
  checks: number;
}

export function fieldOf(reached: readonly { pairs: readonly Pair[]; claims: readonly Claim[] }[]): ErrorBudget {
  const flipped = reached.flatMap(({ pairs, claims }) => claims.filter((claim) => flippedFirst(pairs, claim)));
  const count = (direction: Direction): number => flipped.filter((claim) => claim.direction === direction).length;
  return {
    flipped: { lost: count("lost"), won: count("won") },
    checks: sum(reached.map(({ claims }) => claims.length / 2)),
  };
}

/** No bar is lower than this field's, so retries towards it can start before the real field is known. */
export const SMALLEST_FIELD: ErrorBudget = { flipped: { lost: 1, won: 1 }, checks: 1 };

function barFor(pairs: readonly Pair[], claim: Claim, { flipped, checks }: ErrorBudget): number {
  const share = flippedFirst(pairs, claim)
    ? FLIPPED_SHARE / flipped[claim.direction]
    : (1 - FLIPPED_SHARE) / Math.max(1, checks);
  return 1 / (share * TASK_ERROR_RATE);
}

export interface ClaimStatus {
  /** Losses come first. */
  confirmed: Claim[];
  /** Claims that another trial could confirm, and so change the task's outcome. */
  open: Claim[];
}

/** The first pair chose what to retry, and may be an old recording, so it is never evidence. */
export function standingOf(pairs: readonly Pair[], claims: readonly Claim[], field: ErrorBudget): ClaimStatus {
  const confirmed = claims.filter(
    (claim) => evidence(contrastsOf(pairs.slice(1), claim)) >= barFor(pairs, claim, field),
  );
  const [settled] = confirmed;
  if (settled?.direction === "lost" || pairs.length >= MOST_PAIRS) return { confirmed, open: [] };
  const isOpen = (claim: Claim): boolean =>
    pairs.length === 1 ? flippedFirst(pairs, claim) : earnsRetry(contrastsOf(pairs, claim), claims);
  return { confirmed, open: claims.filter((claim) => (!settled || claim.direction === "lost") && isOpen(claim)) };
}

/** A task's chance of harm is shared among its checks, so each one must look likelier to earn a trial. */
export const earnsRetry = (contrasts: readonly Contrast[], claims: readonly Claim[]): boolean =>
  plausibility(contrasts) > WORTH_A_RETRY * Math.min(MOST_SHARES, claims.length / 2);

/** How many more pairs an open claim needs, whether they all flip again or all come out alike. It at most doubles them. */
export function pairsNeeded(
  pairs: readonly Pair[],
  claim: Claim,
  claims: readonly Claim[],
  field: ErrorBudget,
): number {
  const known = contrastsOf(pairs, claim);
  const after = (count: number, next: Contrast): Contrast[] => [...known, ...Array(count).fill(next)];
  const isOpenAfter = (count: number): boolean =>
    evidence(after(count, [1, 0]).slice(1)) < barFor(pairs, claim, field) &&
    [0, 1].every((score) => earnsRetry(after(count, [score, score]), claims));
  let count = 1;
  while (count < Math.min(pairs.length, MOST_PAIRS - pairs.length) && isOpenAfter(count)) count++;
  return count;
}
