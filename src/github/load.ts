import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { auditComparison } from "../commands/audit/comparison.ts";
import { type CheckSource, checkComparison } from "../commands/check/comparison.ts";
import type { Comparison } from "../compare/comparison.ts";
import { projectWith } from "../compare/project.ts";
import { readConfig } from "../config/read.ts";
import { InputError } from "../errors.ts";
import { gitText } from "../git/command.ts";
import { openCommit } from "../git/revision.ts";
import { NoTasksError } from "../tasks/read.ts";
import { changeDigest } from "./acceptance.ts";
import type { PullRequest } from "./api.ts";
import type { Job, JobTarget, QueueTarget } from "./job.ts";

/**
 * Gives a repository that holds these commits, `depth` deep. A full clone in the workspace serves as it is. Otherwise
 * they go to a bare repository, so that none of a fork's files is ever on disk as a file.
 */
export async function repositoryWith(job: Job, commits: readonly string[], depth = 1): Promise<string> {
  if (await isFullCloneWith(job.workspace, commits)) return job.workspace;
  const root = join(job.stateFolder, "commits.git");
  mkdirSync(root, { recursive: true });
  await gitText(root, ["init", "--bare", "--quiet"]);
  const { url, token } = job.remote;
  // Through the environment, where neither a process list nor git's error messages show it.
  const index = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env = {
    GIT_TERMINAL_PROMPT: "0",
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: `http.${url}.extraheader`,
    [`GIT_CONFIG_VALUE_${index}`]: `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`,
  };
  await gitText(root, ["fetch", "--quiet", "--no-tags", "--no-auto-gc", `--depth=${depth}`, "--", url, ...commits], {
    env,
  });
  return root;
}

/** A partial clone would fetch each file as it is read, with credentials that it may no longer have. */
async function isFullCloneWith(folder: string, commits: readonly string[]): Promise<boolean> {
  const ask = (...args: string[]): Promise<string> => gitText(folder, args).catch(() => "");
  if ((await ask("rev-parse", "--is-shallow-repository")) !== "false") return false;
  if (await ask("config", "--get-regexp", "^remote\\..*\\.promisor$")) return false;
  return (await ask("rev-parse", ...commits.map((commit) => `${commit}^{commit}`))) !== "";
}

export interface LoadedChange {
  comparison: Comparison;
  /** What an acceptance is tied to. */
  change: string;
}

/** Fetches the target's commits, and reads what is to be compared. */
export async function loadTarget(job: Job, target: JobTarget): Promise<LoadedChange> {
  const { configFile } = job.gate;
  if (target.kind === "branch") {
    const root = await repositoryWith(job, [target.commit]);
    const comparison = await auditComparison({ root, revision: target.commit, configFile });
    if (comparison.tasks.some(({ checks }) => checks.some(({ aboutLoading }) => !aboutLoading)))
      return { comparison, change: "" };
    throw new NoTasksError("The tasks only ask which skill is loaded, so they give no gain for a badge to show.");
  }
  const source = await (target.kind === "queue" ? fetchQueued(job, target) : fetchPull(job, target.pull));
  const comparison = await checkComparison({ ...source, configFile });
  const head = comparison.unseen.length > 0 ? await openCommit(source.root, source.head) : undefined;
  return { comparison, change: changeDigest(comparison, head) };
}

type Fetched = CheckSource & { head: string };

async function fetchPull(job: Job, { base, head, fork }: PullRequest): Promise<Fetched> {
  // The event's own base commit can be old, and the rules must be today's.
  const { tip, depth } = await job.github.distance(base, head);
  const root = await repositoryWith(job, [tip, head], depth);
  if (fork) await refuseForksRules(root, tip, job.gate.configFile);
  return { root, base: tip, head, fromFork: fork };
}

async function fetchQueued(job: Job, { base, head, pull }: QueueTarget): Promise<Fetched> {
  // An unknown author is a stranger.
  return { root: await repositoryWith(job, [base, head]), base, head, isOnBase: true, fromFork: pull?.fork ?? true };
}

/** Where base has no usable config, head's would be used, and would choose the agent, the model and the budget. */
async function refuseForksRules(root: string, base: string, configFile: string): Promise<void> {
  try {
    const revision = await openCommit(root, base);
    await projectWith(await readConfig(revision, configFile), revision, configFile);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `A fork cannot supply ${configFile}, and the base branch has no usable one. Add it from a branch of this repository. (${error.message})`,
    );
  }
}
