import { posix } from "node:path";
import * as z from "zod";
import { type Comparison, changesHarness, changesModel } from "../compare/comparison.ts";
import { digest } from "../digest.ts";
import type { Revision } from "../git/revision.ts";
import { harnessId } from "../harness/file.ts";
import { isSkillFile } from "../library/skill-file.ts";
import { isWithin } from "../paths.ts";
import { rowsWith } from "../report/behaviour.ts";
import type { Report } from "../report/schema.ts";
import { taskDigest } from "../tasks/task.ts";
import type { Comment } from "./api.ts";
import { parseCommand } from "./gate.ts";
import type { Job } from "./job.ts";

/** Two such lists must fit beside the report in a comment. A block with more findings cannot be accepted. */
export const MOST_FINDINGS = 150;

/** What an acceptance is given for. */
export const scopeSchema = z.object({
  /** Stands for what the pull request changes, whatever the commit. */
  change: z.string(),
  /** Short digests of what stands against the change. */
  findings: z.array(z.string()),
});

export type AcceptanceScope = z.output<typeof scopeSchema>;

export interface Acceptance extends AcceptanceScope {
  by: string;
  reason: string;
  url: string;
}

/** The same change, and nothing against it that the maintainer was not shown. */
export const covers = (scope: AcceptanceScope, run: AcceptanceScope & { acceptable: boolean }): boolean =>
  run.acceptable && scope.change === run.change && run.findings.every((finding) => scope.findings.includes(finding));

/** `head` is needed only where the comparison has changed files that no library holds. */
export function changeDigest(comparison: Comparison, head?: Revision): string {
  const { changes, proposals, unseen } = comparison;
  const objects = new Map([...(head?.entries ?? [])].map(([path, { object }]) => [path, object]));
  for (const [path, commit] of head?.submodules ?? []) objects.set(path, commit);
  const places = unseen.map(({ skill, file = skill }) => (isSkillFile(file) ? posix.dirname(file) : file));
  const others = [
    ...(changesModel(comparison) ? [comparison.head.model] : []),
    // A maintainer accepts a task's loss for the sake of the version that replaces it.
    ...proposals.flatMap(({ task, replaces }) => (replaces ? taskDigest(task) : [])),
    ...[...objects].filter(([path]) => places.some((place) => isWithin(path, place))).map(String),
  ];
  return digest(
    changes.map(({ base, head }) => digest(base?.path, head?.path, head?.digest)).sort(),
    changesHarness(comparison) && harnessId(comparison.head.harness),
    ...others.sort(),
  );
}

/** All that stands against the change, and all that could hide more. */
export function findingsOf({ rules }: Comparison, report: Report): string[] {
  const findings = [
    ...report.grounds.map((ground) => ["ground", ground]),
    // Another agent's or model's run can fail with no task to show for it.
    ...(report.runs ?? []).flatMap(({ label, verdict }) => (verdict === "pass" ? [] : [["run", label, verdict]])),
    ...report.tasks.flatMap(({ id, outcome, checks, intended, modelWritten }) => {
      if (modelWritten && !report.runs) return [];
      if (outcome === "unmeasured") return [[outcome, id]];
      const lost = checks.filter(({ change }) => change === "lost");
      return outcome === "regression" && !intended ? lost.map(({ label }) => [outcome, id, label]) : [];
    }),
    // By the rule, which outlasts the tasks that were written for it.
    ...rowsWith(report.behaviour, "regression").map(({ file, rule }) => ["rule", file, rule]),
    // These two count even where a regression blocks first, and the grounds name only that.
    ...(rules.untested === "block" ? report.coverage : []).flatMap(({ skill, file, key, gap }) =>
      gap ? [["untested", skill, file, key]] : [],
    ),
    ...(rules.costlier === "block" && (report.usage?.tokens.rose || report.usage?.steps.rose) ? [["costlier"]] : []),
  ];
  return [...new Set(findings.map((finding) => digest(finding).slice(0, 10)))];
}

/**
 * Every workflow of a repository writes as the same bot, and one of them may repeat a stranger's words. So the state
 * only points at the `accept` comment, which must still be there, from someone who may still write.
 */
export async function verifiedAcceptance(
  job: Job,
  stored: (AcceptanceScope & { comment: number }) | undefined,
  comments: readonly Comment[],
): Promise<Acceptance | undefined> {
  const comment = comments.find(({ id }) => id === stored?.comment);
  if (!stored || !comment) return undefined;
  const command = parseCommand(job.gate, comment.body);
  if (command?.verb !== "accept" || !(await job.github.canWrite(comment.author))) return undefined;
  return { ...stored, by: comment.author, reason: command.argument, url: comment.url };
}
