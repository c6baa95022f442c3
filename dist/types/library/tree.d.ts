import type { Revision } from "../git/revision.ts";
/** A revision's files as a checkout would show them. Links are resolved among git's entries, never on the disk. */
export interface Tree {
    /** Where a file or folder really is. Undefined when there is none. */
    locate(path: string): string | undefined;
    /** The file at `path`, or the files under it: each path as it is seen, and where its content is. */
    filesAt(path: string): Map<string, string>;
    /** Links that cannot be followed, with the reason. Loops through a folder are added as they are met. */
    badLinks: Map<string, string>;
    hasLinks: boolean;
}
export declare function openTree(revision: Revision): Promise<Tree>;
