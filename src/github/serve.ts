import { compare } from "../compare/compare.ts";
import { needsEpisodes } from "../compare/comparison.ts";
import type { CompareOptions } from "../compare/run.ts";
import { compareJoined, recordShare, type Shard } from "../compare/shards.ts";
import { writeReport } from "../report/write.ts";
import { NoTasksError } from "../tasks/read.ts";
import { counted } from "../words.ts";
import { answer, answerToRun, approve, reply, requestIn } from "./bot.ts";
import { auditBranch, forWantOfTasks } from "./default-branch.ts";
import type { SettledRun } from "./evaluate.ts";
import { type CommentEvent, readEvent, type SkippedEvent, skipped, type WorkflowEvent } from "./events.ts";
import { attempt, type Job, type JobTarget } from "./job.ts";
import { loadTarget } from "./load.ts";
import { gateQueue } from "./merge-queue.ts";
import { gatePullRequest, showStopped } from "./pull-request.ts";
import { endPending, STOPPED } from "./status.ts";
import { downloadReport, uploadReport } from "./storage/reports.ts";
import { joinShards, restoreShard, saveShard } from "./storage/shards.ts";
import { type StorageAccess, Tapes } from "./storage/tapes.ts";

/** A job in Actions, which has caches and artifacts. */
export interface ActionsJob extends Job, StorageAccess {
  out: string;
  /** This job runs one share of the tasks, and gives no verdict. */
  shard?: Shard;
  /** This job joins that many shares. */
  shards?: number;
  badgeBranch?: string;
  /** Tells the post step what to hand to `cleanUp` if this process dies. */
  onStart(target: JobTarget): void;
}

export function actionsJob(settings: Omit<ActionsJob, "measure" | "keep">): ActionsJob {
  const { stateFolder, shards, out, runUrl } = settings;
  return {
    ...settings,
    async measure(target, comparison, { onProgress, onVerdict }) {
      if (!needsEpisodes(comparison)) return compare(comparison, { stateFolder });
      const tapes = new Tapes(settings, target);
      await tapes.restore();
      const options: CompareOptions = {
        stateFolder,
        onProgress,
        onVerdict(report) {
          onVerdict?.(report);
          // The pull request may now go to the merge queue, which must replay the same drafts and trials.
          if (target.kind === "pull" && (shards || report.cost.paidCalls > 0)) tapes.uploadSoFar();
        },
      };
      try {
        if (shards) return await compareJoined(comparison, options, await joinShards(settings, target, shards, tapes));
        return await compare(comparison, options);
      } finally {
        await tapes.save();
      }
    },
    async keep(target, report) {
      writeReport(report, out);
      const ranTasks = report.tasks.length + report.proposed.length + (report.behaviour?.tasks.length ?? 0) > 0;
      const id = ranTasks ? await uploadReport(settings, target, out) : undefined;
      return id === undefined ? undefined : `${runUrl}/artifacts/${id}`;
    },
  };
}

/** The way through for the Action. */
export async function serve(job: ActionsJob, event: WorkflowEvent): Promise<SettledRun | SkippedEvent> {
  const occasion = await readEvent(event, job.github);
  if (occasion.kind === "skipped") return occasion;
  if (job.shard) return serveShard(job, job.shard, occasion);
  if (occasion.kind === "comment") return serveCommand(job, occasion);
  job.onStart(occasion);
  switch (occasion.kind) {
    case "pull":
      return gatePullRequest(job, occasion);
    case "queue":
      return gateQueue(job, occasion);
    case "branch":
      return auditBranch(job, occasion, job.badgeBranch);
  }
}

/** After a run that never ended: leaves no status pending, and keeps the calls that it paid for. */
export async function cleanUp(job: ActionsJob, target: JobTarget): Promise<void> {
  if (job.shard) return saveShard(job, target, job.shard);
  if (target.kind === "pull") await showStopped(job, target);
  if (target.kind === "queue") await endPending(job, target.head, STOPPED);
  await new Tapes(job, target).save();
}

async function serveCommand(job: ActionsJob, event: CommentEvent): Promise<SettledRun | SkippedEvent> {
  const say = async (words: string): Promise<SkippedEvent> => {
    await reply(job, event, words);
    return skipped("The command was answered in the pull request.");
  };
  const request = await requestIn(job, event);
  if (!request) return skipped("The comment is not a command for this library.");
  if ("refusal" in request) return say(request.refusal);
  if (request.verb !== "run") return say(await answer(job, request, () => downloadReport(job, request.pull)));
  const target = approve(job, request);
  if ("refusal" in target) return say(target.refusal);

  const answering = { what: "answer the command", needs: "pull-requests: write" };
  await attempt(job, answering, () => job.github.acknowledge(event.comment.id));
  job.onStart(target);
  const run = await gatePullRequest(job, target);
  await attempt(job, answering, () => say(answerToRun(target, run)));
  return run;
}

/** Posts nothing: the job that joins the shards speaks for all of them. */
async function serveShard(job: ActionsJob, shard: Shard, occasion: JobTarget | CommentEvent): Promise<SkippedEvent> {
  const target = occasion.kind === "comment" ? await approvedIn(job, occasion) : occasion;
  if (!target || (target.kind === "pull" && !target.mayPay))
    return skipped("Nothing was run, because no maintainer has asked for a run on this commit.");
  const loaded = await loadTarget(job, target).catch((error) => {
    if (error instanceof NoTasksError) return error;
    throw error;
  });
  if (loaded instanceof NoTasksError) return forWantOfTasks(loaded);
  const { comparison } = loaded;
  if (!needsEpisodes(comparison))
    return skipped("This shard has nothing to run, because the verdict needs no model call.");
  await restoreShard(job, target, shard);
  job.onStart(target);
  const bill = await recordShare(comparison, { stateFolder: job.stateFolder }, shard);
  await saveShard(job, target, shard, bill);
  return skipped(`Shard ${shard.index}/${shard.count} paid for ${counted(bill.paidCalls, "model call")}.`);
}

async function approvedIn(job: Job, event: CommentEvent): Promise<JobTarget | undefined> {
  const request = await requestIn(job, event);
  const target = request && "verb" in request && request.verb === "run" ? approve(job, request) : undefined;
  return target && "kind" in target ? target : undefined;
}
