import { type StoredFile } from "../files.ts";
import { type Harness, type HarnessRule } from "./schema.ts";
/** Each config has its own, as it has its own pin. */
export declare const harnessFileOf: (configFile: string) => string;
/** Throws an `InputError` that names `file`, the line and the fix. */
export declare function parseHarness(text: string, file?: string): Harness;
/** A side's harness file, or the place where it would be. */
export interface HarnessFile {
    path: string;
    file?: StoredFile;
    rules: Harness;
}
export declare const harnessAt: (path: string, file?: StoredFile) => HarnessFile;
/** Equal for harnesses that have the same rules. */
export declare const harnessId: (harness?: HarnessFile) => string;
/** With no value, it takes the rule away. */
export type HarnessEdit = Pick<HarnessRule, "path"> & Partial<HarnessRule>;
/** Keeps the other rules, their order and the comments. */
export declare function editHarness(text: string, edits: readonly HarnessEdit[]): string;
/** Whether the file says anything at `path`, be it only `false`. */
export declare const sets: (text: string, path: HarnessRule["path"]) => boolean;
/** Where a rule stands, counted from 0. One that is absent has no lines, and stands at its nearest heading. */
export declare function placeOfRule(text: string, path: readonly string[]): {
    start: number;
    lines: string[];
};
