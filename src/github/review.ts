import { ownFilesOf } from "../compare/comparison.ts";
import { linesOf } from "../diagnosis/parts.ts";
import { digest } from "../digest.ts";
import type { Files } from "../files.ts";
import { rowsWith } from "../report/behaviour.ts";
import { codeBlock } from "../report/markdown.ts";
import { legible } from "../report/plain.ts";
import type { Fix } from "../report/schema.ts";
import { causeGroups, fixLine, idsOf, meaningOf, mechanismsOf, offeredFixes } from "../report/wording/causes.ts";
import { clipped, counted, figure, listed } from "../words.ts";
import type { Annotation, LineComment, PullRequest } from "./api.ts";
import type { SettledRun } from "./evaluate.ts";
import { PRODUCT } from "./gate.ts";
import { attempt, type Job, type PullTarget } from "./job.ts";
import { isByBot } from "./thread.ts";

// What the gate puts on the diff's lines: annotations, and tested fixes as suggestions.

const MOST_SUGGESTIONS = 10;
const MOST_CHARACTERS = 15_000;

export async function markLines(job: Job, { pull, onDefaultBranch }: PullTarget, run: SettledRun): Promise<void> {
  const { report, comparison, acceptance, summary } = run;
  if (!report || !comparison) return;
  if (!acceptance) {
    const fixes = offeredFixes(report).map(({ fix }) => fix);
    await attempt(job, { what: "suggest the fixes", needs: "pull-requests: write" }, () =>
      suggestFixes(job, pull, suggestionsOf(fixes, ownFilesOf(comparison))),
    );
  }
  // The log's own annotations reach the diff only when the job runs on the pull request's commit.
  const annotations = annotationsOf(run);
  if (onDefaultBranch && annotations.length > 0) {
    await attempt(job, { what: "annotate the diff", needs: "checks: write" }, () =>
      job.github.annotate(pull.head, { name: `${job.gate.context} lines`, title: summary.headline, annotations }),
    );
  }
}

/** Most pressing first, since GitHub shows only so many. */
export function annotationsOf({ report, status }: SettledRun): Annotation[] {
  if (report?.command !== "check") return [];
  const level = status.state === "failure" ? "failure" : "warning";
  const invalid = report.invalid.map(
    ({ path, line = 1, reason }): Annotation => ({
      level,
      file: path,
      line,
      title: "Agents can no longer load this",
      message: reason,
    }),
  );
  const culprits = causeGroups(report).flatMap(({ cause, tasks }): Annotation[] => {
    if (!cause) return [];
    const title = `${mechanismsOf(cause)}: harms ${counted(tasks.length, "task")}`;
    const message = clipped(`Harms ${listed(idsOf(tasks))}: ${meaningOf(cause)}. ${cause.evidence}`, 1000);
    return cause.culprit.map(({ file, line }) => ({ level, file, line, title, message }));
  });
  const lint = [...(report.faults ?? []), ...report.lint].map(
    ({ file, line, rule, message }): Annotation => ({ level: "warning", file, line, title: rule, message }),
  );
  const ignored = rowsWith(report.behaviour, "ignored").map(
    ({ file, line, statement, after }): Annotation => ({
      level: "warning",
      file,
      line,
      title: "The agent ignores this line",
      message: clipped(
        `A model-written check passed only ${figure(after.passed)} of ${after.trials} times: ${statement}`,
        1000,
      ),
    }),
  );
  return [...invalid, ...culprits, ...ignored, ...lint];
}

/** Posts the tested fixes as one review, without those that an earlier run has suggested. */
async function suggestFixes(job: Job, pull: PullRequest, suggestions: readonly LineComment[]): Promise<void> {
  if (suggestions.length === 0) return;
  const known = (await job.github.lineComments(pull.number))
    .filter((comment) => isByBot(job, comment))
    .map(({ body }) => markerIn(body));
  const fresh = suggestions.filter(({ body }) => !known.includes(markerIn(body)));
  if (fresh.length > 0) await job.github.review(pull, "Each of these fixes was tried on the tasks that broke.", fresh);
}

const markerIn = (body: string): string => body.slice(0, body.indexOf("-->"));

/** A fix was tested whole, so it is offered whole or not at all. */
export function suggestionsOf(fixes: readonly Fix[], head: Files): LineComment[] {
  const suggestions: LineComment[] = [];
  for (const fix of fixes) {
    const edits = fix.edits.map((edit) => {
      const lines = linesOf(head.get(edit.file));
      return anchored(withinFile(edit, lines), lines);
    });
    const parts = edits.map((edit) => suggestionOf(fix, edit));
    // A comment shows a control character as another one, and applying it would write that.
    const isExact = edits.every(({ insert }) => insert.every((line) => legible(line) === line));
    const fits = isExact && parts.every(({ body }) => body.length <= MOST_CHARACTERS);
    if (fits && suggestions.length + parts.length <= MOST_SUGGESTIONS) suggestions.push(...parts);
  }
  return suggestions;
}

type Edit = Fix["edits"][number];

/** An edit may count the empty text after the last line end as a line, and GitHub does not. */
function withinFile(edit: Edit, lines: readonly string[]): Edit {
  const start = edit.line - 1;
  if (start + edit.remove.length < lines.length) return edit;
  const whole = (all: readonly string[]): readonly string[] => (all.at(-1) === "" ? all.slice(0, -1) : all);
  const [before, after] = [whole(lines), whole([...lines.slice(0, start), ...edit.insert])];
  const from = Math.min(start, before.length, after.length);
  return { file: edit.file, line: from + 1, remove: before.slice(from), insert: after.slice(from) };
}

/** A suggestion replaces lines, so one that only inserts takes a neighbour with it. */
function anchored(edit: Edit, lines: readonly string[]): Edit {
  if (edit.remove.length > 0) return edit;
  const line = Math.max(1, edit.line - 1);
  const neighbour = lines[line - 1] ?? "";
  const insert = edit.line > 1 ? [neighbour, ...edit.insert] : [...edit.insert, neighbour];
  return { file: edit.file, line, remove: [neighbour], insert };
}

function suggestionOf(fix: Fix, { file, line, remove, insert }: Edit): LineComment {
  const marker = `<!-- ${PRODUCT} fix:${digest(fix.kind, file, remove, insert)} -->`;
  const together = fix.edits.length > 1 ? ` Apply its ${fix.edits.length} parts in one batch.` : "";
  // An empty block deletes the lines, while one with an empty line would leave that line.
  const block = insert.length > 0 ? codeBlock(`${insert.join("\n")}\n`, "suggestion") : "```suggestion\n```";
  const body = `${marker}\n\n${fixLine(fix)}${together}\n\n${block}`;
  return { file, firstLine: line, lastLine: line + remove.length - 1, body };
}
