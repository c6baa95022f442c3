import type { ComponentKind, ComponentLocation } from "../component.ts";
import { type Plugin } from "../manifests.ts";
declare const KINDS: (ComponentKind<"MCP file"> | ComponentKind<"command"> | ComponentKind<"hook file"> | ComponentKind<"instruction file"> | ComponentKind<"manifest"> | ComponentKind<"settings"> | ComponentKind<"skill"> | ComponentKind<"subagent">)[];
export type KindName = (typeof KINDS)[number]["name"];
export declare const kindOf: ({ kind }: Pick<ComponentLocation, "kind">) => ComponentKind;
/** The components among `paths` that come with the plugins, or with the projects in `projectFolders`. */
export declare function placesAmong(paths: ReadonlySet<string>, plugins: readonly Plugin[], projectFolders: readonly string[]): ComponentLocation[];
export {};
