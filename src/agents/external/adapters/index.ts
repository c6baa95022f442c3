import type { AgentAdapter } from "./adapter.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { command } from "./command.ts";
import { copilot } from "./copilot.ts";
import { opencode } from "./opencode.ts";

/** By their names in the config. */
export const ADAPTERS = { "claude-code": claudeCode, codex, copilot, opencode, command } satisfies Record<
  string,
  AgentAdapter
>;

export type AdapterName = keyof typeof ADAPTERS;
