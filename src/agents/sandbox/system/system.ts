import { execFile } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { digest } from "../../../digest.ts";
import { InputError, messageOf } from "../../../errors.ts";
import type { Environment } from "../../../models/providers/provider.ts";
import type { AgentConfig } from "../../agent.ts";
import { isWritable, NoSystemSandbox, type Sandbox, type Workspace } from "../sandbox.ts";
import { fillOnce } from "./disk.ts";
import { readOnly } from "./host.ts";
import { type EpisodeFolders, SandboxMachine, TOOLS } from "./machine.ts";
import { limitTime, type ProcessResult } from "./process.ts";

const MOST_SETUP_MINUTES = 20;

const INSTALL = "apt-get install -y -q --no-install-recommends bubblewrap";
/** The image's package lists may be stale. Only Ubuntu 24.04 and later have the setting, which `-e` allows for. */
const PREPARE = `{ ${INSTALL} || { apt-get update -q && ${INSTALL}; }; } && sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0`;

// The file tools run inside too, so that a link can lead only to what the agent could read anyway.
const READ = '[ -f "$1" ] && cat -- "$1" && { [ ! -x "$1" ] || echo executable >&2; }';
const WRITE = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"';

/** A machine that is known to start, with the config's `setup` installed. */
export async function openMachine(config: AgentConfig, stateFolder: string, env: Environment): Promise<SandboxMachine> {
  const state = resolve(stateFolder);
  const secret = [process.cwd(), dirname(state), env.GITHUB_WORKSPACE ?? state];
  const options = { env, megabytes: config.sandboxMegabytes, secret, withProxy: config.agent !== "built-in" };
  const machine = await SandboxMachine.start(options).catch(async (error: unknown) => {
    if (!(error instanceof NoSystemSandbox) || !mayPrepare(env)) throw error;
    await prepareRunner(env);
    return SandboxMachine.start(options);
  });
  try {
    if (config.setup) await installTools(machine, config.setup, state);
    return machine;
  } catch (error) {
    await machine.close();
    throw error;
  }
}

/** The Action asks for it, and gets it only where GitHub throws the runner away after the job. */
const mayPrepare = (env: Environment): boolean =>
  env.REGRESSION_TAX_PREPARE_SANDBOX === "1" && env.RUNNER_ENVIRONMENT === "github-hosted" && env.RUNNER_OS === "Linux";

/** Installs bubblewrap and allows user namespaces. */
async function prepareRunner({ PATH }: Environment): Promise<void> {
  await promisify(execFile)("sudo", ["-n", "sh", "-c", PREPARE], { env: { PATH } }).catch((error) => {
    throw new NoSystemSandbox(
      `The sandbox could not be prepared. Run this job on ubuntu-latest, outside a container. (${messageOf(error)})`,
    );
  });
}

/**
 * Runs the config's `setup` once for each wording, and shows what it installed to every later command. It is the one
 * thing that gets the host's network, so it gets no library and no key.
 */
async function installTools(machine: SandboxMachine, script: string, stateFolder: string): Promise<void> {
  const folder = join(stateFolder, "tools", digest(script));
  await fillOnce(folder, async (draft) => {
    // The script is base's, and installers unpack gigabytes in /tmp.
    const episode = machine.open({}, Number.POSITIVE_INFINITY);
    try {
      const { exitCode, stdout, stderr } = await episode.run({
        argv: ["bash", "-e", "-o", "pipefail", "-c", script],
        // Unlike pip, Node would not trust an authority that the host has added.
        env: { npm_config_prefix: TOOLS, NODE_EXTRA_CA_CERTS: "/etc/ssl/certs/ca-certificates.crt" },
        mounts: ["--bind", draft, TOOLS, ...readOnly(["/etc/resolv.conf", "/etc/hosts"])],
        network: "host",
        signal: AbortSignal.timeout(MOST_SETUP_MINUTES * 60_000),
      });
      if (exitCode !== 0) throw new Error(`it exits with ${exitCode}\n${`${stdout}${stderr}`.trim().slice(-2000)}`);
    } catch (error) {
      throw new InputError(`Mend the config's "setup", which failed: ${messageOf(error)}`);
    } finally {
      episode.close();
    }
  });
  machine.show(folder, TOOLS);
}

/** Real programs, and no network. */
export function systemSandbox(machine: SandboxMachine, commandSeconds: number): Sandbox {
  return {
    kind: "system",
    open: async (files, library, seconds = commandSeconds) =>
      workspaceIn(machine.open({ workspace: files, library: library.files }), seconds),
    close: () => machine.close(),
  };
}

export function workspaceIn(episode: EpisodeFolders, seconds: number): Workspace {
  async function run(argv: string[], input?: string): Promise<ProcessResult> {
    const work = new AbortController();
    const timer = limitTime(work, seconds);
    return episode.run({ argv, input, signal: work.signal }).finally(() => clearTimeout(timer));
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
    takeOpened: episode.takeOpened,
    async close() {
      try {
        return episode.workspace();
      } finally {
        episode.close();
      }
    },
  };
}
