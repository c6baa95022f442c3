// Workload identity: a provider takes a short-lived OIDC token in place of a stored key.
import { readFile } from "node:fs/promises";
import { InputError, MissingKeyError, messageOf } from "../../errors.ts";
import type { Variables } from "./provider.ts";

export type IdentityTokens = (audience: string) => Promise<string>;

let platform: IdentityTokens | undefined;

/** For a CI system that issues tokens. Each exchange asks for a new one, since a provider may accept a token only once. */
export function supplyIdentityTokens(tokens: IdentityTokens | undefined): void {
  platform = tokens;
}

/** From the file that `fileVariable` names, which its writer keeps fresh, or else from the CI system. */
export function identityTokens(variables: Variables, fileVariable: string, audience: string): () => Promise<string> {
  const file = variables.get(fileVariable);
  const issue = platform;
  if (file) return () => signingIn(fileVariable, async () => (await readFile(file, "utf8")).trim());
  if (issue) return () => issue(audience);
  throw new MissingKeyError(
    `Workload identity is set up, but there is no OIDC token. Give the job the permission "id-token: write", or set ${fileVariable}.`,
  );
}

export const hasIdentityTokens = (): boolean => platform !== undefined;

/** The clouds' libraries try again by themselves, so what they throw is a fault of the set-up and no outage. */
export async function signingIn<T>(variable: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new InputError(`Could not sign in. Check ${variable}. (${messageOf(error).split("\n")[0]})`);
  }
}
