import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, Unmeasured } from "../../../errors.ts";
import type { Files, StoredFile } from "../../../files.ts";
import { foldersAbove } from "../../../paths.ts";
import { FILE_TIME, MOST_WORKSPACE_BYTES } from "../sandbox.ts";

/** Targets, as the sandbox sees them, by the path of the link. */
export type SymbolicLinks = ReadonlyMap<string, string>;

/** Only for a folder that no sandbox has had yet, since this would follow its links. */
export function writeFiles(root: string, files: Files, links: SymbolicLinks = new Map()): void {
  // A link's target means another place on the host, so nothing may be made through it.
  const outermost = [...links].filter(([path]) => !foldersAbove(path).some((folder) => links.has(folder)));
  const paths = [...files.keys(), ...outermost.map(([path]) => path)];
  const folders = new Set([".", ...paths.flatMap(foldersAbove)]);
  for (const folder of folders) mkdirSync(join(root, folder), { recursive: true });
  for (const [path, { bytes, executable }] of files) {
    writeFileSync(join(root, path), bytes, { mode: executable ? 0o755 : 0o644 });
  }
  for (const [path, target] of outermost) symlinkSync(target, join(root, path));
  for (const path of [...paths, ...folders]) fixTime(join(root, path));
}

export const fixTime = (path: string): void => lutimesSync(path, FILE_TIME, FILE_TIME);

/** The plain files under `root`. A link could point at any file of the host, so none is followed. */
export function readFiles(root: string): Files {
  const files = new Map<string, StoredFile>();
  let bytes = 0;
  function visit(path: string): void {
    const stats = lstatSync(join(root, path));
    if (stats.isDirectory()) for (const name of readdirSync(join(root, path)).sort()) visit(join(path, name));
    if (!stats.isFile()) return;
    bytes += stats.size;
    if (bytes > MOST_WORKSPACE_BYTES) throw new Error(`it holds over ${MOST_WORKSPACE_BYTES / 2 ** 20} MiB`);
    files.set(path, { bytes: readFileSync(join(root, path)), executable: (stats.mode & 0o100) > 0 });
  }
  try {
    visit(".");
    return files;
  } catch (error) {
    throw new Unmeasured(`The workspace cannot be read: ${messageOf(error).replaceAll(root, "")}`);
  }
}

/** Measures `folder` each second until `stop`, and aborts `signal` once it holds too much. */
export function watchDisk(folder: string, mostGiB: number): { signal: AbortSignal; stop(): void } {
  const full = new AbortController();
  let timer: NodeJS.Timeout | undefined = setTimeout(() => {
    // It fails where a file goes while it is counting, and still gives the total.
    execFile("du", ["-sk", folder], { env: {} }, (_, total) => {
      if (Number.parseInt(total, 10) > mostGiB * 2 ** 20) {
        full.abort(new Unmeasured(`The sandbox held over ${mostGiB} GiB of files.`));
      } else timer?.refresh();
    });
  }, 1000).unref();
  return {
    signal: full.signal,
    stop() {
      clearTimeout(timer);
      timer = undefined;
    },
  };
}

export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  // Some programs, such as Go, leave folders that not even their owner may write to.
  await remove().catch(() => promisify(execFile)("chmod", ["-R", "u+rwX", folder]).then(remove));
}

export interface ScratchFolder {
  path: string;
  remove(): Promise<void>;
}

/** Waits for its input to close, which the kernel sees to however this process ends. A sandbox may still be dying. */
const REMOVE_AT_EXIT = 'read -r _; rm -rf -- "$0" || { sleep 2; chmod -R u+rwX -- "$0"; rm -rf -- "$0"; }';

/** A new folder that does not outlast this process, even one that is killed. */
export function scratchFolder(prefix: string): ScratchFolder {
  const path = mkdtempSync(prefix);
  const remover = spawn("/bin/sh", ["-c", REMOVE_AT_EXIT, path], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = once(remover, "exit");
  remover.unref();
  return {
    path,
    async remove() {
      remover.ref();
      remover.stdin.destroy();
      await ended;
    },
  };
}

/** Fills `folder` unless it exists. It appears whole or not at all, whatever kills the run or runs beside it. */
export async function fillOnce(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return;
  mkdirSync(dirname(folder), { recursive: true });
  const draft = scratchFolder(`${folder}-draft-`);
  try {
    await fill(draft.path);
    if (!existsSync(folder)) renameSync(draft.path, folder);
  } finally {
    await draft.remove();
  }
}
