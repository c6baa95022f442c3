import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../errors.ts";
import { groupBy, sortBy } from "../lists.ts";

const FORMAT = "regression-tax-tape";
const HEADER = `${JSON.stringify({ format: FORMAT, version: 1 })}\n`;
const LINE_END = 10;
const MOST_BYTES = 128 * 2 ** 20;
const FILE_BYTES = 8 * 2 ** 20;

/** File names begin with their time, so this is oldest first. */
export const tapeNames = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(".jsonl")).sort();

const tapeFiles = (folder: string): string[] => tapeNames(folder).map((name) => join(folder, name));

/** A tape's files are never rewritten and have names of their own, so joining is copying. */
export function copyTape(from: string, to: string, except: readonly string[] = []): void {
  const skipped = new Set([...except, ...tapeNames(to)]);
  for (const name of tapeNames(from)) {
    if (!skipped.has(name)) cpSync(join(from, name), join(to, name), { preserveTimestamps: true });
  }
}

/** Lines stay bytes, since a run uses few of them and as strings they can take twice the room. */
export interface TapeLine {
  file: string;
  bytes: Buffer;
}

/** Every whole line of every file. What follows a file's last line end was cut off by a kill, and is left out. */
export function* readTapeLines(folder: string): Generator<TapeLine> {
  for (const file of tapeFiles(folder)) {
    const bytes = readTapeFile(file);
    let start = bytes.indexOf(LINE_END) + 1;
    for (let end = bytes.indexOf(LINE_END, start); end >= 0; end = bytes.indexOf(LINE_END, start)) {
      yield { file, bytes: bytes.subarray(start, end) };
      start = end + 1;
    }
  }
}

function readTapeFile(file: string): Buffer {
  try {
    checkHeader(file);
    return readFileSync(file);
  } catch (error) {
    if (error instanceof InputError) throw error;
    // Another run has pruned it since the folder was listed.
    if (!existsSync(file)) return Buffer.alloc(0);
    throw new InputError(`${file} cannot be read (${messageOf(error)}). Mend that, or move it out of that folder.`);
  }
}

/** Reads no more than the start, since another tool's file may have any size. */
function checkHeader(file: string): void {
  const start = Buffer.alloc(256);
  const descriptor = openSync(file, "r");
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  // A kill can cut the header short, and a power cut can leave zeros in its place.
  const text = start.toString().replace(/^\ufeff|\r|\0+$/g, "");
  if (text.startsWith(HEADER) || HEADER.startsWith(text)) return;
  if (text.includes(FORMAT)) {
    throw new InputError(`${file} is a tape from a later release. Upgrade regression-tax, or delete that file.`);
  }
  throw new InputError(`${file} is not a regression-tax tape. Move it out of that folder.`);
}

/**
 * Deletes whole files: those last used before `oldest`, and then the longest unused until the rest fit. A file's time of
 * change is that of its last use. The lines in `used` are kept whatever their size, in a new file if need be.
 */
export function pruneTape(folder: string, used: Iterable<TapeLine>, oldest: number, mostBytes = MOST_BYTES): void {
  const usedIn = groupBy(used, ({ file }) => file);
  const now = new Date();
  const files = tapeFiles(folder).flatMap((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? [{ file, size: stats.size, usedAt: usedIn.has(file) ? now.getTime() : stats.mtimeMs }] : [];
  });
  const writer = new TapeWriter(folder);
  let total = 0;
  for (const { file, size, usedAt } of sortBy(files, ({ usedAt }) => usedAt).reverse()) {
    total += size;
    if (total > mostBytes || usedAt < oldest) {
      for (const { bytes } of usedIn.get(file) ?? []) writer.append(bytes);
      rmSync(file, { force: true });
    } else if (usedIn.has(file)) {
      markUsed(file, now);
    }
  }
  writer.close();
}

function markUsed(file: string, time: Date): void {
  try {
    utimesSync(file, time, time);
  } catch {
    // A tape that is read-only, or another user's, still replays.
  }
}

interface OpenFile {
  path: string;
  descriptor: number;
  bytes: number;
}

/** Each run appends to files of its own and rewrites none, so neither a kill nor a second run can damage the tape. */
export class TapeWriter {
  readonly #folder: string;
  #file?: OpenFile;

  constructor(folder: string) {
    this.#folder = folder;
  }

  append(line: Buffer): TapeLine {
    try {
      this.#file ??= this.#open();
      appendFileSync(this.#file.descriptor, Buffer.concat([line, Buffer.of(LINE_END)]));
      this.#file.bytes += line.length;
      const file = this.#file.path;
      if (this.#file.bytes > FILE_BYTES) this.close();
      return { file, bytes: line };
    } catch (error) {
      this.close();
      throw new InputError(
        `The tape in ${this.#folder} cannot be written (${messageOf(error)}). Mend that and run again.`,
      );
    }
  }

  close(): void {
    if (this.#file) closeSync(this.#file.descriptor);
    this.#file = undefined;
  }

  #open(): OpenFile {
    mkdirSync(this.#folder, { recursive: true });
    const name = `${new Date().toISOString().replace(/\W/g, "")}-${randomUUID().slice(0, 8)}.jsonl`;
    const file = join(this.#folder, name);
    writeFileSync(file, HEADER, { flag: "wx" });
    return { path: file, descriptor: openSync(file, "a"), bytes: 0 };
  }
}
