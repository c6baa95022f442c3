import { type Agent, needsSystemSandbox } from "./agent.ts";
import { builtInAgent } from "./built-in/loop.ts";
import { NoSystemSandbox } from "./sandbox/sandbox.ts";
import { virtualSandbox } from "./sandbox/virtual/virtual.ts";
import type { AgentOptions } from "./system-agent.ts";

export async function openAgent(options: AgentOptions): Promise<Agent> {
  const { config, gateway } = options;
  const withRealPrograms = async (): Promise<Agent> => (await import("./system-agent.ts")).openSystemAgent(options);
  if (needsSystemSandbox(config)) return withRealPrograms();
  if (options.needsPrograms && config.sandbox === undefined) {
    try {
      return await withRealPrograms();
    } catch (error) {
      if (!(error instanceof NoSystemSandbox)) throw error;
    }
  }
  return builtInAgent({ config, gateway, sandbox: virtualSandbox(config.limits.commandSeconds) });
}
