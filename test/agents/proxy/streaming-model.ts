// A scripted model on loopback that streams in all three wire formats, as agents ask it to.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WIRES } from "../../support/wires.ts";

export const KEY = "test-key-7c1e90b2";

export type Step = {
  text?: string;
  call?: { name: string; input: unknown };
  /** Of the call. By default each has its own. */
  id?: string;
  status?: number;
  error?: object;
  /** Changes the stream's events before they are sent. */
  edit?: (events: object[]) => object[];
};

export interface View {
  /** Every string of the request but for its tools. */
  text: string;
  /** The results of tool calls, in order. */
  outputs: string[];
  body: { tools?: { name?: string; function?: { name: string } }[]; [field: string]: unknown };
  headers: Record<string, unknown>;
}

const strings = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(strings);

const halves = (whole: string): string[] => [whole.slice(0, 3), whole.slice(3)];

// biome-ignore lint/suspicious/noExplicitAny: these are the providers' own shapes, which the tests only pass on.
type Json = any;

const STREAMS: Record<string, (reply: Json) => object[]> = {
  "/v1/messages": ({ content: [, block], stop_reason, usage, ...message }) => [
    { type: "message_start", message: { ...message, id: "msg_1", content: [], usage: { ...usage, output_tokens: 1 } } },
    {
      type: "content_block_start",
      index: 0,
      content_block: { ...block, ...(block.input ? { input: {} } : { text: "" }) },
    },
    ...halves(block.text ?? JSON.stringify(block.input)).map((piece) => ({
      type: "content_block_delta",
      index: 0,
      delta: block.input ? { type: "input_json_delta", partial_json: piece } : { type: "text_delta", text: piece },
    })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ],
  "/v1/responses"({ output, usage, model }) {
    const response = { id: "resp_1", created_at: 1, model };
    // Bare text is for a custom tool.
    const asSent = (item: Json): Json =>
      item.arguments?.startsWith('"')
        ? { type: "custom_tool_call", call_id: item.call_id, name: item.name, input: JSON.parse(item.arguments) }
        : { id: `fc_${item.call_id}`, status: "completed", ...item };
    return [
      { type: "response.created", response },
      ...output.map(asSent).flatMap((item: Json, output_index: number) => [
        { type: "response.output_item.added", output_index, item: { ...item, content: item.content && [] } },
        ...(item.content ?? []).map(({ text: delta }: Json) => ({
          type: "response.output_text.delta",
          item_id: item.id,
          delta,
        })),
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response: { ...response, usage: { ...usage, total_tokens: 0 } } },
    ];
  },
  "/v1/chat/completions"({ choices: [{ message, finish_reason }], usage, model }) {
    const [call] = message.tool_calls ?? [];
    const deltas = halves(call?.function.arguments ?? message.content).map((piece, place) =>
      call
        ? {
            tool_calls: [
              { index: 0, ...(place === 0 && call), function: { ...(place === 0 && call.function), arguments: piece } },
            ],
          }
        : { content: piece },
    );
    return [
      ...deltas.map((delta) => ({ model, choices: [{ index: 0, delta }] })),
      { model, choices: [{ index: 0, delta: {}, finish_reason }] },
      { model, choices: [], usage },
    ];
  },
};

function viewOf(body: Json, headers: View["headers"]): View {
  const items = (body.messages ?? body.input).flatMap((item: Json) => [
    item,
    ...(Array.isArray(item.content) ? item.content : []),
  ]);
  const results = items.filter((item: Json) => item.role === "tool" || /tool_result|call_output/.test(item.type));
  const outputs = results.map((item: Json) => strings(item.output ?? item.content).join("\n"));
  return { text: strings({ ...body, tools: [] }).join("\n"), outputs, body, headers };
}

export interface StreamingModel {
  script(view: View): Step | Promise<Step>;
  requests: View[];
  env: Record<string, string>;
  close(): void;
}

export async function streamingModel(script: StreamingModel["script"]): Promise<StreamingModel> {
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const path = request.url?.split("?")[0] as keyof typeof WIRES;
    const view = viewOf(JSON.parse(raw), request.headers);
    const count = model.requests.push(view);
    const step = await model.script(view);
    const { status, error, edit = (events: object[]) => events, text: words, call, id = `call_${count}` } = step;
    if (status) return response.writeHead(status, { "retry-after-ms": "1" }).end(JSON.stringify({ error }));
    const reply = WIRES[path].write({ text: words, call, id, model: "scripted-1", tokens: 100 });
    if (!view.body.stream) return response.end(JSON.stringify(reply));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of edit(STREAMS[path]?.(reply) ?? []) as Json[]) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(path === "/v1/chat/completions" ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const model: StreamingModel = {
    script,
    requests: [],
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY },
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
