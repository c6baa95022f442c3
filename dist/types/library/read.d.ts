import { type StoredFile } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { type Library } from "./library.ts";
import { type Tree } from "./tree.ts";
export interface LibrarySource {
    /** Folders to look in. Absent: the whole repository. */
    roots?: readonly string[];
    /** Files that hold expected answers or rules, which no agent may see. */
    withheld: ReadonlySet<string>;
    /** Names the withheld file that a file is a copy of. */
    originalOf?(file: StoredFile): string | undefined;
}
/** Something that looks like a part of the library, and that no agent gets. */
export interface LeftOutFile {
    path: string;
    /** A `sample` is a template or a fixture, which is left out with no note. */
    kind: "link" | "submodule" | "answers" | "spelling" | "sample";
    reason: string;
}
export interface LibraryReading {
    library: Library;
    omissions: LeftOutFile[];
    tree: Tree;
    /** Their files are in other repositories. */
    submodules: string[];
    /** Whether the file holds tasks or answers. */
    isWithheld(path: string): boolean;
    /** Whether reading that revision would give the same. */
    holdsFor(revision: Revision, source: LibrarySource): boolean;
    /** What was passed over, and why. */
    notes: string[];
}
export declare const leftOutNote: ({ path, reason }: Pick<LeftOutFile, "path" | "reason">) => string;
/** Given an `earlier` reading from the same source, a revision that differs only outside the library is not read again. */
export declare function readLibrary(revision: Revision, source: LibrarySource, earlier?: LibraryReading): Promise<LibraryReading>;
