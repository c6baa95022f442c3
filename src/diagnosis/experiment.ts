import type { Probe, Trace } from "../agents/agent.ts";
import type { Episode, GradedEpisode, TaskFinding } from "../episodes/episode.ts";
import type { Variant } from "../episodes/variant.ts";
import { Unmeasured } from "../errors.ts";
import { evidence, type ScorePair } from "../gate/evidence.ts";
import { isScored, type Side } from "../gate/series.ts";
import type { ComponentChange } from "../library/changes.ts";
import { range, sortBy, sum } from "../lists.ts";
import type { Model } from "../models/model.ts";
import type { Task } from "../tasks/task.ts";

/** One side must explain the trials about 50 times better than the other. */
export const DECISIVE = 4;
const MOST_TRIALS = 16;
const PROBE = { leastTrials: 3, mostTrials: 8, bar: 20 };

/** What every experiment works with. `run` and `model` throw or report `halted` once diagnosis has spent its budget. */
export interface DiagnosisContext {
  base: Variant;
  head: Variant;
  changes: readonly ComponentChange[];
  firstFreshTrial: number;
  run(request: { task: Task; variant: Variant; trial: number; probe?: Probe }): Promise<Episode>;
  model: Model;
}

export interface PassCount {
  passed: number;
  trials: number;
}

/** A confirmed change of one task, seen through the check that moved most. */
export interface TaskChange {
  finding: TaskFinding;
  check: number;
  /** The trials in which the sides differed as confirmed. */
  telling: { trial: number; base: Trace; head: Trace }[];
}

export function subjectOf(finding: TaskFinding): TaskChange {
  const sign = finding.outcome === "regression" ? 1 : -1;
  const gaps = (check: number): number[] =>
    finding.pairs.map(({ base, head }) => sign * ((base.scores[check] ?? 0) - (head.scores[check] ?? 0)));
  const check = sortBy(finding.confirmed, (claim) => -sum(gaps(claim.check)))[0]?.check ?? 0;
  const moved = gaps(check);
  const telling = finding.pairs.filter((_, index) => (moved[index] ?? 0) > 0);
  return {
    finding,
    check,
    telling: telling.map(({ trial, base, head }) => ({ trial, base: base.trace, head: head.trace })),
  };
}

/** A passing fault costs one trial. Any other ends the experiment. */
export function ifMeasured(episode: Episode): GradedEpisode | undefined {
  if (isScored(episode)) return episode;
  if (episode.persistence === "passing") return undefined;
  throw new Unmeasured(episode.failure, episode.persistence);
}

export const TOO_FEW = "Too few of the experiment's episodes could be measured.";

async function scoresOf(
  context: DiagnosisContext,
  subject: TaskChange,
  setting: { variant: Variant; probe?: Probe },
  trials: readonly number[],
): Promise<(number | undefined)[]> {
  const episodes = await Promise.all(
    trials.map((trial) => context.run({ task: subject.finding.task, trial, ...setting })),
  );
  return episodes.map((episode) => ifMeasured(episode)?.scores[subject.check]);
}

/**
 * Runs the task under `variant` until its results look like one side's. It takes the gate's own trial numbers, so
 * wherever the variant looks to the agent like a side, the tape answers.
 */
export async function resembles(
  context: DiagnosisContext,
  subject: TaskChange,
  variant: Variant,
  leastTrials = 2,
): Promise<PassCount & { side: Side }> {
  const { pairs } = subject.finding;
  const rateOn = (side: Side): number =>
    (sum(pairs.map((pair) => pair[side].scores[subject.check] ?? 0)) + 0.5) / (pairs.length + 1);
  const [base, head] = [rateOn("base"), rateOn("head")];
  const tally = { passed: 0, trials: 0 };
  const forBase = (): number =>
    tally.passed * Math.log(base / head) + (tally.trials - tally.passed) * Math.log((1 - base) / (1 - head));
  for (let asked = 0; asked < MOST_TRIALS && (tally.trials < leastTrials || Math.abs(forBase()) < DECISIVE); ) {
    const trials = range(asked === 0 ? leastTrials : 1).map(() => context.firstFreshTrial + ++asked);
    for (const score of await scoresOf(context, subject, { variant }, trials)) {
      tally.passed += score ?? 0;
      tally.trials += Number(score !== undefined);
    }
  }
  if (tally.trials < leastTrials) throw new Unmeasured(TOO_FEW);
  return { ...tally, side: forBase() > 0 ? "base" : "head" };
}

