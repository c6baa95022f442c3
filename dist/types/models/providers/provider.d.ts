export type Environment = Readonly<Record<string, string | undefined>>;
export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;
/** Each protocol goes by the name of the provider that is known for it. */
export type ProtocolName = "anthropic" | "openai" | "openai-compatible";
/** What every SDK's client has. */
export interface Client {
    post(path: string, options: {
        body: unknown;
        headers?: Record<string, string>;
        signal: AbortSignal;
    }): {
        asResponse(): Promise<Response>;
    };
}
/** What every SDK's client takes. */
export interface ClientOptions {
    baseURL?: string;
    defaultQuery: Record<string, string>;
    defaultHeaders: Record<string, string>;
    fetch: Fetch;
    timeout: number;
    maxRetries: number;
}
/** One way to be let in. */
export interface Login {
    /** The variable to check when it is refused. */
    variable: string;
    /** Loads the SDK, so a run that pays for nothing never does. */
    connect(options: ClientOptions): Promise<Client>;
}
/** What a CI job has to be given. */
export interface Credentials {
    secrets: string[];
    /** Settings that are no secret. */
    variables: string[];
    /** Whether the job must be allowed to ask for OIDC tokens. */
    identityToken: boolean;
}
export interface Provider {
    protocol: ProtocolName;
    /** Holds the server's address. The same name with `CUSTOM_HEADERS` for `BASE_URL` holds further headers for it. */
    urlVariable(env: Environment): string;
    /** Its id in the price table. */
    priceList?: string;
    /** The usual variables, with a stored key and with none. At least one of the two is there. */
    needs: {
        key?: Omit<Credentials, "identityToken">;
        identity?: string[];
    };
    /** Chooses from what is set, or throws `MissingKeyError`. */
    login(variables: Variables): Login;
    /** For an agent's headers, which it wrote for the protocol's own maker. */
    adaptHeaders?(headers: Record<string, string>): Record<string, string>;
}
/** The environment, as one model reads it. A blank variable is not set, as a missing secret comes to a CI job. */
export declare class Variables {
    #private;
    constructor(env: Environment, model: string);
    get(name: string): string | undefined;
    /** For what goes into a header. The error for a bad one would quote it. */
    key(name: string): string | undefined;
    need(name: string): string;
    missing(name: string, fix?: string): never;
}
/**
 * The SDKs fill in what they are not given from the process's variables, and would so send one server's headers,
 * organisation or key to another. They read them only while a client is made.
 */
export declare function withoutEnvironment<T>(make: () => T): T;
