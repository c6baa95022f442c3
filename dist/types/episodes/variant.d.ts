import type { Config } from "../config/schema.ts";
import type { Files } from "../files.ts";
import { type HarnessFile } from "../harness/file.ts";
import type { Component } from "../library/component.ts";
import { type Library } from "../library/library.ts";
import { type Task } from "../tasks/task.ts";
/** What one side of a comparison runs with. */
export interface Variant {
    library: Library;
    model: string;
    agent: Config["agent"];
    harness?: HarnessFile;
}
export declare const variantOf: ({ model, agent }: Config, library: Library, harness?: HarnessFile) => Variant;
/** The files that a fix may change. */
export declare const filesOf: ({ library, harness }: Variant) => Files;
/** Numbers a comparison's trials after the first, the same whichever side is base. */
export declare function firstFreshTrial(a: Variant, b: Variant): number;
/** What the agent gets for a task. A chain gets the plugins of all its steps' skills. */
export declare const listingFor: (library: Library, task: Task) => Library;
/** Whether a task that loads `component`'s name gets it or a copy in its listing, and not another plugin's namesake. */
export declare const isInstalledFor: (library: Library, task: Task, component: Component) => boolean;
