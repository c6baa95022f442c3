export type FaultKind = "key" | "workspace" | "model" | "output" | "effort" | "quota" | "context" | "moderation" | "oversized" | "invalid" | "rate" | "outage";
/** One failed attempt at a call. Its message holds no credential. */
export declare class ProviderFault extends Error {
    readonly kind: FaultKind;
    /** The wait that the provider asked for, in milliseconds. */
    readonly retryAfter?: number;
    constructor(kind: FaultKind, message: string, retryAfter?: number);
}
/**
 * What a failed attempt throws: a `ProviderFault`, or an error of ours that asking again would not mend. It is classified by the
 * server's own words, and only then is `hide` applied to them.
 */
export declare function failureOf(thrown: unknown, hide: (text: string) => string): Error;
/** An error in the body of a reply with status 200, shaped like those of the SDKs. */
export declare function errorIn({ error }: {
    error?: unknown;
}): Error | undefined;
