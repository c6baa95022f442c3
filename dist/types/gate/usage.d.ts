import type { TaskState } from "./options.ts";
import type { Side } from "./series.ts";
declare const MEASURES: readonly ["tokens", "calls"];
type Measure = (typeof MEASURES)[number];
/** What a task takes on each side, on average, and whether a rise by half is confirmed. */
export type UsageComparison = Record<Measure, Record<Side, number> & {
    rose: boolean;
}>;
export declare function usageOf(all: readonly TaskState[]): UsageComparison | undefined;
/** The tasks that need another pair to settle a rise. There are none unless the episodes so far show one. */
export declare const risesInDoubt: (states: readonly TaskState[]) => Set<TaskState>;
export {};
