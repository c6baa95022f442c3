// OpenAI's Responses API.
import type { ResponseInputItem } from "openai/resources/responses/responses";
import type { Message, ModelRequest, SamplingSettings } from "../model.ts";
import { type JsonBody, type Protocol, type RelayRules, type RequestSettings, recordsIn } from "../protocol.ts";
import { fold, read } from "./reply.ts";

/** The provider's ids have no hyphens, and those that a client makes up do. */
const MADE_UP = /[\da-f]{8}-[\da-f]{4}-/;

async function write({ system, nonce, messages, tools }: ModelRequest, settings: RequestSettings): Promise<JsonBody> {
  const { toResponseInputItems } = await import("openai/lib/responses/ResponseInputItems");
  const body = {
    model: settings.model,
    instructions: system,
    input: toResponseInputItems(messages.flatMap(itemsFor)),
    tools: tools.map((tool) => ({ type: "function", strict: false, ...tool })),
    max_output_tokens: settings.outputTokens,
    // A replayed reply must stand by itself, so reasoning travels in the request and not in OpenAI's store.
    store: false,
    include: ["reasoning.encrypted_content"],
  };
  return nonce ? withNonce(body, nonce) : body;
}

function itemsFor(message: Message): ResponseInputItem[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "tool") return [{ type: "function_call_output", call_id: message.callId, output: message.text }];
  const { native, text, calls } = message;
  return (
    (native as ResponseInputItem[] | undefined) ?? [
      ...(text ? [{ role: "assistant", content: text } as const] : []),
      ...calls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call }) as const),
    ]
  );
}

const itemsOf = ({ input }: JsonBody): JsonBody[] =>
  typeof input === "string" ? [{ role: "user", content: input }] : recordsIn(input);

/** In a user's item, since OpenAI looks its cache up at the end of the opening instructions and not within them. */
function withNonce(body: JsonBody, nonce: string): JsonBody {
  const items = itemsOf(body);
  const firstOfUser = items.findIndex(({ role }) => role === "user");
  return { ...body, input: items.toSpliced(Math.max(0, firstOfUser), 0, { role: "user", content: nonce }) };
}

const tuned = (body: JsonBody, { temperature, effort }: SamplingSettings): JsonBody => ({
  ...body,
  temperature: temperature ?? body.temperature,
  ...(effort && { reasoning: { ...(body.reasoning as object), effort } }),
});

const relay: RelayRules = {
  path: "/v1/responses",
  headers: ["openai-beta", "x-codex-beta-features", "x-openai-internal-codex-responses-lite"],
  forbidden: ["previous_response_id", "conversation", "prompt", "background"],
  ownTools: /^(function|custom|namespace|tool_search|local_shell|apply_patch)$/,
  steady: ({ client_metadata: _, prompt_cache_key, ...body }) => ({
    ...body,
    input: itemsOf(body).map((item) => (MADE_UP.test(String(item.id)) ? { ...item, id: undefined } : item)),
    // One key for all episodes, which begin alike.
    prompt_cache_key: prompt_cache_key ? "regression-tax" : undefined,
    store: false,
  }),
  withNonce,
  outputs: (body) => itemsOf(body).map(({ call_id, output }) => [call_id, output]),
};

export const responses: Protocol = { path: "/responses", write, tuned, fold, read, relay };
