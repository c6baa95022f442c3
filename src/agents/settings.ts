import * as z from "zod";
import { splitModel } from "../models/providers/index.ts";
import { type AgentConfig, needsSystemSandbox } from "./agent.ts";
import { ADAPTERS, type AdapterName } from "./external/adapters/index.ts";

/** The config's keys that choose the agent. */
export const agentSettings = {
  agent: z
    .enum(["built-in", ...(Object.keys(ADAPTERS) as AdapterName[])])
    .default("built-in")
    .describe("The agent that runs the tasks."),
  agentVersion: z
    .string()
    .regex(/^\d+\.\d+\.\d+(-[\w.]+)?$/, "Give an exact version, such as 1.2.3.")
    .optional()
    .describe("Another release of the agent than the pinned one."),
  agentCommand: z.string().trim().min(1).optional().describe("The shell command that `agent: command` runs."),
  sandbox: z
    .enum(["virtual", "system"])
    .optional()
    .describe("Where commands run. By default `system` where real programs are needed and it starts, else `virtual`."),
  setup: z.string().trim().min(1).optional().describe("A script that installs what tasks need into `$TOOLS`, once."),
  sandboxMegabytes: z.int().positive().default(4096).describe("The most memory that one system sandbox may use."),
};

/** The first key that does not go with the others. */
export function agentConflict(
  settings: AgentConfig & { agent: "built-in" | AdapterName },
): { key: keyof AgentConfig; message: string } | undefined {
  const { agent, agentCommand, agentVersion, sandbox, model } = settings;
  if ((agent === "command") !== (agentCommand !== undefined)) {
    return {
      key: agentCommand ? "agentCommand" : "agent",
      message: 'Give both "agent: command" and agentCommand, or neither.',
    };
  }
  if (sandbox === "virtual" && needsSystemSandbox(settings)) {
    return {
      key: "sandbox",
      message: "The virtual sandbox runs no real programs, which agent or setup needs. Remove it.",
    };
  }
  if (agent === "built-in") {
    return agentVersion
      ? { key: "agentVersion", message: "The built-in agent has no releases. Remove it." }
      : undefined;
  }
  const { title, protocols } = ADAPTERS[agent];
  if (protocols.includes(splitModel(model).protocol)) return undefined;
  return { key: "model", message: `${title} cannot speak to ${model}. Use ${protocols.join("/… or ")}/….` };
}
