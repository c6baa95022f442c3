import { type Layers, resultText } from "../../harness/layers/layers.ts";
import { spokenPart } from "../../harness/thoughts.ts";
import { argumentsOf, type Message, type Model, type ModelRequest, type ToolCall } from "../../models/model.ts";
import type { Step } from "../agent.ts";
import type { TurnResult } from "../dialogue.ts";
import { runTool, type ToolContext } from "./tools.ts";

export interface Conversation {
  model: Model;
  toolContext: ToolContext;
  layers: Layers;
  mostSteps: number;
  outputTokens: number;
  request: ModelRequest & { messages: Message[] };
  steps: Step[];
  /** Whether the limit on tokens ended the last reply. */
  cutOff?: boolean;
}

/** Gives the agent one user's turn, and runs its tools until it answers. `task` is the turn without its trimmings. */
export async function takeTurn(conversation: Conversation, text: string, task: string): Promise<TurnResult> {
  const { model, layers, mostSteps, request, steps } = conversation;
  steps.push({ kind: "user", text });
  request.messages.push({ role: "user", text: layers.startTurn(text, task) });
  for (let stepsLeft = mostSteps - 1; stepsLeft >= 0; stepsLeft--) {
    const conclusion = layers.conclusion(stepsLeft + 1);
    if (conclusion) request.messages = [{ role: "user", text: conclusion }];
    const reply = await model.complete(conclusion ? { ...request, tools: [] } : request);
    if (reply.outOfContext) return { answer: "", ending: "out of context" };
    const calls = conclusion ? [] : reply.calls;
    request.messages.push({ role: "assistant", text: reply.text, calls, native: reply.native });
    const spoken = spokenPart(reply.text);
    if (spoken) steps.push({ kind: "agent", text: spoken });
    conversation.cutOff = reply.usage.output >= conversation.outputTokens;
    for (const call of calls) {
      request.messages.push({ role: "tool", callId: call.id, text: await perform(conversation, call, stepsLeft) });
    }
    if (calls.length > 0) continue;

    const results: string[] = [];
    for (const call of conclusion ? [] : layers.rescue(reply.text)) {
      results.push(resultText(call, await perform(conversation, call, stepsLeft)));
    }
    const answer = { text: spoken, cutOff: conversation.cutOff };
    const words = results.join("\n\n") || layers.afterAnswer(answer, conclusion ? 0 : stepsLeft);
    if (!words) return { answer: spoken, ending: "answered" };
    request.messages.push({ role: "user", text: words });
  }
  return { answer: "", ending: "out of steps" };
}

/** Gives the output as the model is to get it. */
async function perform(
  { layers, toolContext, steps }: Conversation,
  asked: ToolCall,
  stepsLeft: number,
): Promise<string> {
  const { call, refusal } = layers.beforeCall(asked);
  const step: Step = refusal
    ? { kind: "call", tool: call.name, input: argumentsOf(call), output: refusal }
    : await runTool(call, toolContext);
  steps.push(step);
  return layers.afterCall(call, step.output, stepsLeft);
}
