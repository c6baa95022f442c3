import type { GradedEpisode } from "../episodes/episode.ts";
import { isScored, type Side } from "../gate/series.ts";
import { range, sum } from "../lists.ts";
import type { BehaviourRow } from "../report/behaviour.ts";
import { type DraftingContext, type KeptDraft, missOfTask, obstacleIn, passes } from "./tryout.ts";

/**
 * A promise cannot block, so it needs less proof than a loss. A pass counts 2 and a failure −1, until the sum reaches
 * a bound: "ignored" then means passing less than about one time in three, and takes 0/4, 1/7 or 2/10.
 */
const BOUNDS = { base: { passing: 3, failing: -3 }, head: { passing: 5, failing: -4 } };
const MOST_TRIALS = 12;

const balanceOf = (episodes: readonly GradedEpisode[], check: number): number =>
  sum(episodes.map((episode) => (passes(episode, check) ? 2 : -1)));

/** Undefined until a bound is reached. Once one is, later trials for the task's other checks change nothing. */
function habitOf(episodes: readonly GradedEpisode[], check: number, side: Side): "passes" | "fails" | undefined {
  for (const length of range(episodes.length)) {
    const balance = balanceOf(episodes.slice(0, length + 1), check);
    if (balance >= BOUNDS[side].passing) return "passes";
    if (balance <= BOUNDS[side].failing) return "fails";
  }
  if (episodes.length < MOST_TRIALS) return undefined;
  return balanceOf(episodes, check) > 0 ? "passes" : "fails";
}

export type PromiseEpisodes = Record<Side, readonly GradedEpisode[]>;

/** The trials have fixed numbers, so a later push replays those that it does not reach. */
export async function runPromise(context: DraftingContext, kept: KeptDraft): Promise<PromiseEpisodes> {
  const { task } = kept;
  async function runSide(side: Side): Promise<GradedEpisode[]> {
    const episodes: GradedEpisode[] = [];
    const isOpen = (): boolean => task.checks.some((_, check) => !habitOf(episodes, check, side));
    for (let trial = 0, lost = 0; isOpen() && lost < 4; ) {
      // No bound is nearer than the first few trials, so they run at once.
      const trials = range(trial > 0 ? 1 : side === "head" ? 3 : 2).map(() => trial++);
      for (const episode of await Promise.all(
        trials.map((one) => context.run({ task, variant: context[side], trial: one })),
      )) {
        if (isScored(episode) && (side === "base" || isFair(episode))) episodes.push(episode);
        else lost++;
      }
    }
    return episodes;
  }
  // A line that the agent never saw, or could not carry out, is not one that it ignores.
  const isFair = (episode: GradedEpisode): boolean =>
    task.checks.every((_, check) => passes(episode, check)) || !(obstacleIn(episode) || missOfTask(kept, episode));
  const [base, head] = await Promise.all([runSide("base"), runSide("head")]);
  return { base, head };
}

export function resultOfPromise({ base, head }: PromiseEpisodes, check: number): BehaviourRow["result"] | undefined {
  const [before, after] = [habitOf(base, check, "base"), habitOf(head, check, "head")];
  if (after === "fails") return "ignored";
  if (!before || !after) return undefined;
  return before === "passes" ? "already" : "effective";
}
