/** The user can mend this, and the message says how. The CLI exits with 2. */
export declare class InputError extends Error {
}
/** A call had to be paid for, and the provider's key is not set. */
export declare class MissingKeyError extends InputError {
}
/** The provider has no model of this name, or no longer has. */
export declare class UnknownModelError extends InputError {
    readonly model: string;
    constructor(model: string, message: string);
}
/**
 * `passing` may go better on another trial, `lasting` most likely will not, and `halted` means that the whole run has stopped
 * paying for calls.
 */
export type FailurePersistence = "passing" | "lasting" | "halted";
/** Ends one episode with no score. */
export declare class Unmeasured extends Error {
    readonly persistence: FailurePersistence;
    constructor(reason: string, persistence?: FailurePersistence);
}
export declare const messageOf: (error: unknown) => string;
