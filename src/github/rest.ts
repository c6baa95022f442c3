import { retry } from "@octokit/plugin-retry";
import { type ThrottlingOptions, throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import * as z from "zod";
import { clipped } from "../words.ts";
import type { Comment, GitHub, PullRequest } from "./api.ts";

const MOST_ANNOTATIONS = 50;
const MOST_DESCRIPTION = 140;

// Events and the REST API give these two in the same form.

export const pullRequestSchema = z
  .object({
    number: z.int(),
    state: z.string(),
    head: z.object({ sha: z.string(), repo: z.object({ id: z.int() }).nullable() }),
    base: z.object({ ref: z.string(), repo: z.object({ id: z.int() }) }),
  })
  .transform(
    ({ number, state, head, base }): PullRequest => ({
      number,
      open: state === "open",
      head: head.sha,
      base: base.ref,
      // A deleted fork has no repository.
      fork: head.repo?.id !== base.repo.id,
    }),
  );

export const commentSchema = z
  .object({
    id: z.int(),
    user: z.object({ login: z.string() }).nullable(),
    body: z.string().nullish(),
    html_url: z.string(),
    created_at: z.string(),
  })
  .transform(
    ({ id, user, body, html_url, created_at }): Comment => ({
      id,
      author: user?.login ?? "",
      body: body ?? "",
      url: html_url,
      created: Date.parse(created_at),
    }),
  );

export interface Repository {
  owner: string;
  repo: string;
}

export function connect(repository: Repository, connection: GitHubConnection): GitHub {
  const { rest, paginate } = openClient(connection);
  const { owner, repo } = repository;
  const here = { owner, repo };
  const pages = { ...here, per_page: 100 };
  return {
    pullRequest: async (pull_number) => pullRequestSchema.parse((await rest.pulls.get({ ...here, pull_number })).data),

    async openPullRequestsFrom(user, branch) {
      const { data } = await rest.pulls.list({ ...pages, state: "open", head: `${user}:${branch}` });
      return pullRequestSchema.array().parse(data);
    },

    latestPullRequest: async () =>
      (await rest.pulls.list({ ...here, state: "all" })).data.find(({ locked }) => !locked)?.number,

    async mergedAs(commit_sha) {
      const { data } = await rest.repos.listPullRequestsAssociatedWithCommit({ ...here, commit_sha });
      return pullRequestSchema.optional().parse(data.find(({ merged_at }) => merged_at));
    },

    async distance(branch, commit) {
      const basehead = `${branch}...${commit}`;
      const { data } = await rest.repos.compareCommitsWithBasehead({ ...here, basehead, per_page: 1 });
      return { tip: data.base_commit.sha, depth: Math.max(data.ahead_by, data.behind_by) + 1 };
    },

    canWrite: (username) =>
      rest.repos
        .getCollaboratorPermissionLevel({ ...here, username })
        .then(({ data }) => ["admin", "write"].includes(data.permission), when([404], false)),

    comments: async (issue_number) =>
      commentSchema.array().parse(await paginate(rest.issues.listComments, { ...pages, issue_number })),

    addComment: async (issue_number, body) =>
      commentSchema.parse((await rest.issues.createComment({ ...here, issue_number, body })).data),

    editComment: async (comment_id, body) =>
      commentSchema.parse((await rest.issues.updateComment({ ...here, comment_id, body })).data),

    async deleteComment(comment_id) {
      await rest.issues.deleteComment({ ...here, comment_id });
    },

    async acknowledge(comment_id) {
      await rest.reactions.createForIssueComment({ ...here, comment_id, content: "eyes" });
    },

    async lineComments(pull_number) {
      const comments = await paginate(rest.pulls.listReviewComments, { ...pages, pull_number });
      return comments.filter(({ line }) => line).map(({ user, body }) => ({ author: user?.login ?? "", body }));
    },

    async review(pull, body, lineComments) {
      const comments = lineComments.map(({ file, firstLine, lastLine, body }) => ({
        path: file,
        body,
        line: lastLine,
        side: "RIGHT",
        ...(firstLine < lastLine && { start_line: firstLine, start_side: "RIGHT" }),
      }));
      const on = { ...here, pull_number: pull.number, commit_id: pull.head };
      await rest.pulls.createReview({ ...on, event: "COMMENT", body, comments });
    },

    async status(ref, context) {
      const newestFirst = await paginate(rest.repos.listCommitStatusesForRef, { ...pages, ref });
      const status = newestFirst.find((found) => found.context === context);
      return status && { state: status.state, url: status.target_url ?? undefined };
    },

    async setStatus(sha, { context, state, description, url }) {
      // A description may hold no character outside the basic plane.
      const short = clipped(description.replace(/[\u{10000}-\u{10ffff}\s]+/gu, " "), MOST_DESCRIPTION);
      await rest.repos.createCommitStatus({ ...here, sha, context, state, description: short, target_url: url });
    },

    async annotate(head_sha, { name, title, annotations: all }) {
      const annotations = all.slice(0, MOST_ANNOTATIONS).map(({ level, file, line, title, message }) => ({
        path: file,
        start_line: line,
        end_line: line,
        annotation_level: level,
        title,
        message,
      }));
      const output = {
        title,
        summary: "The commit status has the verdict. This check only points at lines.",
        annotations,
      };
      await rest.checks.create({ ...here, name, head_sha, status: "completed", conclusion: "neutral", output });
    },

    async artifacts(name) {
      const { data } = await rest.actions.listArtifactsForRepo({ ...pages, name });
      return data.artifacts
        .filter(({ expired }) => !expired)
        .sort((a, b) => b.id - a.id)
        .flatMap(({ id, workflow_run: run }) => {
          if (!run?.id || !run.repository_id) return [];
          return { id, run: { id: run.id, fork: run.head_repository_id !== run.repository_id, commit: run.head_sha } };
        });
    },

    eventOf: async (run_id) => (await rest.actions.getWorkflowRun({ ...here, run_id })).data.event,

    branchTip: (branch) =>
      rest.repos
        .getBranch({ ...here, branch })
        .then(({ data: { commit } }) => ({ commit: commit.sha, tree: commit.commit.tree.sha }), when([404], undefined)),

    readFile: (ref, path) =>
      rest.repos
        .getContent({ ...here, ref, path })
        .then(
          ({ data }) => Buffer.from("content" in data ? data.content : "", "base64").toString(),
          when([404], undefined),
        ),

    async commitFiles(branch, { parent, message, files }) {
      const entries = Object.entries(files).map(
        ([path, content]) => ({ path, content, mode: "100644", type: "blob" }) as const,
      );
      const tree = await rest.git.createTree({ ...here, base_tree: parent?.tree, tree: entries });
      const parents = parent ? [parent.commit] : [];
      const { sha } = (await rest.git.createCommit({ ...here, message, tree: tree.data.sha, parents })).data;
      const moved: Promise<unknown> = parent
        ? rest.git.updateRef({ ...here, ref: `heads/${branch}`, sha, force: false })
        : rest.git.createRef({ ...here, ref: `refs/heads/${branch}`, sha });
      return moved.then(() => true, when([409, 422], false));
    },
  };
}

const MOST_RETRIES = 3;
/** A longer wait would hold a runner for a result that the job summary can carry. */
const LONGEST_WAIT_SECONDS = 600;

export interface GitHubConnection {
  apiUrl: string;
  token: string;
  warn(message: string): void;
}

/** The plugin pauses up to three seconds between writes, for bulk jobs. A run makes a handful, and 80 a minute may pass. */
const UNPACED = { key: () => ({ schedule: async () => {} }) } as unknown as ThrottlingOptions["write"];

/** Retries server errors, and waits out rate limits. */
export function openClient({ apiUrl, token, warn }: GitHubConnection): Octokit {
  const onLimit = (seconds: number, _request: unknown, _client: unknown, retries: number): boolean => {
    const waits = retries < MOST_RETRIES && seconds <= LONGEST_WAIT_SECONDS;
    if (waits) warn(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
    return waits;
  };
  const silent = (): void => {};
  return new (Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl: apiUrl.replace(/\/+$/, ""),
    userAgent: "regression-tax",
    // Callers say what a failed request means, and some failures are answers.
    log: { debug: silent, info: silent, warn, error: silent },
    retry: { retries: MOST_RETRIES, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle: { onRateLimit: onLimit, onSecondaryRateLimit: onLimit, write: UNPACED, notifications: UNPACED },
  });
}

/** For `catch`: makes a refusal with one of these statuses an answer. */
export const when =
  <T>(statuses: readonly number[], answer: T) =>
  (error: { status?: number }): T => {
    if (statuses.includes(error.status ?? 0)) return answer;
    throw error;
  };
