import { formatPatch, structuredPatch } from "diff";
import type { Variant } from "../episodes/variant.ts";
import { type Files, isBinary, type StoredFile, textFile, textOf } from "../files.ts";
import { editHarness, type HarnessFile, harnessAt } from "../harness/file.ts";
import { withFiles } from "../library/library.ts";
import { groupBy, sortBy, unique } from "../lists.ts";
import { hasWindowsLineEnds, linesOf, type RevertiblePart } from "./parts.ts";

const asSaved = new TextDecoder("utf-8", { ignoreBOM: true });

/** Head with `parts` undone. Parts that stand at one place must come in their order on base. */
export function revert(head: Variant, parts: readonly RevertiblePart[]): Variant {
  const files = new Map(head.library.files);
  const edits = parts.filter((part) => !part.restores && !part.undo && !part.form);
  for (const [path, own] of groupBy(edits, (part) => part.file)) {
    const file = head.library.files.get(path) as StoredFile;
    files.set(path, savedLike(file, revertLines(linesOf(file), own)));
  }
  for (const { file: path, form } of parts) {
    const file = files.get(path);
    if (file && form)
      files.set(path, form === "mode" ? { ...file, executable: !file.executable } : withOtherLineEnds(file));
  }
  for (const [path, file] of parts.flatMap((part) => [...(part.restores ?? [])])) {
    if (file) files.set(path, file);
    else files.delete(path);
  }
  for (const [seen, real] of head.library.installation.aliases ?? []) {
    const file = files.get(real);
    if (file && files.has(seen)) files.set(seen, file);
    else if (head.library.files.has(real)) files.delete(seen);
  }
  return { ...head, library: withFiles(head.library, files), harness: revertRules(head.harness, parts) };
}

function withOtherLineEnds(file: StoredFile): StoredFile {
  const text = asSaved.decode(file.bytes);
  return textFile(text.replace(/\r?\n/g, hasWindowsLineEnds(file) ? "\n" : "\r\n"), file.executable);
}

function revertRules(harness: HarnessFile | undefined, parts: readonly RevertiblePart[]): HarnessFile | undefined {
  const edits = parts.flatMap(({ undo }) => undo ?? []);
  if (!harness || edits.length === 0) return harness;
  const file = harness.file ?? textFile("");
  return harnessAt(harness.path, savedLike(file, editHarness(textOf(file), edits).split("\n")));
}

function revertLines(lines: readonly string[], parts: readonly RevertiblePart[]): string[] {
  const pieces: (readonly string[])[] = [];
  let next = 0;
  for (const { start, added, removed } of sortBy(parts, (part) => part.start)) {
    pieces.push(lines.slice(next, start), removed);
    next = start + added.length;
  }
  return [...pieces, lines.slice(next)].flat();
}

/** Keeps the file's line ends and byte order mark, so that a patch touches only the lines that it means to. */
export function savedLike(file: StoredFile, lines: readonly string[]): StoredFile {
  const saved = asSaved.decode(file.bytes);
  const mark = saved.startsWith("\ufeff") ? "\ufeff" : "";
  return textFile(mark + lines.join(saved.includes("\r\n") ? "\r\n" : "\n"), file.executable);
}

/** For `git apply` on head. Undefined where a binary file differs. */
export function patchBetween(head: Files, fixed: Files): string | undefined {
  const paths = unique([...head.keys(), ...fixed.keys()]);
  const changed = paths
    .map((path) => ({ path, before: head.get(path), after: fixed.get(path) }))
    .filter(({ before, after }) => before !== after);
  if (changed.some(({ before, after }) => [before, after].some((file) => file && isBinary(file)))) return undefined;
  const modeOf = (file?: StoredFile): string | undefined => file && (file.executable ? "100755" : "100644");
  const patches = changed.map(({ path, before, after }) => {
    const [oldName, newName] = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"];
    const texts = [asSaved.decode(before?.bytes), asSaved.decode(after?.bytes)] as const;
    return formatPatch({
      ...structuredPatch(oldName, newName, ...texts, undefined, undefined, { context: 3 }),
      isGit: true,
      isCreate: !before,
      isDelete: !after,
      ...(modeOf(before) !== modeOf(after) && { oldMode: modeOf(before), newMode: modeOf(after) }),
    });
  });
  return patches.join("");
}
