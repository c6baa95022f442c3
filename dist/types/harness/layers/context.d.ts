import type { ToolDefinition } from "../../models/model.ts";
import type { Layer } from "../schema.ts";
/** One thing that a layer did. */
export interface Intervention {
    layer: Layer;
    /** The words that the model got, or what became of its call. */
    text: string;
}
/** What the layers know of an episode. */
export interface Setting {
    tools: readonly ToolDefinition[];
    /** The task's input files, by the paths that the tools take. */
    files?: readonly string[];
    onIntervention?(intervention: Intervention): void;
}
export interface LayerContext {
    tools: readonly ToolDefinition[];
    note(layer: Layer, text: string): void;
    /** Fills in `{task}`, `{file}`, `{files}` and `{tools}`. A hint that needs what the episode lacks is not given. */
    fill(hint: string | undefined): string | undefined;
}
export declare function contextOf({ tools, onIntervention }: Setting, current: () => {
    task: string;
    files: readonly string[];
}): LayerContext;
