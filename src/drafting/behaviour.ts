import { posix } from "node:path";
import type { GradedEpisode, TaskFinding } from "../episodes/episode.ts";
import { Unmeasured } from "../errors.ts";
import type { Side } from "../gate/series.ts";
import type { UsageComparison } from "../gate/usage.ts";
import { mean, sum, unique } from "../lists.ts";
import type { Behaviour, BehaviourRow, WrittenTask } from "../report/behaviour.ts";
import type { Task } from "../tasks/task.ts";
import { clipped } from "../words.ts";
import type { DraftResults } from "./drafting.ts";
import { type PromiseEpisodes, resultOfPromise } from "./promises.ts";
import { ruleOn } from "./ruling.ts";
import { type DraftTarget, rulesChanged } from "./subjects.ts";
import { type DraftingContext, type KeptDraft, missOf, type SubjectDrafts } from "./tryout.ts";
import type { DraftCheck } from "./write.ts";

interface Runs {
  targets: readonly DraftTarget[];
  drafted: readonly SubjectDrafts[];
  /** Of the tasks that were written from base. */
  findings: readonly TaskFinding[];
  promises: ReadonlyMap<Task, PromiseEpisodes>;
  interruption?: string;
}

interface Judged {
  kept: KeptDraft;
  episodes: PromiseEpisodes;
  /** Empty for a task with no result. */
  rows: BehaviourRow[];
  finding?: TaskFinding;
  /** The outage that left a lost rule with no ruling. */
  interruption?: string;
}

/** Turns the tasks' results into what the author reads. */
export async function judgeDrafts(context: DraftingContext, runs: Runs): Promise<DraftResults> {
  const { targets, drafted } = runs;
  const judged = await Promise.all(drafted.flatMap(({ kept }) => kept).map((kept) => judge(context, runs, kept)));
  const measured = judged.filter(({ rows }) => rows.length > 0);
  const quoted = new Set(
    measured.flatMap(({ kept, rows }) => rows.flatMap(({ check }) => kept.checks[check]?.rules ?? [])),
  );
  const behaviour: Behaviour = {
    model: context.models(0).name,
    rows: measured.flatMap(({ rows }) => rows),
    tasks: measured.map(({ kept }) => writtenTaskOf(kept)),
    files: targets.map((target) => ({
      path: target.path,
      part: target.part,
      gap: gapIn(context, target, drafted, judged),
    })),
    untestable: drafted.flatMap(({ untestable }) => untestable),
    unfinished: whyUnfinished(runs, judged),
    rules: {
      tested: sum(targets.map((target) => rulesChanged(target, (rule) => quoted.has(rule)))),
      of: sum(targets.map((target) => rulesChanged(target))),
    },
  };
  const regressions = judged.flatMap(({ finding, rows }) => {
    const isBroken = (check: number): boolean => rows.some((row) => row.check === check && row.result === "regression");
    const confirmed = finding?.confirmed.filter(({ check }) => isBroken(check)) ?? [];
    return finding && confirmed.length > 0 ? { ...finding, confirmed } : [];
  });
  return { behaviour, regressions, usage: usageOf(measured) };
}

/** Another task may test the same file, but not the rule that this one was for. */
function whyUnfinished(
  { targets, drafted, findings, interruption }: Runs,
  judged: readonly Judged[],
): string | undefined {
  const hadNoRoom =
    drafted.length === 0 && targets.some(({ subjects }) => subjects.some(({ side }) => side === "base"));
  return [
    ...judged.map((one) => one.interruption),
    ...findings.map(({ outcome, stopReason }) => (outcome === "unmeasured" ? stopReason?.failure : undefined)),
    interruption,
    ...drafted.map((one) => (one.subject.side === "base" ? one.interruption : undefined)),
    hadNoRoom ? "The budget leaves no room for them. Raise budget.tokens." : undefined,
  ].find(Boolean);
}

function usageOf(measured: readonly Judged[]): UsageComparison | undefined {
  // A routing task stops at the load, and a new skill's base is no skill at all.
  const tasks = measured.filter(({ kept }) => kept.kind === "keep");
  const of = (measure: keyof UsageComparison): UsageComparison[keyof UsageComparison] => {
    const on = (side: Side): number =>
      mean(tasks.map(({ episodes }) => mean(episodes[side].map((one) => one[measure] ?? 0))));
    return { base: on("base"), head: on("head"), rose: false };
  };
  return tasks.length > 0 ? { tokens: of("tokens"), calls: of("calls") } : undefined;
}

export const writtenTaskOf = ({ subject: _, task: __, checks, ...rest }: KeptDraft): WrittenTask => ({
  ...rest,
  checks: checks.map(({ rules: _, ...check }) => check),
});

