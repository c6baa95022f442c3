import type { Comparison } from "../compare/comparison.ts";
import type { CompareOptions } from "../compare/run.ts";
import { InputError, messageOf } from "../errors.ts";
import type { Report } from "../report/schema.ts";
import type { GitHub, PullRequest } from "./api.ts";
import type { GateIdentity } from "./gate.ts";

export interface PullTarget {
  kind: "pull";
  pull: PullRequest;
  /** False for a fork's commit that no maintainer has named. It gets the free checks only. */
  mayPay: boolean;
  /** The job belongs to the default branch and not to the pull request, as a command's does. */
  onDefaultBranch?: boolean;
}

export interface QueueTarget {
  kind: "queue";
  base: string;
  head: string;
  /** The one that was queued, if it can be told. */
  pull?: PullRequest;
}

export interface BranchTarget {
  kind: "branch";
  commit: string;
  isDefault: boolean;
}

/** What a run measures. */
export type JobTarget = PullTarget | QueueTarget | BranchTarget;

export type Listeners = Pick<CompareOptions, "onProgress" | "onVerdict">;

/** One run of one gate, in Actions or in another CI system. */
export interface Job {
  github: GitHub;
  gate: GateIdentity;
  /** The login that the token writes as. No other author's comment holds state. */
  bot: string;
  reportOnly: boolean;
  started: number;
  runUrl?: string;
  /** Until the comment first shows progress. 0 for never. */
  progressSeconds: number;
  /** Whether a workflow answers commands in comments. */
  hearsCommands: boolean;
  remote: { url: string; token: string };
  /** May hold a clone. It is never written to. */
  workspace: string;
  /** Outside the workspace, so that no pull request can have put anything there. */
  stateFolder: string;
  warn(message: string): void;
  /** Runs the episodes, with whatever tapes this system can bring. */
  measure(target: JobTarget, comparison: Comparison, listeners: Listeners): Promise<Report>;
  /** Writes the report's files. Gives their address, if they have one. */
  keep(target: JobTarget, report: Report): Promise<string | undefined>;
}

interface Operation {
  what: string;
  /** The permission that it takes. */
  needs?: string;
}

export function refusalOf({ what, needs }: Operation, cause: unknown): InputError {
  const denied = needs && /not accessible/i.test(messageOf(cause));
  const hint = denied
    ? ` The token needs "${needs}". A run that a fork started can only read, whatever the workflow says.`
    : "";
  return new InputError(`Could not ${what} (${messageOf(cause)}).${hint}`, { cause });
}

/** For what the verdict does not depend on: a failure is a warning. */
export async function attempt<T>(
  job: Pick<Job, "warn">,
  operation: Operation,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    job.warn(refusalOf(operation, error).message);
    return undefined;
  }
}
