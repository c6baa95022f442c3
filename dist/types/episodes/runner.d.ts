import type { Probe } from "../agents/agent.ts";
import type { Config } from "../config/schema.ts";
import { Budget } from "../models/budget.ts";
import { type CallContext } from "../models/gateway.ts";
import type { Model } from "../models/model.ts";
import type { Environment } from "../models/providers/provider.ts";
import { Tape, type TapeOptions } from "../models/tape.ts";
import type { Task } from "../tasks/task.ts";
import type { Episode } from "./episode.ts";
import { type Variant } from "./variant.ts";
/** Retries form chains, so they go first. What only fills a table goes last. */
export declare const PRIORITY: {
    retry: number;
    first: number;
    shown: number;
};
export interface Progress {
    episodesDone: number;
    /** Grows as retries and experiments are asked for. */
    episodesAsked: number;
}
export interface RunnerOptions {
    /** Holds the tape and other state. */
    stateFolder: string;
    /** Gives keys and endpoints. By default, the process's own. */
    env?: Environment;
    /** Another tape than the one in `stateFolder`. */
    tape?: TapeOptions;
    /** Makes no model call: what the tape lacks is unmeasured. */
    replayOnly?: boolean;
    onProgress?(progress: Progress): void;
}
export interface EpisodeRequest extends Partial<CallContext> {
    task: Task;
    variant: Variant;
    trial: number;
    probe?: Probe;
}
/** Runs and grades episodes, each at most once. Everything above it deals in episodes, never in model calls. */
export declare class EpisodeRunner {
    #private;
    readonly budget: Budget;
    readonly tape: Tape;
    static with<T>(config: Config, options: RunnerOptions, work: (runner: EpisodeRunner) => Promise<T>): Promise<T>;
    private constructor();
    run(request: EpisodeRequest): Promise<Episode>;
    /** Neither looks for the episode among those already run, nor keeps it. */
    runAnew(request: EpisodeRequest): Promise<Episode>;
    /** The agent's model, for a request of our own. */
    model(caller?: Partial<CallContext>): Model;
    forgetEpisodes(): void;
}