async function judge(
  context: DraftingContext,
  { targets, findings, promises }: Runs,
  kept: KeptDraft,
): Promise<Judged> {
  const finding = findings.find(({ task }) => task === kept.task);
  const episodes = finding?.episodes ?? (promises.get(kept.task) as PromiseEpisodes);
  const target = targets.find(({ subjects }) => subjects.includes(kept.subject)) as DraftTarget;
  const change = { prompt: kept.prompt, target, edits: targets.flatMap(({ edits }) => edits) };

  let interruption: string | undefined;

  async function rowFor(check: DraftCheck, index: number): Promise<BehaviourRow[]> {
    const tally = (side: readonly GradedEpisode[]): BehaviourRow["before"] => ({
      passed: sum(side.map(({ scores }) => scores[index] ?? 0)),
      trials: side.length,
    });
    const { statement, quote, file, line } = check;
    const counts = { before: tally(episodes.base), after: tally(episodes.head) };
    const row = { statement, ...counts, file, line, rule: quote, task: kept.id, check: index };
    if (!finding) {
      const result = resultOfPromise(episodes, index);
      return result ? [{ result, ...row }] : [];
    }
    if (!finding.confirmed.some((claim) => claim.check === index && claim.direction === "lost")) {
      // A check that passed once by luck has shown nothing.
      const isSteady = 2 * counts.after.passed >= counts.after.trials;
      return finding.outcome === "unmeasured" || !isSteady ? [] : [{ result: "kept", ...row }];
    }
    const ruling = await ruleOn(context.models, { check, ...change }).catch((error: unknown) => {
      if (!(error instanceof Unmeasured)) throw error;
      interruption = `The agent no longer passes "${statement}", and the model could not rule on it. ${error.message}`;
    });
    if (!ruling) return [];
    const { result, rule } = ruling;
    if (result === "regression" && namesLostFile(context, kept)) return [{ result: "dropped", ...row }];
    return [{ result, ...row, ...(rule && { file: rule.file, line: rule.line, now: clipped(rule.text, 600) }) }];
  }

  const rows = (await Promise.all(kept.checks.map(rowFor))).flat();
  return { kept, episodes, finding, rows, interruption };
}

/** A task that asks for a file by a name that head no longer has would fail there, however sound the move. */
function namesLostFile({ base, head }: DraftingContext, { prompt, files }: KeptDraft): boolean {
  const asked = [prompt, ...files.map(({ content }) => content)].join("\n");
  const gone = [...base.library.files.keys()].filter((path) => !head.library.files.has(path));
  return gone.some((path) => asked.includes(posix.basename(path)));
}

/** A file is tested by any task that needs the skill, has a result, and took the file in. */
function gapIn(
  { head }: DraftingContext,
  target: DraftTarget,
  drafted: readonly SubjectDrafts[],
  judged: readonly Judged[],
): string | undefined {
  const { path, part, subjects } = target;
  const side = head.library.files.has(path) ? "head" : "base";
  const changed = target.edits.flatMap(({ added, around }) => (added.length > 0 ? added : around));
  const own = judged.filter(({ kept }) => subjects.includes(kept.subject));
  const tests = ({ kept, rows, episodes }: Judged): boolean => {
    if (!kept.needsSkill || rows.length === 0) return false;
    const isOwn = subjects.includes(kept.subject);
    if (part === "description") return isOwn;
    // A script that head breaks is never taken in there, and the loss shows it.
    if (isOwn && rows.some(({ result }) => result === "regression")) return true;
    return kept.subject.part === "text" && episodes[side].some((episode) => !missOf(episode, path, changed));
  };
  if (judged.some(tests)) return undefined;
  if (target.gap) return target.gap;
  const attempts = drafted.filter(({ subject }) => subjects.includes(subject));
  if (attempts.length === 0) return "the limit on model-written tasks or the budget left no room for it";
  const reasons = unique([
    ...own.flatMap(({ kept, rows, episodes, finding }) => {
      if (rows.length === 0) return `it had no result${finding?.stopReason ? ` (${finding.stopReason.failure})` : ""}`;
      return kept.needsSkill ? (episodes[side].map((episode) => missOf(episode, path, changed))[0] ?? []) : [];
    }),
    ...attempts.flatMap(({ rejections }) => rejections.map(({ reason }) => reason)),
  ]);
  if (reasons.length > 0) return `no model-written task could test it: ${reasons.slice(0, 2).join(", or ")}`;
  const [untestable] = attempts.flatMap((attempt) => attempt.untestable);
  if (untestable) return `it cannot be tested here, since ${untestable.reason}`;
  const failure = attempts.find((attempt) => attempt.failure)?.failure;
  return failure
    ? `no task could be written for it (${failure.replace(/\.$/, "")})`
    : "the model found no rule in the change to test";
}
