import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { messageOf, Unmeasured } from "../../../errors.ts";
import { type Files, textFile } from "../../../files.ts";
import type { Library } from "../../../library/library.ts";
import { isWritable, ranTooLong, type Sandbox, unstaged, WORKSPACE, type Workspace } from "../sandbox.ts";
import type { VirtualDisk } from "./files.ts";
import type { ShellReply, ShellRequest, ShellResult } from "./worker.ts";

/** Files in memory, an emulated shell and a Python in WebAssembly: no set-up, no other programs and no network. */
export function virtualSandbox(commandSeconds: number): Sandbox {
  const pool = new ShellPool();
  return {
    kind: "virtual",
    open: async (files, library, seconds = commandSeconds) => workspace(pool, files, library, seconds),
    close: () => pool.close(),
  };
}

function workspace(pool: ShellPool, inputs: Files, library: Library, seconds: number): Workspace {
  let disk: VirtualDisk = {
    files: new Map([...inputs].map(([path, file]) => [`${WORKSPACE}/${path}`, file])),
    folders: [],
  };
  const opened: string[] = [];
  return {
    read: async (path) => library.files.get(unstaged(path) ?? "") ?? disk.files.get(path),
    async write(path, text) {
      const clashes = (other: string): boolean => path.startsWith(`${other}/`) || other.startsWith(`${path}/`);
      if (!isWritable(path) || disk.folders.includes(path) || [...disk.files.keys()].some(clashes)) return false;
      disk.files.set(path, textFile(text, disk.files.get(path)?.executable));
      return true;
    },
    async run(command) {
      const { output, exitCode, ...after } = await pool.run(command, disk, library, seconds);
      disk = after.disk;
      opened.push(...after.opened);
      return { output, exitCode };
    },
    takeOpened: () => opened.splice(0),
    async close() {
      const inside = [...disk.files].filter(([path]) => path.startsWith(`${WORKSPACE}/`));
      return new Map(inside.map(([path, file]) => [path.slice(WORKSPACE.length + 1), file]));
    },
  };
}

/** Shells in threads of their own, since a busy loop can only be ended from outside. */
class ShellPool {
  readonly #queue = new PQueue({ concurrency: Math.max(1, Math.min(4, availableParallelism() - 1)) });
  readonly #idle: Worker[] = [];

  async run(command: string, disk: VirtualDisk, { id, files }: Library, seconds: number): Promise<ShellResult> {
    const reply = await this.#queue.add(async () => {
      const worker = this.#idle.pop() ?? startWorker();
      const limit = new AbortController();
      const timer = setTimeout(() => limit.abort(), seconds * 1000);
      const ask = async (library: ShellRequest["library"]): Promise<ShellReply> => {
        worker.postMessage({ command, disk, library, seconds } satisfies ShellRequest);
        return (await once(worker, "message", { signal: limit.signal }))[0];
      };
      try {
        let answer = await ask({ id });
        while (answer === "send the library") answer = await ask({ id, files });
        this.#idle.push(worker);
        return answer;
      } catch (error) {
        await worker.terminate();
        if (limit.signal.aborted) return "out of time";
        throw new Unmeasured(`The sandbox's shell stopped: ${messageOf(error)}`);
      } finally {
        clearTimeout(timer);
      }
    });
    if (reply === "out of time") throw ranTooLong(seconds);
    return reply;
  }

  async close(): Promise<void> {
    await this.#queue.onIdle();
    await Promise.all(this.#idle.splice(0).map((worker) => worker.terminate()));
  }
}

function startWorker(): Worker {
  const options = { env: { TZ: "UTC" }, execArgv: [], resourceLimits: { maxOldGenerationSizeMb: 1024 } };
  const worker = new Worker(new URL("./shell-worker.js", import.meta.url), options);
  worker.unref();
  return worker;
}
