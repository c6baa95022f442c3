import { InputError } from "../errors.ts";
import { explainTask } from "../report/explain.ts";
import { code, codeBlock, table, text } from "../report/markdown.ts";
import { legible } from "../report/plain.ts";
import type { Report } from "../report/schema.ts";
import { shortRevision } from "../report/wording/figures.ts";
import { clipped, counted } from "../words.ts";
import { MOST_FINDINGS } from "./acceptance.ts";
import type { Comment, PullRequest } from "./api.ts";
import { UNTIL } from "./comment.ts";
import type { SettledRun } from "./evaluate.ts";
import type { CommentEvent } from "./events.ts";
import { type BotCommand, type GateIdentity, parseCommand, usage } from "./gate.ts";
import type { Job, PullTarget } from "./job.ts";
import { postStatus, statusOf } from "./status.ts";
import { readThread, writeThread } from "./thread.ts";

/** A character can take three bytes, or add one to each of the fences. */
const MOST_EXPLANATION = 15_000;
const MOST_PATCH_BYTES = 60_000;

const HELP = {
  run: "Tests the pull request again. For a fork, add the full hash of the commit that you read.",
  "explain <task>": "Shows what the agent did on that task, before and after the change.",
  "accept <reason>": `Lets a blocked change merge. That ${UNTIL}.`,
  keep: "Answers with a patch that adds the useful model-written tasks to the repository.",
  help: "Shows this table.",
};

export interface BotRequest extends BotCommand {
  comment: Comment;
  pull: PullRequest;
}

export interface RefusedCommand {
  refusal: string;
}

/** Undefined for a comment that is no command to this gate. */
export async function requestIn(
  job: Job,
  { comment, pullNumber }: CommentEvent,
): Promise<BotRequest | RefusedCommand | undefined> {
  const command = parseCommand(job.gate, comment.body);
  if (!command) return undefined;
  if (!(await job.github.canWrite(comment.author)))
    return { refusal: "Only people with write access can give commands. Please ask a maintainer." };
  return { ...command, comment, pull: await job.github.pullRequest(pullNumber) };
}

/** A fork's author can make two commits that share a short hash, so only a full one names what was read. */
export function approve(job: Job, { argument, pull }: BotRequest): PullTarget | RefusedCommand {
  if (!pull.open) return { refusal: "This pull request is closed, so nothing was run." };
  const named = argument.replaceAll("`", "").toLowerCase();
  if (pull.fork ? named === pull.head : pull.head.startsWith(named)) {
    return { kind: "pull", pull, mayPay: true, onDefaultBranch: true };
  }
  const why = pull.head.startsWith(named)
    ? "A run on a fork needs the full hash of the commit that you read."
    : `${code(argument)} is not this pull request's latest commit.`;
  return {
    refusal: `${why} Nothing was run. Read the latest commit, then comment ${usage(job.gate, `run ${pull.head}`)}.`,
  };
}

/** The answer to any command but `run`. */
export async function answer(
  job: Job,
  request: BotRequest,
  lastReport: () => Promise<Report | undefined>,
): Promise<string> {
  const { gate } = job;
  const { verb, argument } = request;
  async function fromReport(words: (report: Report) => string | Promise<string>): Promise<string> {
    const report = await lastReport();
    return report
      ? words(report)
      : `There is no report for the latest commit. If a run is under way, wait for it. Otherwise comment ${usage(gate, "run")}.`;
  }
  switch (verb) {
    case "accept":
      return accept(job, request);
    case "explain":
      if (!argument) return `Name a task: ${usage(gate, "explain <task>")}.`;
      return fromReport((report) => explain(report, argument.replace(/^`|`$/g, "")));
    case "keep":
      return fromReport(keep);
    default:
      return (verb === "help" ? "" : `There is no command ${code(verb)}.\n\n`) + helpText(gate);
  }
}

