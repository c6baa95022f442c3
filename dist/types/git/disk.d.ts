export type EntryKind = "file" | "executable" | "link";
export declare function fromDisk<T>(path: string, read: (path: string) => T): T;
export declare function entryOnDisk(path: string): {
    kind: EntryKind;
} | undefined;
export declare const readFromDisk: (path: string, kind: EntryKind) => Uint8Array;
export declare const sizeOnDisk: (path: string) => number;
