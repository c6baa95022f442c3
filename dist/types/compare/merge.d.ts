import type { Files } from "../files.ts";
import { type ObjectCache, type Revision } from "../git/revision.ts";
export interface RevisionNames {
    /** The repository's root. */
    root: string;
    /** Gives the config, the tasks and the pin. */
    base: string;
    /** By default, the working tree. */
    head?: string;
    /** Head is known to descend from base, so a shallow clone need not show it. */
    isOnBase?: boolean;
}
export interface MergedRevisions {
    /** Base's tip. */
    tip: Revision;
    /** The tip, but for conflicting files, which are as head found them. */
    base: Revision;
    /** The pull request on top of the tip. */
    head: Revision;
    /** Head's own version of each file whose lines were merged with base's. */
    unmerged: Files;
    conflicts: string[];
}
/** Head is what would be merged. One that is behind base, or unrelated to it, is compared as it is. */
export declare function openMerge(names: RevisionNames, cache?: ObjectCache): Promise<MergedRevisions>;
