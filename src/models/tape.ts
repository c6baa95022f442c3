import { digest } from "../digest.ts";
import type { ReplyWithUsage } from "./model.ts";
import { pruneTape, readTapeLines, type TapeLine, TapeWriter } from "./tape-files.ts";

const LIFETIME = 30 * 24 * 3600 * 1000;
/** Where the key stands in a line, so that only the replies in use need parsing. */
const KEY = ['{"key":"'.length, '{"key":"'.length + 32] as const;

interface Recording {
  key: string;
  time: string;
  /** A digest of the address that answered. A line without it is replayed for any. */
  server?: string;
  reply: ReplyWithUsage;
  /** Shows damage that leaves the line valid JSON. A line without it is taken as it is. */
  sum?: string;
}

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
export class Tape {
  readonly #options: TapeOptions;
  readonly #writer: TapeWriter;
  readonly #oldest: number;
  /** By key, the oldest first. */
  readonly #lines = new Map<string, TapeLine[]>();
  readonly #used = new Set<TapeLine>();
  /** By configured name, the models that answered live in this run, and those whose replies were replayed. */
  readonly #live = new Map<string, Set<string>>();
  readonly #replayed = new Map<string, Set<string>>();

  constructor(options: TapeOptions) {
    this.#options = options;
    this.#writer = new TapeWriter(options.folder);
    this.#oldest = options.archive ? 0 : Date.now() - LIFETIME;
    for (const line of readTapeLines(options.folder)) this.#add(line);
  }

  /** Misses a reply that has expired, or that came from another server or model than now answers to the name. */
  find<T extends ReplyWithUsage>(
    { name, server }: ReplySource,
    key: string,
    fits?: (reply: T) => boolean,
  ): T | undefined {
    for (const line of this.#lines.get(key)?.toReversed() ?? []) {
      const recording = parseRecording(line.bytes);
      if (!recording || Date.parse(recording.time) < this.#oldest) continue;
      const reply = recording.reply as T;
      const isElsewhere = server && recording.server && server !== recording.server && !this.#options.archive;
      if (isElsewhere || this.#isRetired(name, reply.model) || fits?.(reply) === false) continue;
      note(this.#replayed, name, reply.model);
      this.#used.add(line);
      return reply;
    }
    return undefined;
  }

  record({ name, server }: ReplySource, key: string, reply: ReplyWithUsage): void {
    const recording: Recording = { key, time: new Date().toISOString(), server, reply, sum: digest(reply) };
    const line = this.#writer.append(Buffer.from(JSON.stringify(recording)));
    this.#add(line);
    this.#used.add(line);
    note(this.#live, name, reply.model);
  }

  /** Models whose replies were replayed before a live reply showed that another has taken their name. */
  retiredModels(): string[] {
    return [...this.#replayed].flatMap(([name, models]) => [...models].filter((model) => this.#isRetired(name, model)));
  }

  close(): void {
    this.#writer.close();
    if (!this.#options.archive) pruneTape(this.#options.folder, this.#used, this.#oldest);
  }

  #add(line: TapeLine): void {
    const key = line.bytes.toString("latin1", ...KEY);
    this.#lines.set(key, [...(this.#lines.get(key) ?? []), line]);
  }

  #isRetired(name: string, model: string): boolean {
    return Boolean(model) && this.#live.get(name)?.has(model) === false;
  }
}

function note(models: Map<string, Set<string>>, name: string, model: string): void {
  if (model) models.set(name, (models.get(name) ?? new Set<string>()).add(model));
}

/** A damaged line costs one call, and nothing else. */
function parseRecording(line: Buffer): Recording | undefined {
  try {
    const recording: Recording = JSON.parse(line.toString());
    const { reply, sum } = recording;
    return reply && (sum === undefined || sum === digest(reply)) ? recording : undefined;
  } catch {
    return undefined;
  }
}
