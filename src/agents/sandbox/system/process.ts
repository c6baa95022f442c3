import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { Unmeasured } from "../../../errors.ts";
import { sum } from "../../../lists.ts";
import { clipped } from "../../../words.ts";
import { ranTooLong } from "../sandbox.ts";

const MOST_OUTPUT_BYTES = 16 * 2 ** 20;
const MOST_PROCESSES = 512;
const WATCH_MILLISECONDS = 200;

/** Where bubblewrap is to write its status. */
export const STATUS_DESCRIPTOR = 3;

/**
 * Bubblewrap dies with its parent only once it has started, and can hang for ever if the parent goes sooner. So its
 * parent is a shell, which ends its whole group when bubblewrap exits, or a second after this process has gone.
 */
const PARENT_SHELL = `(read -r _ <&${STATUS_DESCRIPTOR}; command -p sleep 1; kill -9 0) & "$@"; kill -9 0`;

interface Launch {
  /** A command line that ends in bubblewrap. */
  argv: readonly string[];
  env: Record<string, string>;
  input?: string;
  megabytes: number;
  /** Ends every process, and the run throws its reason. */
  signal: AbortSignal;
  /** The same, for a limit that outlasts one command. */
  diskFull: AbortSignal;
}

export interface ProcessResult {
  stdout: Buffer;
  stderr: string;
  exitCode: number;
}

/** Runs one sandbox within its limits. When this settles, every process that it held is gone. */
export async function supervise({
  argv,
  env,
  input = "",
  megabytes,
  signal,
  diskFull,
}: Launch): Promise<ProcessResult> {
  signal.throwIfAborted();
  diskFull.throwIfAborted();
  const child = spawn("/bin/sh", ["-c", PARENT_SHELL, "sh", ...argv], {
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const status = child.stdio[STATUS_DESCRIPTOR] as Readable;
  const first = firstProcess(status);
  // The kernel ends the others with the first, and bubblewrap exits only after that.
  const end = (): Promise<void> => first.then((pid) => kill(child, pid));
  let excess: Unmeasured | undefined;
  const watch = setInterval(async () => {
    excess ??= diskFull.reason ?? excessOf(await first, megabytes);
    if (excess) await end();
  }, WATCH_MILLISECONDS);
  signal.addEventListener("abort", end);
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(input);
  try {
    const [stdout, errors, report] = await Promise.all([
      collect(child.stdout, end),
      collect(child.stderr, end),
      collect(status, end),
      once(child, "close"),
    ]);
    signal.throwIfAborted();
    if (excess) throw excess;
    const stderr = errors.toString();
    const [, exitCode] = /"exit-code": *(\d+)/.exec(report.toString()) ?? [];
    if (!exitCode) throw new Unmeasured(`The sandbox did not start: ${clipped(stderr.trim(), 200)}`);
    return { stdout, stderr, exitCode: Number(exitCode) };
  } finally {
    clearInterval(watch);
    signal.removeEventListener("abort", end);
  }
}

function firstProcess(status: Readable): Promise<number | undefined> {
  return new Promise((resolve) => {
    let report = "";
    status.on("close", () => resolve(undefined));
    status.on("data", (chunk: Buffer) => {
      report += chunk;
      const [, pid] = /"child-pid": *(\d+)\D/.exec(report) ?? [];
      if (pid) resolve(Number(pid));
    });
  });
}

function kill(child: ChildProcess, pid?: number): void {
  try {
    if (pid && child.exitCode === null && child.signalCode === null) process.kill(pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

async function collect(stream: Readable, onTooMuch: () => void): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MOST_OUTPUT_BYTES) onTooMuch();
    else chunks.push(chunk);
  });
  await once(stream, "close");
  return Buffer.concat(chunks);
}

/** Measured, since a limit on address space stops runtimes that only reserve it, and counts each process alone. */
function excessOf(pid: number | undefined, megabytes: number): Unmeasured | undefined {
  const folder = `/proc/${pid}/root/proc`;
  // Until bubblewrap has changed the root, this is the host's list.
  if (attempt(() => statSync(folder).dev) === statSync("/proc").dev) return undefined;
  const processes = (attempt(() => readdirSync(folder)) ?? []).filter((name) => /^\d+$/.test(name));
  if (processes.length > MOST_PROCESSES) return new Unmeasured(`The sandbox held over ${MOST_PROCESSES} processes.`);
  const statuses = processes.map((name) => attempt(() => readFileSync(`${folder}/${name}/status`, "utf8"))).join("");
  const kilobytes = sum([...statuses.matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm)].map(([, size]) => Number(size)));
  if (kilobytes <= megabytes * 1024) return undefined;
  return new Unmeasured(`The sandbox used over ${megabytes} MB of memory (sandboxMegabytes).`);
}

/** A process can end between being listed and being read. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Stops `work` as unmeasured when its time is up. Clear the timer that this gives when the work ends. */
export const limitTime = (work: AbortController, seconds: number): NodeJS.Timeout =>
  setTimeout(() => work.abort(ranTooLong(seconds)), seconds * 1000);
