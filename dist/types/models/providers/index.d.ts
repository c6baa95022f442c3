import * as z from "zod";
import type { Protocol } from "../protocol.ts";
import { type ClientOptions, type Credentials, type Environment, type Login, type ProtocolName, type Provider } from "./provider.ts";
export declare const PROTOCOLS: Record<ProtocolName, Protocol>;
export declare const modelName: z.ZodString;
/** For a name that `modelName` accepts. */
export declare const providerOf: (name: string) => Provider;
/** The protocol that a configured model is called by, and the name that its provider knows. */
export declare const splitModel: (name: string) => {
    protocol: ProtocolName;
    model: string;
};
/** What a CI job needs for these models: stored keys, or workload identity where that is asked for or is the only way. */
export declare function credentialsFor(models: string | readonly string[], { keyless }?: {
    keyless?: boolean | undefined;
}): Credentials;
/** Where a model is called, and how it is let in there. */
export interface Endpoint extends Login {
    provider: Provider;
    urlVariable: string;
    defaults: Pick<ClientOptions, "baseURL" | "defaultQuery" | "defaultHeaders">;
}
/** Keys and addresses come from the environment alone, so no file in a pull request can redirect a key. */
export declare function endpointOf(name: string, env: Environment): Endpoint;
/** The address that the environment sets for a model, without its password and query, where keys may be. */
export declare function addressOf(name: string, env: Environment): string | undefined;
