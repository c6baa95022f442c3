import { partOf } from "../models/budget.ts";
import { choicesOf } from "./choices.ts";
import type { Config } from "./schema.ts";

/** One config for each agent and model. They share one judge, and split the budget so that none can starve another. */
export function runsOf(config: Config): Config[] {
  if (config.also.length === 0) return [config];
  const choices = choicesOf(config);
  const budget = partOf(config.budget, 1 / choices.length);
  return choices.map((choice) => ({ ...config, ...choice, judge: config.judge ?? config.model, budget, also: [] }));
}
