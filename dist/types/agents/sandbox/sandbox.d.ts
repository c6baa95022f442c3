import { InputError, Unmeasured } from "../../errors.ts";
import type { Files, StoredFile } from "../../files.ts";
import type { Library } from "../../library/library.ts";
/** The same on every machine, since paths reach the model's requests. */
export declare const WORKSPACE = "/workspace";
export declare const LIBRARY = "/library";
/** Where the agent sees a path of the library. */
export declare const staged: (path: string) => string;
export declare const HOME = "/home/agent";
export declare const MOST_WORKSPACE_BYTES: number;
/** `ls -l` prints it, and that reaches a request. */
export declare const FILE_TIME: Date;
export declare const isWritable: (path: string) => boolean;
/** The path from the library's root, if the agent's absolute `path` lies there. */
export declare const unstaged: (path: string) => string | undefined;
/** As one word of a shell command. */
export declare const quoted: (word: string) => string;
/** The emulated shell leaves `BASH_SOURCE` empty, so that a script would not find its folder or call its `main`. */
export declare const knowingOwnPath: (code: string, path?: string) => string;
/** A task that does this in every trial on base cannot be measured at all, which is no fault of the change. */
export declare const ranTooLong: (seconds: number) => Unmeasured;
/** This machine cannot run the system sandbox, and the message says what it would take. */
export declare class NoSystemSandbox extends InputError {
}
export interface CommandResult {
    /** Standard output, then standard error. */
    output: string;
    exitCode: number;
}
/** One episode's files. Paths are absolute, as the agent sees them. */
export interface Workspace {
    read(path: string): Promise<StoredFile | undefined>;
    /** False where the agent may not write. */
    write(path: string, text: string): Promise<boolean>;
    /** Throws `Unmeasured` past the time limit. */
    run(command: string): Promise<CommandResult>;
    /** The library's files that programs have opened since this was last asked, as far as the sandbox can tell. */
    takeOpened(): string[];
    /** Ends the workspace, and gives its files by their paths inside it. */
    close(): Promise<Files>;
}
export interface Sandbox {
    kind: "virtual" | "system";
    /** A fresh workspace with `files`, and the library beside it, read-only. `commandSeconds` replaces the config's. */
    open(files: Files, library: Library, commandSeconds?: number): Promise<Workspace>;
    close(): Promise<void>;
}
