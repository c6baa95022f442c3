import { unique } from "../lists.ts";
import { partOf } from "../models/budget.ts";
import type { Config } from "./schema.ts";

/** One config for each agent and model. They share one judge, and split the budget so that none can starve another. */
export function runsOf(config: Config): Config[] {
  if (config.also.length === 0) return [config];
  const choices = choicesOf(config);
  const budget = partOf(config.budget, 1 / choices.length);
  return choices.map((choice) => ({ ...config, ...choice, judge: config.judge ?? config.model, budget, also: [] }));
}

/** Who runs the tasks. */
export interface AgentAndModel<Agent = string> {
  agent: Agent;
  model: string;
  agentVersion?: string;
  agentCommand?: string;
}

/** The config's own choice, then each entry of `also`. A version or a command stays with the agent that it is for. */
export function choicesOf<Agent>(
  config: AgentAndModel<Agent> & { also: Partial<AgentAndModel<Agent>>[] },
): AgentAndModel<Agent>[] {
  const { agent, model, agentVersion, agentCommand } = config;
  const first = { agent, model, agentVersion, agentCommand };
  const forAnother = { model, agentVersion: undefined, agentCommand: undefined };
  return [
    first,
    ...config.also.map((entry) => ({ agent, ...((entry.agent ?? agent) === agent ? first : forAnother), ...entry })),
  ];
}

/** Names each by what sets it apart. */
export function labelsOf(choices: readonly AgentAndModel[]): string[] {
  const keys = (["agent", "agentVersion", "agentCommand", "model"] as const).filter(
    (key) => unique(choices.map((choice) => choice[key])).length > 1,
  );
  const telling = unique(choices.map(({ agent }) => agent)).length === choices.length ? (["agent"] as const) : keys;
  return choices.map((choice) => telling.flatMap((key) => choice[key] ?? []).join(" "));
}

/** No other agent lets us stand between its model and its tools. */
export const isBuiltIn = ({ agent }: { agent: unknown }): boolean => agent === "built-in";
