// The three wire formats, reduced to one view of a request and one form of reply.

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

/** For OpenAI's models the trial's words are a turn of their own, which scripts see as the system prompt's end. */
function withNonceInSystem({ system, users, ...view }) {
  const hasNonce = /^Session: \w{6}$/.test(users[0]);
  return hasNonce ? { ...view, system: `${system}\n\n${users[0]}`, users: users.slice(1) } : { ...view, system, users };
}

export const WIRES = {
  "/v1/chat/completions": {
    read: ({ messages: [system, ...turns], tools = [] }) =>
      withNonceInSystem({
        system: system.content,
        tools: tools.map((tool) => tool.function.name),
        users: turns.filter((turn) => turn.role === "user").map((turn) => turn.content),
        calls: turns
          .flatMap((turn) => turn.tool_calls ?? [])
          .map(({ function: call }) => ({ name: call.name, input: JSON.parse(call.arguments) })),
        outputs: turns.filter((turn) => turn.role === "tool").map((turn) => turn.content),
      }),
    write: ({ text, call, id, model, tokens }) => ({
      model,
      usage: { prompt_tokens: tokens, completion_tokens: 10 },
      choices: [
        {
          finish_reason: call ? "tool_calls" : "stop",
          message: {
            role: "assistant",
            content: text ?? null,
            tool_calls: call && [
              { id, type: "function", function: { name: call.name, arguments: JSON.stringify(call.input) } },
            ],
          },
        },
      ],
    }),
  },
  "/v1/responses": {
    read: ({ instructions, input, tools }) =>
      withNonceInSystem({
        system: instructions,
        tools: tools.map((tool) => tool.name),
        users: input.filter((item) => item.role === "user").map((item) => item.content),
        calls: input
          .filter((item) => item.type === "function_call")
          .map((item) => ({ name: item.name, input: JSON.parse(item.arguments) })),
        outputs: input.filter((item) => item.type === "function_call_output").map((item) => item.output),
      }),
    write: ({ text, call, id, model, tokens }) => ({
      object: "response",
      status: "completed",
      model,
      usage: { input_tokens: tokens, output_tokens: 10 },
      output: [
        { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: `sealed-${id}` },
        call
          ? { type: "function_call", call_id: id, name: call.name, arguments: JSON.stringify(call.input) }
          : {
              type: "message",
              id: `msg_${id}`,
              role: "assistant",
              status: "completed",
              content: [{ type: "output_text", text, annotations: [] }],
            },
      ],
    }),
  },
  "/v1/messages": {
    read({ system, messages, tools = [] }) {
      const blocks = (role, type) =>
        messages.flatMap((turn) => (turn.role === role ? turn.content : [])).filter((block) => block.type === type);
      return {
        system: textOf(system),
        tools: tools.map((tool) => tool.name),
        users: blocks("user", "text").map((block) => block.text),
        calls: blocks("assistant", "tool_use").map(({ name, input }) => ({ name, input })),
        outputs: blocks("user", "tool_result").map((block) => block.content),
      };
    },
    write: ({ text, call, id, model, tokens }) => ({
      type: "message",
      role: "assistant",
      model,
      stop_reason: call ? "tool_use" : "end_turn",
      usage: { input_tokens: tokens, output_tokens: 10 },
      content: [
        { type: "thinking", thinking: "", signature: `sealed-${id}` },
        call ? { type: "tool_use", id, ...call } : { type: "text", text },
      ],
    }),
  },
};
