import { type Files, type StoredFile } from "../files.ts";
import { type EntryKind } from "./disk.ts";
export interface TreeEntry {
    kind: EntryKind;
    /** Absent for a file that differs from git's index. */
    object?: string;
    /** Git would store its CRLF as LF, if it is text. */
    convertsLineEnds?: boolean;
}
/** The files of a commit or of the working tree. Nothing is checked out, and no link is followed. */
export interface Revision {
    /** Absent for the working tree. */
    commit?: string;
    /** In order of their paths. */
    entries: ReadonlyMap<string, TreeEntry>;
    /** Each one's commit by its path. Their files are in other repositories, and are not among the entries. */
    submodules?: ReadonlyMap<string, string | undefined>;
    /** Leaves out paths that do not exist. A link's content is its target. */
    read(paths: Iterable<string>, checkSize?: SizeCheck): Promise<Files>;
}
/** Hears of each file before any is read, and may throw. */
export type SizeCheck = (path: string, bytes: number) => void;
/** Revisions that share one read each object once, and get the same `StoredFile`, so it is parsed and hashed once too. */
export type ObjectCache = Map<string, StoredFile>;
export declare function openCommit(root: string, name: string, cache?: ObjectCache): Promise<Revision>;
/** Includes untracked files, and leaves out ignored ones. Modes and line ends are those that git would commit. */
export declare function openWorkingTree(root: string, cache?: ObjectCache): Promise<Revision>;
/** A folder that need not be in any repository. */
export declare function openFolder(root: string): Revision;
export declare function readText(revision: Revision, path: string, checkSize?: SizeCheck): Promise<string | undefined>;
/** The revision, and a test of whether another would have given the same to all that has been asked of this one. */
export declare function watched(revision: Revision): {
    revision: Revision;
    agreesWith(other: Revision): boolean;
};
