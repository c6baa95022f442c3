import { digest } from "../../digest.ts";
import { Layers, resultText } from "../../harness/layers/layers.ts";
import { NO_HARNESS } from "../../harness/schema.ts";
import { instructionsOf } from "../../library/kinds/instructions.ts";
import type { Gateway } from "../../models/gateway.ts";
import { argumentsOf, type Message, type Model, type ModelRequest, type ToolCall } from "../../models/model.ts";
import { spokenPart } from "../../models/thoughts.ts";
import type { Agent, AgentConfig, AgentRequest, Step, Trace } from "../agent.ts";
import { loadsAreSettled, type PlayedTask, playUser, STOPPED_AT_LOAD, type TurnResult } from "../dialogue.ts";
import { type ComponentInvocation, invocationIn, startOf } from "../invocation.ts";
import { observe, refusalStep, tokensOf } from "../observations.ts";
import type { Sandbox, Workspace } from "../sandbox/sandbox.ts";
import { filesTakenIn } from "../taken-in.ts";
import { firstTurn, listingFor, nonce, systemPrompt } from "./prompt.ts";
import { runTool, type ToolContext, toolDefinitions } from "./tools.ts";

interface BuiltInOptions {
  config: AgentConfig;
  gateway: Gateway;
  sandbox: Sandbox;
}

export function builtInAgent(options: BuiltInOptions): Agent {
  const { config, sandbox } = options;
  return {
    // Base and head wait on each other's calls and on the shell, so more episodes than calls keep the provider busy.
    episodesAtOnce: 2 * config.concurrency,
    sandbox,
    async run(request) {
      const { task, library } = request;
      const workspace = await sandbox.open(task.files, library, task.limits?.commandSeconds);
      const trace = await new Conversation(options, request, workspace).play().catch(async (error: unknown) => {
        await workspace.close();
        throw error;
      });
      return { trace, files: await workspace.close() };
    },
    close: () => sandbox.close(),
  };
}

/** One episode of the built-in agent. */
class Conversation {
  readonly #config: AgentConfig;
  readonly #episode: AgentRequest<PlayedTask>;
  readonly #model: Model;
  readonly #tools: ToolContext;
  readonly #layers: Layers;
  readonly #request: ModelRequest & { messages: Message[] };
  readonly #steps: Step[] = [];
  readonly #interventions: NonNullable<Trace["interventions"]> = [];
  readonly #spent = { calls: 0, tokens: 0 };
  /** Whether the limit on tokens ended the last reply. */
  #cutOff?: boolean;

