import { posix } from "node:path";
import * as z from "zod";
import { type StoredFile, textFile, textOf } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { MOST_LEVELS, nestsDeeperThan } from "../input/values.ts";
import { groupBy, unique } from "../lists.ts";
import { foldersAbove, isWithin, joined, leavesRepository } from "../paths.ts";
import type { Plugin } from "./installation.ts";

const MANIFEST =
  /^(?:(.*?)\/)??(?:\.[\w-]*plugin\/|\.github\/plugin\/|\.agents\/plugins\/)?(plugin|marketplace)\.json$/;

/** The fields that change what an agent does. The rest, such as the version, is for the catalogue. */
const WORKING_FIELDS = ["agents", "commands", "hooks", "mcpServers", "lspServers", "outputStyles"];
const USUAL_PARTS = ["agents", "commands", "hooks", "output-styles", ".mcp.json", ".lsp.json"];

const paths = z
  .union([z.string(), z.array(z.string())])
  .transform((value) => [value].flat())
  .catch([]);
const entrySchema = z.looseObject({ name: z.string().optional().catch(undefined), skills: paths });
const manifestSchema = entrySchema.extend({
  plugins: z.array(entrySchema).catch([]),
  metadata: z.object({ pluginRoot: z.string() }).catch({ pluginRoot: "." }),
});

type PluginEntry = z.output<typeof entrySchema> & { folder: string; fromMarketplace: boolean; file: string };

export interface Manifests {
  /** Those that hold one of the library's skills. */
  plugins: Plugin[];
  /** Each manifest as an agent gets it: its working fields alone, or nothing. */
  reduced: Map<string, StoredFile | undefined>;
  /** Manifests that are not JSON. */
  unreadable: string[];
}

export async function readManifests(revision: Revision, skillFolders: ReadonlySet<string>): Promise<Manifests> {
  const above = new Set([...skillFolders].flatMap((folder) => [folder, ...foldersAbove(folder)]));
  const found = [...revision.entries].flatMap(([path, { kind }]) => {
    const match = kind !== "link" && path.endsWith(".json") && MANIFEST.exec(path);
    return match && above.has(match[1] ?? ".") ? [{ path, folder: match[1] ?? ".", kind: match[2] }] : [];
  });
  const files = await revision.read(found.map(({ path }) => path));
  const manifests: Manifests = { plugins: [], reduced: new Map(), unreadable: [] };
  const entries = found.flatMap(({ path: file, folder, kind }): PluginEntry[] => {
    const manifest = parseManifest(files.get(file) as StoredFile);
    if (!manifest) manifests.unreadable.push(file);
    if (kind === "plugin") {
      const working = Object.entries(manifest ?? {}).filter(([key]) => WORKING_FIELDS.includes(key));
      const text = JSON.stringify({ name: manifest?.name, ...Object.fromEntries(working) }, null, 2);
      manifests.reduced.set(file, working.length > 0 ? textFile(`${text}\n`) : undefined);
      return [{ skills: [], ...manifest, folder, file, fromMarketplace: false }];
    }
    manifests.reduced.set(file, undefined);
    return (manifest?.plugins ?? []).flatMap((entry) => {
      if (typeof entry.source !== "string") return [];
      const start = entry.source.startsWith(".") ? "." : (manifest?.metadata.pluginRoot ?? ".");
      return [{ ...entry, folder: joined(folder, start, entry.source), file, fromMarketplace: true }];
    });
  });
  manifests.plugins = [...groupBy(entries, ({ folder }) => folder)]
    .flatMap(([folder, own]) => pluginsIn(folder, own, skillFolders))
    .filter(({ shelves }) => [...skillFolders].some((skill) => shelves.some((shelf) => isWithin(skill, shelf))));
  return manifests;
}

function parseManifest(file: StoredFile): z.output<typeof manifestSchema> | undefined {
  try {
    const value = JSON.parse(textOf(file));
    return nestsDeeperThan(value, MOST_LEVELS) ? undefined : manifestSchema.parse(value);
  } catch {
    return undefined;
  }
}

/** A folder is one plugin, however many agents it has manifests for, unless a marketplace deals its skills out to several. */
function pluginsIn(folder: string, entries: readonly PluginEntry[], skillFolders: ReadonlySet<string>): Plugin[] {
  const inside = (names: string[]): string[] =>
    unique(names.map((name) => joined(folder, name))).filter((path) => !leavesRepository(path));
  const named = entries.flatMap((entry) => WORKING_FIELDS.flatMap((field) => paths.parse(entry[field])));
  const own = entries.filter(({ fromMarketplace }) => !fromMarketplace);
  // A plugin at the root shares its folder with everything else that the repository holds.
  const parts =
    folder === "."
      ? inside([...USUAL_PARTS, ...named, ...own.map(({ file }) => file)]).filter((part) => part !== ".")
      : [folder];
  const plugin = (name: string | undefined, shelves: string[]): Plugin => ({
    name: name ?? posix.basename(folder),
    folder,
    shelves: inside(shelves),
    parts,
  });
  const usual = [skillFolders.has(folder) ? "." : "skills", ...own.flatMap(({ skills }) => skills)];
  const offered = entries.filter(({ fromMarketplace }) => fromMarketplace);
  if (offered.every(({ skills }) => skills.length === 0)) return [plugin((own[0] ?? offered[0])?.name, usual)];
  return [...groupBy(offered, ({ name }) => name)].map(([name, same]) =>
    plugin(
      name,
      same.flatMap(({ skills }) => (skills.length > 0 ? skills : usual)),
    ),
  );
}
