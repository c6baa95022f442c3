import { splitRuns } from "../compare/compare.ts";
import type { Comparison } from "../compare/comparison.ts";
import { type CostPlan, planOf } from "../compare/estimate.ts";
import { EpisodeRunner } from "../episodes/runner.ts";
import { inert } from "../report/plain.ts";
import { counted } from "../words.ts";
import { EXIT } from "./session.ts";

/** The plan of one agent and model. */
export const planRun = (run: Comparison, stateFolder: string): Promise<CostPlan> =>
  EpisodeRunner.with(run.config, { stateFolder }, (runner) => planOf(runner, run));

export async function showPlans(comparison: Comparison, stateFolder: string): Promise<number> {
  const runs = splitRuns(comparison);
  let fits = true;
  for (const { comparison } of runs) {
    const { config } = comparison;
    const plan = await planRun(comparison, stateFolder);
    if (runs.length > 1) console.log(inert(`${config.agent} with ${config.model}:`));
    console.log(inert(describePlan(plan, config.budget.tokens)));
    fits &&= !plan.refusal;
  }
  return fits ? EXIT.pass : EXIT.inconclusive;
}

function describePlan(plan: CostPlan, budget: number): string {
  const { tasks, reached, recorded, drafts, episodes, calls, tokens, dollars, refusal } = plan;
  if (tasks + drafts === 0) return "The verdict on this change needs no model call.";
  const own = `${counted(tasks, "task")} sampled, ${reached} of them reached by the change.`;
  const written = `A model would write up to ${counted(drafts, "task")} to test the change.`;
  const money = dollars === undefined ? 'no price is known; add "prices:" to the config' : `$${dollars.toFixed(2)}`;
  return [
    [tasks > 0 && own, drafts > 0 && written].filter(Boolean).join(" "),
    `If it is harmless, expect to pay for about ${counted(episodes, "run")} of a task: ${counted(calls, "call")}, ${counted(tokens, "token")} (${money}).`,
    recorded === 0 && "No run is recorded yet, so this assumes short ones. Long ones can cost 50 times as much.",
    "Each broken task adds retries, and the search for its cause.",
    refusal ??
      (tokens > budget && `That is more than the budget of ${counted(budget, "token")}. Raise budget.tokens on base.`),
  ]
    .filter(Boolean)
    .join("\n");
}
