import { prepareRunnerSandbox } from "../agents/sandbox/system/runner.ts";
import { compare } from "../compare/compare.ts";
import { needsEpisodes } from "../compare/comparison.ts";
import { compareJoined, recordShare, type Shard } from "../compare/shards.ts";
import { writeReport } from "../report/write.ts";
import { NoTasksError } from "../tasks/read.ts";
import { counted } from "../words.ts";
import { answer, answerToRun, approve, reply, requestIn } from "./bot.ts";
import { auditBranch, forWantOfTasks } from "./default-branch.ts";
import type { Outcome } from "./evaluate.ts";
import { type Event, type Nothing, nothing, type Remark, readEvent } from "./events.ts";
import { attempt, type Job, type Target } from "./job.ts";
import { gateQueue } from "./merge-queue.ts";
import { prepare } from "./prepare.ts";
import { gatePullRequest, showStopped } from "./pull-request.ts";
import { endRunning, STOPPED } from "./status.ts";
import { downloadReport, uploadReport } from "./storage/reports.ts";
import { joinShards, restoreShard, saveShard } from "./storage/shards.ts";
import { type Store, Tapes } from "./storage/tapes.ts";

/** A job in Actions, which has caches and artifacts. */
export interface ActionsJob extends Job, Store {
  out: string;
  /** This job runs one share of the tasks, and gives no verdict. */
  shard?: Shard;
  /** This job joins that many shares. */
  shards?: number;
  badgeBranch?: string;
  /** Tells the post step what to hand to `cleanUp` if this process dies. */
  onStart(target: Target): void;
}

export function actionsJob(settings: Omit<ActionsJob, "measure" | "keep">): ActionsJob {
  const { stateFolder, shards, out, runUrl } = settings;
  return {
    ...settings,
    async measure(target, comparison, onProgress) {
      const options = { stateFolder, onProgress };
      if (!needsEpisodes(comparison)) return compare(comparison, options);
      await prepareRunnerSandbox(comparison.config);
      const tapes = new Tapes(settings, target);
      await tapes.restore();
      try {
        if (shards) return await compareJoined(comparison, options, await joinShards(settings, target, shards, tapes));
        return await compare(comparison, options);
      } finally {
        await tapes.save();
      }
    },
    async keep(target, report) {
      writeReport(report, out);
      const id = report.tasks.length > 0 ? await uploadReport(settings, target, out) : undefined;
      return id === undefined ? undefined : `${runUrl}/artifacts/${id}`;
    },
  };
}

/** The way through for the Action. */
export async function serve(job: ActionsJob, event: Event): Promise<Outcome | Nothing> {
  const occasion = await readEvent(event, job.github);
  if (occasion.kind === "nothing") return occasion;
  if (job.shard) return serveShard(job, job.shard, occasion);
  if (occasion.kind === "remark") return serveCommand(job, occasion);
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
export async function cleanUp(job: ActionsJob, target: Target): Promise<void> {
  if (job.shard) return saveShard(job, target, job.shard);
  if (target.kind === "pull") await showStopped(job, target);
  if (target.kind === "queue") await endRunning(job, target.head, STOPPED);
  await new Tapes(job, target).save();
}

async function serveCommand(job: ActionsJob, remark: Remark): Promise<Outcome | Nothing> {
  const say = async (words: string): Promise<Nothing> => {
    await reply(job, remark, words);
    return nothing("The command was answered in the pull request.");
  };
  const request = await requestIn(job, remark);
  if (!request) return nothing("The comment is no command to this gate.");
  if ("refusal" in request) return say(request.refusal);
  if (request.verb !== "run") return say(await answer(job, request, () => downloadReport(job, request.pull)));
  const target = approve(job, request);
  if ("refusal" in target) return say(target.refusal);

  const answering = { what: "answer the command", needs: "pull-requests: write" };
  await attempt(job, answering, () => job.github.acknowledge(remark.comment.id));
  job.onStart(target);
  const outcome = await gatePullRequest(job, target);
  await attempt(job, answering, () => say(answerToRun(target, outcome)));
  return outcome;
}

/** Posts nothing: the job that joins the shards speaks for all of them. */
async function serveShard(job: ActionsJob, shard: Shard, occasion: Target | Remark): Promise<Nothing> {
  const target = occasion.kind === "remark" ? await approvedIn(job, occasion) : occasion;
  if (!target || (target.kind === "pull" && !target.mayPay)) return nothing("No run was approved.");
  const comparison = await prepare(job, target).catch((error) => {
    if (error instanceof NoTasksError) return error;
    throw error;
  });
  if (comparison instanceof NoTasksError) return forWantOfTasks(comparison);
  if (!needsEpisodes(comparison)) return nothing("The verdict needs no model call.");
  await prepareRunnerSandbox(comparison.config);
  await restoreShard(job, target, shard);
  job.onStart(target);
  const bill = await recordShare(comparison, { stateFolder: job.stateFolder }, shard);
  await saveShard(job, target, shard, bill);
  return nothing(`Shard ${shard.index}/${shard.count} paid for ${counted(bill.paidCalls, "model call")}.`);
}

async function approvedIn(job: Job, remark: Remark): Promise<Target | undefined> {
  const request = await requestIn(job, remark);
  const target = request && "verb" in request && request.verb === "run" ? approve(job, request) : undefined;
  return target && "kind" in target ? target : undefined;
}
