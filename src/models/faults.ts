import { InputError, messageOf, Unmeasured } from "../errors.ts";
import { isRecord } from "../input/values.ts";
import { clipped } from "../words.ts";

export type FaultKind =
  | "key"
  | "workspace"
  | "model"
  | "output"
  | "effort"
  | "quota"
  | "context"
  | "moderation"
  | "oversized"
  | "invalid"
  | "rate"
  | "outage";

/** One failed attempt at a call. Its message holds no credential. */
export class ProviderFault extends Error {
  readonly kind: FaultKind;
  /** The wait that the provider asked for, in milliseconds. */
  readonly retryAfter?: number;

  constructor(kind: FaultKind, message: string, retryAfter?: number) {
    super(message);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }
}

/** The fields that the SDKs put on their errors. */
interface ApiError {
  status?: number;
  statusCode?: number;
  code?: string | number;
  type?: string;
  headers?: Headers;
}

const SPENT = /insufficient_quota|billing_(error|hard_limit)|credit balance|(usage|spend(ing)?) (limit|cap)/i;
const TOO_LONG =
  /context[_ ](length|size|window|limit)|(prompt|input) is too long|request_too_large|input token count.*exceeds/i;
/** Gemini says so under status 400, and so does Anthropic's exchange of tokens. */
const BAD_KEY = /pass a valid API key|token exchange failed/i;
/** Bedrock says so under status 400. */
const BAD_MODEL = /model identifier is invalid|on-demand throughput isn.t supported/i;
const FLAGGED = /moderation|content[_ ](filter|policy|management)|(was|been) flagged|cyber_policy/i;
const REPLY_TOO_LONG = /max_(completion_|output_)?tokens\W*( is too large|\d+ > \d+|value, the valid range)/i;
const BAD_EFFORT = /(reasoning|output_config)[._]effort|effort parameter|effort level/i;

/**
 * What a failed attempt throws: a `ProviderFault`, or an error of ours that asking again would not mend. It is classified by the
 * server's own words, and only then is `hide` applied to them.
 */
export function failureOf(thrown: unknown, hide: (text: string) => string): Error {
  // The SDKs wrap what is thrown below them in a bare "Connection error".
  const chain = causesOf(thrown);
  const own = chain.find((error) => error instanceof InputError || isFinal(error));
  if (own) return own as Error;
  const { code, type, headers } = thrown as ApiError;
  const root = chain.at(-1);
  const rootCode = (root as ApiError).code;
  const detail = chain.length > 1 ? ` (${typeof rootCode === "string" ? rootCode : messageOf(root)})` : "";
  const message = messageOf(thrown) + detail;
  // Only OpenAI's error for a refused exchange of tokens has this field.
  const kind =
    "error_code" in Object(thrown) ? "key" : kindOf(statusOf(thrown as ApiError), `${code} ${type} ${message}`);
  return new ProviderFault(kind, clipped(hide(message), 300), retryAfter(headers));
}

const isFinal = (error: unknown): boolean => error instanceof Unmeasured && error.persistence !== "passing";

const causesOf = (error: unknown): unknown[] =>
  error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];

/** An error in the body of a reply with status 200, shaped like those of the SDKs. */
export function errorIn({ error }: { error?: unknown }): Error | undefined {
  if (!error) return undefined;
  const { message, code, type } = isRecord(error) ? error : { message: error, code: undefined, type: undefined };
  return Object.assign(new Error(String(message ?? code)), { code, type });
}

/** An error inside a reply came with status 200, so this gives the one that it would have had. */
function statusOf({ status, statusCode, code, type }: ApiError): number {
  const given = status ?? statusCode ?? Number(code);
  if (given) return given;
  if (/rate_limit|quota/.test(`${code} ${type}`)) return 429;
  return /context_length|invalid_(request|prompt)|content_filter|_policy/.test(`${code} ${type}`) ? 400 : 500;
}

function kindOf(status: number, details: string): FaultKind {
  // The transport follows redirects, so these lead nowhere.
  if (status >= 300 && status < 400) return "model";
  if (status < 400 || status >= 500 || status === 408 || status === 409) return "outage";
  if (status === 402 || SPENT.test(details)) return "quota";
  if ((status === 400 || status === 403) && FLAGGED.test(details)) return "moderation";
  if (details.includes("anthropic-workspace-id")) return "workspace";
  if (status === 401 || status === 403 || BAD_KEY.test(details)) return "key";
  if (status === 404 || BAD_MODEL.test(details)) return "model";
  if ((status === 429 || status === 413) && isOverRateLimit(details)) return "oversized";
  if (status === 429) return "rate";
  if (REPLY_TOO_LONG.test(details)) return "output";
  if (BAD_EFFORT.test(details)) return "effort";
  return TOO_LONG.test(details) ? "context" : "invalid";
}

function isOverRateLimit(details: string): boolean {
  const [, limit, requested] = /Limit:? (\d+).*?Requested:? (\d+)/i.exec(details) ?? [];
  return limit ? Number(requested) > Number(limit) : /request too large for/i.test(details);
}

/** To be told to wait no time at all is to be told nothing. */
function retryAfter(headers?: Headers): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const forms = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return forms.find((milliseconds) => milliseconds > 0);
}
