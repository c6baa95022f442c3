import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WIRES } from "./wires.ts";

export const KEY = "test-key-4f9a1c77";

export const say = (words) => ({ text: words });
export const use = (name, input) => ({ call: { name, input } });
export const refuse = (status, error = {}, headers = {}) => ({
  status,
  error: { message: "refused", ...error },
  headers,
});

/**
 * A model on loopback for all three providers. `script` gets { system, tools, users, calls, outputs, body, headers } and
 * gives `say`, `use` or `refuse`. `requests` holds those that were answered, and `attempts` counts all.
 */
export async function modelServer(script) {
  const model = { script, name: "scripted-1", requests: [], attempts: 0 };
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => "");
    if (!raw) return;
    const wire = WIRES[request.url];
    const body = JSON.parse(raw);
    const view = { ...wire.read(body), body, headers: request.headers };
    const id = `call_${++model.attempts}`;
    const step = await model.script(view);
    response.writeHead(step.status ?? 200, { "content-type": "application/json", ...step.headers });
    if (step.status) return response.end(JSON.stringify({ type: "error", error: step.error }));
    model.requests.push(view);
    // Calls are numbered as they come, and that order must not change what a request costs.
    const tokens = Math.ceil(raw.replace(/"call_\d+"/g, '"call_0"').length / 4);
    const reply = wire.write({ ...step, id, model: model.name, tokens });
    response.end(JSON.stringify({ ...reply, ...step.fields }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(model, {
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY },
  });
}
