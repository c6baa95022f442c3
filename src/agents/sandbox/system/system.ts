import { dirname, resolve } from "node:path";
import type { Environment } from "../../../models/providers/provider.ts";
import type { AgentConfig } from "../../agent.ts";
import type { Sandbox, Workspace } from "../sandbox.ts";
import { isWritable } from "../shell-messages.ts";
import { limitTime } from "./clock.ts";
import { Machine, type Room } from "./machine.ts";
import type { Finished } from "./process.ts";
import { installTools } from "./tools.ts";

// The file tools run inside too, so that a link can lead only to what the agent could read anyway.
const READ = '[ -f "$1" ] && cat -- "$1" && { [ ! -x "$1" ] || echo executable >&2; }';
const WRITE = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"';

/** A machine that is known to start, with the config's `setup` installed. */
export async function openMachine(config: AgentConfig, stateFolder: string, env: Environment): Promise<Machine> {
  const state = resolve(stateFolder);
  const secret = [process.cwd(), dirname(state), env.GITHUB_WORKSPACE ?? state];
  const machine = await Machine.start({ env, megabytes: config.sandboxMegabytes, secret });
  try {
    if (config.setup) await installTools(machine, config.setup, state);
    return machine;
  } catch (error) {
    await machine.close();
    throw error;
  }
}

/** Real programs, and no network. */
export function systemSandbox(machine: Machine, commandSeconds: number): Sandbox {
  return {
    open: async (files, library, seconds = commandSeconds) =>
      workspaceIn(machine.open({ workspace: files, library: library.files }), seconds),
    close: () => machine.close(),
  };
}

export function workspaceIn(room: Room, seconds: number): Workspace {
  async function run(argv: string[], input?: string): Promise<Finished> {
    const work = new AbortController();
    const timer = limitTime(work, seconds);
    return room.run({ argv, input, signal: work.signal }).finally(() => clearTimeout(timer));
  }
  const isUsable = (path: string): boolean => path.length < 4096 && !path.includes("\0");
  return {
    async read(path) {
      if (!isUsable(path)) return undefined;
      const { exitCode, stdout, stderr } = await run(["sh", "-c", READ, "sh", path]);
      return exitCode === 0 ? { bytes: stdout, executable: stderr !== "" } : undefined;
    },
    write: async (path, text) =>
      isUsable(path) && isWritable(path) && (await run(["sh", "-c", WRITE, "sh", path], text)).exitCode === 0,
    async run(command) {
      // As input, since a command can be longer than an argument may be.
      const { stdout, stderr, exitCode } = await run(["bash", "-c", 'eval "$(cat)"'], command);
      return { output: `${stdout}${stderr}`, exitCode };
    },
    async close() {
      try {
        return room.workspace();
      } finally {
        room.close();
      }
    },
  };
}
