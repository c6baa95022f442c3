import { type Comparison } from "../../compare/comparison.ts";
import { type RevisionNames } from "../../compare/merge.ts";
import { type ProjectAt } from "../../compare/project.ts";
import { type ObjectCache } from "../../git/revision.ts";
export interface CheckSource extends RevisionNames {
    /** From the root. By default, `regression-tax.yml`. */
    configFile?: string;
    /** Head's model, in place of the one that its config names. */
    model?: string;
    /** Its author is a stranger, who can neither change a task on purpose nor choose whose key pays. */
    fromFork?: boolean;
}
/** What a run over many commits keeps from one to the next. */
interface Shared {
    /** Its config stands in for both sides' own. */
    given?: ProjectAt;
    cache?: ObjectCache;
}
/** Reads and validates everything, so that bad input is refused before any call is paid for. */
export declare function checkComparison(source: CheckSource, shared?: Shared): Promise<Comparison>;
export {};
