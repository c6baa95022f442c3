// Most pull requests leave the library alone, and it then need not be read a second time.
import { posix } from "node:path";
import type { Files, StoredFile } from "../files.ts";
import type { Revision } from "../git/revision.ts";
import { enclosingFolder } from "../paths.ts";
import type { Tree } from "./tree.ts";

/** Names that could make a new file a component, or a part of one that no text has to name. */
const MAY_BE_COMPONENT =
  /(^|\/)(\.(?!github\/workflows\/)|(commands|agents)\/|(skill|claude|agents|gemini)\b[^/]*\.md$|[^/]*\.jsonc?$)/i;

/** Errs towards no. `sought` holds all files and folders that the library was looked for in, found or not. */
export function differsOnlyOutside(
  { entries: before }: Revision,
  { entries: after }: Revision,
  { files, sought, tree }: { files: Files; sought: ReadonlySet<string>; tree: Tree },
): boolean {
  const differing = [
    ...[...after].filter(
      ([path, { kind, object }]) => !object || object !== before.get(path)?.object || kind !== before.get(path)?.kind,
    ),
    ...[...before].filter(([path]) => !after.has(path)),
  ].map(([path]) => path);
  const places = tree.hasLinks ? new Set([...sought].flatMap((path) => [path, tree.locate(path) ?? path])) : sought;
  const isOutside = (path: string): boolean =>
    ![before, after].some((entries) => entries.get(path)?.kind === "link") &&
    !places.has(path) &&
    !enclosingFolder(path, places);
  const cameOrWent = differing.filter((path) => before.has(path) !== after.has(path));
  const stems = cameOrWent.map((path) => posix.parse(path).name);
  const isNamed = ({ bytes }: StoredFile): boolean => {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return stems.some((stem) => buffer.includes(stem));
  };
  if (!differing.every(isOutside)) return false;
  if (cameOrWent.length === 0) return true;
  // A new file may be what a link was waiting for. Past a few, searching for their names is no quicker than reading.
  if (tree.hasLinks || stems.length > 20 || cameOrWent.some((path) => MAY_BE_COMPONENT.test(path))) return false;
  return ![...files.values()].some(isNamed);
}
