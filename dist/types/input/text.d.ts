import { InputError } from "../errors.ts";
import { type StoredFile } from "../files.ts";
export interface FileLine {
    file: string;
    line: number;
}
export declare class ErrorInFile extends InputError {
    readonly place: FileLine;
    readonly reason: string;
    constructor({ file, line }: FileLine, reason: string);
}
/** The file may well be sound, and asks for something that we do not do. */
export declare class UnsupportedInput extends ErrorInFile {
}
export declare const errorAt: (place: FileLine, reason: string) => InputError;
export declare const NOT_UTF8 = "This file is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\").";
/** Refuses other encodings, since a wrong letter in an expected answer would fail a task for ever. */
export declare function decodeInput(file: string, stored: StoredFile): string;
