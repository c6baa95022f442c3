import { decideOnTasks, type TaskRules } from "../../compare/verdict.ts";
import { type Episode, failureOf, patternName } from "../../episodes/episode.ts";
import type { EpisodeRunner } from "../../episodes/runner.ts";
import { firstFreshTrial, type Variant } from "../../episodes/variant.ts";
import { Unmeasured } from "../../errors.ts";
import { countOf, measure } from "../../gate/measure.ts";
import { isScored } from "../../gate/series.ts";
import { scoreOf } from "../../gate/total-test.ts";
import type { HarnessRule } from "../../harness/schema.ts";
import { groupBy, sortBy, sum, unique } from "../../lists.ts";
import type { Budget } from "../../models/budget.ts";
import { counts, type Task } from "../../tasks/task.ts";
import { adviceFor, type FailedEpisode } from "./advice.ts";
import type { HarnessDraft } from "./draft.ts";
import { type CandidateRules, remediesFor } from "./remedies.ts";

const SCREEN = { failing: 6, passing: 3 };
/** One fault can hide another, so this many interventions may go before the gate together. */
const MOST_STACKED = 4;
/** How many more first-trial gains than losses are retried. */
const SPARE_GAINS = 4;
/** Trials that a task gets, while they are lost to a fault that may pass. */
const ATTEMPTS = 3;

export interface SearchStep {
  /** The failure that it answers, and in how many of the episodes at hand that was seen. */
  pattern: string;
  tasks: number;
  rules: HarnessRule[];
  /** Rules of earlier steps that it was tried together with. */
  stackedOn: HarnessRule[];
  result: "kept" | "not confirmed" | "no better" | "not measured" | "uncovers another fault" | "might leak";
  /** From the gate: the tasks whose first trial rose, the confirmed gains among those retried, and the regressions. */
  risen?: number;
  gains?: number;
  regressions?: number;
}

export interface HarnessSearch {
  draft: HarnessDraft;
  steps: SearchStep[];
  stopped: "nothing helps" | "tried enough" | "interrupted";
  interruption?: string;
  /** The training tasks that could not be measured, and so taught nothing. */
  unmeasured: string[];
}

type Outcome = Pick<SearchStep, "result" | "risen" | "gains" | "regressions">;

interface Move {
  task: Task;
  /** The change in its score. */
  by: number;
  /** Some check fell, whatever the others did. */
  fell: boolean;
}

interface Options {
  runner: EpisodeRunner;
  budget: Budget;
  training: readonly Task[];
  gate: TaskRules;
  mostCandidates: number;
  leaks(text: string): boolean;
}

const casesIn = (tasks: readonly Task[], episodes: readonly Episode[]): FailedEpisode[] =>
  episodes.flatMap((episode, index) => {
    const task = tasks[index] as Task;
    const failure = failureOf(task, episode);
    return failure && isScored(episode) ? [{ task, trace: episode.trace, failure }] : [];
  });

/** Cases with one pattern each, the most frequent first. Those that no rule can detect come last. */
const byPattern = (cases: readonly FailedEpisode[]): FailedEpisode[][] =>
  sortBy(
    sortBy(groupBy(cases, ({ failure }) => patternName(failure)).values(), ({ length }) => -length),
    ([first]) => Number(first?.failure.label === "reasoning"),
  );

