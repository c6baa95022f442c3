import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadRevision, withModel } from "../../compare/load.ts";
import { isBuiltIn } from "../../config/runs.ts";
import { CONFIG_FILE, type Config } from "../../config/schema.ts";
import { EpisodeRunner, type RunnerOptions } from "../../episodes/runner.ts";
import { InputError } from "../../errors.ts";
import { harnessFileOf } from "../../harness/file.ts";
import type { HarnessRule } from "../../harness/schema.ts";
import { Budget, partOf, priced, type Spending, totalSpending } from "../../models/budget.ts";
import { endpointOf } from "../../models/providers/index.ts";
import type { Report } from "../../report/schema.ts";
import { counts } from "../../tasks/task.ts";
import { counted } from "../../words.ts";
import { HarnessDraft } from "./draft.ts";
import { evaluate, type HeldOutEvaluation } from "./held-out.ts";
import { leakFinder } from "./leaks.ts";
import { saveHarness } from "./save.ts";
import { evolve, type HarnessSearch } from "./search.ts";
import { splitTasks } from "./split.ts";

/** The rest is kept for the held-out tasks, or a search that used everything could not say what it was worth. */
const SEARCH_SHARE = 0.7;

export interface AdaptSource {
  root: string;
  configFile?: string;
  /** Another model to measure the harness on. It takes no part in the search. */
  transfer?: string;
}

export interface Adaptation extends Omit<HarnessSearch, "draft"> {
  version: 1;
  file: string;
  /** The harness with the added rules, and why it is not in `file`, if it is not. */
  text: string;
  unsaved?: string;
  added: readonly HarnessRule[];
  /** Task ids. */
  split: Record<"training" | "heldOut", string[]>;
  heldOut: HeldOutEvaluation;
  transfer?: HeldOutEvaluation;
  cost: Report["cost"]["diagnosis"];
  notes: string[];
}

/** Evolves the working tree's harness file on some tasks, and measures it on the others. */
export async function adaptHarness(source: AdaptSource, options: RunnerOptions): Promise<Adaptation> {
  const { root, configFile = CONFIG_FILE } = source;
  const { project, variant: head, tasks, notes } = await loadRevision({ root, configFile });
  const { config } = project;
  if (!isBuiltIn(config)) {
    throw new InputError(
      `${configFile}: adapt is for the built-in agent only, since any other runs its own loop. Remove "agent:", or give --config a file without it.`,
    );
  }
  const other = source.transfer && withModel(config, source.transfer);
  // A missing key should not show only once the search has been paid for.
  if (other) endpointOf(other.model, options.env ?? process.env);
  const file = harnessFileOf(configFile);
  const original = head.harness?.file;
  if (!original && existsSync(join(root, file))) {
    throw new InputError(`${file}:1: git ignores this file, so no run would read it. Take it out of .gitignore.`);
  }
  const scorable = tasks.filter(({ checks }) => checks.some(counts));
  const split = splitTasks(scorable, config.adapt.train, config.seed);
  const unused = scorable.length - split.training.length - split.heldOut.length;

  const budgets: Budget[] = [];
  const spent = (): Spending => totalSpending(budgets.map((budget) => budget.spent));
  function allow(share: number): Budget {
    const budget = new Budget(partOf(partOf(config.budget, share), 1, spent()));
    budgets.push(budget);
    return budget;
  }
  const measureOn = (
    runner: EpisodeRunner,
    { model }: Config,
    draft: HarnessDraft,
    byLayer: boolean,
  ): Promise<HeldOutEvaluation> =>
    evaluate(draft, { runner, budget: allow(1), model, tasks: split.heldOut, trials: config.adapt.trials, byLayer });

  const { draft, ...found } = await EpisodeRunner.with(config, options, async (runner) => {
    const search = await evolve(new HarnessDraft(head, file), {
      runner,
      budget: allow(SEARCH_SHARE),
      training: split.training,
      gate: { ...config.gate, threshold: Math.max(1, config.gate.threshold) },
      mostCandidates: config.adapt.candidates,
      leaks: leakFinder(split),
    });
    const { added, text } = search.draft;
    const unsaved = added.length > 0 ? saveHarness(join(root, file), original, text) : undefined;
    return { ...search, unsaved, heldOut: await measureOn(runner, config, search.draft, true) };
  });
  // A misspelt name or a refused key shows only now, and must not cost the result: the file has already changed.
  const failed = ({ model }: Config, error: unknown): HeldOutEvaluation => {
    if (!(error instanceof InputError)) throw error;
    return { model, tasks: 0, trials: config.adapt.trials, problem: error.message, complete: false };
  };
  const transfer = other
    ? await EpisodeRunner.with(other, options, (runner) => measureOn(runner, other, draft, false)).catch((error) =>
        failed(other, error),
      )
    : undefined;
  return {
    version: 1,
    file,
    text: draft.text,
    added: draft.added,
    split: { training: split.training.map(({ id }) => id), heldOut: split.heldOut.map(({ id }) => id) },
    ...found,
    transfer,
    cost: priced(spent()),
    notes:
      unused > 0 ? [...notes, `Left out ${counted(unused, "task")} with prompts on both sides of the split.`] : notes,
  };
}
