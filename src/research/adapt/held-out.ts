import { type FailureLabel, LABELS } from "../../agents/failure-labels.ts";
import { scoreOrNull } from "../../compare/task-report.ts";
import { failureOf } from "../../episodes/episode.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { isScored } from "../../gate/series.ts";
import { LAYERS, type Layer } from "../../harness/schema.ts";
import { mean, range, sum } from "../../lists.ts";
import type { Budget } from "../../models/budget.ts";
import type { Task } from "../../tasks/task.ts";
import type { HarnessDraft } from "./draft.ts";
import { changeOf, type Estimate, rateOf } from "./intervals.ts";

export interface HeldOutScores {
  before: Estimate;
  after: Estimate;
  change: Estimate;
  /** Failed episodes by label. */
  failures: Record<"before" | "after", Record<FailureLabel, number>>;
  /** What is lost without the layer's new rules, and that loss as a share of all layers' losses. */
  layers: { layer: Layer; loss: Estimate; share: number | null }[];
}

export interface HeldOutEvaluation {
  model: string;
  /** Those measured in every setting. The rest count nowhere. */
  tasks: number;
  trials: number;
  scores?: HeldOutScores;
  /** Why some trials were not measured. */
  problem?: string;
  /** A task that can never be measured does not make it false. */
  complete: boolean;
}

interface Options {
  runner: EpisodeRunner;
  budget: Budget;
  model: string;
  tasks: readonly Task[];
  trials: number;
  byLayer: boolean;
}

/** Runs the tasks with and without what `draft` adds. Nothing is decided by the result. */
export async function evaluate(draft: HarnessDraft, options: Options): Promise<HeldOutEvaluation> {
  const { runner, budget, model, trials, byLayer } = options;
  const layers = LAYERS.filter((layer) => byLayer && draft.added.some(({ path }) => path[0] === layer));
  const drafts = [
    draft.keeping(() => false),
    draft,
    ...layers.map((layer) => draft.keeping(({ path }) => path[0] !== layer)),
  ];
  // Task by task, so that a budget which runs out leaves whole rows.
  const rows = await Promise.all(
    options.tasks.map(async (task) => {
      const under = ({ variant }: HarnessDraft) =>
        Promise.all(range(trials).map((trial) => runner.run({ task, variant: { ...variant, model }, trial, budget })));
      return { task, episodes: await Promise.all(drafts.map(under)) };
    }),
  );
  const lost = rows.flatMap(({ episodes }) => episodes.flat()).flatMap((episode) => (isScored(episode) ? [] : episode));
  const whole = rows.filter(({ episodes }) => episodes.every((own) => own.some(isScored)));
  const halt = lost.find(({ persistence }) => persistence === "halted");
  const isWhole = whole.length === rows.length && !halt;
  const evaluation: HeldOutEvaluation = {
    model,
    tasks: whole.length,
    trials,
    problem: isWhole ? undefined : (halt ?? lost[0])?.failure,
    complete: isWhole || (whole.length > 0 && lost.every((one) => one.persistence === "lasting")),
  };
  if (whole.length === 0) return evaluation;

  const scoresUnder = (setting: number): number[] =>
    whole.map(({ task, episodes }) =>
      mean((episodes[setting] ?? []).flatMap((one) => scoreOrNull(one, task.checks) ?? [])),
    );
  const failuresUnder = (setting: number): Record<FailureLabel, number> => {
    const found = whole.flatMap(({ task, episodes }) => (episodes[setting] ?? []).map((one) => failureOf(task, one)));
    const count = (label: FailureLabel): number => found.filter((failure) => failure?.label === label).length;
    return Object.fromEntries(LABELS.map((label) => [label, count(label)])) as Record<FailureLabel, number>;
  };
  const [before, after] = [scoresUnder(0), scoresUnder(1)];
  const losses = layers.map((layer, index) => ({ layer, loss: changeOf(scoresUnder(2 + index), after) }));
  const total = sum(losses.map(({ loss }) => Math.max(0, loss.value)));
  const scores: HeldOutScores = {
    before: rateOf(before),
    after: rateOf(after),
    change: changeOf(before, after),
    failures: { before: failuresUnder(0), after: failuresUnder(1) },
    layers: losses.map((entry) => ({ ...entry, share: total > 0 ? Math.max(0, entry.loss.value) / total : null })),
  };
  return { ...evaluation, scores };
}
