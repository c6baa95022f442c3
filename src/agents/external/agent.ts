import { availableParallelism } from "node:os";
import { Unmeasured } from "../../errors.ts";
import { type Files, type StoredFile, textFile, textOf } from "../../files.ts";
import type { Library } from "../../library/library.ts";
import { resolvedBody } from "../../library/placeholders.ts";
import type { Gateway } from "../../models/gateway.ts";
import type { Agent, AgentConfig, AgentRequest, Attempt } from "../agent.ts";
import { firstTurn } from "../built-in/prompt.ts";
import { playUser, type TurnResult } from "../dialogue.ts";
import { observe } from "../observations.ts";
import { recordingProxy } from "../proxy/proxy.ts";
import { splitModel, WIRES } from "../proxy/wires/index.ts";
import { LIBRARY } from "../sandbox/sandbox.ts";
import type { Machine, Room } from "../sandbox/system/machine.ts";
import { DOOR_URL } from "../sandbox/system/network.ts";
import type { Finished } from "../sandbox/system/process.ts";
import { systemSandbox, workspaceIn } from "../sandbox/system/system.ts";
import type { Adapter, Setting } from "./adapters/adapter.ts";
import { Transcript } from "./transcript.ts";
import { TurnKeeper } from "./turn.ts";

/** An episode mostly waits for the model, but a replayed one does not, and starved programs would run out of time. */
const EPISODES_PER_CORE = 2;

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
    episodesAtOnce: Math.min(config.concurrency, EPISODES_PER_CORE * availableParallelism()),
    sandbox: systemSandbox(machine, config.limits.commandSeconds),
    async run(assignment) {
      const { task, library } = assignment;
      const setting: Setting = { config, task, library, ...splitModel(config.model), url: DOOR_URL };
      const files = libraries.get(library) ?? filesFor(adapter, library);
      libraries.set(library, files);
      const home = adapter.home(setting);
      const room = machine.open({ workspace: task.files, library: files, home: home.files, homeLinks: home.links });
      return converse(options, assignment, setting, room).finally(room.close);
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
  room: Room,
): Promise<Attempt> {
  const { adapter, config, gateway, machine } = options;
  const { task, library, caller } = assignment;
  const transcript = new Transcript(adapter, library, WIRES[setting.provider]);
  const limits = {
    steps: task.limits?.steps ?? config.limits.steps,
    commandSeconds: task.limits?.commandSeconds ?? config.limits.commandSeconds,
  };
  let keeper: TurnKeeper | undefined;
  let turns = 0;
  const proxy = recordingProxy({
    config,
    gateway,
    caller,
    agent: `${config.agent} ${config.agentVersion ?? adapter.release?.version ?? ""}`,
    unsteady: adapter.unsteady,
    onCall: async (call) => keeper?.relay(call),
    onRefusal: (reason) => keeper?.noteRefusal(reason),
  });
  const network = await machine.networks.take((socket) => proxy.emit("connection", socket));

  async function takeTurn(text: string): Promise<TurnResult> {
    transcript.steps.push({ kind: "user", text });
    const { readOnly, ...invocation } = adapter.invoke(setting, { text, index: turns++ });
    keeper = new TurnKeeper(transcript, limits);
    const mounts = readOnly ? room.readOnlyWorkspace : [];
    return keeper.keep(async (signal) => answerOf(adapter, await room.run({ ...invocation, mounts, network, signal })));
  }

  const prompt = firstTurn(task.prompt, [...task.files.keys()]);
  const workspace = workspaceIn(room, limits.commandSeconds);
  const result = await playUser(assignment, prompt, takeTurn, workspace).finally(network.release);
  return { trace: { ...result, ...transcript.summary(), ...observe(task, transcript.steps) }, files: room.workspace() };
}

function answerOf({ title, answer }: Adapter, { stdout, stderr, exitCode }: Finished): string {
  const words = (answer?.(stdout.toString()) ?? stdout.toString()).trim();
  if (exitCode === 0) return words;
  throw new Unmeasured(`${title} exited with ${exitCode}: ${`${stderr.trim()} ${words}`.trim().slice(-300)}`);
}
