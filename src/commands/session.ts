import { join, relative, resolve, sep } from "node:path";
import type { RunnerOptions } from "../episodes/runner.ts";
import { repositoryRoot } from "../git/command.ts";
import { paintFor } from "../report/plain.ts";
import type { Report } from "../report/schema.ts";
import { renderTerminal } from "../report/terminal.ts";
import { removeReport, writeReport } from "../report/write.ts";
import { prepareStateFolder, STATE_FOLDER } from "../state.ts";
import { explainInterruption, progressBar } from "./progress.ts";

export const EXIT = { pass: 0, block: 1, inconclusive: 3 } as const;

export interface CommonOptions {
  config?: string;
  out?: string;
}

/** Where a command works. */
export interface CommandPaths {
  root: string;
  /** From the root, when the user named one. */
  configFile?: string;
  stateFolder: string;
  out: string;
}

export async function placeOf({ config, out }: CommonOptions): Promise<CommandPaths> {
  const root = await repositoryRoot(process.cwd());
  const stateFolder = join(root, STATE_FOLDER);
  return {
    root,
    configFile: config && fromRoot(root, config),
    stateFolder,
    out: resolve(out ?? join(stateFolder, "report")),
  };
}

/** First removes the last run's report, which CI would take for this run's if this one fails or is killed. */
export async function placeForReport(options: CommonOptions): Promise<CommandPaths> {
  // Even finding the repository can fail.
  if (options.out) removeReport(options.out);
  const place = await placeOf(options);
  if (!options.out) removeReport(place.out);
  return place;
}

/** A path from the command line as git names it. */
export const fromRoot = (root: string, path: string): string =>
  relative(root, resolve(path)).split(sep).join("/") || ".";

export async function withProgress<T>(
  options: RunnerOptions,
  work: (options: RunnerOptions) => Promise<T>,
): Promise<T> {
  // V8 would grow its space for new objects to 128 MiB, which makes a run no quicker. An API user's process is left alone.
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--semi-space-growth-factor=1");
  // It would also let the garbage of long episodes reach four times what is in use.
  setFlagsFromString("--heap-growing-percent=30");
  const bar = progressBar(process.stderr);
  prepareStateFolder(options.stateFolder);
  const release = explainInterruption(bar.clear);
  try {
    return await work({ ...options, onProgress: bar.update });
  } finally {
    release();
    bar.clear();
  }
}

export function showReport(report: Report, out: string): void {
  const names = writeReport(report, out);
  process.stdout.write(renderTerminal(report, paintFor(process.stdout)));
  showWritten(out, names);
}

export function showWritten(out: string, names: readonly string[]): void {
  console.log(`\nWritten to ${relative(process.cwd(), out) || "."}: ${names.join(", ")}`);
}
