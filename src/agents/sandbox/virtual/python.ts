import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { runInNewContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { type Command, defineCommand, type ExecResult, type ResolvedCommandContext } from "just-bash/browser";
import type { Files } from "../../../files.ts";
import { FILE_TIME, isWritable, staged, WORKSPACE } from "../sandbox.ts";
import { save } from "./files.ts";

/** What is used of Emscripten's module. */
interface Interpreter {
  ENV: Record<string, string>;
  callMain(args: string[]): number;
  FS: {
    mkdirTree(path: string): void;
    writeFile(path: string, bytes: Uint8Array): void;
    readFile(path: string): Uint8Array;
    readdir(path: string): string[];
    lstat(path: string): { mode: number };
    isDir(mode: number): boolean;
    isFile(mode: number): boolean;
    chmod(path: string, mode: number): void;
    utime(path: string, accessed: number, modified: number): void;
    chdir(path: string): void;
    open(path: unknown, ...rest: unknown[]): { path: string };
  };
}

/** Node's types leave this out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};

const MOST_OUTPUT_BYTES = 16 * 2 ** 20;

const shipped = (name: string): Buffer => readFileSync(new URL(`./python/${name}`, import.meta.url));

let parts: { create(settings: object): Promise<Interpreter>; code: object; stdlib: Buffer } | undefined;

function load(): NonNullable<typeof parts> {
  // In a context with no `process`, `require` or `WebSocket`, Emscripten's code has no way to the host.
  const globals = { console: { log() {}, error() {} }, performance, crypto, TextDecoder, WebAssembly };
  return {
    create: runInNewContext(`${shipped("python.js")}; createPythonModule`, globals),
    code: new WebAssembly.Module(new Uint8Array(gunzipSync(shipped("python.wasm.gz")))),
    stdlib: shipped("python313.zip"),
  };
}

/** Runs a `.py` file that is called by its path, which the shell would take for a script of its own. */
export const RUN_PYTHON_FILE = "run-python-file";

/**
 * CPython in WebAssembly, with the standard library alone. Each run has a copy of the files, and what it changes is
 * copied back. The emulated shell's own `python3` is of no use here, since it cannot open a path under `/library`.
 */
export function pythonCommands(library: Files, onOpen: (path: string) => void): Command[] {
  const python = (args: string[], context: ResolvedCommandContext): Promise<ExecResult> =>
    runPython(args, context, library, onOpen);
  return [
    defineCommand("python", python),
    defineCommand("python3", python),
    defineCommand(RUN_PYTHON_FILE, async (args, context) => {
      const { fs, cwd } = context;
      const stats = await fs.stat(fs.resolvePath(cwd, args[0] ?? "")).catch(() => undefined);
      if (stats && stats.mode & 0o100) return python(args, context);
      const [reason, exitCode] = stats ? ["Permission denied", 126] : ["No such file or directory", 127];
      return { stdout: "", stderr: `bash: ${args[0]}: ${reason}\n`, exitCode };
    }),
  ];
}

async function runPython(
  args: string[],
  { fs, cwd, stdin, exportedEnv }: ResolvedCommandContext,
  library: Files,
  onOpen: (path: string) => void,
): Promise<ExecResult> {
  parts ??= load();
  const { create, code, stdlib } = parts;
  const input = Buffer.from(`${stdin}`, "latin1").values();
  const [stdout, stderr] = [[] as number[], [] as number[]];
  const into = (bytes: number[]) => (byte: number) => bytes.length < MOST_OUTPUT_BYTES && bytes.push(byte);
  const env = { PYTHONHOME: "/", PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const { FS, callMain } = await create({
    thisProgram: "/usr/bin/python3",
    noInitialRun: true,
    instantiateWasm: (imports: object, done: (instance: object) => void) =>
      done(new WebAssembly.Instance(code, imports)),
    stdin: () => input.next().value ?? null,
    stdout: into(stdout),
    stderr: into(stderr),
    preRun: [({ ENV }: Interpreter) => Object.assign(ENV, exportedEnv, env)],
  });
  function put(path: string, bytes: Uint8Array, mode: number): void {
    FS.mkdirTree(posix.dirname(path));
    FS.writeFile(path, bytes);
    FS.chmod(path, mode);
    FS.utime(path, FILE_TIME.getTime(), FILE_TIME.getTime());
  }
  const before = await save(fs);
  put("/lib/python313.zip", stdlib, 0o444);
  for (const folder of ["/lib/python3.13/lib-dynload", WORKSPACE, cwd, ...before.folders]) FS.mkdirTree(folder);
  for (const [path, { bytes, executable }] of library) put(staged(path), bytes, executable ? 0o555 : 0o444);
  for (const [path, { bytes, executable }] of before.files) put(path, bytes, executable ? 0o755 : 0o644);
  FS.chdir(cwd);
  const { open } = FS;
  FS.open = (...file) => {
    const stream = open(...file);
    onOpen(stream.path);
    return stream;
  };
  const exitCode = callMain([...args]);

  const gone = new Set([...before.files.keys(), ...before.folders]);
  async function copyBack(path: string): Promise<void> {
    const { mode } = FS.lstat(path);
    gone.delete(path);
    if (FS.isDir(mode)) {
      await fs.mkdir(path, { recursive: true });
      for (const name of FS.readdir(path)) if (name !== "." && name !== "..") await copyBack(`${path}/${name}`);
    } else if (FS.isFile(mode)) {
      FS.chmod(path, 0o644);
      await fs.writeFile(path, new Uint8Array(FS.readFile(path)));
      await fs.chmod(path, mode & 0o777);
    }
  }
  for (const folder of [WORKSPACE, "/tmp"]) await copyBack(folder);
  for (const path of [...gone].filter(isWritable)) await fs.rm(path, { recursive: true, force: true });
  return { stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString(), exitCode };
}
