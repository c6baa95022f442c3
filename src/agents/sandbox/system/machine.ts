import { mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, messageOf } from "../../../errors.ts";
import { type Files, textFile } from "../../../files.ts";
import type { Environment } from "../../../models/providers/provider.ts";
import { HOME, LIBRARY, unstaged, WORKSPACE } from "../sandbox.ts";
import {
  fixTime,
  readFiles,
  removeFolder,
  type ScratchFolder,
  type SymbolicLinks,
  scratchFolder,
  watchDisk,
  writeFiles,
} from "./disk.ts";
import { cannotStart, extraFolders, findPrograms, type HostPrograms, hostLinks, hostMounts } from "./host.ts";
import { LibraryCopies } from "./library-copies.ts";
import { NetworkPool, type PrivateNetwork } from "./network.ts";
import { type ProcessResult, STATUS_DESCRIPTOR, supervise } from "./process.ts";

/** Where the config's `setup` installs. */
export const TOOLS = "/opt/tools";

const USER = "1000";
const MOST_LOG_BYTES = 2 ** 24;
const MOST_FILE_BYTES = 2 ** 30;
/** The workspace, the home folder and /tmp together. */
const MOST_EPISODE_GIB = 2;
const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"],
  ...["--uid", USER, "--gid", USER, "--hostname", "sandbox", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--new-session", "--as-pid-1", "--json-status-fd", `${STATUS_DESCRIPTOR}`],
];
/** The first process ignores signals and inherits orphans, which a shell copes with and other programs may not. */
const FIRST_PROCESS = ["/bin/sh", "-c", '"$@"; exit', "sh"];

/** Installers would retry for a minute, as when a library starts an MCP server with `npx`. */
const OFFLINE = { npm_config_offline: "true", PIP_RETRIES: "0", UV_OFFLINE: "1" };

/** Holds what every sandbox gets for Python. */
const FOR_PYTHON = "/opt/python";
/** Python loads this at its start. A run that ends in an exception has put nothing to work, and notes nothing. */
const NOTE_OPENED = `import atexit, os, sys
opened = set()
def note(event, arguments):
    if event == "open" and isinstance(arguments[0], str) and not arguments[0].startswith(("/usr/", "/opt/")):
        opened.add(os.path.realpath(arguments[0]))
def save():
    paths = [path + "\\n" for path in list(opened) if path.startswith("${LIBRARY}/")]
    if paths and not hasattr(sys, "last_value"):
        with open("${FOR_PYTHON}/opened", "a", errors="replace") as log:
            log.writelines(paths)
if hasattr(sys, "addaudithook"):
    sys.addaudithook(note)
    atexit.register(save)
`;

const ROOT_FILES: Files = new Map([
  [`${FOR_PYTHON.slice(1)}/sitecustomize.py`, textFile(NOTE_OPENED)],
  [`${FOR_PYTHON.slice(1)}/opened`, textFile("")],
  // Skills say `python`, which Debian does not have.
  [`${FOR_PYTHON.slice(1)}/bin/python`, textFile('#!/bin/sh\npython3 "$@"\n', true)],
  ["etc/passwd", textFile(`agent:x:${USER}:${USER}::${HOME}:/bin/bash\n`)],
  ["etc/group", textFile(`agent:x:${USER}:\n`)],
  ["etc/hosts", textFile("127.0.0.1 localhost sandbox\n")],
]);

export interface MachineOptions {
  env: Environment;
  megabytes: number;
  /** Folders that no sandbox may see, even where they lie among the host's programs. */
  secret: readonly string[];
  /** Whether episodes will have a private network, as an agent CLI's do. */
  withProxy?: boolean;
}

export interface SandboxContents {
  workspace?: Files;
  library?: Files;
  home?: Files;
  homeLinks?: SymbolicLinks;
}

export interface SandboxCommand {
  argv: readonly string[];
  signal: AbortSignal;
  env?: Record<string, string>;
  input?: string;
  /** Further arguments for bubblewrap. */
  mounts?: readonly string[];
  /** By default, none at all. */
  network?: PrivateNetwork | "host";
}

/** One episode's folders. They last from command to command, and processes do not. */
export interface EpisodeFolders {
  run(command: SandboxCommand): Promise<ProcessResult>;
  workspace(): Files;
  /** The library's files that Python has opened since this was last asked. */
  takeOpened(): string[];
  /** Arguments that take away the right to write to the workspace. */
  readOnlyWorkspace: string[];
  close(): void;
}

/** Runs real programs under bubblewrap, where they see the host's programs and none of its other files. */
export class SandboxMachine {
  readonly networks: NetworkPool;
  readonly #programs: HostPrograms;
  readonly #megabytes: number;
  readonly #scratch: ScratchFolder;
  /** Every sandbox's `/`. Bubblewrap's own would bear the time of its start, which `ls -la` shows as that of `..`. */
  readonly #root: string;
  readonly #libraries: LibraryCopies;
  readonly #mounts: string[];
  readonly #env: Record<string, string>;
  readonly #removals = new Set<Promise<void>>();
  #episodes = 0;

