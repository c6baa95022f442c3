import { isRecord } from "../input/values.ts";
import type { ModelRequest, Reply, SamplingSettings } from "./model.ts";

/** A request or a reply as JSON. Nothing about it can be trusted. */
export type JsonBody = Record<string, unknown>;

export interface RequestSettings {
  /** The name that the provider knows. */
  model: string;
  baseURL?: string;
  outputTokens: number;
}

/** One API's form of requests and replies. The built-in agent and the proxy for other agents both go through it. */
export interface Protocol {
  /** From the base URL of its maker's SDK. */
  path: string;
  /** Our own request in this form. */
  write(request: ModelRequest, settings: RequestSettings): JsonBody | Promise<JsonBody>;
  /** Adds what the config sets. */
  tuned(body: JsonBody, tuning: SamplingSettings): JsonBody;
  /** What a stream comes to as one whole reply. Throws when it is not complete. */
  fold(stream: Response): Promise<object>;
  /** Throws when the server failed. `request` is what it answers. */
  read(reply: object, request: JsonBody): Reply;
  /** The start of a request that the provider is asked to cache, where calls that begin together would each pay for that. */
  cachedPrefix?(body: JsonBody): string;
  relay: RelayRules;
}

/** What the proxy has to know of a request that an agent wrote. */
export interface RelayRules {
  /** The one path that an agent may post to. */
  path: string;
  /** The agent's headers that can change the reply. They are passed on and are part of the tape's key. */
  headers: readonly string[];
  /** Fields that would have the provider reach out, use another model, or open what the account has stored. */
  forbidden: readonly string[];
  /** The types of tool that the agent runs itself. */
  ownTools: RegExp;
  /** Without the fields that differ from run to run. */
  steady(body: JsonBody): JsonBody;
  /** Adds the trial's words after the system prompt, where the provider can still cache what comes before. */
  withNonce(body: JsonBody, nonce: string): JsonBody;
  /** The results of tool calls, by the call's id. */
  outputs(body: JsonBody): [id: unknown, output: unknown][];
}

/** How a reply ended, where not in the ordinary way. */
export interface ReplyEnding {
  refused?: string;
  isCut?: boolean;
  outOfContext?: boolean;
}

export const isOrdinary = ({ refused, isCut, outOfContext }: ReplyEnding): boolean =>
  !(refused || isCut || outOfContext);

/** Marks a reply with its ending. No call of a reply that did not end in the ordinary way is run. */
export function ended(reply: Reply, ending: ReplyEnding): Reply {
  if (isOrdinary(ending)) return reply;
  const rest = { ...reply, calls: [] };
  if (ending.refused) return { ...rest, refused: ending.refused };
  if (ending.outOfContext) return { ...rest, outOfContext: true };
  return { ...rest, cutOff: reply.calls.length > 0 ? "call" : "text" };
}

export const incomplete = (): Error => new Error("The reply ended before it was complete.");

export const recordsIn = (list: unknown): JsonBody[] => (Array.isArray(list) ? list.filter(isRecord) : []);

/** The text of a message's content, which is a string or a list of parts. */
export const textIn = (content: unknown, separator = "\n"): string =>
  typeof content === "string"
    ? content
    : recordsIn(content)
        .flatMap(({ text }) => (typeof text === "string" ? [text] : []))
        .join(separator);

/** What is no JSON object reads as an empty one. */
export function parsed(json: string): JsonBody {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}
