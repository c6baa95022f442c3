import { type CheckSource } from "./commands/check/comparison.ts";
import type { RevisionSource } from "./compare/load.ts";
import type { RunnerOptions } from "./episodes/runner.ts";
import type { Report } from "./report/schema.ts";
export { type Failure, labelFailure } from "./agents/failure-labels.ts";
export { InputError } from "./errors.ts";
export { parseHarness } from "./harness/file.ts";
export type { Intervention, Setting } from "./harness/layers/context.ts";
export { Layers, resultText } from "./harness/layers/layers.ts";
export type { Harness } from "./harness/schema.ts";
export { renderComment } from "./report/comment.ts";
export { type Report, reportSchema } from "./report/schema.ts";
export { writeReport } from "./report/write.ts";
export { type EntropyReport, entropyReportSchema } from "./research/entropy/schema.ts";
export { openReward, type RewardOptions } from "./research/entropy/training/open.ts";
export { type Reward, type RewardTerms, skillEntropyReward } from "./research/entropy/training/reward.ts";
export { pairEntropy, taskEntropy } from "./research/switches/formulas.ts";
export type RunOptions = Partial<Pick<RunnerOptions, "stateFolder" | "env" | "onProgress">>;
/** Compares head's library with base's. Throws `InputError` where the CLI would exit with 2. */
export declare function check(options: CheckSource & RunOptions): Promise<Report>;
/** Compares a library with no skills. */
export declare function audit(options: RevisionSource & RunOptions): Promise<Report>;
