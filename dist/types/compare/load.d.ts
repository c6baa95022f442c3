import { type Config } from "../config/schema.ts";
import { type Variant } from "../episodes/variant.ts";
import { type Revision } from "../git/revision.ts";
import type { Library } from "../library/library.ts";
import { type LibraryReading, type LibrarySource } from "../library/read.ts";
import type { Task } from "../tasks/task.ts";
import { type Project, type ProjectAt } from "./project.ts";
/** Where the library is and what is kept from it, by a project that the pull request did not write. */
export declare function librarySource({ revision, project }: ProjectAt): Promise<Required<LibrarySource>>;
/** Head's own project can add folders and keep its new answers from the agent. It can hide nothing that base shows. */
export declare function readSides(source: Required<LibrarySource>, base: Revision, head: {
    revision: Revision;
    project?: Project;
}): Promise<[LibraryReading, LibraryReading]>;
export declare function refuseEmpty(libraries: readonly Library[], configFile: string): void;
export interface RevisionSource {
    root: string;
    /** By default, the working tree. */
    revision?: string;
    configFile?: string;
    /** In place of the config's. */
    skills?: string[];
    /** In place of the config's. */
    model?: string;
}
/** One revision with nothing to compare it to. */
export interface LoadedRevision {
    /** Its commit, or "working tree". */
    revision: string;
    project: Project;
    variant: Variant;
    /** The pinned sample, and the critical tasks. */
    tasks: Task[];
    /** What was left out. */
    notes: string[];
}
export declare function loadRevision(source: RevisionSource): Promise<LoadedRevision>;
/** The judge stays, or two models' results would compare judges too. */
export declare function withModel(config: Config, model: string): Config;
