import { MissingKeyError, messageOf } from "../../errors.ts";
import { namingFirstVersion } from "./anthropic.ts";
import { hasIdentityTokens, identityTokens, signingIn } from "./identity.ts";
import { type Provider, type Variables, withoutEnvironment } from "./provider.ts";

type AwsCredentials = () => Promise<{ accessKeyId: string; secretAccessKey: string; sessionToken?: string }>;

/** Anthropic's models on Amazon Bedrock. */
export const bedrock: Provider = {
  protocol: "anthropic",
  urlVariable: () => "ANTHROPIC_BEDROCK_BASE_URL",
  priceList: "aws",
  needs: {
    key: { secrets: ["AWS_BEARER_TOKEN_BEDROCK"], variables: ["AWS_REGION"] },
    identity: ["AWS_REGION", "AWS_ROLE_ARN"],
  },
  adaptHeaders: namingFirstVersion("bedrock-2023-05-31"),
  login(variables) {
    const awsRegion = variables.need("AWS_REGION");
    const apiKey = variables.key("AWS_BEARER_TOKEN_BEDROCK");
    return {
      variable: apiKey
        ? "AWS_BEARER_TOKEN_BEDROCK"
        : variables.get("AWS_ROLE_ARN")
          ? "AWS_ROLE_ARN"
          : "AWS_ACCESS_KEY_ID",
      async connect(options) {
        const { AnthropicBedrock } = await import("@anthropic-ai/bedrock-sdk");
        const credentials = apiKey ? undefined : await credentialsIn(variables, awsRegion);
        const providerChainResolver = credentials && (async () => credentials);
        return withoutEnvironment(() => new AnthropicBedrock({ ...options, awsRegion, apiKey, providerChainResolver }));
      },
    };
  },
};

/** Half of the hour that a role's credentials last. */
const RENEWAL = 30 * 60 * 1000;

async function credentialsIn(variables: Variables, region: string): Promise<AwsCredentials> {
  const accessKeyId = variables.key("AWS_ACCESS_KEY_ID");
  if (accessKeyId) {
    const secretAccessKey = variables.need("AWS_SECRET_ACCESS_KEY");
    return async () => ({ accessKeyId, secretAccessKey, sessionToken: variables.key("AWS_SESSION_TOKEN") });
  }
  // It is CommonJS, which in the bundle has a default export alone.
  const { fromNodeProviderChain, fromWebToken } = (await import("@aws-sdk/credential-providers")).default;
  const roleArn = variables.get("AWS_ROLE_ARN");
  if (!roleArn || !hasIdentityTokens()) {
    const chain = fromNodeProviderChain({ clientConfig: { region } });
    return () =>
      chain().catch((error: unknown) => {
        throw new MissingKeyError(
          `AWS has no credentials here. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ROLE_ARN with the permission "id-token: write". (${messageOf(error)})`,
        );
      });
  }
  const token = identityTokens(variables, "AWS_WEB_IDENTITY_TOKEN_FILE", "sts.amazonaws.com");
  const clientConfig = { region, endpoint: variables.get("AWS_ENDPOINT_URL_STS") };
  const assumeRole: AwsCredentials = async () =>
    fromWebToken({ roleArn, roleSessionName: "regression-tax", webIdentityToken: await token(), clientConfig })();
  let session: { credentials: ReturnType<AwsCredentials>; until: number } | undefined;
  return () => {
    if (!session || Date.now() > session.until)
      session = { credentials: signingIn("AWS_ROLE_ARN", assumeRole), until: Date.now() + RENEWAL };
    return session.credentials;
  };
}
