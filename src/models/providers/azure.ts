// Microsoft's two routes: OpenAI's models on Azure, and Anthropic's on Foundry.
import { identityTokens, signingIn } from "./identity.ts";
import { openaiClient } from "./openai.ts";
import { type Provider, type Variables, withoutEnvironment } from "./provider.ts";

const ENTRA = ["AZURE_TENANT_ID", "AZURE_CLIENT_ID"];

export const azure: Provider = {
  protocol: "openai",
  urlVariable: () => "AZURE_OPENAI_ENDPOINT",
  priceList: "azure",
  needs: {
    key: { secrets: ["AZURE_OPENAI_API_KEY"], variables: ["AZURE_OPENAI_ENDPOINT"] },
    identity: ["AZURE_OPENAI_ENDPOINT", ...ENTRA],
  },
  login(variables) {
    variables.need("AZURE_OPENAI_ENDPOINT");
    const { variable, key } = keyOrEntra(variables, "AZURE_OPENAI_API_KEY", "https://cognitiveservices.azure.com");
    return {
      variable,
      async connect({ baseURL = "", ...options }) {
        // The portal shows the resource's address alone.
        const api = baseURL.endsWith("/v1") ? baseURL : `${baseURL.replace(/\/openai$/, "")}/openai/v1`;
        return openaiClient({ ...options, baseURL: api, apiKey: key });
      },
    };
  },
};

export const foundry: Provider = {
  protocol: "anthropic",
  urlVariable: () => "ANTHROPIC_FOUNDRY_BASE_URL",
  priceList: "azure",
  needs: {
    key: { secrets: ["ANTHROPIC_FOUNDRY_API_KEY"], variables: ["ANTHROPIC_FOUNDRY_RESOURCE"] },
    identity: ["ANTHROPIC_FOUNDRY_RESOURCE", ...ENTRA],
  },
  login(variables) {
    const hasAddress = variables.get("ANTHROPIC_FOUNDRY_BASE_URL");
    const resource = hasAddress ? undefined : variables.need("ANTHROPIC_FOUNDRY_RESOURCE");
    const { variable, key } = keyOrEntra(variables, "ANTHROPIC_FOUNDRY_API_KEY", "https://ai.azure.com");
    const credential = typeof key === "string" ? { apiKey: key } : { azureADTokenProvider: key };
    return {
      variable,
      async connect(options) {
        const { AnthropicFoundry } = await import("@anthropic-ai/foundry-sdk");
        return withoutEnvironment(() => new AnthropicFoundry({ ...options, resource, ...credential }));
      },
    };
  },
};

/** A stored key, or else what gets a token for `service` from Microsoft Entra. */
function keyOrEntra(
  variables: Variables,
  variable: string,
  service: string,
): { variable: string; key: string | (() => Promise<string>) } {
  const key = variables.key(variable);
  if (key || !variables.get("AZURE_CLIENT_ID")) return { variable, key: key ?? variables.missing(variable) };
  const [tenant, client] = [variables.need("AZURE_TENANT_ID"), variables.need("AZURE_CLIENT_ID")];
  const assertion = identityTokens(variables, "AZURE_FEDERATED_TOKEN_FILE", "api://AzureADTokenExchange");
  async function signIn(): Promise<() => Promise<string>> {
    const { ClientAssertionCredential, getBearerTokenProvider } = await import("@azure/identity");
    const options = { authorityHost: variables.get("AZURE_AUTHORITY_HOST"), disableInstanceDiscovery: true };
    return getBearerTokenProvider(
      new ClientAssertionCredential(tenant, client, assertion, options),
      `${service}/.default`,
    );
  }
  let tokens: ReturnType<typeof signIn> | undefined;
  return {
    variable: "AZURE_CLIENT_ID",
    key: () =>
      signingIn("AZURE_CLIENT_ID", async () => {
        tokens ??= signIn();
        return (await tokens)();
      }),
  };
}
