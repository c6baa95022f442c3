/** What a reasoning model said. A chat template may have opened its thoughts, and a limit may have cut them short. */
export function withoutThoughts(reply: string): string {
  const afterThoughts = reply.split("</think>").at(-1) ?? "";
  return afterThoughts.split(/^[ \t]*<think>/m)[0] ?? "";
}

/** The same, but a reply that only speaks of the tags stays whole. */
export function spokenPart(reply: string): string {
  const hasThoughts = reply.includes("<think>") ? /^\s*<think>/.test(reply) : /^<\/think>$/m.test(reply);
  return hasThoughts ? withoutThoughts(reply).trimStart() : reply;
}
