import type {
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseStreamEvent,
  Response as WholeResponse,
} from "openai/resources/responses/responses";
import { Unmeasured } from "../../errors.ts";
import type { Reply, ToolCall } from "../model.ts";
import { ended, incomplete, isOrdinary, recordsIn, textIn } from "../protocol.ts";

/** The last event holds the whole response, though it need not repeat the items. */
export async function fold(stream: Response): Promise<object> {
  const { Stream } = await import("openai/core/streaming");
  const items: ResponseOutputItem[] = [];
  for await (const event of Stream.fromSSEResponse<ResponseStreamEvent>(stream, new AbortController())) {
    if (event.type === "error") return { error: event };
    if (event.type === "response.output_item.done") items.push(event.item);
    if (event.type === "response.completed" || event.type === "response.incomplete" || event.type === "response.failed")
      return { ...event.response, ...(items.length > 0 && { output: items }) };
  }
  throw incomplete();
}

export function read(reply: object): Reply {
  const { output, incomplete_details, model, usage } = reply as Partial<WholeResponse>;
  // Only our own limit on a reply's length is the agent's to keep within.
  const reason = incomplete_details?.reason;
  if (reason && reason !== "max_output_tokens" && reason !== "content_filter")
    throw new Unmeasured(`The provider cut the reply short (${reason}).`, "lasting");
  if (!Array.isArray(output)) throw new Unmeasured("The server's reply has no output.");
  const messages = output.filter((item) => item.type === "message");
  const refusal = messages.flatMap(({ content }) => recordsIn(content)).find(({ type }) => type === "refusal");
  const ending = {
    refused: refusal
      ? String(refusal.refusal || "no reason was given")
      : reason === "content_filter"
        ? reason
        : undefined,
    isCut: reason === "max_output_tokens",
  };
  return ended(
    {
      text: answerIn(messages),
      calls: output.flatMap(callIn),
      // The API would refuse a call with no result, and reasoning that nothing follows.
      native: isOrdinary(ending) ? output : undefined,
      model: model ?? "",
      usage: {
        input: usage?.input_tokens ?? 0,
        cachedInput: usage?.input_tokens_details?.cached_tokens ?? 0,
        cacheWrite: usage?.input_tokens_details?.cache_write_tokens ?? 0,
        output: usage?.output_tokens ?? 0,
      },
    },
    ending,
  );
}

/** Commentary on the work is no part of the answer, and stands in only where there is nothing else. */
function answerIn(messages: readonly ResponseOutputMessage[]): string {
  const final = messages.filter(({ phase }) => phase === "final_answer");
  const plain = messages.filter(({ phase }) => !phase);
  const answer = [final, plain].find((some) => some.length > 0) ?? messages;
  return answer.map(({ content }) => textIn(content, "")).join("\n");
}

function callIn(item: ResponseOutputItem): ToolCall[] {
  if (item.type !== "function_call" && item.type !== "custom_tool_call") return [];
  // A custom tool takes bare text: a script or a patch.
  const json = item.type === "function_call" ? item.arguments : JSON.stringify({ command: item.input });
  return [{ id: item.call_id, name: item.name, arguments: json }];
}
