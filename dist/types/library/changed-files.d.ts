import type { Revision } from "../git/revision.ts";
import { type ComponentChange } from "./changes.ts";
import type { Component } from "./component.ts";
import { type Library } from "./library.ts";
export interface ChangedFile {
    /** On head, or on base for a deleted file. */
    path: string;
    kind: "added" | "edited" | "deleted";
    /** Its path on base, where that differs. */
    from?: string;
    /** Those whose own file it is, first, and those that reach it. As head has them, or as base did if they are gone. */
    components: Component[];
    /** Whether it is the first component's own file. */
    isMain: boolean;
    /** The keys of a component's front matter or JSON that differ. For an added or deleted one, all of them. */
    keys: string[];
    /** Whether anything else in it differs. */
    body: boolean;
    /** Set where the text is the same. */
    form?: "mode" | "line ends";
    /** A manifest whose whole change shows in the components that it adds, removes or renames. */
    onlyInstalls: boolean;
}
/**
 * Saving a file again is no change, and nor is moving it along with its skill. Given the `revisions`, a file that git
 * has unchanged is left out too, though a component began or ceased to name it.
 */
export declare function changedFiles(base: Library, head: Library, revisions?: Record<"base" | "head", Pick<Revision, "entries">>): ChangedFile[];
/** Each file that a component reaches on either side, with its path on both. A skill's own files move with its folder. */
export declare function resourcePairs({ base, head }: ComponentChange): {
    before: string;
    after: string;
}[];
