import type { Component } from "./component.ts";
import type { Library } from "./library.ts";
export type ComponentChange = {
    kind: "added";
    base?: undefined;
    head: Component;
} | {
    kind: "deleted";
    base: Component;
    head?: undefined;
} | {
    kind: "edited" | "renamed";
    base: Component;
    head: Component;
};
/** The component as head has it, or as base had it when it is gone. */
export declare const changedComponent: (change: ComponentChange) => Component;
/** Only such a change can alter which skill an agent picks first. */
export declare const altersListing: (change: ComponentChange) => boolean;
export declare function compareLibraries(base: Library, head: Library): ComponentChange[];
export declare function wordPairs(text: string): Set<string>;
/** Tells the words or lines that a library's components have from a common pattern: two of them do, or the only one. */
export declare function stockAmong(components: readonly Component[], piecesOf: (one: Component) => Set<string>): (piece: string) => boolean;
/**
 * By Dice's coefficient over neighbouring words, the most alike first. Words that the `others` have too do not count,
 * and nor does a description alone, since descriptions follow a formula.
 */
export declare function alikePairs<T>(gone: readonly Component[], fresh: readonly T[], textAt: (candidate: T) => string, others: readonly Component[]): {
    before: Component;
    after: T;
}[];
