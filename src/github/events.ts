import * as z from "zod";
import { InputError } from "../errors.ts";
import type { Comment, GitHub, PullRequest } from "./api.ts";
import type { JobTarget, PullTarget } from "./job.ts";
import { commentSchema, pullRequestSchema } from "./rest.ts";

export interface WorkflowEvent {
  name: string;
  payload: unknown;
  ref: string;
  commit: string;
}

export interface CommentEvent {
  kind: "comment";
  pullNumber: number;
  comment: Comment;
}

/** A job that gives no verdict. */
export interface SkippedEvent {
  kind: "skipped";
  why: string;
}

export const skipped = (why: string): SkippedEvent => ({ kind: "skipped", why });

type Reader = (event: WorkflowEvent, github: GitHub) => Promise<JobTarget | CommentEvent | SkippedEvent>;

const pullTarget = (pull: PullRequest): PullTarget => ({ kind: "pull", pull, mayPay: !pull.fork });

const pullRequest: Reader = async ({ name, payload }, github) => {
  const { pull_request: sent } = z.object({ pull_request: pullRequestSchema }).parse(payload);
  // A job that waited, or that is run again, has an old event. A token that cannot ask is warned about later.
  const { open, base } = sent.open ? await github.pullRequest(sent.number).catch(() => sent) : sent;
  if (!open) return skipped("The pull request is closed, so nothing was run.");
  return { ...pullTarget({ ...sent, base }), onDefaultBranch: name === "pull_request_target" };
};

const mergeGroup: Reader = async ({ payload }, github) => {
  const group = z.object({ base_sha: z.string(), head_sha: z.string(), head_ref: z.string() });
  const { base_sha, head_sha, head_ref } = z.object({ merge_group: group }).parse(payload).merge_group;
  // The queue's branch is gh-readonly-queue/BASE/pr-NUMBER-COMMIT, and the event names the pull request nowhere else.
  const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(head_ref)?.[1];
  const pull = number ? await github.pullRequest(Number(number)).catch(() => undefined) : undefined;
  return { kind: "queue", base: base_sha, head: head_sha, pull };
};

const issueComment: Reader = async ({ payload }) => {
  const { action, issue, comment, sender } = z
    .object({
      action: z.string(),
      issue: z.object({ number: z.int(), pull_request: z.object({}).nullish() }),
      comment: commentSchema,
      sender: z.object({ type: z.string() }),
    })
    .parse(payload);
  // Someone else can edit a comment, and a bot can be made to repeat one.
  if (action !== "created" || sender.type === "Bot")
    return skipped("Edited comments and bots' comments are not read as commands.");
  if (!issue.pull_request) return skipped("The comment is not on a pull request.");
  return { kind: "comment", pullNumber: issue.number, comment };
};

/** Says on a fork's pull request what its own run could not post. It takes nothing from that run but the commit. */
const workflowRun: Reader = async ({ payload }, github) => {
  const run = z.object({
    event: z.string(),
    head_sha: z.string(),
    head_branch: z.string().nullable(),
    head_repository: z.object({ owner: z.object({ login: z.string() }) }).nullable(),
  });
  const { event, head_sha, head_branch, head_repository } = z.object({ workflow_run: run }).parse(payload).workflow_run;
  const pulls =
    event === "pull_request" && head_repository && head_branch
      ? await github.openPullRequestsFrom(head_repository.owner.login, head_branch)
      : [];
  const pull = pulls.find(({ head, fork }) => fork && head === head_sha);
  return pull
    ? pullTarget(pull)
    : skipped("Nothing to post: that run was not on the latest commit of a pull request from a fork.");
};

const branch: Reader = async (event) => {
  const { name, ref, commit } = event;
  // A schedule runs on the default branch alone, and its payload may name no repository.
  const isDefault = name === "schedule" || ref === `refs/heads/${defaultBranchOf(event)}`;
  if (name === "push" && !isDefault) return skipped("Nothing was run, because this push is not to the default branch.");
  return { kind: "branch", commit, isDefault };
};

const READERS: Record<string, Reader> = {
  pull_request: pullRequest,
  pull_request_target: pullRequest,
  merge_group: mergeGroup,
  issue_comment: issueComment,
  workflow_run: workflowRun,
  push: branch,
  schedule: branch,
  workflow_dispatch: branch,
};

export function readEvent(event: WorkflowEvent, github: GitHub): ReturnType<Reader> {
  const reader = READERS[event.name];
  if (reader) return reader(event, github);
  throw new InputError(`regression-tax cannot run on "${event.name}". Use one of: ${Object.keys(READERS).join(", ")}.`);
}

export function defaultBranchOf({ payload, ref }: WorkflowEvent): string {
  const named = z.object({ repository: z.object({ default_branch: z.string() }) }).safeParse(payload);
  return named.data?.repository.default_branch ?? ref.replace("refs/heads/", "");
}
