import { type Agent, needsSystemSandbox } from "./agent.ts";
import { builtInAgent } from "./built-in/loop.ts";
import type { AgentOptions } from "./on-machine.ts";
import { virtualSandbox } from "./sandbox/virtual.ts";

export async function openAgent(options: AgentOptions): Promise<Agent> {
  const { config, gateway } = options;
  if (needsSystemSandbox(config)) return (await import("./on-machine.ts")).openOnMachine(options);
  return builtInAgent({ config, gateway, sandbox: virtualSandbox(config.limits.commandSeconds) });
}
