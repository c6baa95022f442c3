import { posix } from "node:path";
// The browser build has no code that could reach the host's files or start a program.
import { type IFileSystem, InMemoryFs, MountableFs } from "just-bash/browser";
import type { Files, StoredFile } from "../../../files.ts";
import { FILE_TIME, isWritable, knowingOwnPath, LIBRARY, MOST_WORKSPACE_BYTES } from "../sandbox.ts";

/** What lasts from one command to the next. The shell's thread keeps none of it, so it can be ended at any time. */
export interface VirtualDisk {
  files: Map<string, StoredFile>;
  folders: string[];
}

const PROGRAM_FOLDERS = ["/bin", "/usr/bin"];
const WRITES = [
  "writeFile",
  "appendFile",
  "mkdir",
  "createExclusive",
  "rm",
  "cp",
  "mv",
  "chmod",
  "symlink",
  "link",
  "utimes",
];

export function fileSystem(files: Files, prefix = ""): InMemoryFs {
  const fs = new InMemoryFs({}, { maxTotalBytes: prefix ? undefined : MOST_WORKSPACE_BYTES });
  for (const [path, { bytes, executable }] of files) {
    fs.writeFileSync(prefix + path, bytes, undefined, { mode: executable ? 0o755 : 0o644, mtime: FILE_TIME });
  }
  return fs;
}

/** One copy serves every episode, so none may change it. */
export function shared(fs: InMemoryFs, name: string): InMemoryFs {
  const refuse = (): Promise<never> => Promise.reject(new Error(`EROFS: ${name} is read-only`));
  return Object.assign(fs, Object.fromEntries(WRITES.map((write) => [write, refuse])));
}

/** Each new shell writes a stub for every program, which would take most of a command's time. They are kept instead. */
export class ShellFs extends MountableFs {
  static readonly #programs = shared(new InMemoryFs(), "the programs' folder");
  static readonly #written = new Set<string>();
  /** The files that were read. */
  readonly opened = new Set<string>();

  constructor(base: InMemoryFs, library: InMemoryFs) {
    const programs = PROGRAM_FOLDERS.map((mountPoint) => ({ mountPoint, filesystem: ShellFs.#programs }));
    super({ base, mounts: [{ mountPoint: LIBRARY, filesystem: library }, ...programs] });
  }

  override writeFileSync(path: string, content: string | Uint8Array): void {
    if (ShellFs.#written.has(path)) return;
    if (PROGRAM_FOLDERS.includes(posix.dirname(path))) ShellFs.#written.add(path);
    super.writeFileSync(path, content);
  }

  override readFileBuffer(path: string): Promise<Uint8Array> {
    this.opened.add(path);
    return super.readFileBuffer(path);
  }

  /** Only a skill's scripts, since the agent's own files must be graded as they are. */
  override async readFile(...file: Parameters<MountableFs["readFile"]>): Promise<string> {
    const text = await super.readFile(...file);
    this.opened.add(file[0]);
    const isScript = file[0].startsWith(`${LIBRARY}/`) && (text.startsWith("#!") || file[0].endsWith(".sh"));
    return isScript ? knowingOwnPath(text, '$( (return 0 2>/dev/null) || echo "$0")') : text;
  }
}

export async function save(fs: IFileSystem): Promise<VirtualDisk> {
  const disk: VirtualDisk = { files: new Map(), folders: [] };
  for (const path of fs.getAllPaths().filter(isWritable).sort()) {
    const stats = await fs.stat(path).catch(() => undefined);
    if (stats?.isDirectory) disk.folders.push(path);
    else if (stats)
      disk.files.set(path, { bytes: await fs.readFileBuffer(path), executable: (stats.mode & 0o100) > 0 });
  }
  return disk;
}
