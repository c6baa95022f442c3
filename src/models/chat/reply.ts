import type { ChatCompletion, ChatCompletionChunk } from "openai/resources/chat/completions";
import { Unmeasured } from "../../errors.ts";
import type { Reply } from "../model.ts";
import { ended, type JsonBody, recordsIn, textIn } from "../protocol.ts";

/** Values of `finish_reason` with which gateways and servers report their own failure, under status 200. */
const FAILED_ENDING = /error|abort|insufficient_system_resource/;

/** Without it, DeepSeek, OpenRouter and Gemini refuse the next request. Of the message, and of each call. */
export interface Reasoning {
  message: object;
  calls: object[];
}

const REASONING_FIELDS = ["reasoning_content", "reasoning_details", "extra_content"];

const reasoningIn = (part: object): object =>
  Object.fromEntries(Object.entries(part).filter(([key, value]) => REASONING_FIELDS.includes(key) && value !== null));

export async function fold(stream: Response): Promise<object> {
  const [{ Stream }, { ChatCompletionStream }] = await Promise.all([
    import("openai/core/streaming"),
    import("openai/lib/ChatCompletionStream"),
  ]);
  const chunks: ChatCompletionChunk[] = [];
  for await (const chunk of Stream.fromSSEResponse<ChatCompletionChunk>(stream, new AbortController()))
    chunks.push(chunk);
  const lines = new Blob(asOpenAIWould(chunks).map((chunk) => `${JSON.stringify(chunk)}\n`));
  return ChatCompletionStream.fromReadableStream(lines.stream()).finalChatCompletion();
}

/** Other servers leave out fields that the SDK insists on, and some give every call the same index. */
function asOpenAIWould(chunks: readonly ChatCompletionChunk[]): object[] {
  const model = chunks.find((chunk) => chunk.model)?.model;
  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  const latest = new Map<number, { id?: string; place: number }>();
  let calls = 0;
  function numbered(piece: ChatCompletionChunk.Choice.Delta.ToolCall): object {
    const known = latest.get(piece.index);
    const isNew = !known || (piece.id && piece.id !== known.id && piece.function?.name);
    if (isNew) latest.set(piece.index, { id: piece.id, place: calls++ });
    const { id, place } = latest.get(piece.index) ?? {};
    return { id, index: place, type: "function", function: piece.function };
  }
  return chunks.flatMap(({ choices }) =>
    (choices ?? []).slice(0, 1).map(({ delta, finish_reason }) => {
      const { content, refusal, tool_calls } = delta ?? {};
      const whole = { role: "assistant", content: textIn(content, ""), refusal, tool_calls: tool_calls?.map(numbered) };
      return { model, usage, choices: [{ index: 0, delta: whole, finish_reason }], id: "reply" };
    }),
  );
}

export function read(reply: object, request: JsonBody): Reply {
  const { choices, model, usage } = reply as Partial<ChatCompletion>;
  const [{ message, finish_reason = "" } = {}] = choices ?? [];
  if (!message) throw new Unmeasured("The server's reply holds no completion. Check that its address ends in /v1.");
  if (FAILED_ENDING.test(finish_reason)) throw new Unmeasured(`The server gave up on its reply (${finish_reason}).`);
  const calls = (message.tool_calls ?? []).filter((call) => "function" in call);
  const reasoning: Reasoning = { message: reasoningIn(message), calls: calls.map(reasoningIn) };
  const hasReasoning = [reasoning.message, ...reasoning.calls].some((part) => Object.keys(part).length > 0);
  // The reply's place in the conversation names calls that have no id.
  const turn = recordsIn(request.messages).length;
  return ended(
    {
      text: textIn(message.content, ""),
      calls: calls.map(({ id, function: { name, arguments: given } }, index) => ({
        id: id || `call_${turn}_${index}`,
        name,
        arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}),
      })),
      // Only where there is any, since it becomes a part of the next request's key on the tape.
      ...(hasReasoning && { native: reasoning }),
      model: model ?? "",
      usage: {
        input: usage?.prompt_tokens ?? 0,
        cachedInput: usage?.prompt_tokens_details?.cached_tokens ?? 0,
        cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens ?? 0,
        output: usage?.completion_tokens ?? 0,
      },
    },
    {
      refused: message.refusal || (finish_reason === "content_filter" ? finish_reason : undefined),
      isCut: finish_reason === "length",
    },
  );
}
