import { isUtf8 } from "node:buffer";
import { InputError } from "../errors.ts";
import { isLfsPointer, type StoredFile, textOf } from "../files.ts";

export interface FileLine {
  file: string;
  line: number;
}

export class ErrorInFile extends InputError {
  readonly place: FileLine;
  readonly reason: string;

  constructor({ file, line }: FileLine, reason: string) {
    super(`${file}:${line}: ${reason}`);
    this.place = { file, line };
    this.reason = reason;
  }
}

/** The file may well be sound, and asks for something that we do not do. */
export class UnsupportedInput extends ErrorInFile {}

export const errorAt = (place: FileLine, reason: string): InputError => new ErrorInFile(place, reason);

export const NOT_UTF8 = 'This file is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as "CSV UTF-8").';

/** Refuses other encodings, since a wrong letter in an expected answer would fail a task for ever. */
export function decodeInput(file: string, stored: StoredFile): string {
  const text = textOf(stored).replaceAll("\r", "\n");
  if (isLfsPointer(stored)) {
    throw new UnsupportedInput({ file, line: 1 }, "Git LFS stores only a pointer to this file. Take it out of LFS.");
  }
  if (isUtf8(stored.bytes) && !text.includes("\0")) return text;
  throw errorAt({ file, line: text.slice(0, text.indexOf("\ufffd") + 1).split("\n").length }, NOT_UTF8);
}
