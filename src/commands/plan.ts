import { splitRuns } from "../compare/compare.ts";
import type { Comparison } from "../compare/comparison.ts";
import { type Plan, planOf } from "../compare/estimate.ts";
import { EpisodeRunner } from "../episodes/runner.ts";
import { inert } from "../report/plain.ts";
import { counted } from "../words.ts";
import { EXIT } from "./session.ts";

export async function showPlans(comparison: Comparison, stateFolder: string): Promise<number> {
  const runs = splitRuns(comparison);
  let fits = true;
  for (const { comparison } of runs) {
    const { config } = comparison;
    const plan = await EpisodeRunner.with(config, { stateFolder }, (runner) => planOf(runner, comparison));
    if (runs.length > 1) console.log(inert(`${config.agent} with ${config.model}:`));
    console.log(describePlan(plan));
    fits &&= !plan.refusal;
  }
  return fits ? EXIT.pass : EXIT.inconclusive;
}

function describePlan({ tasks, reached, episodes, calls, tokens, dollars, refusal }: Plan): string {
  if (tasks === 0) return "The verdict on this change needs no model call.";
  const money = dollars === undefined ? 'add "prices:" to the config for money' : `$${dollars.toFixed(2)}`;
  const lines = [
    `${counted(tasks, "task")} sampled, ${reached} of them reached by the change.`,
    `If it is harmless, expect to pay for about ${counted(episodes, "episode")}: ${counted(calls, "call")}, ${counted(tokens, "token")} (${money}).`,
    "That is a rough guess until base is on the tape. Each regression adds its retries and diagnosis.",
  ];
  return [...lines, ...(refusal ? [refusal] : [])].join("\n");
}
