import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type CommonOptions, EXIT, placeForReport, showReport, withProgress } from "../commands/session.ts";
import { compare } from "../compare/compare.ts";
import { refuseTrackedTape } from "../compare/project.ts";
import { InputError } from "../errors.ts";
import { openWorkingTree } from "../git/revision.ts";
import { gateOf, PRODUCT } from "../github/gate.ts";
import type { Job } from "../github/job.ts";
import { openPullRequest, type PullRequestAddress } from "../github/other-ci.ts";
import { gatePullRequest } from "../github/pull-request.ts";
import { inert } from "../report/plain.ts";

export interface GitHubCommandOptions extends CommonOptions, PullRequestAddress {
  approve?: string;
  name?: string;
  runUrl?: string;
  reportOnly?: boolean;
}

const PROGRESS_SECONDS = 60;

const warn = (message: string): void => console.error(inert(message));

export async function github(options: GitHubCommandOptions): Promise<number> {
  const token = process.env.GITHUB_TOKEN;
  if (!token) throw new InputError("GITHUB_TOKEN is not set. Set it to a token that can write comments and statuses.");
  const { root, configFile, stateFolder, out } = await placeForReport(options);
  // The tape is read from the checkout, which need not be either of the commits compared.
  refuseTrackedTape(await openWorkingTree(root));
  const gate = gateOf(configFile, options.name);
  const { pull, ...access } = await openPullRequest(options, token, warn);
  const job: Job = {
    ...access,
    gate,
    reportOnly: options.reportOnly ?? false,
    runUrl: options.runUrl,
    started: Date.now(),
    progressSeconds: PROGRESS_SECONDS,
    hearsCommands: false,
    workspace: root,
    stateFolder: mkdtempSync(join(tmpdir(), `${PRODUCT}-`)),
    warn,
    measure: measureWith(stateFolder),
    keep: async (_, report) => void showReport(report, out),
  };
  const mayPay = !pull.fork || options.approve === pull.head;
  const { summary, status, error } = await gatePullRequest(job, { kind: "pull", pull, mayPay }).finally(() =>
    rmSync(job.stateFolder, { recursive: true, force: true }),
  );
  if (error) throw error;
  console.log(inert(`${gate.context}: ${status.description}`));
  if (status.state === "success") return EXIT.pass;
  return summary.verdict === "block" ? EXIT.block : EXIT.inconclusive;
}

/** Progress goes to the log and to the comment. */
function measureWith(stateFolder: string): Job["measure"] {
  return (_, comparison, { onProgress, onVerdict }) =>
    withProgress({ stateFolder }, (options) =>
      compare(comparison, {
        ...options,
        onVerdict,
        onProgress(progress) {
          options.onProgress?.(progress);
          onProgress?.(progress);
        },
      }),
    );
}
