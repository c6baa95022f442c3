import { groupBy } from "../../lists.ts";
import { indexPaths, joined } from "../../paths.ts";
import type { ComponentKind, ComponentLocation } from "../component.ts";
import { type Plugin, pathsFor } from "../manifests.ts";
import { instructions } from "./instructions.ts";
import { command, skill, subagent } from "./prompts.ts";
import { hooks, manifest, mcp, settings } from "./settings.ts";

const KINDS = [skill, command, subagent, instructions, hooks, mcp, settings, manifest];

export type KindName = (typeof KINDS)[number]["name"];

export const kindOf = ({ kind }: Pick<ComponentLocation, "kind">): ComponentKind =>
  KINDS.find(({ name }) => name === kind) as ComponentKind;

/** The components among `paths` that come with the plugins, or with the projects in `projectFolders`. */
export function placesAmong(
  paths: ReadonlySet<string>,
  plugins: readonly Plugin[],
  projectFolders: readonly string[],
): ComponentLocation[] {
  if (plugins.length + projectFolders.length === 0) return [];
  const under = indexPaths(paths);
  const found = KINDS.flatMap(({ name: kind, inPlugin = [], inProject }) => [
    ...plugins.flatMap((plugin) =>
      inPlugin
        .flatMap((field) =>
          pathsFor(plugin, field)
            .flatMap((path) => (paths.has(path) ? [path] : under(path)))
            .filter((path) => field.files.test(path)),
        )
        .map((path) => ({ kind, path, plugin })),
    ),
    ...(inProject ? projectFolders : []).flatMap((folder) =>
      under(folder)
        .filter((path) => inProject?.test(folder === "." ? path : joined(".", path.slice(folder.length))))
        .map((path) => ({ kind, path, plugin: undefined })),
    ),
  ]);
  return [...groupBy(found, ({ path }) => path)].map(([path, same]) => ({
    kind: same[0]?.kind as KindName,
    path,
    plugins: plugins.filter((one) => same.some(({ plugin }) => plugin === one)),
    inProject: same.some(({ plugin }) => !plugin),
  }));
}