/** Adds to the harness, one confirmed intervention at a time. It never sees a held-out task. */
export async function evolve(start: HarnessDraft, options: Options): Promise<HarnessSearch> {
  const { runner, budget, training, gate, mostCandidates, leaks } = options;
  const search: HarnessSearch = { draft: start, steps: [], stopped: "nothing helps", unmeasured: [] };
  const tried = new Set<string>();
  const run = (task: Task, variant: Variant, trial = 0): Promise<Episode> =>
    runner.run({ task, variant, trial, budget });

  async function attempt(task: Task, variant: Variant, trial = 0): Promise<Episode> {
    const episode = await run(task, variant, trial);
    const mayPass = !isScored(episode) && episode.persistence === "passing";
    return mayPass && trial + 1 < ATTEMPTS ? attempt(task, variant, trial + 1) : episode;
  }

  async function firstTrial(tasks: readonly Task[], { variant }: HarnessDraft): Promise<Episode[]> {
    const episodes = await Promise.all(tasks.map((task) => attempt(task, variant)));
    const lost = episodes.flatMap((episode) => (isScored(episode) ? [] : [episode]));
    const stop = lost.find(({ persistence }) => persistence === "halted") ?? (lost.length === tasks.length && lost[0]);
    if (stop) throw new Unmeasured(stop.failure);
    // The search goes on, and can no longer say that nothing else helps.
    search.interruption ??= lost.find(({ persistence }) => persistence === "passing")?.failure;
    return episodes;
  }

  /** How each task's first trial moves from the kept harness to `draft`. One that was not measured is absent. */
  async function movesOf(tasks: readonly Task[], draft: HarnessDraft): Promise<Move[]> {
    const [before, after] = await Promise.all([firstTrial(tasks, search.draft), firstTrial(tasks, draft)]);
    return tasks.flatMap((task, index) => {
      const [from, to] = [before[index], after[index]] as [Episode, Episode];
      if (!isScored(from) || !isScored(to)) return [];
      const fell = task.checks.some((check, at) => counts(check) && (to.scores[at] ?? 0) < (from.scores[at] ?? 0));
      return [{ task, by: scoreOf(to, task.checks) - scoreOf(from, task.checks), fell }];
    });
  }

  /** Retrying every gain would be most of the bill, and leaving out a task that lost no check can only count against the draft. */
  async function confirm(draft: HarnessDraft, aimedAt: readonly Task[]): Promise<Outcome> {
    const moves = await movesOf(training, draft);
    const risen = moves.filter(({ by }) => by > 0);
    const wanted = SPARE_GAINS + gate.threshold - 1 + moves.filter(({ fell }) => fell).length;
    const gained = risen.filter(({ fell }) => !fell).map(({ task }) => task);
    const spared = sortBy(gained, (task) => Number(!aimedAt.includes(task))).slice(wanted);
    const sides = { base: search.draft.variant, head: draft.variant };
    const measurement = await measure({
      tasks: training.filter((task) => !spared.includes(task)),
      run: (task, side, trial) => run(task, sides[side], trial),
      firstFreshTrial: firstFreshTrial(sides.base, sides.head),
      isTargeted: () => false,
    });
    const { findings, interruption } = measurement;
    const { verdict } = decideOnTasks(measurement, gate);
    if (verdict === "inconclusive") {
      const reason = interruption ?? findings.find(({ stopReason }) => stopReason)?.stopReason?.failure;
      throw new Unmeasured(reason ?? "Too few episodes could be measured.");
    }
    const [gains, regressions] = [countOf(findings, "gain"), countOf(findings, "regression")];
    return { result: verdict === "pass" ? "kept" : "not confirmed", risen: risen.length, gains, regressions };
  }

  /** The model is asked only when the rules have nothing left to offer. */
  async function* candidatesFor(cases: readonly FailedEpisode[], depth: number): AsyncGenerator<CandidateRules> {
    const offers = cases.map(({ failure }) => remediesFor(failure));
    const groups = [...groupBy(offers.flat(), (candidate) => JSON.stringify(candidate)).values()];
    // What is learnt from the calls themselves is more exact than a general remedy, however often that is offered.
    const ordered = sortBy(groups, (group) => (group[0]?.learned ? -group.length : 0));
    yield* ordered.map(([candidate]) => candidate as CandidateRules);
    if (depth === 1) yield* adviceFor(runner.model({ budget }), cases, training);
  }

  async function mend(
    from: HarnessDraft,
    cases: readonly FailedEpisode[],
    passing: readonly Task[],
    path: string[],
  ): Promise<boolean> {
    const pattern = patternName((cases[0] as FailedEpisode).failure);
    const failing = cases.slice(0, SCREEN.failing).map(({ task }) => task);
    const stackedOn = from.added.slice(search.draft.added.length);
    for await (const { rules, learned = [] } of candidatesFor(cases, path.length + 1)) {
      const draft = from.with(rules);
      const key = JSON.stringify([pattern, stackedOn, rules]);
      if (!draft || tried.has(key)) continue;
      if (search.steps.length >= mostCandidates) {
        search.stopped = "tried enough";
        return false;
      }
      tried.add(key);
      const about = { pattern, tasks: cases.length, stackedOn };
      // Not even the report repeats what was refused.
      if (learned.some(leaks)) {
        search.steps.push({ ...about, rules: [], result: "might leak" });
        continue;
      }
      const moves = await movesOf([...failing, ...passing], draft);
      const isBetter = sum(moves.map(({ by }) => by)) > 0;
      const isMeasured = failing.every((task) => moves.some((move) => move.task === task));
      const aimedAt = cases.map(({ task }) => task);
      const outcome: Outcome = isBetter
        ? await confirm(draft, aimedAt)
        : { result: isMeasured ? "no better" : "not measured" };
      const step: SearchStep = { ...about, rules: draft.added.slice(from.added.length), ...outcome };
      search.steps.push(step);
      if (step.result === "kept") {
        search.draft = draft;
        return true;
      }
      const met = unique([...path, pattern]);
      const next = byPattern(casesIn(failing, await firstTrial(failing, draft))).find(
        ([first]) => first && first.failure.label !== "reasoning" && !met.includes(patternName(first.failure)),
      );
      if (!next || 2 * next.length < failing.length || met.length === MOST_STACKED) continue;
      if (!isBetter) step.result = "uncovers another fault";
      if (await mend(draft, next, passing, met)) return true;
    }
    return false;
  }

  async function round(): Promise<boolean> {
    const episodes = await firstTrial(training, search.draft);
    const cases = casesIn(training, episodes);
    const unmeasured = training.filter((_, index) => !isScored(episodes[index] as Episode));
    search.unmeasured = unmeasured.map(({ id }) => id);
    const others = new Set([...unmeasured, ...cases.map(({ task }) => task)]);
    const passing = training.filter((task) => !others.has(task)).slice(0, SCREEN.passing);
    for (const alike of byPattern(cases)) {
      if (await mend(search.draft, alike, passing, [])) return true;
      if (search.stopped === "tried enough") break;
    }
    return false;
  }

  try {
    while (await round());
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    search.interruption = error.message;
  }
  return search.interruption ? { ...search, stopped: "interrupted" } : search;
}
