import * as z from "zod";
import { type Acceptance, scopeSchema, verifiedAcceptance } from "./acceptance.ts";
import type { Comment } from "./api.ts";
import { type CommentParts, renderBody, reportIn } from "./comment.ts";
import type { GateIdentity } from "./gate.ts";
import { attempt, type Job } from "./job.ts";
import { summarySchema } from "./summary.ts";

const postedSchema = summarySchema.extend({
  head: z.string(),
  /** The base branch. */
  base: z.string(),
  /** Orders the runs on one commit. */
  started: z.number(),
  /** Since when the comment has shown these findings. */
  shown: z.number(),
});

const stateSchema = z.object({
  version: z.literal(1),
  result: postedSchema.optional(),
  /** Who accepted and why is read from their own comment each time, and never stored. */
  acceptance: scopeSchema.extend({ comment: z.int() }).optional(),
});

export type PostedSummary = z.output<typeof postedSchema>;
/** What the gate's comment holds out of sight, for later runs. */
export type CommentState = z.output<typeof stateSchema>;

export const NO_STATE: CommentState = { version: 1 };

/** A pull request's conversation as one gate sees it. */
export interface CommentThread {
  pull: number;
  /** The gate's one comment. */
  ours?: Comment;
  /** Made by runs that each found none. */
  duplicates: Comment[];
  comments: Comment[];
  state: CommentState;
  report: string;
  acceptance?: Acceptance;
}

export const isByBot = (job: Job, { author }: Pick<Comment, "author">): boolean =>
  author.toLowerCase() === job.bot.toLowerCase();

export async function readThread(job: Job, pull: number): Promise<CommentThread> {
  const comments = await job.github.comments(pull);
  const [ours, ...duplicates] = comments.filter(
    (comment) => isByBot(job, comment) && comment.body.startsWith(markerOf(job.gate)),
  );
  const state = ours ? readState(job.gate, ours.body) : NO_STATE;
  const acceptance = await verifiedAcceptance(job, state.acceptance, comments);
  return { pull, ours, duplicates, comments, state, report: reportIn(ours?.body ?? ""), acceptance };
}

export async function writeThread(
  job: Job,
  thread: CommentThread,
  state: CommentState,
  parts: CommentParts,
): Promise<Comment> {
  const body = `${writeState(job.gate, state)}\n\n${renderBody(job, parts)}`;
  for (const { id } of thread.duplicates)
    await attempt(job, { what: "delete a duplicate comment" }, () => job.github.deleteComment(id));
  if (thread.ours) return job.github.editComment(thread.ours.id, body);
  const comment = await job.github.addComment(thread.pull, body);
  if (!isByBot(job, comment)) {
    job.warn(
      `The token writes as ${comment.author}, not as ${job.bot}, so later runs will not trust this comment. Set bot-login to ${comment.author}.`,
    );
  }
  return comment;
}

/** The comment's first characters. Anywhere else they are only a quotation. */
const markerOf = ({ context }: GateIdentity): string => `<!-- ${context} state:`;

export const writeState = (gate: GateIdentity, state: CommentState): string =>
  `${markerOf(gate)}${Buffer.from(JSON.stringify(state)).toString("base64")} -->`;

/** A damaged state, or one from a later release, is no state: it grants nothing, and the next run replaces it. */
export function readState(gate: GateIdentity, body: string): CommentState {
  const encoded = body.slice(markerOf(gate).length, body.indexOf(" -->"));
  try {
    return stateSchema.parse(JSON.parse(Buffer.from(encoded, "base64").toString()));
  } catch {
    return NO_STATE;
  }
}
