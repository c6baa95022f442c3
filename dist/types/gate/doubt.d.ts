export interface GradeCounts {
    passed: number;
    trials: number;
}
/** One check's results so far: on the side thought to be better, and on the other. */
export interface CheckRecord {
    better: GradeCounts;
    worse: GradeCounts;
    /** Where that episode was run. */
    passesWithoutSkills?: boolean;
}
export interface HarmChances {
    /** The chance that the check fell, with a small fall counting for less. */
    fell: number;
    /** The part of that in which it fell by itself, and not with many others. */
    alone: number;
    /** The pass rates to expect of the two sides, if many checks fell. */
    ifBroad: readonly [better: number, worse: number];
}
/** `scale` says how many times larger the whole suite is than these records. */
export declare function doubtsAbout(records: readonly CheckRecord[], { broad, scale }: {
    broad: boolean;
    scale: number;
}): Map<CheckRecord, HarmChances>;
