import { groupBy, sum } from "../lists.ts";
import { mcnemar } from "./mcnemar.ts";
import type { GateTask, MeasureOptions, TaskRole, TaskState } from "./options.ts";
import {
  doubtOf,
  episodesIn,
  filled,
  leastTrials,
  nextBatch,
  type OpenCheck,
  openChecks,
  type Reach,
} from "./schedule.ts";
import {
  type EpisodePair,
  type ScoredEpisode,
  type Side,
  type StopReason,
  type TrialBatch,
  TrialSeries,
} from "./series.ts";
import { type CheckChange, DIRECTIONS, type Direction, ErrorBudget } from "./task-test.ts";
import { logPayoffOf, rowOf, type Total, totalOf } from "./total-test.ts";
import { risesInDoubt, type UsageComparison, usageOf } from "./usage.ts";

/** The chance that a harmless change gets any loss confirmed: on the library's own tasks, and on model-written ones. */
const ERROR_RATES = { own: 0.025, lossesOnly: 0.005 };
/** The part of the error budget that is staked on a drop of the total. */
const ON_TOTAL = 0.17;
/** How unlikely it must be that both sides lose trials alike. */
const LOPSIDED = 0.005;

export const OUTCOMES = ["regression", "gain", "retained", "residual", "flaky", "unmeasured"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Finding<Task extends GateTask = GateTask, T extends ScoredEpisode = ScoredEpisode> {
  task: Task;
  role: TaskRole;
  outcome: Outcome;
  pairs: readonly EpisodePair<T>[];
  /** Those of the pairs, and those that a side ran alone. */
  episodes: Record<Side, readonly T[]>;
  reached: boolean;
  /** The checks that decide a regression or a gain. */
  confirmed: readonly CheckChange[];
  /** Their share of the task's score, negative for a loss. A won check on loading is worth nothing beside other checks. */
  scoreChange: number;
  stopReason?: StopReason;
}

export interface Measurement<Task extends GateTask = GateTask, T extends ScoredEpisode = ScoredEpisode> {
  findings: Finding<Task, T>[];
  /** Over the reached tasks that count and have no confirmed change. */
  total: Total;
  /** Over the reached tasks that count. */
  usage?: UsageComparison;
  /** Why a pass cannot be trusted: a halt left a doubt, or head alone kept losing trials. */
  interruption?: string;
}

/** Spends trials where the doubt is. Every choice follows from scores, never from timing, so a re-run is the same run. */
export async function measure<Task extends GateTask, T extends ScoredEpisode>(
  options: MeasureOptions<Task, T>,
): Promise<Measurement<Task, T>> {
  const gate = new Gate(options);
  await gate.runFirstTrials();
  for (;;) {
    const sofar = gate.measurement();
    const blocked = options.blocks?.(sofar) ?? (sofar.total.dropped || netOf(sofar.findings.filter(counts)) < 0);
    const open = gate.openChecks();
    const wanted = [...gate.nextRound(open, { blocked, dropped: sofar.total.dropped })];
    const round = new Map(wanted.filter(([{ series }]) => !series.stopReason));
    if (!blocked) for (const state of gate.risesInDoubt()) round.set(state, { pairs: 1 });
    if (round.size > 0) {
      await gate.run(filled(round), open);
      continue;
    }
    const halted = wanted.find(([state]) => counts(state) && state.series.stopReason?.persistence === "halted");
    return { ...sofar, interruption: halted?.[0].series.stopReason?.failure ?? sofar.interruption };
  }
}

const counts = ({ role }: { role: TaskRole }): boolean => role === "counted";

type OpenChecks = Record<Direction, Map<TaskState, OpenCheck[]>>;

/** One measurement's tasks and bets. */
class Gate<Task extends GateTask, T extends ScoredEpisode> {
  readonly #options: MeasureOptions<Task, T>;
  readonly #states: TaskState<Task, T>[];
  readonly #ledgers: Record<Direction, ErrorBudget>;
  /** For each task, the logarithm of what its pairs have paid on a drop of the total. */
  readonly #logPayoffs = new Map<TaskState, number>();
  readonly #scale: number;
  #retries = 0;

  constructor(options: MeasureOptions<Task, T>) {
    const { tasks, lossesOnly, firstFreshTrial } = options;
    this.#options = options;
    this.#scale = options.scale ?? 1;
    this.#states = tasks.map((task) => ({
      task,
      role: lossesOnly ? "guard" : (options.roleOf?.(task) ?? "counted"),
      series: new TrialSeries((side, trial) => options.run(task, side, trial), firstFreshTrial),
      reached: options.isTargeted(task),
    }));
    this.#ledgers = {
      lost: lossesOnly
        ? new ErrorBudget("lost", ERROR_RATES.lossesOnly)
        : new ErrorBudget("lost", ERROR_RATES.own, ON_TOTAL),
      won: new ErrorBudget("won", ERROR_RATES.own),
    };
  }

  async runFirstTrials(): Promise<void> {
    const targeted = this.#reach();
    await Promise.all(
      this.#states.map(async (state) => {
        const more = state.reached && !this.#options.lossesOnly ? leastTrials(targeted, state) - 1 : 0;
        await state.series.run({ pairs: 1, head: more });
        state.reached ||= state.series.pairs.some(differs);
      }),
    );
  }

  /** A task that counts is done with once it has regressed. Any other may lose one check on purpose and one by mistake. */
  openChecks(): OpenChecks {
    const inDirection = (direction: Direction): OpenChecks[Direction] => {
      const checks = this.#reached().flatMap((state) => {
        const [lost, won] = DIRECTIONS.map((each) => this.#ledgers[each].confirmedOf(state)) as [
          CheckChange[],
          CheckChange[],
        ];
        const isDone =
          direction === "won"
            ? state.role === "guard" || lost.length + won.length > 0
            : counts(state) && lost.length > 0;
        if (isDone || state.series.pairs.length === 0) return [];
        const decided = new Set([...lost, ...won].map(({ check }) => check));
        return state.task.checks.flatMap(({ weight }, check) =>
          weight > 0 && !decided.has(check) ? [{ state, check }] : [],
        );
      });
      return groupBy(openChecks(direction, checks, this.#scale), ({ state }) => state);
    };
    return { lost: inDirection("lost"), won: inDirection("won") };
  }

  nextRound(open: OpenChecks, verdict: { blocked: boolean; dropped: boolean }): Map<TaskState<Task, T>, TrialBatch> {
    const reached = this.#reached();
    const alone = reached.filter(counts).map((state) => doubtOf(open.lost.get(state) ?? [], "alone"));
    const standing = {
      ...verdict,
      ...this.#reach(),
      retries: this.#scale * this.#retries,
      topDoubt: Math.min(1, Math.max(0, ...alone)),
      basePasses: this.#options.lossesOnly === true,
    };
    return new Map(
      reached.flatMap((state) => {
        const checks = { lost: open.lost.get(state) ?? [], won: open.won.get(state) ?? [] };
        const batch = checks.lost.length > 0 && nextBatch(state, checks, standing);
        return batch ? [[state, batch] as const] : [];
      }),
    );
  }

  risesInDoubt(): TaskState<Task, T>[] {
    const tasks = this.#reached().filter(counts);
    const inDoubt = risesInDoubt(tasks);
    return tasks.filter((state) => inDoubt.has(state) && !state.series.stopReason);
  }

  /** Every bet is placed before its pair is run. */
  async run(round: ReadonlyMap<TaskState<Task, T>, TrialBatch>, open: OpenChecks): Promise<void> {
    const paired = new Set([...round].flatMap(([state, { pairs }]) => (pairs ? [state] : [])));
    for (const direction of DIRECTIONS) {
      const checks = [...open[direction].values()].flat();
      const suspects = checks.map(({ state, check, doubt: { alone, fell } }) => ({
        state,
        check,
        // A fall with many others is mostly the total's to show, and every check must get some stake.
        suspicion: alone + fell / 5 + 1e-3 / checks.length,
      }));
      this.#ledgers[direction].stake(suspects, paired);
    }
    this.#retries += sum([...round.values()].map(episodesIn));
    await Promise.all(
      [...round].map(async ([state, batch]) => {
        const known = state.series.pairs.length;
        // The episode with no skills tells which of a task's checks to suspect.
        const isWorthIt = batch.pairs && state.task.checks.length > 1 && !state.withoutSkills;
        const steering = isWorthIt ? this.#options.runWithoutSkills?.(state.task) : undefined;
        [state.withoutSkills] = await Promise.all([steering ?? state.withoutSkills, state.series.run(batch)]);
        const paid = logPayoffOf(state.series.pairs.slice(known), open.lost.get(state) ?? []);
        this.#logPayoffs.set(state, (this.#logPayoffs.get(state) ?? 0) + paid);
      }),
    );
    this.#ledgers.lost.confirm(this.#payoffOn(this.#reached().filter(counts)));
    this.#ledgers.won.confirm();
  }

  measurement(): Measurement<Task, T> {
    const findings = this.#states.map((state) =>
      findingOf(
        state,
        ...(DIRECTIONS.map((each) => this.#ledgers[each].confirmedOf(state)) as [CheckChange[], CheckChange[]]),
      ),
    );
    const rest = this.#states.filter(
      (state, index) => state.reached && counts(state) && isUnchanged((findings[index] as Finding).outcome),
    );
    const total = {
      ...totalOf(rest.map(({ series, task }) => rowOf(series.pairs, task.checks))),
      dropped: this.#ledgers.lost.provesMore(new Set(rest), this.#payoffOn(rest)),
    };
    return { findings, total, usage: usageOf(this.#reached().filter(counts)), interruption: lopsidedLosses(rest) };
  }

  #reached(): TaskState<Task, T>[] {
    return this.#states.filter(({ reached }) => reached);
  }

  #reach(): Reach {
    const reached = this.#reached();
    const checks = reached.flatMap(({ task }) => task.checks.filter(({ weight }) => weight > 0));
    return { tasks: this.#scale * reached.length, checks: this.#scale * checks.length };
  }

  #payoffOn(states: readonly TaskState[]): number {
    return Math.exp(sum(states.map((state) => this.#logPayoffs.get(state) ?? 0)));
  }
}

const differs = ({ base, head }: EpisodePair): boolean =>
  base.fingerprint !== head.fingerprint || base.scores.some((score, check) => score !== head.scores[check]);

/** Lost trials are passed over, which would hide a change that makes episodes hang or break. */
function lopsidedLosses(states: readonly TaskState[]): string | undefined {
  const lost = states.flatMap(({ series }) => series.lostOnOneSide);
  const onHead = lost.filter(({ side }) => side === "head");
  const onBase = lost.length - onHead.length;
  if (onHead.length <= onBase || mcnemar(onBase, onHead.length) > LOPSIDED) return undefined;
  return `${onHead.length} trials went unmeasured on head alone, and ${onBase} on base alone. ${onHead[0]?.failure}`;
}

export const countOf = (findings: readonly { outcome: Outcome }[], outcome: Outcome): number =>
  findings.filter((finding) => finding.outcome === outcome).length;

export const netOf = (findings: readonly { outcome: Outcome }[]): number =>
  countOf(findings, "gain") - countOf(findings, "regression");

export const isUnchanged = (outcome: Outcome): boolean => ["retained", "residual", "flaky"].includes(outcome);

function scoreChangeOf({ checks }: GateTask, confirmed: readonly CheckChange[]): number {
  const weightOf = (some: GateTask["checks"]): number => sum(some.map(({ weight }) => weight));
  const changed = checks.filter((_, index) => confirmed.some(({ check }) => check === index));
  if (confirmed[0]?.direction === "lost") return -weightOf(changed) / weightOf(checks);
  const isAboutWork = ({ aboutLoading }: GateTask["checks"][number]): boolean => !aboutLoading;
  const work = weightOf(checks.filter(isAboutWork));
  return work > 0 ? weightOf(changed.filter(isAboutWork)) / work : weightOf(changed) / (weightOf(checks) || 1);
}

function findingOf<Task extends GateTask, T extends ScoredEpisode>(
  { task, role, series: { pairs, episodes, stopReason }, reached }: TaskState<Task, T>,
  lost: CheckChange[],
  won: CheckChange[],
): Finding<Task, T> {
  const found = (outcome: Outcome, confirmed: CheckChange[] = []): Finding<Task, T> => {
    return { task, role, outcome, pairs, episodes, reached, confirmed, scoreChange: scoreChangeOf(task, confirmed) };
  };
  if (lost.length > 0) return found("regression", lost);
  const gradesOf = ({ scores }: ScoredEpisode): number[] => scores.filter((_, check) => task.checks[check]?.weight);
  const flipped = new Set([...episodes.base, ...episodes.head].map((episode) => gradesOf(episode).join())).size > 1;
  // A halt takes nothing from a task that showed no change, or whose gain is confirmed.
  const isCutShort = stopReason?.persistence !== "halted" || pairs.length === 0 || (flipped && won.length === 0);
  if (stopReason && isCutShort) return { ...found("unmeasured"), stopReason };
  if (won.length > 0) return found("gain", won);
  if (flipped) return found("flaky");
  return found(pairs.every(({ base }) => gradesOf(base).every((score) => score === 1)) ? "retained" : "residual");
}
