import type { SuiteFiles } from "./suite-files.ts";
export declare const IGNORED_FILES = "A file that git ignores is not seen until \"git add --force\".";
export interface TaskSource {
    /** Files, folders or globs. Absent: the usual places. */
    patterns?: readonly string[];
    /** The config that gave them, for messages. */
    configFile: string;
}
export interface FoundFile {
    path: string;
    /** Neither the config nor a format's own name for it says that it holds tasks, so it may be anything. */
    isGuess: boolean;
}
/** Quicker than parsing, for a file that is only a guess. */
export declare const looksLikeTasks: (text: string) => boolean;
export declare function findTaskFiles(tree: SuiteFiles, { patterns, configFile }: TaskSource): FoundFile[];
