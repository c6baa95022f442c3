// OpenAI's Chat Completions API, which most other servers speak too.
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { argumentsOf, type Message, type ModelRequest, type SamplingSettings } from "../model.ts";
import { type JsonBody, type Protocol, type RelayRules, type RequestSettings, recordsIn, textIn } from "../protocol.ts";
import { fold, type Reasoning, read } from "./reply.ts";

const OPENAI_MODEL = /^(gpt-|o)\d/;

/** OpenAI's reasoning models refuse the old name. Mistral refuses the new one, and Ollama ignores it. */
export const limitKeyOf = ({ model, baseURL = "" }: Omit<RequestSettings, "outputTokens">): string =>
  OPENAI_MODEL.test(model) || /\.(openai|azure)\.com\b/.test(baseURL) ? "max_completion_tokens" : "max_tokens";

function write({ system, nonce, messages, tools }: ModelRequest, settings: RequestSettings): JsonBody {
  const body = {
    model: settings.model,
    messages: [{ role: "system", content: system }, ...messages.map(messageFor)],
    [limitKeyOf(settings)]: settings.outputTokens,
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
  };
  return nonce ? withNonce(body, nonce) : body;
}

function messageFor(message: Message): ChatCompletionMessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  const reasoning = message.native as Reasoning | undefined;
  if (message.calls.length === 0) return { role: "assistant", content: message.text, ...reasoning?.message };
  // Local servers parse the history's arguments, and fail on any that are not JSON.
  const calls = message.calls.map(
    (call, index) =>
      ({
        id: call.id,
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(argumentsOf(call)) },
        ...reasoning?.calls[index],
      }) as const,
  );
  return { role: "assistant", content: message.text || null, tool_calls: calls, ...reasoning?.message };
}

const isInstruction = ({ role }: JsonBody): boolean => role === "system" || role === "developer";

function withNonce(body: JsonBody, nonce: string): JsonBody {
  const all = recordsIn(body.messages);
  // OpenAI looks its cache up at the end of the opening instructions, and not within them. A gateway may prefix the name.
  if (OPENAI_MODEL.test(String(body.model).replace(/.*\//, ""))) {
    const afterInstructions = all.findIndex((message) => !isInstruction(message));
    return { ...body, messages: all.toSpliced(afterInstructions, 0, { role: "user", content: nonce }) };
  }
  // Many local chat templates allow one system message, at the start, and no two turns of the user in a row.
  const [first, ...rest] = all;
  const messages =
    first && isInstruction(first)
      ? [{ ...first, content: `${textIn(first.content)}\n\n${nonce}` }, ...rest]
      : [{ role: "system", content: nonce }, ...all];
  return { ...body, messages };
}

const tuned = (body: JsonBody, { temperature, effort }: SamplingSettings): JsonBody => ({
  ...body,
  temperature: temperature ?? body.temperature,
  ...(effort && { reasoning_effort: effort }),
});

const relay: RelayRules = {
  path: "/v1/chat/completions",
  headers: [],
  forbidden: ["web_search_options", "models", "plugins"],
  ownTools: /^(function|custom)$/,
  steady: ({ user: _, prompt_cache_key: __, ...body }) => body,
  withNonce,
  outputs: (body) => recordsIn(body.messages).map(({ tool_call_id, content }) => [tool_call_id, content]),
};

export const chat: Protocol = { path: "/chat/completions", write, tuned, fold, read, relay };