  /** Refuses with the fix where no sandbox can start. */
  static async start(options: MachineOptions): Promise<SandboxMachine> {
    const machine = new SandboxMachine(options);
    try {
      const episode = machine.open({});
      // A host may allow a sandbox and refuse one inside a private network, so this goes an episode's way.
      const network = options.withProxy ? await machine.networks.take((socket) => socket.destroy()) : undefined;
      const { exitCode, stderr } = await episode
        .run({ argv: ["bash", "-c", "true"], network, signal: AbortSignal.timeout(60_000) })
        .finally(() => {
          network?.release();
          episode.close();
        });
      if (exitCode !== 0) throw new Error(stderr);
      fixTime(machine.#root);
      return machine;
    } catch (error) {
      await machine.close();
      if (error instanceof InputError) throw error;
      throw cannotStart(messageOf(error).replace(/^The sandbox did not start: /, ""));
    }
  }

  private constructor({ env, megabytes, secret }: MachineOptions) {
    this.#programs = findPrograms(env);
    const extra = extraFolders(env);
    this.#megabytes = megabytes;
    this.#scratch = scratchFolder(join(tmpdir(), "regression-tax-"));
    const { path } = this.#scratch;
    this.#libraries = new LibraryCopies(path, (folder) => this.#discard(folder));
    this.networks = new NetworkPool(this.#programs);
    this.#root = join(path, "root");
    writeFiles(this.#root, ROOT_FILES, hostLinks());
    this.#mounts = hostMounts(extra, [...secret, homedir(), path]);
    this.#env = {
      HOME,
      TOOLS,
      USER: "agent",
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      PATH: [
        ...[TOOLS, ...extra, "/usr/local", "/usr"].map((folder) => `${folder}/bin`),
        "/bin",
        `${FOR_PYTHON}/bin`,
      ].join(":"),
      NODE_PATH: `${TOOLS}/lib/node_modules`,
      // Otherwise the order of a set, which programs print, changes from run to run.
      PYTHONHASHSEED: "0",
      PYTHONPATH: FOR_PYTHON,
    };
  }

  /** Shows a folder of the host to every later command, read-only. */
  show(folder: string, at: string): void {
    this.#mounts.push("--ro-bind", folder, at);
  }

  open(
    { workspace = new Map(), library = new Map(), home = new Map(), homeLinks }: SandboxContents,
    mostGiB = MOST_EPISODE_GIB,
  ): EpisodeFolders {
    const folder = join(this.#scratch.path, `episode-${this.#episodes++}`);
    const own = { workspace: join(folder, "workspace"), home: join(folder, "home"), tmp: join(folder, "tmp") };
    writeFiles(own.workspace, workspace);
    writeFiles(own.home, home, homeLinks);
    mkdirSync(own.tmp);
    const log = join(folder, "opened");
    writeFileSync(log, "");
    const copy = this.#libraries.borrow(library);
    const folders = [
      ...["--bind", own.workspace, WORKSPACE, "--bind", own.home, HOME, "--ro-bind", copy.folder, LIBRARY],
      ...["--bind", own.tmp, "/tmp", "--bind", own.tmp, "/dev/shm", "--bind", log, `${FOR_PYTHON}/opened`],
    ];
    const disk = watchDisk(folder, mostGiB);
    return {
      run: (command) => this.#run(folders, disk.signal, command),
      workspace: () => readFiles(own.workspace),
      takeOpened() {
        // Any program may have written here, or taken away the right to read it.
        const { size, mode } = statSync(log);
        if (size === 0 || size > MOST_LOG_BYTES || (mode & 0o600) !== 0o600) return [];
        const paths = readFileSync(log, "utf8").split("\n");
        truncateSync(log);
        return paths.flatMap((path) => unstaged(path) ?? []);
      },
      readOnlyWorkspace: ["--remount-ro", WORKSPACE],
      close: () => {
        disk.stop();
        copy.giveBack();
        this.#discard(folder);
      },
    };
  }

  async close(): Promise<void> {
    this.networks.close();
    await Promise.all(this.#removals);
    await this.#scratch.remove();
  }

  #run(
    folders: readonly string[],
    diskFull: AbortSignal,
    { argv, env, mounts = [], network, ...rest }: SandboxCommand,
  ): Promise<ProcessResult> {
    const { bwrap, prlimit } = this.#programs;
    return supervise({
      ...rest,
      diskFull,
      megabytes: this.#megabytes,
      env: { ...this.#env, ...(network !== "host" && OFFLINE), ...env },
      argv: [
        ...(typeof network === "object" ? network.prefix : []),
        ...[prlimit, `--fsize=${MOST_FILE_BYTES}`, "--core=0", bwrap, ...ISOLATION],
        ...(network ? [] : ["--unshare-net"]),
        ...["--bind", this.#root, "/", "--proc", "/proc", "--dev", "/dev"],
        ...[...folders, ...this.#mounts, ...mounts],
        // The first is shared. The second is in memory, where files would escape the limit.
        ...["--remount-ro", "/", "--remount-ro", "/dev"],
        ...["--chdir", WORKSPACE, ...FIRST_PROCESS, ...argv],
      ],
    });
  }

  /** In the background, since no episode needs to wait for it. What fails here is tried again at the close. */
  #discard(folder: string): void {
    const removal: Promise<void> = removeFolder(folder)
      .catch(() => {})
      .finally(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }
}
