import type { ToolDefinition } from "../../models/model.ts";
import { entryAt, type Harness } from "../schema.ts";
import type { LayerContext } from "./context.ts";

/** The tools, with each one's preconditions and pitfalls after its description. */
export function describeTools(contract: Harness["contract"], { tools, note }: LayerContext): ToolDefinition[] {
  return tools.map((tool) => {
    const terms = entryAt(contract, tool.name);
    if (terms === undefined) return tool;
    note("contract", `Added to the description of ${tool.name}: ${terms}`);
    return { ...tool, description: `${tool.description} ${terms}` };
  });
}
