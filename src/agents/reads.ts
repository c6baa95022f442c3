import type { KindName } from "../library/kinds/index.ts";
import { ADAPTERS, type AdapterName } from "./external/adapters/index.ts";

/** What an agent makes use of. A change to anything else cannot show in its episodes. */
export interface AgentReads {
  /** Of components. */
  kinds: readonly KindName[];
  /** Of front matter. */
  keys: readonly string[];
}

/** It has no subagents, but a task can start with a subagent's text. */
const BUILT_IN: AgentReads = {
  kinds: ["skill", "command", "subagent", "instruction file"],
  keys: ["name", "description", "disable-model-invocation"],
};

export const whatAgentReads = (agent: "built-in" | AdapterName): AgentReads =>
  agent === "built-in" ? BUILT_IN : ADAPTERS[agent].reads;
