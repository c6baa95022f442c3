import { auditComparison } from "../commands/audit/comparison.ts";
import { checkComparison } from "../commands/check/comparison.ts";
import type { Comparison } from "../compare/comparison.ts";
import { projectWith } from "../compare/project.ts";
import { readConfig } from "../config/read.ts";
import { InputError } from "../errors.ts";
import { openCommit } from "../git/revision.ts";
import { NoTasksError } from "../tasks/read.ts";
import { repositoryWith } from "./commits.ts";
import type { Job, Target } from "./job.ts";

/** Fetches the target's commits, and reads what is to be compared. */
export async function prepare(job: Job, target: Target): Promise<Comparison> {
  const { configFile } = job.gate;
  if (target.kind === "branch") {
    const root = await repositoryWith(job, [target.commit]);
    const audit = await auditComparison({ root, revision: target.commit, configFile });
    if (audit.tasks.length > 0) return audit;
    throw new NoTasksError("The tasks only ask which skill is loaded, so they cannot be run with no skills.");
  }
  if (target.kind === "queue") {
    const { base, head } = target;
    return checkComparison({ root: await repositoryWith(job, [base, head]), base, head, configFile, isOnBase: true });
  }
  const { base, head, fork } = target.pull;
  // The event's own base commit can be old, and the rules must be today's.
  const { tip, depth } = await job.github.distance(base, head);
  const root = await repositoryWith(job, [tip, head], depth);
  if (fork) await refuseForksRules(root, tip, configFile);
  return checkComparison({ root, base: tip, head, configFile });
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
