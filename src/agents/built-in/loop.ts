import { digest } from "../../digest.ts";
import { Layers } from "../../harness/layers/layers.ts";
import { NO_HARNESS } from "../../harness/schema.ts";
import { retrieved } from "../../library/retrieval.ts";
import { unique } from "../../lists.ts";
import type { Gateway } from "../../models/gateway.ts";
import type { Agent, AgentConfig, AgentRequest, Step, Trace } from "../agent.ts";
import { type PlayedTask, playUser, type TakeTurn } from "../dialogue.ts";
import { observe } from "../observations.ts";
import type { Sandbox, Workspace } from "../sandbox/sandbox.ts";
import { firstTurn, nonce, systemPrompt } from "./prompt.ts";
import { type ToolContext, toolDefinitions } from "./tools.ts";
import { type Conversation, takeTurn } from "./turn.ts";

interface BuiltInOptions {
  config: AgentConfig;
  gateway: Gateway;
  sandbox: Sandbox;
}

export function builtInAgent({ config, gateway, sandbox }: BuiltInOptions): Agent {
  async function converse(assignment: AgentRequest & { task: PlayedTask }, workspace: Workspace): Promise<Trace> {
    const { task, library, caller } = assignment;
    const prompts = (task.relay?.steps ?? [task]).map((step) => step.prompt);
    const found = prompts.flatMap((text) => retrieved(library, text, config.listing.retrieve).skills);
    const listed = config.listing.retrieve ? { ...library, skills: unique(found) } : library;
    const system = [systemPrompt(listed, caller.trial), task.instructions].filter(Boolean).join("\n\n");
    const toolContext: ToolContext = { library, workspace, allowed: task.tools, loaded: new Set() };
    const steps: Step[] = [];
    const files = [...task.files.keys()];
    const interventions: NonNullable<Trace["interventions"]> = [];
    const layers = new Layers(assignment.harness ?? NO_HARNESS, {
      tools: toolDefinitions(toolContext),
      files,
      onIntervention: (intervention) => interventions.push({ ...intervention, after: steps.length }),
    });
    const conversation: Conversation = {
      model: gateway.model(config.model, caller, config.temperature),
      toolContext,
      layers,
      outputTokens: config.limits.outputTokens,
      mostSteps: task.limits?.steps ?? config.limits.steps,
      request: { system, nonce: nonce(caller.trial), messages: [], tools: layers.tools },
      steps,
    };
    const prompt = firstTurn(task.prompt, files);
    const take: TakeTurn = (text, step) => {
      if (step) layers.startTask([...step.files.keys()]);
      return takeTurn(conversation, text, step?.prompt ?? (text === prompt ? task.prompt : text));
    };
    const result = await playUser(assignment, prompt, take, workspace);
    const loaded = [...toolContext.loaded].map((skill) => skill.name);
    const fingerprint = digest(system, steps, ...interventions);
    const { cutOff } = conversation;
    return { ...result, steps, loaded, cutOff, interventions, fingerprint, ...observe(task, steps) };
  }

  return {
    // Base and head wait on each other's calls and on the shell, so more episodes than calls keep the provider busy.
    episodesAtOnce: 2 * config.concurrency,
    sandbox,
    async run(assignment) {
      const { task, library } = assignment;
      const workspace = await sandbox.open(task.files, library, task.limits?.commandSeconds);
      const trace = await converse(assignment, workspace).catch(async (error: unknown) => {
        await workspace.close();
        throw error;
      });
      return { trace, files: await workspace.close() };
    },
    close: () => sandbox.close(),
  };
}
