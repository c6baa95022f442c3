import { setTimeout } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
// The browser build has no code that could reach the host's files or start a program.
import { Bash, defineCommand, type InMemoryFs, type MountableFs } from "just-bash/browser";
import { messageOf } from "../../../errors.ts";
import type { Files } from "../../../files.ts";
import { type CommandResult, unstaged, WORKSPACE } from "../sandbox.ts";
import { fileSystem, ShellFs, save, shared, type VirtualDisk } from "./files.ts";
import { pythonCommands, RUN_PYTHON_FILE } from "./python.ts";

export interface ShellRequest {
  command: string;
  disk: VirtualDisk;
  /** The files are sent only when the thread asks for them. */
  library: { id: string; files?: Files };
  seconds: number;
}

export type ShellResult = CommandResult & { disk: VirtualDisk; opened: string[] };

export type ShellReply = "send the library" | "out of time" | ShellResult;

const KEPT_LIBRARIES = 8;

const libraries = new Map<string, { files: Files; filesystem: InMemoryFs }>();

function keepLibrary(id: string, files: Files): void {
  libraries.set(id, { files, filesystem: shared(fileSystem(files, "/"), "the library") });
  const [oldest] = libraries.keys();
  if (oldest && libraries.size > KEPT_LIBRARIES) libraries.delete(oldest);
}

/** In a real shell's words. This one has its own for some programs, and takes a script in any language for its own. */
async function namingMissingPrograms(output: string, fs: MountableFs): Promise<string> {
  const plain = output.replace(/(?<=^bash: \S+: )command not available in browser.*/gm, "command not found");
  const [complaint = "", script] = /^bash: (\/.+?): Parse error.*/m.exec(plain) ?? [];
  const code = script ? await fs.readFile(script).catch(() => "") : "";
  const program = /^#!\s*\S*\/(?:env +(?:-S +)?)?([\w.+-]+)/.exec(code)?.[1] ?? "bash";
  return /^(ba)?sh$/.test(program) ? plain : plain.replace(complaint, `bash: ${program}: command not found`);
}

/** Edits a parsed script, so that a command whose name ends in `.py` goes to Python. */
function sendPythonFilesToPython(node: unknown): void {
  if (typeof node !== "object" || node === null) return;
  for (const child of Object.values(node)) sendPythonFilesToPython(child);
  const command = node as { type?: string; name?: unknown; args: unknown[] };
  if (command.type !== "SimpleCommand" || !/\/[^"]*\.py"[\]}]*$/.test(JSON.stringify(command.name))) return;
  command.args.unshift(command.name);
  command.name = { type: "Word", parts: [{ type: "Literal", value: RUN_PYTHON_FILE }] };
}

async function execute(
  { command, seconds }: ShellRequest,
  fs: ShellFs,
  library: Files,
): Promise<CommandResult | "out of time"> {
  const limit = new AbortController();
  let slept = 0;
  let timeouts = 0;
  const timeout = defineCommand("timeout", async (args, { origCommand }) => {
    timeouts++;
    return (origCommand as NonNullable<typeof origCommand>)(args).finally(() => timeouts--);
  });
  const bash = new Bash({
    fs,
    cwd: WORKSPACE,
    customCommands: [timeout, ...pythonCommands(library, (path) => fs.opened.add(path))],
    // Sleep counts against the time limit and takes no time, except under `timeout`, which goes by the real clock.
    async sleep(milliseconds) {
      if (timeouts > 0) return setTimeout(milliseconds, undefined, { ref: false });
      slept += milliseconds;
      if (slept >= seconds * 1000) limit.abort();
    },
    executionLimits: { maxOutputSize: 16 * 2 ** 20 },
  });
  bash.registerTransformPlugin({
    name: RUN_PYTHON_FILE,
    transform({ ast }) {
      sendPythonFilesToPython(ast);
      return { ast };
    },
  });
  const { stdout, stderr, exitCode } = await bash
    .exec(command, { signal: limit.signal })
    .catch((error: unknown) => ({ stdout: "", stderr: `bash: ${messageOf(error)}`, exitCode: 1 }));
  return limit.signal.aborted ? "out of time" : { output: await namingMissingPrograms(stdout + stderr, fs), exitCode };
}

async function answer(request: ShellRequest): Promise<ShellReply> {
  const { disk, library } = request;
  if (library.files) keepLibrary(library.id, library.files);
  const kept = libraries.get(library.id);
  if (!kept) return "send the library";
  const base = fileSystem(disk.files);
  for (const folder of [WORKSPACE, "/tmp", ...disk.folders]) base.mkdirSync(folder, { recursive: true });
  const fs = new ShellFs(base, kept.filesystem);
  const result = await execute(request, fs, kept.files);
  if (result === "out of time") return result;
  return { ...result, disk: await save(base), opened: [...fs.opened].flatMap((path) => unstaged(path) ?? []) };
}

parentPort?.on("message", async (request: ShellRequest) => parentPort?.postMessage(await answer(request)));
