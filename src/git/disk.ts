import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { InputError, messageOf } from "../errors.ts";
import { textFile } from "../files.ts";

export type EntryKind = "file" | "executable" | "link";

export function fromDisk<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path} (${messageOf(error)}). Check its name and its permissions.`);
  }
}

export function entryOnDisk(path: string): { kind: EntryKind } | undefined {
  const stats = fromDisk(path, () => lstatSync(path, { throwIfNoEntry: false }));
  if (stats?.isSymbolicLink()) return { kind: "link" };
  return stats?.isFile() ? { kind: stats.mode & 0o100 ? "executable" : "file" } : undefined;
}

export const readFromDisk = (path: string, kind: EntryKind): Uint8Array =>
  fromDisk(path, () => (kind === "link" ? textFile(readlinkSync(path)).bytes : new Uint8Array(readFileSync(path))));

export const sizeOnDisk = (path: string): number => fromDisk(path, () => lstatSync(path).size);
