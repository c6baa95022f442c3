import type { StoredFile } from "../files.ts";
import type { ParseFailure } from "./front-matter.ts";
import type { KindName } from "./kinds/index.ts";
import type { Plugin } from "./manifests.ts";
/** What a component's own file says. A kind leaves empty what it does not have, as JSON has no body. */
export interface ComponentText {
    name: string;
    description: string;
    body: string;
    /** The front matter's other keys, or the keys of a JSON file. */
    fields: Record<string, unknown>;
    /** How many lines come before the body. */
    headerLines: number;
    /** False where the name of its folder or file stands in. */
    named: boolean;
    /** False where the body's first line stands in for a description, or nothing does. */
    described: boolean;
    /** Keys whose values are not YAML, and were taken as plain text. */
    repaired: string[];
    /** Those in the front matter. An agent that reads the file sees them too. */
    comments: string[];
}
/** Where an agent finds a component. */
export interface ComponentLocation {
    kind: KindName;
    /** Of its own file, from the repository's root. */
    path: string;
    /** The plugins that install it. */
    plugins: readonly Plugin[];
    /** Whether an agent that works in this repository finds it with nothing installed. */
    inProject: boolean;
}
/** One part of a library: a skill, a command, a subagent, an instruction file, a file of settings or a manifest. */
export interface Component extends ComponentLocation, ComponentText {
    folder: string;
    /** The other files that it reaches: those in a skill's folder, those that it names, and those that any of them names. */
    resources: readonly string[];
    /** Equal for components that give an agent the same text and files. */
    digest: string;
}
/** A file that stands where a component would, and that an agent cannot use. */
export interface InvalidComponent extends ComponentLocation, ParseFailure {
}
/** How the components of one kind are found and read. */
export interface ComponentKind<Name extends string = string> {
    name: Name;
    /** Matches its files' paths from a project's folder. */
    inProject?: RegExp;
    inPlugin?: PluginField[];
    /** An agent is shown its description, and takes its body only on demand. Any other kind is at work in every task. */
    onDemand?: boolean;
    parse(file: StoredFile, place: Pick<ComponentLocation, "path" | "inProject">): ComponentText | ParseFailure;
}
/** A key of a plugin's manifest that can name files and folders. */
export interface PluginField {
    field: string;
    /** Where agents look anyway, from the plugin's folder. */
    usual: string[];
    /** Whether they stop looking there once the key is set. */
    replacesUsual?: boolean;
    /** Matches the files that count. */
    files: RegExp;
}
export declare const NO_TEXT: ComponentText;
/** The names by which agents know a plugin's component, such as `drinks:tea`. */
export declare const qualifiedNames: ({ name, plugins }: Component) => string[];
