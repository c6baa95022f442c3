import type { ReplyWithUsage } from "./model.ts";
/** What a recording must agree with, beside its key. */
export interface ReplySource {
    /** The configured model, with its provider. */
    name: string;
    /** Unknown in a run that has no address for it, which replays any server's replies. */
    server?: string;
}
export interface TapeOptions {
    folder: string;
    /** A tape kept for replay: nothing on it expires, no file is deleted, and it serves for any server. */
    archive?: boolean;
}
/** Recorded replies, by a key that covers the request, the model and the trial. */
export declare class Tape {
    #private;
    constructor(options: TapeOptions);
    /** Misses a reply that has expired, or that came from another server or model than now answers to the name. */
    find<T extends ReplyWithUsage>({ name, server }: ReplySource, key: string, fits?: (reply: T) => boolean): T | undefined;
    record({ name, server }: ReplySource, key: string, reply: ReplyWithUsage): void;
    /** Models whose replies were replayed before a live reply showed that another has taken their name. */
    retiredModels(): string[];
    close(): void;
}