/** `count` trial numbers: those of `first`, which the tape has, and then ones that the gate did not use for this task. */
export function thenFresh(
  { firstFreshTrial }: DiagnosisContext,
  { pairs }: TaskFinding,
  first: readonly { trial: number }[],
  count: number,
): number[] {
  const used = new Set(pairs.map(({ trial }) => trial));
  const fresh = range(count + used.size).map((index) => firstFreshTrial + index + 1);
  return [...first.map(({ trial }) => trial), ...fresh.filter((trial) => !used.has(trial))].slice(0, count);
}

const NEUTRAL: Record<Probe["form"], string> = {
  prompt: "Take the time that you need.",
  turn: "Take the time that you need, and answer again.",
};

interface ProbeResult extends PassCount {
  neutralPassed: number;
}

/** Whether the probe fails each of its first trials. After two such failures `tryProbe` could show nothing. */
export async function failsAtOnce(
  context: DiagnosisContext,
  subject: TaskChange,
  probe: Probe,
  trials: number,
): Promise<boolean> {
  const first = subject.telling.slice(0, trials).map(({ trial }) => trial);
  return (await scoresOf(context, subject, { variant: context.head, probe }, first)).every((score) => score === 0);
}

/** Gives the counts if the probe restores the pass on head where neutral words of the same form do not. */
export async function tryProbe(
  context: DiagnosisContext,
  subject: TaskChange,
  probe: Probe,
): Promise<ProbeResult | undefined> {
  const waiting = thenFresh(context, subject.finding, subject.telling, PROBE.mostTrials);
  const neutral = { ...probe, text: NEUTRAL[probe.form] };
  const contrasts: ScorePair[] = [];
  for (let trials = waiting.splice(0, PROBE.leastTrials); trials.length > 0; trials = waiting.splice(0, 1)) {
    const probed = await scoresOf(context, subject, { variant: context.head, probe }, trials);
    const passed = sum([...contrasts.map(([score]) => score), ...probed.map((score) => score ?? 0)]);
    if (2 * passed <= contrasts.length + trials.length) return undefined;
    const controls = await scoresOf(context, subject, { variant: context.head, probe: neutral }, trials);
    for (const [index, score] of probed.entries()) {
      const control = controls[index];
      if (score !== undefined && control !== undefined) contrasts.push([score, control]);
    }
    if (evidence(contrasts) >= PROBE.bar) {
      const [withProbe, withNeutral] = [contrasts.map(([score]) => score), contrasts.map(([, score]) => score)];
      return { passed: sum(withProbe), neutralPassed: sum(withNeutral), trials: contrasts.length };
    }
  }
  return undefined;
}

/** Something confirmed that a revert may undo: one task's change, or a drop spread over many. */
export interface Harm {
  tasks: string[];
  /** The skills that its episodes load. */
  loaded: ReadonlySet<string>;
  /** Runs its tasks under `variant` until their results look like one side's. */
  under(variant: Variant, leastTrials?: number): Promise<PassCount & { side: Side }>;
}

export const harmOf = (context: DiagnosisContext, subject: TaskChange): Harm => ({
  tasks: [subject.finding.task.id],
  loaded: new Set(subject.telling.flatMap(({ base, head }) => [...base.loaded, ...head.loaded])),
  under: (variant, leastTrials) => resembles(context, subject, variant, leastTrials),
});
