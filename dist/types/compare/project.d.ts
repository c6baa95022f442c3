import type { Config } from "../config/schema.ts";
import type { Side } from "../gate/series.ts";
import { type Revision } from "../git/revision.ts";
import { type Suite } from "../tasks/read.ts";
import type { Task } from "../tasks/task.ts";
/** What one revision says about how it is to be judged. */
export interface Project {
    config: Config;
    suite: Suite;
    /** The pinned sample. */
    sample: Task[];
    /** Files that no agent may see. */
    withheld: string[];
    notes: string[];
}
export declare function projectAt(revision: Revision, configFile: string): Promise<ProjectAt>;
/** Refuses a project with no tasks. */
export declare function readProject(revision: Revision, configFile: string): Promise<Project>;
/** The project under `config`. It may have no tasks, since some verdicts and commands need none. */
export declare function projectWith(config: Config, revision: Revision, configFile: string): Promise<Project>;
export interface ProjectAt {
    revision: Revision;
    project: Project;
}
interface Projects {
    /** Whose config and tasks count. */
    trusted: ProjectAt;
    /** Head's own, unless it has no config. */
    own?: Project;
    notes: string[];
}
/**
 * Base's project counts, unless it has none that can be used. Head's must parse.
 * `given` lends both sides its config, and its tasks too where base lacks those that the config names.
 */
export declare function readProjects({ base, head }: Record<Side, Revision>, configFile: string, given?: ProjectAt): Promise<Projects>;
/** A committed tape could hold any replies that its author liked. */
export declare function refuseTrackedTape(revision: Revision): void;
export {};
