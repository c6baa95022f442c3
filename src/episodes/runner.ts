import { join } from "node:path";
import PQueue from "p-queue";
import type { Agent, AgentRequest, Probe } from "../agents/agent.ts";
import { openAgent } from "../agents/index.ts";
import type { Config } from "../config/schema.ts";
import { Unmeasured } from "../errors.ts";
import { harnessId } from "../harness/file.ts";
import type { Library } from "../library/library.ts";
import { Budget } from "../models/budget.ts";
import { type CallContext, Gateway } from "../models/gateway.ts";
import type { Model } from "../models/model.ts";
import type { Environment } from "../models/providers/provider.ts";
import { Tape, type TapeOptions } from "../models/tape.ts";
import { prepareStateFolder } from "../state.ts";
import type { Task } from "../tasks/task.ts";
import { playChain } from "./chain.ts";
import type { Episode } from "./episode.ts";
import { playTask } from "./play.ts";
import { listingFor, type Variant } from "./variant.ts";

/** Retries form chains, so they go first. What only fills a table goes last. */
export const PRIORITY = { retry: 2, first: 1, shown: 0 };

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
export class EpisodeRunner {
  readonly budget: Budget;
  readonly tape: Tape;
  readonly #config: Config;
  readonly #options: RunnerOptions;
  readonly #gateway: Gateway;
  readonly #agents: Map<string, Promise<Agent>>;
  readonly #queue: PQueue;
  readonly #progress: Progress = { episodesDone: 0, episodesAsked: 0 };
  #episodes = new WeakMap<Task, Map<string, Promise<Episode>>>();

  static async with<T>(
    config: Config,
    options: RunnerOptions,
    work: (runner: EpisodeRunner) => Promise<T>,
  ): Promise<T> {
    prepareStateFolder(options.stateFolder);
    const tape = new Tape(options.tape ?? { folder: join(options.stateFolder, "tape") });
    const gateway = new Gateway(config, options.env ?? process.env, tape);
    const agent = await openAgent({
      config,
      gateway,
      stateFolder: options.stateFolder,
      needsPrograms: config.needsPrograms,
    });
    const runner = new EpisodeRunner(config, options, { tape, gateway, agent });
    try {
      return await work(runner);
    } finally {
      runner.#queue.clear();
      gateway.close();
      await runner.#queue.onIdle();
      const agents = await Promise.allSettled(runner.#agents.values());
      for (const opened of agents) if (opened.status === "fulfilled") await opened.value.close();
      tape.close();
    }
  }

  private constructor(config: Config, options: RunnerOptions, parts: { tape: Tape; gateway: Gateway; agent: Agent }) {
    this.#config = config;
    this.#options = options;
    this.tape = parts.tape;
    this.#gateway = parts.gateway;
    this.#agents = new Map([[`${config.agent} ${config.model}`, Promise.resolve(parts.agent)]]);
    this.#queue = new PQueue({ concurrency: parts.agent.episodesAtOnce });
    this.budget = new Budget(config.budget);
  }

  run(request: EpisodeRequest): Promise<Episode> {
    const known = this.#episodes.get(request.task) ?? new Map<string, Promise<Episode>>();
    this.#episodes.set(request.task, known);
    const { library, model, agent, harness } = request.variant;
    const listing = listingFor(library, request.task);
    const key = JSON.stringify([listing.id, model, agent, harnessId(harness), request.trial, request.probe]);
    const episode = known.get(key) ?? this.#queued(request, listing);
    known.set(key, episode);
    return episode;
  }

  /** Neither looks for the episode among those already run, nor keeps it. */
  runAnew(request: EpisodeRequest): Promise<Episode> {
    return this.#queued(request, listingFor(request.variant.library, request.task));
  }

  /** The agent's model, for a request of our own. */
  model(caller: Partial<CallContext> = {}): Model {
    return this.#gateway.model(this.#config.model, this.#caller(caller));
  }

  forgetEpisodes(): void {
    this.#episodes = new WeakMap();
  }

  async #queued({ task, variant, probe, ...rest }: EpisodeRequest, library: Library): Promise<Episode> {
    const caller = this.#caller(rest);
    const { priority } = caller;
    this.#progress.episodesAsked++;
    const episode = await this.#queue.add(
      () => this.#episode(variant, { task, library, harness: variant.harness?.rules, probe, caller }),
      { priority },
    );
    this.#progress.episodesDone++;
    this.#options.onProgress?.(this.#progress);
    return episode;
  }

  #caller(given: Partial<CallContext>): CallContext {
    const onMiss = this.#options.replayOnly ? () => {} : undefined;
    return { trial: 0, budget: this.budget, priority: PRIORITY.first, onMiss, ...given };
  }

  #agentFor({ agent, model }: Variant): Promise<Agent> {
    const key = `${agent} ${model}`;
    const { stateFolder } = this.#options;
    const opened =
      this.#agents.get(key) ??
      openAgent({
        config: { ...this.#config, agent, model },
        gateway: this.#gateway,
        stateFolder,
        needsPrograms: this.#config.needsPrograms,
      });
    this.#agents.set(key, opened);
    return opened;
  }

  async #episode(variant: Variant, assignment: AgentRequest<Task>): Promise<Episode> {
    const judge = this.#gateway.model(this.#config.judge ?? this.#config.model, assignment.caller);
    const context = { agent: await this.#agentFor(variant), judge };
    try {
      return await (assignment.task.steps ? playChain : playTask)(context, assignment);
    } catch (error) {
      if (error instanceof Unmeasured) return { failure: error.message, persistence: error.persistence };
      throw error;
    }
  }
}
