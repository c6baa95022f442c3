import { mean, sortBy, sum } from "../lists.ts";
import { evidence, type ScorePair } from "./evidence.ts";
import type { TaskState } from "./options.ts";
import type { Side } from "./series.ts";

const MEASURES = ["tokens", "calls"] as const;
type Measure = (typeof MEASURES)[number];

/** What a task takes on each side, on average, and whether a rise by half is confirmed. */
export type UsageComparison = Record<Measure, Record<Side, number> & { rose: boolean }>;

const RISE = 1.5;
const BAR = 20;
/** A rise is looked into on this many tasks at a time, and for at most this many pairs. */
const [TASKS_AT_ONCE, MOST_PAIRS] = [3, 12];

const meanOn = (side: Side, measure: Measure, states: readonly TaskState[]): number =>
  mean(states.map(({ series }) => mean(series.episodes[side].map((episode) => episode[measure] ?? 0))));

/** The first pair picks the tasks that rose, and draws a line between its two episodes. Fresh pairs are the evidence. */
function inquiryInto(measure: Measure, states: readonly TaskState[]): UsageComparison[Measure] & { next: TaskState[] } {
  const [base, head] = [meanOn("base", measure, states), meanOn("head", measure, states)];
  const risen = states.flatMap((state) => {
    const [first, ...fresh] = state.series.pairs.map(
      (pair) => [pair.head[measure] ?? 0, pair.base[measure] ?? 0] as const,
    );
    if (!first || first[0] <= first[1]) return [];
    const isHigh = (amount: number): number => Number(amount > Math.sqrt(first[0] * first[1]));
    return [{ state, by: first[0] - first[1], contrasts: fresh.map(([a, b]): ScorePair => [isHigh(a), isHigh(b)]) }];
  });
  const suspected = base > 0 && head >= RISE * base;
  const rose = suspected && evidence(risen.flatMap(({ contrasts }) => contrasts)) >= BAR;
  const isOpen = suspected && !rose && sum(risen.map(({ contrasts }) => contrasts.length)) < MOST_PAIRS;
  const next = isOpen ? sortBy(risen, ({ by }) => -by).slice(0, TASKS_AT_ONCE) : [];
  return { base, head, rose, next: next.map(({ state }) => state) };
}

const withUsage = (states: readonly TaskState[]): TaskState[] =>
  states.filter(({ series }) => series.pairs[0]?.base.tokens !== undefined);

export function usageOf(all: readonly TaskState[]): UsageComparison | undefined {
  const states = withUsage(all);
  const of = (measure: Measure): UsageComparison[Measure] => {
    const { base, head, rose } = inquiryInto(measure, states);
    return { base, head, rose };
  };
  return states.length > 0 ? { tokens: of("tokens"), calls: of("calls") } : undefined;
}

/** The tasks that need another pair to settle a rise. There are none unless the episodes so far show one. */
export const risesInDoubt = (states: readonly TaskState[]): Set<TaskState> =>
  new Set(MEASURES.flatMap((measure) => inquiryInto(measure, withUsage(states)).next));
