// Anthropic's Messages API.
import type Anthropic from "@anthropic-ai/sdk";
import { argumentsOf, type Message, type ModelRequest, type SamplingSettings } from "../model.ts";
import { type JsonBody, type Protocol, type RelayRules, type RequestSettings, recordsIn, textIn } from "../protocol.ts";
import { fold, read } from "./reply.ts";

const CACHED = { cache_control: { type: "ephemeral" } } as const;

function write({ system, nonce, messages, tools }: ModelRequest, { model, outputTokens }: RequestSettings): JsonBody {
  const turns: { role: "user" | "assistant"; content: object[] }[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(message);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content: [...content] });
  }
  const body = {
    model,
    max_tokens: outputTokens,
    system: [{ type: "text", text: system, ...CACHED }],
    messages: turns,
  };
  const varied = nonce ? withNonce(body, nonce) : body;
  if (tools.length === 0) return varied;
  // With tools the conversation goes on, so it pays to cache it as it grows. Every cloud knows this way to ask for that.
  const latest = turns.at(-1)?.content;
  latest?.push({ ...latest.pop(), ...CACHED });
  return { ...varied, tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) };
}

function blocksOf(message: Message): Anthropic.ContentBlockParam[] {
  if (message.role === "user") return [{ type: "text", text: message.text }];
  if (message.role === "tool") return [{ type: "tool_result", tool_use_id: message.callId, content: message.text }];
  const { native, text, calls } = message;
  return (
    (native as Anthropic.ContentBlockParam[] | undefined) ?? [
      ...(text ? [{ type: "text", text } as const] : []),
      ...calls.map((call) => ({ type: "tool_use", id: call.id, name: call.name, input: argumentsOf(call) }) as const),
    ]
  );
}

function withNonce({ system, ...body }: JsonBody, nonce: string): JsonBody {
  const blocks = typeof system === "string" && system ? [{ type: "text", text: system }] : recordsIn(system);
  return { ...body, system: [...blocks, { type: "text", text: nonce }] };
}

/** The API refuses a temperature, which the config may hold for another of its models. */
const tuned = (body: JsonBody, { effort }: SamplingSettings): JsonBody =>
  effort ? { ...body, output_config: { ...(body.output_config as object), effort } } : body;

function cachedPrefix({ system }: JsonBody): string {
  const blocks = recordsIn(system);
  return textIn(blocks.slice(0, blocks.findLastIndex((block) => block.cache_control) + 1));
}

const relay: RelayRules = {
  path: "/v1/messages",
  headers: ["anthropic-version", "anthropic-beta"],
  forbidden: ["mcp_servers", "container", "fallbacks"],
  ownTools: /^(custom$|bash_|text_editor_|memory_)/,
  steady: ({ metadata: _, ...body }) => body,
  withNonce,
  outputs: (body) =>
    recordsIn(body.messages)
      .flatMap(({ content }) => recordsIn(content))
      .map(({ tool_use_id, content }) => [tool_use_id, content]),
};

export const messages: Protocol = { path: "/v1/messages", write, tuned, fold, read, cachedPrefix, relay };
