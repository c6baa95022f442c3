import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { messageOf } from "../../errors.ts";
import type { Caller, Gateway } from "../../models/gateway.ts";
import type { AgentConfig } from "../agent.ts";
import { nonce } from "../built-in/prompt.ts";
import { refusalOf } from "./guard.ts";
import { RequestNormalizer, type Unsteady } from "./normalizer.ts";
import { callProvider, OUT_OF_CONTEXT, type Relayed, unpacked } from "./upstream.ts";
import { splitModel, WIRES } from "./wires/index.ts";
import { type Body, parsed, type Wire } from "./wires/wire.ts";

const MOST_REQUEST_BYTES = 32 * 2 ** 20;

export interface ModelCall {
  body: Body;
  ask(): Promise<Relayed>;
  /** Aborted when the agent stops waiting for the reply. */
  hangUp: AbortSignal;
}

export interface ProxyOptions {
  config: AgentConfig;
  gateway: Gateway;
  caller: Caller;
  /** The agent and its version, for the tape's key. */
  agent: string;
  unsteady?: Unsteady;
  /** Is handed each allowed call. Giving no reply refuses it. */
  onCall(call: ModelCall): Promise<Relayed | undefined>;
  /** Hears why a call to a model was not allowed. */
  onRefusal(reason: string): void;
}

/**
 * Stands in for the provider during one episode. The key is added beyond it, and a provider's error never goes back
 * through it. What is keyed is what is sent, since a provider may bind a model's reasoning to all that came before.
 */
export function recordingProxy(options: ProxyOptions): Server {
  const { config, gateway, caller, agent, unsteady = {}, onCall, onRefusal } = options;
  const normalizer = new RequestNormalizer(unsteady);
  const { provider, model } = splitModel(config.model);
  const wire = WIRES[provider];
  // Anthropic's API refuses it, and the config may hold it for another of its models.
  const temperature = provider === "anthropic" ? undefined : config.temperature;

  /** Throws the reason why the request is not allowed. */
  async function relay(request: IncomingMessage, hangUp: AbortSignal): Promise<Relayed | undefined> {
    if (pathOf(request) !== wire.path) throw new Error(`${config.model} is called at ${wire.path}.`);
    const shown = wire.steady(normalizer.forModel(parsed(await readBody(request))));
    const refusal = refusalOf(shown, wire, model);
    if (refusal) throw new Error(refusal);
    const body = wire.withNonce({ ...shown, temperature: temperature ?? shown.temperature }, nonce(caller.trial));
    const headers = headersOf(request, wire);
    const ask = (): Promise<Relayed> =>
      gateway.exchange<Relayed>(caller, {
        name: config.model,
        request: [agent, headers, body],
        send: (endpoint, signal) =>
          callProvider({ wire, headers, body, seconds: config.limits.callSeconds }, endpoint, signal),
        outOfContext: () => OUT_OF_CONTEXT,
      });
    return onCall({ body: shown, ask, hangUp });
  }

  // By default an idle connection is closed after five seconds, which an agent that does not retry could run into.
  return createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    // Agents try other paths, such as the one that counts tokens, and do without them.
    const isCall = request.method === "POST" && Object.values(WIRES).some(({ path }) => path === pathOf(request));
    if (!isCall) return refuse(response, 404, `Only POST ${wire.path} is served.`);
    const hangUp = new AbortController();
    response.on("close", () => response.writableEnded || hangUp.abort());
    try {
      const reply = await relay(request, hangUp.signal);
      if (!reply) return refuse(response, 400, "The turn is over.");
      const text = normalizer.forAgent(unpacked(reply));
      response.writeHead(200, { "content-type": reply.contentType }).end(text);
    } catch (error) {
      if (!request.errored) onRefusal(messageOf(error));
      refuse(response, 400, messageOf(error));
    }
  });
}

const pathOf = ({ url }: IncomingMessage): string | undefined => url?.split("?")[0];

function refuse(response: ServerResponse, status: number, message: string): void {
  const body = { type: "error", error: { type: "invalid_request_error", message } };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_REQUEST_BYTES) chunks.push(chunk);
  }
  if (bytes > MOST_REQUEST_BYTES) throw new Error(`The request holds over ${MOST_REQUEST_BYTES / 2 ** 20} MiB.`);
  return Buffer.concat(chunks).toString();
}

const headersOf = ({ headers }: IncomingMessage, wire: Wire): Record<string, string> =>
  Object.fromEntries(wire.headers.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : [])));
