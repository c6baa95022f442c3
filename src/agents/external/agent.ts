import { freemem } from "node:os";
import { Unmeasured } from "../../errors.ts";
import { type Files, type StoredFile, textFile, textOf } from "../../files.ts";
import type { Library } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Gateway } from "../../models/gateway.ts";
import type { Agent, AgentConfig, AgentRequest, Attempt } from "../agent.ts";
import { firstTurn } from "../built-in/prompt.ts";
import { loadsAreSettled, playUser, type TurnResult } from "../dialogue.ts";
import { startOf } from "../invocation.ts";
import { recordingProxy } from "../proxy/proxy.ts";
import { splitModel, WIRES } from "../proxy/wires/index.ts";
import { LIBRARY } from "../sandbox/sandbox.ts";
import type { EpisodeFolders, Machine } from "../sandbox/system/machine.ts";
import { PROXY_URL } from "../sandbox/system/network.ts";
import type { Finished } from "../sandbox/system/process.ts";
import { systemSandbox, workspaceIn } from "../sandbox/system/system.ts";
import type { Adapter, Setting } from "./adapters/adapter.ts";
import { Transcript } from "./transcript.ts";
import { TurnSupervisor } from "./turn.ts";

/** The rest is for the programs that agents start, and for this process. */
const SHARE_OF_MEMORY = 0.7;

/** An episode mostly waits for the model, so it is memory that limits how many run, and not cores. */
export function episodesThatFit({ megabytes }: Adapter, concurrency: number, freeBytes: number): number {
  return Math.max(1, Math.min(concurrency, Math.floor((SHARE_OF_MEMORY * freeBytes) / (megabytes * 2 ** 20))));
}

interface ExternalOptions {
  adapter: Adapter;
  config: AgentConfig;
  gateway: Gateway;
  machine: Machine;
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
    async run(assignment) {
      const { task, library } = assignment;
      const setting: Setting = { config, task, library, ...splitModel(config.model), url: PROXY_URL };
      const files = libraries.get(library) ?? filesFor(adapter, library);
      libraries.set(library, files);
      const home = adapter.home(setting);
      const episode = machine.open({ workspace: task.files, library: files, home: home.files, homeLinks: home.links });
      return converse(options, assignment, setting, episode, files).finally(episode.close);
    },
    close: () => machine.close(),
  };
}

/** No agent knows every spelling of the placeholders, so all get them filled in. */
function filesFor(adapter: Adapter, library: Library): Files {
  const files = new Map([...library.files, ...(adapter.libraryFiles?.(library) ?? [])]);
  for (const skill of library.skills) {
    const body = resolvedBody(skill, LIBRARY);
    if (body === skill.body) continue;
    const text = textOf(files.get(skill.path) as StoredFile);
    const start = text.lastIndexOf(skill.body);
    files.set(skill.path, textFile(text.slice(0, start) + body + text.slice(start + skill.body.length)));
  }
  return files;
}

async function converse(
  options: ExternalOptions,
  assignment: AgentRequest,
  setting: Setting,
  episode: EpisodeFolders,
  libraryFiles: Files,
): Promise<Attempt> {
  const { adapter, config, gateway, machine } = options;
  const { task, library, caller } = assignment;
  const transcript = new Transcript(adapter, library, WIRES[setting.provider]);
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
    const typed = started ? `${adapter.mention?.(started.component) ?? `/${started.component.name}`} ${text}` : text;
    const { readOnly, ...invocation } = adapter.invoke(setting, { text: typed, index: turns++ });
    supervisor = new TurnSupervisor(transcript, limits);
    const mounts = readOnly ? episode.readOnlyWorkspace : [];
    return supervisor.supervise(async (signal) =>
      answerOf(adapter, await episode.run({ ...invocation, mounts, network, signal })),
    );
  }

  const prompt = firstTurn(task.prompt, [...task.files.keys()]);
  const workspace = workspaceIn(episode, limits.commandSeconds);
  const result = await playUser(assignment, prompt, takeTurn, workspace).finally(network.release);
  const trace = { ...result, ...transcript.summary(task, libraryFiles, episode.takeOpened()) };
  return { trace, files: episode.workspace() };
}

function answerOf({ title, answer }: Adapter, { stdout, stderr, exitCode }: Finished): string {
  const words = (answer?.(stdout.toString()) ?? stdout.toString()).trim();
  if (exitCode === 0) return words;
  throw new Unmeasured(`${title} exited with ${exitCode}: ${`${stderr.trim()} ${words}`.trim().slice(-300)}`);
}
