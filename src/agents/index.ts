import { type Agent, needsSystemSandbox } from "./agent.ts";
import { builtInAgent } from "./built-in/loop.ts";
import type { AgentOptions } from "./on-machine.ts";
import { NoSystemSandbox } from "./sandbox/sandbox.ts";
import { virtualSandbox } from "./sandbox/virtual/virtual.ts";

export async function openAgent(options: AgentOptions): Promise<Agent> {
  const { config, gateway } = options;
  const onMachine = async (): Promise<Agent> => (await import("./on-machine.ts")).openOnMachine(options);
  if (needsSystemSandbox(config)) return onMachine();
  if (options.needsPrograms && config.sandbox === undefined) {
    try {
      return await onMachine();
    } catch (error) {
      if (!(error instanceof NoSystemSandbox)) throw error;
    }
  }
  return builtInAgent({ config, gateway, sandbox: virtualSandbox(config.limits.commandSeconds) });
}
