import * as z from "zod";
import { InputError } from "../../errors.ts";
import { unique } from "../../lists.ts";
import { chat } from "../chat/request.ts";
import { messages } from "../messages/request.ts";
import type { Protocol } from "../protocol.ts";
import { responses } from "../responses/request.ts";
import { anthropic } from "./anthropic.ts";
import { azure, foundry } from "./azure.ts";
import { bedrock } from "./bedrock.ts";
import { BESIDE_OPENAI, openai, openaiCompatible } from "./openai.ts";
import {
  type ClientOptions,
  type Credentials,
  type Environment,
  type Login,
  type ProtocolName,
  type Provider,
  Variables,
} from "./provider.ts";
import { vertex } from "./vertex.ts";

const PROVIDERS: Record<string, Provider> = {
  openai,
  anthropic,
  "openai-compatible": openaiCompatible,
  azure,
  bedrock,
  vertex,
  foundry,
};

export const PROTOCOLS: Record<ProtocolName, Protocol> = {
  anthropic: messages,
  openai: responses,
  "openai-compatible": chat,
};

const NAMES = Object.keys(PROVIDERS);

export const modelName = z
  .string()
  .regex(new RegExp(`^(${NAMES.join("|")})/\\S`), `Write it as provider/model. The providers are ${NAMES.join(", ")}.`);

/** For a name that `modelName` accepts. */
export const providerOf = (name: string): Provider => PROVIDERS[name.slice(0, name.indexOf("/"))] as Provider;

/** The protocol that a configured model is called by, and the name that its provider knows. */
export const splitModel = (name: string): { protocol: ProtocolName; model: string } => ({
  protocol: providerOf(name).protocol,
  model: name.slice(name.indexOf("/") + 1),
});

/** What a CI job needs for these models: stored keys, or workload identity where that is asked for or is the only way. */
export function credentialsFor(models: string | readonly string[], { keyless = false } = {}): Credentials {
  const providers = unique([models].flat().map(providerOf));
  const each = providers.map((provider): Credentials => {
    const { key, identity } =
      provider === openaiCompatible && providers.includes(openai) ? BESIDE_OPENAI : provider.needs;
    if (key && !(keyless && identity)) return { ...key, identityToken: false };
    return { secrets: [], variables: identity ?? [], identityToken: true };
  });
  return {
    secrets: unique(each.flatMap(({ secrets }) => secrets)),
    variables: unique(each.flatMap(({ variables }) => variables)),
    identityToken: each.some(({ identityToken }) => identityToken),
  };
}

/** Where a model is called, and how it is let in there. */
export interface Endpoint extends Login {
  provider: Provider;
  urlVariable: string;
  defaults: Pick<ClientOptions, "baseURL" | "defaultQuery" | "defaultHeaders">;
}

/** Keys and addresses come from the environment alone, so no file in a pull request can redirect a key. */
export function endpointOf(name: string, env: Environment): Endpoint {
  const provider = providerOf(name);
  const variables = new Variables(env, name);
  const urlVariable = provider.urlVariable(env);
  const given = variables.get(urlVariable);
  const baseURL = addressOf(name, env);
  if (given && !baseURL)
    throw new InputError(`${urlVariable} is not an address. Write it in full, starting with http:// or https://.`);
  const defaults = {
    baseURL,
    defaultQuery: Object.fromEntries(given ? new URL(given).searchParams : []),
    defaultHeaders: headersIn(variables, urlVariable.replace(/(BASE_URL|ENDPOINT)$/, "CUSTOM_HEADERS")),
  };
  return { ...provider.login(variables), provider, urlVariable, defaults };
}

/** The address that the environment sets for a model, without its password and query, where keys may be. */
export function addressOf(name: string, env: Environment): string | undefined {
  const given = env[providerOf(name).urlVariable(env)]?.trim() ?? "";
  if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) return undefined;
  const { origin, pathname } = new URL(given);
  return origin + pathname.replace(/\/+$/, "");
}

function headersIn(variables: Variables, variable: string): Record<string, string> {
  const lines = (variables.get(variable) ?? "").split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([\w-]+)\s*:([ -~]*)$/.exec(line.trim()) ?? [];
      if (!name) throw new InputError(`${variable} must hold one header on each line, written as "Name: value".`);
      return [name, value?.trim() ?? ""];
    }),
  );
}
