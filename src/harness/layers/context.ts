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

export function contextOf(
  { tools, onIntervention }: Setting,
  current: () => { task: string; files: readonly string[] },
): LayerContext {
  return {
    tools,
    note: (layer, text) => onIntervention?.({ layer, text }),
    fill(hint) {
      const names = tools.map(({ name }) => name);
      const { task, files } = current();
      const values: Record<string, string | undefined> = {
        task,
        file: files[0],
        files: files.join(", "),
        tools: names.join(", "),
      };
      const places = /\{(task|files?|tools)\}/g;
      if (hint === undefined || [...hint.matchAll(places)].some(([, key = ""]) => !values[key])) return undefined;
      return hint.replace(places, (_, key: string) => values[key] as string);
    },
  };
}
