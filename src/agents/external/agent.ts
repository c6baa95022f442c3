import { freemem } from "node:os";
import { Unmeasured } from "../../errors.ts";
import type { Files, StoredFile } from "../../files.ts";
import type { Library } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Gateway } from "../../models/gateway.ts";
import { splitModel } from "../../models/providers/index.ts";
import { isWithin } from "../../paths.ts";
import type { Agent, AgentConfig, AgentRequest } from "../agent.ts";
import { firstTurn } from "../built-in/prompt.ts";
import { loadsAreSettled, playUser, type TurnResult } from "../dialogue.ts";
import { invocationIn, startOf } from "../invocation.ts";
import { recordingProxy } from "../proxy/proxy.ts";
import { LIBRARY } from "../sandbox/sandbox.ts";
import type { EpisodeFolders, SandboxMachine } from "../sandbox/system/machine.ts";
import { PROXY_URL } from "../sandbox/system/network.ts";
import type { ProcessResult } from "../sandbox/system/process.ts";
import { systemSandbox, workspaceIn } from "../sandbox/system/system.ts";
import type { AgentAdapter, EpisodeSetup } from "./adapters/adapter.ts";
import { projectFilesOf, withPlaceholdersFilled } from "./staging.ts";
import { Transcript } from "./transcript.ts";
import { TurnSupervisor } from "./turn.ts";

/** The rest is for the programs that agents start, and for this process. */
const SHARE_OF_MEMORY = 0.7;

/** An episode mostly waits for the model, so it is memory that limits how many run, and not cores. */
export function episodesThatFit({ megabytes }: AgentAdapter, concurrency: number, freeBytes: number): number {
  return Math.max(1, Math.min(concurrency, Math.floor((SHARE_OF_MEMORY * freeBytes) / (megabytes * 2 ** 20))));
}

interface ExternalOptions {
  adapter: AgentAdapter;
  config: AgentConfig;
  gateway: Gateway;
  machine: SandboxMachine;
}

/** An agent that is a program of its own. It runs in the sandbox, where the proxy is all the network there is. */
export function externalAgent(options: ExternalOptions): Agent {
  const { adapter, config, machine } = options;
  const libraries = new WeakMap<Library, Files>();
  return {
    episodesAtOnce: episodesThatFit(
      adapter,
      config.concurrency,
      Math.min(freemem(), process.constrainedMemory() || Infinity),
    ),
    sandbox: systemSandbox(machine, config.limits.commandSeconds),
    async run(request) {
      const { library } = request;
      const files =
        libraries.get(library) ??
        withPlaceholdersFilled(library, new Map([...library.files, ...(adapter.libraryFiles?.(library) ?? [])]));
      libraries.set(library, files);
      const setup = setupFor(config, request);
      const home = adapter.home(setup);
      const projectFiles = withoutClashes(projectFilesOf(library, files), request.task.files);
      const workspace = new Map([...projectFiles, ...request.task.files]);
      const folders = machine.open({ workspace, library: files, home: home.files, homeLinks: home.links });
      const transcript = new Transcript(adapter, setup, { files, projectFiles });
      try {
        const result = await converse(options, request, { setup, folders, transcript });
        // Graders are to see the agent's work, and nothing that the pull request wrote.
        const isLeftAsGiven = (path: string, { bytes }: StoredFile): boolean =>
          projectFiles.has(path) && Buffer.from(bytes).equals((projectFiles.get(path) as StoredFile).bytes);
        return {
          trace: { ...result, ...transcript.summary(folders.takeOpened()) },
          files: new Map([...folders.workspace()].filter(([path, file]) => !isLeftAsGiven(path, file))),
        };
      } finally {
        folders.close();
      }
    },
    close: () => machine.close(),
  };
}

/** No user can start a subagent by name, so a task that starts with one gets its text as instructions. */
function setupFor(config: AgentConfig, { task, library }: AgentRequest): EpisodeSetup {
  const started = startOf(task, library)?.component;
  const role = started?.kind === "subagent" && resolvedBody(started, LIBRARY);
  const instructions = [role, task.instructions].filter(Boolean).join("\n\n") || undefined;
  return { config, task: { ...task, instructions }, library, ...splitModel(config.model), url: PROXY_URL };
}

/** The task's own files come first. */
function withoutClashes(files: Files, inputs: Files): Files {
  const clashes = (path: string): boolean =>
    [...inputs.keys()].some((own) => isWithin(own, path) || isWithin(path, own));
  return new Map([...files].filter(([path]) => !clashes(path)));
}

async function converse(
  { adapter, config, gateway, machine }: ExternalOptions,
  request: AgentRequest,
  { setup, folders, transcript }: { setup: EpisodeSetup; folders: EpisodeFolders; transcript: Transcript },
): Promise<TurnResult> {
  const { task, library, caller } = request;
  const limits = {
    steps: task.limits?.steps ?? config.limits.steps,
    commandSeconds: task.limits?.commandSeconds ?? config.limits.commandSeconds,
    isSettled: () => loadsAreSettled(task, transcript.loaded),
  };
  let supervisor: TurnSupervisor | undefined;
  let turns = 0;
  const proxy = recordingProxy({
    config,
    gateway,
    caller,
    agent: `${config.agent} ${config.agentVersion ?? adapter.release?.version ?? ""}`,
    unsteady: adapter.unsteady,
    onCall: async (call) => supervisor?.handle(call),
    onRefusal: (reason) => supervisor?.noteRefusal(reason),
  });
  const network = await machine.networks.take((socket) => proxy.emit("connection", socket));

  async function takeTurn(text: string): Promise<TurnResult> {
    transcript.steps.push({ kind: "user", text });
    const started = turns === 0 ? startOf(task, library) : undefined;
    const asked = started ? { ...started, words: text } : invocationIn(text, library);
    if (asked) transcript.noteAsked(asked.component);
    const typed = (asked && asked.component.kind !== "subagent" && adapter.turnFor(asked, library)?.trim()) || text;
    const { readOnly, ...invocation } = adapter.invoke(setup, { text: typed, index: turns++ });
    supervisor = new TurnSupervisor(transcript, limits);
    const mounts = readOnly ? folders.readOnlyWorkspace : [];
    return supervisor.supervise(async (signal) =>
      answerOf(adapter, await folders.run({ ...invocation, mounts, network, signal })),
    );
  }

  const prompt = firstTurn(task.prompt, [...task.files.keys()]);
  const workspace = workspaceIn(folders, limits.commandSeconds);
  return playUser(request, prompt, takeTurn, workspace).finally(network.release);
}

function answerOf({ title, answer }: AgentAdapter, { stdout, stderr, exitCode }: ProcessResult): string {
  const words = (answer?.(stdout.toString()) ?? stdout.toString()).trim();
  if (exitCode === 0) return words;
  throw new Unmeasured(`${title} exited with ${exitCode}: ${`${stderr.trim()} ${words}`.trim().slice(-300)}`);
}
