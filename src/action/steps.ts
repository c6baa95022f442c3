import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getIDToken, info, saveState, warning } from "@actions/core";
import { context } from "@actions/github";
import { InputError } from "../errors.ts";
import { defaultBranchOf, type WorkflowEvent } from "../github/events.ts";
import { gateOf } from "../github/gate.ts";
import type { JobTarget } from "../github/job.ts";
import { connect } from "../github/rest.ts";
import { type ActionsJob, actionsJob, cleanUp, serve } from "../github/serve.ts";
import { supplyIdentityTokens } from "../models/providers/identity.ts";
import { inert } from "../report/plain.ts";
import { finish } from "./finish.ts";
import { type ActionInputs, readInputs } from "./inputs.ts";

const noteUnfinished = (target: JobTarget | null): void => saveState("unfinished", JSON.stringify(target));

export async function mainStep(): Promise<void> {
  // Lets a run that needs real programs install the sandbox, on a runner that GitHub throws away.
  process.env.REGRESSION_TAX_PREPARE_SANDBOX = "1";
  if (process.env.ACTIONS_ID_TOKEN_REQUEST_URL) supplyIdentityTokens(getIDToken);
  const inputs = readInputs();
  const { job, event } = setUp(inputs);
  rmSync(job.stateFolder, { recursive: true, force: true });
  if (inputs.doctor) return (await import("./doctor.ts")).doctorStep(job, event.commit);
  const run = await serve(job, event);
  noteUnfinished(null);
  if ("why" in run) info(inert(run.why));
  else await finish(job, run);
}

/** The runner allows five minutes for this after a cancellation. */
export async function postStep(unfinished: string): Promise<void> {
  await cleanUp(setUp(readInputs()).job, JSON.parse(unfinished));
}

const warn = (message: string): void => warning(inert(message));

/** The job and its event, from the runner's environment. */
function setUp(inputs: ActionInputs): { job: ActionsJob; event: WorkflowEvent } {
  const { repo: repository, serverUrl, apiUrl, runId } = context;
  const event = { name: context.eventName, payload: context.payload, ref: context.ref, commit: context.sha };
  if (inputs["badge-branch"] === defaultBranchOf(event)) {
    throw new InputError('The input "badge-branch" is the default branch. Name one of its own, such as "badges".');
  }
  const gate = gateOf(inputs.config, inputs.name);
  const token = inputs["github-token"];
  const home = `${serverUrl}/${repository.owner}/${repository.repo}`;
  // Outside the checkout, where a pull request could bring a tape. The path is fixed, since it is part of a cache's key.
  const stateFolder = join(process.env.RUNNER_TEMP ?? tmpdir(), gate.slug);
  const job = actionsJob({
    github: connect(repository, { apiUrl, token, warn }),
    repository,
    token,
    runId,
    gate,
    bot: inputs["bot-login"],
    reportOnly: inputs["report-only"],
    progressSeconds: inputs["progress-seconds"],
    badgeBranch: inputs["badge-branch"],
    shard: inputs.shard,
    shards: inputs.shards,
    hearsCommands: true,
    started: Date.now(),
    runUrl: `${home}/actions/runs/${runId}`,
    remote: { url: `${home}.git`, token },
    workspace: process.env.GITHUB_WORKSPACE ?? process.cwd(),
    stateFolder,
    out: join(stateFolder, "report"),
    warn,
    onStart: noteUnfinished,
  });
  return { job, event };
}
