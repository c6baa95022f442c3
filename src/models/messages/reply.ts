import type Anthropic from "@anthropic-ai/sdk";
import { Unmeasured } from "../../errors.ts";
import type { Reply } from "../model.ts";
import { ended, isOrdinary } from "../protocol.ts";

export async function fold(stream: Response): Promise<object> {
  const [{ Stream }, { MessageStream }] = await Promise.all([
    import("@anthropic-ai/sdk/core/streaming"),
    import("@anthropic-ai/sdk/lib/MessageStream"),
  ]);
  const events: unknown[] = [];
  for await (const event of Stream.fromSSEResponse(stream, new AbortController())) events.push(event);
  const lines = new Blob(events.map((event) => `${JSON.stringify(event)}\n`));
  return MessageStream.fromReadableStream(lines.stream()).finalMessage();
}

export function read(reply: object): Reply {
  const { content, stop_reason, stop_details, model, usage } = reply as Partial<Anthropic.Message>;
  if (!Array.isArray(content) || stop_reason === "schema_enforcement_failed") {
    throw new Unmeasured(`The server gave no usable reply (${stop_reason ?? "no content"}).`);
  }
  const ending = {
    refused: stop_reason === "refusal" ? stop_details?.explanation || "no reason was given" : undefined,
    isCut: stop_reason === "max_tokens",
    outOfContext: stop_reason === "model_context_window_exceeded",
  };
  const cachedInput = usage?.cache_read_input_tokens ?? 0;
  const cacheWrite = usage?.cache_creation_input_tokens ?? 0;
  return ended(
    {
      text: content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join(""),
      calls: content.flatMap((block) =>
        block.type === "tool_use" ? [{ id: block.id, name: block.name, arguments: JSON.stringify(block.input) }] : [],
      ),
      // The API would refuse a call with no result, and thinking that was cut short.
      native: isOrdinary(ending) ? content : undefined,
      model: model ?? "",
      usage: {
        input: (usage?.input_tokens ?? 0) + cachedInput + cacheWrite,
        cachedInput,
        cacheWrite,
        output: usage?.output_tokens ?? 0,
      },
    },
    ending,
  );
}
