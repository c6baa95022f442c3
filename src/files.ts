import { digestBytes } from "./digest.ts";

export interface StoredFile {
  bytes: Uint8Array;
  executable: boolean;
}

/** Files by their path, with forward slashes on every system. */
export type Files = ReadonlyMap<string, StoredFile>;

const decoder = new TextDecoder();
const encoder = new TextEncoder();
const digests = new WeakMap<StoredFile, string>();

/** The text with no byte order mark, and with `\n` for every line end. */
export const textOf = (file: StoredFile): string => decoder.decode(file.bytes).replaceAll("\r\n", "\n");

export const textFile = (text: string, executable = false): StoredFile => ({ bytes: encoder.encode(text), executable });

/** Git's own rule. */
export const isBinary = (file: StoredFile): boolean => file.bytes.subarray(0, 8000).includes(0);

export const isLfsPointer = ({ bytes }: StoredFile): boolean =>
  decoder.decode(bytes.subarray(0, 64)).startsWith("version https://git-lfs.");

/** Line ends do matter to a program. */
const isProgram = ({ bytes, executable }: StoredFile): boolean =>
  executable || decoder.decode(bytes.subarray(0, 2)) === "#!";

/** Byte by byte, so that text in another encoding than UTF-8 keeps its differences. */
const without = (pattern: RegExp, bytes: Uint8Array): Uint8Array =>
  new Uint8Array(Buffer.from(Buffer.from(bytes).toString("latin1").replace(pattern, ""), "latin1"));

export const withUnixLineEnds = (bytes: Uint8Array): Uint8Array => without(/\r(?=\n)/g, bytes);

function asSavedOnUnix({ bytes }: StoredFile): Uint8Array {
  // Most files are so already, and copying a whole library shows in the time of a free verdict.
  const mayDiffer = bytes[0] === 0xef || Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(0x0d);
  return mayDiffer ? without(/^\xef\xbb\xbf|\r(?=\n)/g, bytes) : bytes;
}

/** Equal for a text file that was only saved again. */
export function fileDigest(file: StoredFile): string {
  let known = digests.get(file);
  if (known === undefined) {
    known =
      digestBytes(isProgram(file) || isBinary(file) ? file.bytes : asSavedOnUnix(file)) + (file.executable ? "x" : "");
    digests.set(file, known);
  }
  return known;
}
