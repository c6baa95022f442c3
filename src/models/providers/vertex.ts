import type { AuthClient } from "google-auth-library";
import { MissingKeyError } from "../../errors.ts";
import { namingFirstVersion } from "./anthropic.ts";
import { identityTokens, signingIn } from "./identity.ts";
import { type Fetch, type Provider, type Variables, withoutEnvironment } from "./provider.ts";

const IDENTITY_PROVIDER = "GOOGLE_WORKLOAD_IDENTITY_PROVIDER";
const KEY_FILE = "GOOGLE_APPLICATION_CREDENTIALS";
const SCOPES = ["https://www.googleapis.com/auth/cloud-platform"];

/** Anthropic's models on Google's Vertex AI. */
export const vertex: Provider = {
  protocol: "anthropic",
  urlVariable: () => "ANTHROPIC_VERTEX_BASE_URL",
  priceList: "google",
  needs: { identity: ["ANTHROPIC_VERTEX_PROJECT_ID", "CLOUD_ML_REGION", IDENTITY_PROVIDER] },
  adaptHeaders: namingFirstVersion("vertex-2023-10-16"),
  login(variables) {
    const projectId = variables.need("ANTHROPIC_VERTEX_PROJECT_ID");
    const region = variables.get("CLOUD_ML_REGION") ?? "global";
    const variable = variables.get(IDENTITY_PROVIDER) ? IDENTITY_PROVIDER : KEY_FILE;
    const signIn = variable === KEY_FILE ? byDefault(variables) : federated(variables);
    return {
      variable,
      async connect(options) {
        const { AnthropicVertex } = await import("@anthropic-ai/vertex-sdk");
        const authClient = await signIn(options.fetch);
        await signingIn(variable, () => authClient.getRequestHeaders());
        return withoutEnvironment(() => new AnthropicVertex({ ...options, projectId, region, authClient }));
      },
    };
  },
};

/** It is CommonJS, which in the bundle has a default export alone. */
const googleLibrary = async (): Promise<typeof import("google-auth-library")> =>
  (await import("google-auth-library")).default;

type SignIn = (fetch: Fetch) => Promise<AuthClient>;

/** Google's application default credentials: a file, the login of gcloud, or the machine's own account. */
function byDefault(variables: Variables): SignIn {
  return async () => {
    const { GoogleAuth } = await googleLibrary();
    return new GoogleAuth({ scopes: SCOPES, keyFilename: variables.get(KEY_FILE) }).getClient().catch(() => {
      throw new MissingKeyError(
        `Google has no credentials here. Run "gcloud auth application-default login", or set ${KEY_FILE} to a key's file, or ${IDENTITY_PROVIDER}.`,
      );
    });
  };
}

function federated(variables: Variables): SignIn {
  const audience = `//iam.googleapis.com/${variables.need(IDENTITY_PROVIDER)}`;
  const getSubjectToken = identityTokens(variables, "GOOGLE_IDENTITY_TOKEN_FILE", `https:${audience}`);
  const account = variables.get("GOOGLE_SERVICE_ACCOUNT");
  return async (fetch) => {
    const { IdentityPoolClient } = await googleLibrary();
    return new IdentityPoolClient({
      audience,
      scopes: SCOPES,
      token_url: variables.get("GOOGLE_STS_TOKEN_URL"),
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      subject_token_supplier: { getSubjectToken },
      service_account_impersonation_url:
        account && `https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/${account}:generateAccessToken`,
      transporterOptions: { fetchImplementation: fetch },
    });
  };
}
