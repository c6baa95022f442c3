import { type Files, type StoredFile } from "../files.ts";
import type { Component, ComponentLocation, InvalidComponent } from "./component.ts";
import { type KindName } from "./kinds/index.ts";
import { type Plugin } from "./manifests.ts";
import type { Skill } from "./skill.ts";
/** All that a user's agent gets from one revision. */
export interface Library {
    /** Equal for libraries that an agent cannot tell apart. */
    id: string;
    /** In order of their paths. */
    components: readonly Component[];
    /** Those of the components that are skills. */
    skills: readonly Skill[];
    invalid: readonly InvalidComponent[];
    /** By path from the repository's root. An agent gets only those that `installedFor` leaves. */
    files: Files;
    plugins: readonly Plugin[];
    installation: Installation;
}
/** What the files alone do not say about how a library is installed. */
export interface Installation {
    /** The folders of skills that a link puts into a folder that agents search, with the link's own path. */
    linked?: ReadonlyMap<string, string>;
    /** Files that are seen through a link, with the paths where they really are. */
    aliases?: ReadonlyMap<string, string>;
    /** Components that head deleted or renamed, with the plugins whose listing their tasks still get. */
    former?: ReadonlyMap<string, readonly string[]>;
    /** Files of components that come before others of their name, foremost first. */
    preferred?: readonly string[];
    /** Where plugins share a name: the files of the components that head adds. */
    added?: ReadonlySet<string>;
    /** Where plugins share a name: by their files on head, what the components that it renames or moves were on base. */
    renamed?: ReadonlyMap<string, Pick<Component, "name" | "path">>;
}
/** Numbers the trials on users' tapes, so it must stay as it is for a library of plain skills. */
export declare const idOf: ({ components }: Pick<Library, "components">, ...more: unknown[]) => string;
export declare const ofKind: ({ components }: Pick<Library, "components">, kind: KindName) => Component[];
/** The library with other files, as a condition or a revert leaves them. */
export declare const withFiles: ({ installation }: Library, files: Files) => Library;
/** The part of a library that `components` make up. */
export declare function withOnly(library: Library, components: readonly Component[]): Library;
export declare function assembleLibrary(unordered: Files, installation?: Installation): Library;
/** A shell trips over a carriage return, even in a script that has no `#!` line and is not executable. */
export declare function contentDigest(path: string, file: StoredFile): string;
interface Layout {
    paths: ReadonlySet<string>;
    skillFolders: ReadonlySet<string>;
    manifests: readonly string[];
    plugins: readonly Plugin[];
    installation: Installation;
}
/** Where the components are, in order of their paths. */
export declare function placesOf({ paths, skillFolders, manifests, plugins, installation }: Layout): ComponentLocation[];
export declare const NO_SKILLS: Library;
export {};
