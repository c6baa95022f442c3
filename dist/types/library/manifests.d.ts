import type { Files } from "../files.ts";
import type { PluginField } from "./component.ts";
type Fields = Record<string, unknown>;
export interface Plugin {
    name: string;
    folder: string;
    /** The folders in which agents look for its skills. */
    shelves: string[];
    /** Its own `plugin.json` files, one for each agent that it is packaged for. Empty if only a marketplace defines it. */
    manifests: string[];
    /** The `marketplace.json` files that offer it. */
    marketplaces: string[];
    /** What each of its manifests says, together with its entry in a marketplace. */
    declarations: Fields[];
}
/** A plugin as one manifest, or one entry of a marketplace, describes it. */
export interface PluginEntry {
    file: string;
    folder: string;
    fields: Fields;
}
/** The keys that can name files. */
export declare const PATH_KEYS: string[];
export declare const isMarketplace: (path: string) => boolean;
/** The folder that a manifest speaks for. */
export declare const homeOf: (manifest: string) => string;
/** The paths in a value that may also be an inline definition. */
export declare const pathsIn: (value: unknown) => string[];
/** Other programs have files of these names too, so outside an agent's dot folder one counts only where skills are. */
export declare function manifestsAmong(paths: Iterable<string>, skillFolders: ReadonlySet<string>): string[];
/** A marketplace's keys are named after their plugin, as in `drinks.skills`. Users install by its own `name`. */
export declare function workingFieldsOf(path: string, values: Fields): Fields;
/** Whether all that a change to `key` does shows in this repository's components. `sides` are the working fields. */
export declare function showsInComponents(path: string, key: string, sides: readonly Fields[]): boolean;
/** A plugin whose manifest does not parse is still a plugin. Entries for other repositories are passed over. */
export declare function entriesOf(file: string, files: Files): PluginEntry[];
export declare function pluginsOf(manifests: readonly string[], files: Files, skillFolders: ReadonlySet<string>): Plugin[];
/** The files and folders in which agents look for one kind of component. */
export declare const pathsFor: ({ folder, declarations }: Plugin, { field, usual, replacesUsual }: PluginField) => string[];
/** What is installed beside its skills. A plugin at the root shares its folder with all else that the repository holds. */
export declare function partsOf({ folder, declarations }: Plugin): string[];
export {};
