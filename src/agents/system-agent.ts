import type { Gateway } from "../models/gateway.ts";
import type { Environment } from "../models/providers/provider.ts";
import type { Agent, AgentConfig } from "./agent.ts";
import { builtInAgent } from "./built-in/loop.ts";
import { ADAPTERS, type AdapterName } from "./external/adapters/index.ts";
import { externalAgent } from "./external/agent.ts";
import { installAgent } from "./external/install.ts";
import { openMachine, systemSandbox } from "./sandbox/system/system.ts";

export interface AgentOptions {
  config: AgentConfig & { agent: "built-in" | AdapterName };
  gateway: Gateway;
  stateFolder: string;
  /** Whether the libraries or the tasks call real programs. Both sides must get the same sandbox. */
  needsPrograms?: boolean;
  /** Where the host's programs and its cache are. No agent gets any of it. */
  hostEnv?: Environment;
}

/** An agent that runs real programs, in the system sandbox. */
export async function openSystemAgent({
  config,
  gateway,
  stateFolder,
  hostEnv = process.env,
}: AgentOptions): Promise<Agent> {
  const machine = await openMachine(config, stateFolder, hostEnv);
  if (config.agent === "built-in")
    return builtInAgent({ config, gateway, sandbox: systemSandbox(machine, config.limits.commandSeconds) });
  const adapter = ADAPTERS[config.agent];
  try {
    if (adapter.release) await installAgent(machine, adapter.release, hostEnv, config.agentVersion);
    return externalAgent({ adapter, config, gateway, machine });
  } catch (error) {
    await machine.close();
    throw error;
  }
}
