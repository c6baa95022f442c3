import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { messageOf } from "../../errors.ts";
import type { ProviderAnswer } from "../../models/connection.ts";
import { type CallContext, declinedReply, type Gateway, saysSomething } from "../../models/gateway.ts";
import type { Reply } from "../../models/model.ts";
import { type JsonBody, parsed, type RelayRules } from "../../models/protocol.ts";
import { PROTOCOLS, splitModel } from "../../models/providers/index.ts";
import type { AgentConfig } from "../agent.ts";
import { nonce } from "../built-in/prompt.ts";
import { refusalOf } from "./guard.ts";
import { RequestNormalizer, type UnstableText } from "./normalizer.ts";

const MOST_REQUEST_BYTES = 32 * 2 ** 20;

/** A reply as the tape keeps it. */
export interface RelayedReply extends Reply {
  contentType: string;
  /** The provider's own bytes, deflated, since a stream repeats itself for every token. */
  packed: string;
}

export interface ModelCall {
  body: JsonBody;
  ask(): Promise<RelayedReply>;
  /** Aborted when the agent stops waiting for the reply. */
  hangUp: AbortSignal;
}

export interface ProxyOptions {
  config: AgentConfig;
  gateway: Gateway;
  caller: CallContext;
  /** The agent and its version, for the tape's key. */
  agent: string;
  unsteady?: UnstableText;
  /** Is handed each allowed call. Giving no reply refuses it. */
  onCall(call: ModelCall): Promise<RelayedReply | undefined>;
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
  const { model, protocol: protocolName } = splitModel(config.model);
  const protocol = PROTOCOLS[protocolName];
  const rules = protocol.relay;

  /** Throws the reason why the request is not allowed. */
  async function relay(request: IncomingMessage, hangUp: AbortSignal): Promise<RelayedReply | undefined> {
    if (pathOf(request) !== rules.path) throw new Error(`${config.model} is called at ${rules.path}.`);
    const shown = rules.steady(normalizer.forModel(parsed(await readBody(request))));
    const refusal = refusalOf(shown, rules, model);
    if (refusal) throw new Error(refusal);
    const body = rules.withNonce(protocol.tuned(shown, config), nonce(caller.trial));
    const headers = headersOf(request, rules);
    const ask = (): Promise<RelayedReply> =>
      gateway.exchange<RelayedReply>(caller, {
        name: config.model,
        request: [agent, headers, body],
        send: (connection, signal) => connection.complete(protocol, body, { headers, signal }).then(packed),
        declined: (fault) => ({ ...declinedReply(fault), contentType: "", packed: "" }),
        lasts: saysSomething,
      });
    return onCall({ body: shown, ask, hangUp });
  }

  // By default an idle connection is closed after five seconds, which an agent that does not retry could run into.
  return createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    // Agents try other paths, such as the one that counts tokens, and do without them.
    const isCall =
      request.method === "POST" && Object.values(PROTOCOLS).some(({ relay }) => relay.path === pathOf(request));
    if (!isCall) return refuse(response, 404, `Only POST ${rules.path} is served.`);
    const hangUp = new AbortController();
    response.on("close", () => response.writableEnded || hangUp.abort());
    try {
      const reply = await relay(request, hangUp.signal);
      if (!reply?.packed) return refuse(response, 400, "The turn is over.");
      const text = normalizer.forAgent(unpacked(reply));
      response.writeHead(200, { "content-type": reply.contentType }).end(text);
    } catch (error) {
      if (!request.errored) onRefusal(messageOf(error));
      refuse(response, 400, messageOf(error));
    }
  });
}

const packed = ({ reply: { native: _, ...reply }, raw, isStream }: ProviderAnswer): RelayedReply => ({
  ...reply,
  contentType: isStream ? "text/event-stream" : "application/json",
  packed: deflateRawSync(raw).toString("base64"),
});

const unpacked = ({ packed }: RelayedReply): string => inflateRawSync(Buffer.from(packed, "base64")).toString();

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

const headersOf = ({ headers }: IncomingMessage, rules: RelayRules): Record<string, string> =>
  Object.fromEntries(rules.headers.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : [])));
