import { posix } from "node:path";
import { InputError, Unmeasured } from "../../errors.ts";
import type { Files, StoredFile } from "../../files.ts";
import type { Library } from "../../library/library.ts";

/** The same on every machine, since paths reach the model's requests. */
export const WORKSPACE = "/workspace";
export const LIBRARY = "/library";

/** Where the agent sees a path of the library. */
export const staged = (path: string): string => posix.join(LIBRARY, path);
export const HOME = "/home/agent";

export const MOST_WORKSPACE_BYTES = 128 * 2 ** 20;
/** `ls -l` prints it, and that reaches a request. */
export const FILE_TIME = new Date("2020-01-01T12:00:00Z");

export const isWritable = (path: string): boolean => path.startsWith(`${WORKSPACE}/`) || path.startsWith("/tmp/");

/** The path from the library's root, if the agent's absolute `path` lies there. */
export const unstaged = (path: string): string | undefined =>
  path.startsWith(`${LIBRARY}/`) ? path.slice(LIBRARY.length + 1) : undefined;

/** As one word of a shell command. */
export const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

const OWN_PATH = /(?<!['\\])\$(?:\{BASH_SOURCE(?:\[0\])?\}|BASH_SOURCE\b)/g;

/** The emulated shell leaves `BASH_SOURCE` empty, so that a script would not find its folder or call its `main`. */
export const knowingOwnPath = (code: string, path = "$0"): string =>
  code.replace(OWN_PATH, () => `\${BASH_SOURCE[0]:-${path}}`);

/** A task that does this in every trial on base cannot be measured at all, which is no fault of the change. */
export const ranTooLong = (seconds: number): Unmeasured =>
  new Unmeasured(`A command ran for over ${seconds} s (limits.commandSeconds).`, "lasting");

/** This machine cannot run the system sandbox, and the message says what it would take. */
export class NoSystemSandbox extends InputError {}

export interface CommandResult {
  /** Standard output, then standard error. */
  output: string;
  exitCode: number;
}

/** One episode's files. Paths are absolute, as the agent sees them. */
export interface Workspace {
  read(path: string): Promise<StoredFile | undefined>;
  /** False where the agent may not write. */
  write(path: string, text: string): Promise<boolean>;
  /** Throws `Unmeasured` past the time limit. */
  run(command: string): Promise<CommandResult>;
  /** The library's files that programs have opened since this was last asked, as far as the sandbox can tell. */
  takeOpened(): string[];
  /** Ends the workspace, and gives its files by their paths inside it. */
  close(): Promise<Files>;
}

export interface Sandbox {
  kind: "virtual" | "system";
  /** A fresh workspace with `files`, and the library beside it, read-only. `commandSeconds` replaces the config's. */
  open(files: Files, library: Library, commandSeconds?: number): Promise<Workspace>;
  close(): Promise<void>;
}
