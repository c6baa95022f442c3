import type { StoredFile } from "../files.ts";
import type { Revision } from "../git/revision.ts";
export declare const checkTaskFile: (subject: string, bytes: number) => void;
export declare const checkInputs: (subject: string, bytes: number) => void;
/** A revision as the task formats ask about it. Only `filesAt` knows of symbolic links. */
export declare class SuiteFiles {
    #private;
    readonly paths: readonly string[];
    readonly skillFolders: ReadonlySet<string>;
    readonly under: (folder: string) => string[];
    constructor(revision: Revision);
    has(path: string): boolean;
    /** The files that a glob, or a plain path, stands for. */
    matching(glob: string): string[];
    /** `path` must exist. Reads that are asked for together share one git process. */
    read(path: string, checkSize?: (subject: string, bytes: number) => void): Promise<StoredFile>;
    /** The folder of the skill that holds `path`, or else of the one that is named like a folder above it. */
    skillFolderOf(path: string): string | undefined;
    /** Of several such folders, the one with the most of `hints` in its path. */
    skillFolderNamed(name: string, hints?: readonly string[]): string | undefined;
    /** The folder of the one skill in the nearest folder above `path` that has any. Copies for other agents count once. */
    onlySkillNear(path: string): string | undefined;
    /**
     * The file at `path` or the files under it, each with where its content is. Links within the repository are followed, but not
     * into a skill, since both sides would then find base's text in their workspace.
     */
    filesAt(path: string): Promise<[path: string, content: string][]>;
    /** Whether `path` leads through a link or into a submodule, and so may well exist in a checkout. */
    isElsewhere(path: string): boolean;
    /** The name in the front matter, which need not be the folder's. */
    skillName(folder: string): Promise<string>;
}
