import type { AdapterName } from "./external/adapters/index.ts";

/** What an agent makes use of. A change to anything else cannot show in its episodes. */
export interface AgentReads {
  /** Of components. */
  kinds: readonly string[];
  /** Of front matter. */
  keys: readonly string[];
}

const LISTED = ["name", "description"];

const READS: Record<"built-in" | AdapterName, AgentReads> = {
  "built-in": { kinds: ["skill"], keys: LISTED },
  "claude-code": { kinds: ["skill"], keys: [...LISTED, "disable-model-invocation", "paths", "when_to_use"] },
  codex: { kinds: ["skill"], keys: LISTED },
  opencode: { kinds: ["skill"], keys: LISTED },
  command: { kinds: ["skill"], keys: LISTED },
};

export const whatAgentReads = (agent: "built-in" | AdapterName): AgentReads => READS[agent];