  constructor({ config, gateway, sandbox }: BuiltInOptions, episode: AgentRequest<PlayedTask>, workspace: Workspace) {
    const { task, library, caller } = episode;
    this.#config = config;
    this.#episode = episode;
    this.#model = gateway.model(config.model, caller, config);
    const prompts = (task.relay?.steps ?? [task]).map((step) => step.prompt);
    const asked = [startOf(task, library), invocationIn(task.prompt, library)].flatMap((one) => one?.component ?? []);
    const instructions = instructionsOf(library);
    this.#tools = {
      library,
      workspace,
      allowed: task.tools,
      canLoad: asked.length > 0 || library.components.some(({ kind }) => kind === "skill" || kind === "command"),
      loaded: new Set(),
      given: new Set(instructions.map(({ path }) => path)),
      opened: new Set(),
    };
    this.#layers = new Layers(episode.harness ?? NO_HARNESS, {
      tools: toolDefinitions(this.#tools, sandbox.kind),
      files: [...task.files.keys()],
      onIntervention: (intervention) => this.#interventions.push({ ...intervention, after: this.#steps.length }),
    });
    const listing = listingFor(library, { prompts, most: config.listing.retrieve, asked });
    const system = systemPrompt({ listing, instructions, ofTask: task.instructions, trial: caller.trial });
    this.#request = { system, nonce: nonce(caller.trial), messages: [], tools: this.#layers.tools };
  }

  async play(): Promise<Trace> {
    const { task, library } = this.#episode;
    const steps = this.#steps;
    const prompt = firstTurn(task.prompt, [...task.files.keys()]);
    const result = await playUser(
      this.#episode,
      prompt,
      (text, step) => {
        if (step) this.#layers.startTask([...step.files.keys()]);
        const bare = step?.prompt ?? (text === prompt ? task.prompt : text);
        const started = steps.length === 0 ? startOf(task, library) : undefined;
        return this.#takeTurn(text, bare, started ?? invocationIn(bare, library));
      },
      this.#tools.workspace,
    );
    const loaded = [...this.#tools.loaded];
    return {
      ...result,
      ...this.#spent,
      ...observe(task, steps, library.files),
      ...filesTakenIn({ ...this.#tools, task, steps, loaded }),
      steps,
      loaded: loaded.map(({ name }) => name),
      cutOff: this.#cutOff,
      interventions: this.#interventions,
      fingerprint: digest(this.#request.system, steps, ...this.#interventions),
    };
  }

  /** Gives the agent one user's turn, and runs its tools until it answers. `bare` is the turn without its trimmings. */
  async #takeTurn(text: string, bare: string, invoked?: ComponentInvocation): Promise<TurnResult> {
    const { task } = this.#episode;
    const layers = this.#layers;
    const request = this.#request;
    this.#steps.push({ kind: "user", text });
    request.messages.push({ role: "user", text: layers.startTurn(text, bare) });
    if (invoked) await this.#load(invoked);
    for (let stepsLeft = (task.limits?.steps ?? this.#config.limits.steps) - 1; ; stepsLeft--) {
      const loaded = [...this.#tools.loaded].map(({ name }) => name);
      if (loadsAreSettled(task, loaded)) return STOPPED_AT_LOAD;
      if (stepsLeft < 0) return { answer: "", ending: "out of steps" };
      const conclusion = layers.conclusion(stepsLeft + 1);
      if (conclusion) request.messages = [{ role: "user", text: conclusion }];
      const reply = await this.#model.complete(conclusion ? { ...request, tools: [] } : request);
      if (reply.outOfContext) return { answer: "", ending: "out of context" };
      this.#spent.calls++;
      this.#spent.tokens += tokensOf(request, reply);
      if (reply.refused) {
        this.#steps.push(refusalStep(reply.refused));
        return { answer: "", ending: "refused" };
      }
      const calls = conclusion ? [] : reply.calls;
      request.messages.push({ role: "assistant", text: reply.text, calls, native: reply.native });
      const spoken = spokenPart(reply.text);
      if (spoken) this.#steps.push({ kind: "agent", text: spoken });
      // Older tapes lack the mark.
      this.#cutOff = Boolean(reply.cutOff) || reply.usage.output >= this.#config.limits.outputTokens;
      for (const call of calls)
        request.messages.push({ role: "tool", callId: call.id, text: await this.#perform(call, stepsLeft) });
      if (calls.length > 0) continue;

      const results: string[] = [];
      for (const call of conclusion || reply.cutOff ? [] : layers.rescue(reply.text))
        results.push(resultText(call, await this.#perform(call, stepsLeft)));
      const answer = { text: spoken, cutOff: this.#cutOff };
      const words = results.join("\n\n") || layers.afterAnswer(answer, conclusion ? 0 : stepsLeft);
      if (!words) return { answer: spoken, ending: "answered" };
      request.messages.push({ role: "user", text: words });
    }
  }

  /** As if the model had called for it, so that a body always comes in the same way. */
  async #load(invoked: ComponentInvocation): Promise<void> {
    // Some servers take only ids of nine letters and digits.
    const id = `start${`${this.#steps.length}`.padStart(4, "0")}`;
    const call = { id, name: "skill", arguments: JSON.stringify({ name: invoked.component.name }) };
    const step = await runTool(call, { ...this.#tools, invoked });
    this.#steps.push(step);
    this.#request.messages.push(
      { role: "assistant", text: "", calls: [call] },
      { role: "tool", callId: id, text: step.output },
    );
  }

  /** Gives the output as the model is to get it. */
  async #perform(asked: ToolCall, stepsLeft: number): Promise<string> {
    const { call, refusal } = this.#layers.beforeCall(asked);
    const step: Step = refusal
      ? { kind: "call", tool: call.name, input: argumentsOf(call), output: refusal }
      : await runTool(call, this.#tools);
    this.#steps.push(step);
    return this.#layers.afterCall(call, step.output, stepsLeft);
  }
}
