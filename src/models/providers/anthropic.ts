import type { ClientOptions as AnthropicOptions } from "@anthropic-ai/sdk";
import { identityTokens } from "./identity.ts";
import { type Client, type Login, type Provider, type Variables, withoutEnvironment } from "./provider.ts";

const ADDRESS = "https://api.anthropic.com";

export const anthropic: Provider = {
  protocol: "anthropic",
  urlVariable: () => "ANTHROPIC_BASE_URL",
  priceList: "anthropic",
  needs: {
    key: { secrets: ["ANTHROPIC_API_KEY"], variables: [] },
    identity: ["ANTHROPIC_FEDERATION_RULE_ID", "ANTHROPIC_ORGANIZATION_ID", "ANTHROPIC_SERVICE_ACCOUNT_ID"],
  },
  login(variables) {
    const variable = variables.get("ANTHROPIC_API_KEY") ? "ANTHROPIC_API_KEY" : "ANTHROPIC_AUTH_TOKEN";
    // The SDK sends a key and a gateway's token in the same way.
    const apiKey = variables.key(variable);
    if (!apiKey && variables.get("ANTHROPIC_FEDERATION_RULE_ID")) return federated(variables);
    if (!apiKey) return variables.missing("ANTHROPIC_API_KEY");
    const workspace = variables.key("ANTHROPIC_WORKSPACE_ID");
    const headers = workspace ? { "anthropic-workspace-id": workspace } : {};
    return {
      variable,
      connect: (options) =>
        clientWith({ ...options, apiKey, defaultHeaders: { ...headers, ...options.defaultHeaders } }),
    };
  },
};

function federated(variables: Variables): Login {
  const token = variables.get("ANTHROPIC_IDENTITY_TOKEN");
  const rule = {
    federationRuleId: variables.need("ANTHROPIC_FEDERATION_RULE_ID"),
    organizationId: variables.need("ANTHROPIC_ORGANIZATION_ID"),
    serviceAccountId: variables.get("ANTHROPIC_SERVICE_ACCOUNT_ID"),
    workspaceId: variables.get("ANTHROPIC_WORKSPACE_ID"),
    identityTokenProvider: token ? () => token : identityTokens(variables, "ANTHROPIC_IDENTITY_TOKEN_FILE", ADDRESS),
  };
  return {
    variable: "ANTHROPIC_FEDERATION_RULE_ID",
    async connect(options) {
      const { oidcFederationProvider } = await import("@anthropic-ai/sdk/lib/credentials/oidc-federation");
      const credentials = oidcFederationProvider({
        ...rule,
        baseURL: options.baseURL ?? ADDRESS,
        fetch: options.fetch,
      });
      return clientWith({ ...options, credentials });
    },
  };
}

async function clientWith(options: AnthropicOptions): Promise<Client> {
  const { default: Anthropic } = await import("@anthropic-ai/sdk");
  return withoutEnvironment(() => new Anthropic(options));
}

/** A cloud knows the API's first version by a name of its own. */
export const namingFirstVersion =
  (name: string): Provider["adaptHeaders"] =>
  (headers) =>
    headers["anthropic-version"] === "2023-06-01" ? { ...headers, "anthropic-version": name } : headers;
