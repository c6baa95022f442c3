import type { ClientOptions as OpenAIOptions } from "openai";
import { identityTokens } from "./identity.ts";
import { type Client, type Login, type Provider, type Variables, withoutEnvironment } from "./provider.ts";

export const openai: Provider = {
  protocol: "openai",
  urlVariable: () => "OPENAI_BASE_URL",
  priceList: "openai",
  needs: {
    key: { secrets: ["OPENAI_API_KEY"], variables: [] },
    identity: ["OPENAI_IDENTITY_PROVIDER_ID", "OPENAI_SERVICE_ACCOUNT_ID"],
  },
  login(variables) {
    const apiKey = variables.key("OPENAI_API_KEY");
    if (!apiKey && variables.get("OPENAI_IDENTITY_PROVIDER_ID")) return federated(variables);
    if (!apiKey) return variables.missing("OPENAI_API_KEY");
    const account = { organization: variables.key("OPENAI_ORG_ID"), project: variables.key("OPENAI_PROJECT_ID") };
    return { variable: "OPENAI_API_KEY", connect: (options) => openaiClient({ ...options, ...account, apiKey }) };
  },
};

function federated(variables: Variables): Login {
  const audience = variables.get("OPENAI_WIF_AUDIENCE") ?? "https://api.openai.com/v1";
  const workloadIdentity = {
    identityProviderId: variables.need("OPENAI_IDENTITY_PROVIDER_ID"),
    serviceAccountId: variables.need("OPENAI_SERVICE_ACCOUNT_ID"),
    provider: { tokenType: "jwt", getToken: identityTokens(variables, "OPENAI_IDENTITY_TOKEN_FILE", audience) },
  } as const;
  return {
    variable: "OPENAI_IDENTITY_PROVIDER_ID",
    connect: (options) => openaiClient({ ...options, workloadIdentity }),
  };
}

/** Any server of Chat Completions. With variables of its own, it can serve one run beside OpenAI. */
export const openaiCompatible: Provider = {
  protocol: "openai-compatible",
  urlVariable: (env) => (env.OPENAI_COMPATIBLE_BASE_URL?.trim() ? "OPENAI_COMPATIBLE_BASE_URL" : "OPENAI_BASE_URL"),
  needs: { key: { secrets: ["OPENAI_API_KEY", "OPENAI_BASE_URL"], variables: [] } },
  login(variables) {
    const isApart = variables.get("OPENAI_COMPATIBLE_BASE_URL");
    // With no address the SDK would send this server's key to OpenAI.
    if (!isApart) variables.need("OPENAI_BASE_URL");
    const variable = isApart ? "OPENAI_COMPATIBLE_API_KEY" : "OPENAI_API_KEY";
    const apiKey = variables.key(variable) ?? "no-key-is-set";
    return { variable, connect: (options) => openaiClient({ ...options, apiKey }) };
  },
};

export const BESIDE_OPENAI: Provider["needs"] = {
  key: { secrets: ["OPENAI_COMPATIBLE_API_KEY", "OPENAI_COMPATIBLE_BASE_URL"], variables: [] },
};

export async function openaiClient(options: OpenAIOptions): Promise<Client> {
  const { default: OpenAI } = await import("openai");
  return withoutEnvironment(() => new OpenAI(options));
}