export const answerToRun = ({ pull }: PullTarget, { status }: SettledRun): string =>
  `Finished on ${code(shortRevision(pull.head))}. ${text(status.description)}.`;

/** Always begins with our own words, so that no reply can pass for the gate's comment. */
export async function reply(job: Job, { comment, pullNumber }: CommentEvent, words: string): Promise<void> {
  const library = job.gate.name && ` for ${code(job.gate.name)}`;
  await job.github.addComment(pullNumber, `[To ${code(comment.author)}](${comment.url})${library}:\n\n${words}`);
}

const helpText = (gate: GateIdentity): string =>
  table([["Command", "What it does"], ...Object.entries(HELP).map(([words, does]) => [usage(gate, words), does])]);

async function accept(job: Job, { argument: reason, comment, pull }: BotRequest): Promise<string> {
  if (!reason) return `Nothing was accepted. Say why: ${usage(job.gate, "accept <reason>")}.`;
  const thread = await readThread(job, pull.number);
  // A job that is run again has the comment as it was.
  if (!thread.comments.some(({ id, body }) => id === comment.id && body === comment.body)) {
    return "Nothing was accepted, because that comment has been edited or deleted.";
  }
  const summary = thread.state.result;
  if (summary?.head !== pull.head || summary.base !== pull.base) {
    return "Nothing was accepted, because the latest commit has no result yet. Wait for it, and read it first.";
  }
  if (summary.verdict === "pass") return "There is nothing to accept: this change is not blocked.";
  if (summary.verdict !== "block") {
    return `Nothing was accepted, because the last run gave no verdict. Fix what stopped it, then comment ${usage(job.gate, "run")}.`;
  }
  if (!summary.acceptable) {
    return summary.findings.length < MOST_FINDINGS
      ? "Nothing was accepted. A file that agents can no longer load must be fixed or deleted."
      : `Nothing was accepted, because over ${MOST_FINDINGS} things stand against this change. Split it into smaller pull requests.`;
  }
  if (comment.created < Math.floor(summary.shown / 1000) * 1000) {
    return "Nothing was accepted, because the result changed after you wrote. Read it, and accept again.";
  }
  const scope = { change: summary.change, findings: summary.findings };
  const acceptance = { ...scope, by: comment.author, reason, url: comment.url };
  const state = { ...thread.state, acceptance: { ...scope, comment: comment.id } };
  const { url } = await writeThread(job, thread, state, { markdown: thread.report, summary, acceptance });
  if (!(await postStatus(job, pull.head, statusOf(job, summary, acceptance), url))) {
    return `Accepted, but GitHub refused to change the status. Comment ${usage(job.gate, "run")} to set it.`;
  }
  return `Accepted [this result](${url}) for ${code(shortRevision(pull.head))}, so the change may merge. That ${UNTIL}.`;
}

function explain(report: Report, task: string): string {
  try {
    return codeBlock(clipped(explainTask(report, task), MOST_EXPLANATION));
  } catch (error) {
    if (error instanceof InputError) return text(error.message, 1000);
    throw error;
  }
}

async function keep(report: Report): Promise<string> {
  const kept = (await import("../commands/keep.ts")).keptTasks(report);
  if (!kept)
    return "There is nothing to keep: the last run has no model-written task that the agent passes only with the skill.";
  const tasks = counted(kept.count, "model-written task");
  const block = codeBlock(kept.patch, "diff");
  if (Buffer.byteLength(block) > MOST_PATCH_BYTES || legible(kept.patch) !== kept.patch) {
    return `The patch with ${tasks} cannot be shown in a comment. Download the report's folder from the job's artifacts, and run ${code("regression-tax keep --out FOLDER")}.`;
  }
  return [
    `This patch adds ${tasks}, which later pull requests must then pass. Read it first: the model knew only what the skill says.`,
    `Save it as ${code("keep.patch")}, run ${code("git apply --index keep.patch")} and commit. If the config has ${code("tasks:")}, that must name the new file.`,
    block,
  ].join("\n\n");
}
