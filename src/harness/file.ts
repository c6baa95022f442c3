import { type Document, isMap, isNode, isScalar, visit } from "yaml";
import { digest } from "../digest.ts";
import type { InputError } from "../errors.ts";
import { type StoredFile, textOf } from "../files.ts";
import { parseInput } from "../input/document.ts";
import { errorAt } from "../input/text.ts";
import { parseYaml } from "../input/yaml.ts";
import { figure } from "../words.ts";
import { type Harness, type HarnessRule, harnessSchema, NO_HARNESS, rulesOf } from "./schema.ts";

const HARNESS_FILE = "regression-tax.harness.yml";

/** Each config has its own, as it has its own pin. */
export const harnessFileOf = (configFile: string): string => `${configFile.replace(/\.ya?ml$/, "")}.harness.yml`;

const HEADING = "# Mends the interface between the model and its tools. `regression-tax adapt` only adds to this file.";

/** Some thousands of rules. The time that YAML takes grows with the square of their number. */
const MOST_CHARACTERS = 200_000;

const linesIn = (text: string): string[] => text.split(/\r\n?|\n/);

/** A bare carriage return ends a line here as it does for the reader. Offsets stay as they are. */
const treeOf = (text: string): Document => parseYaml(text.replace(/\r(?!\n)/g, "\n"), { stringKeys: true });

const lineAt = (text: string, offset: number): number => linesIn(text.slice(0, offset)).length;

/** Throws an `InputError` that names `file`, the line and the fix. */
export function parseHarness(text: string, file = HARNESS_FILE): Harness {
  if (text.length > MOST_CHARACTERS) {
    const advice = `Keep it under ${figure(MOST_CHARACTERS)} characters. Longer instructions belong in a skill.`;
    throw errorAt({ file, line: 1 }, `The file is too long. ${advice}`);
  }
  const document = parseInput(file, text);
  const tree = treeOf(text);
  const refusal = (offset: number, message: string): InputError =>
    errorAt({ file, line: lineAt(text, offset) }, message);
  // A rule that stands in two places could not be reverted in one.
  visit(tree, {
    Alias(_, { range }) {
      throw refusal(range?.[0] ?? 0, "Write the value out in place of this alias.");
    },
  });
  const [badKey] = tree.errors;
  if (badKey) throw refusal(badKey.pos[0], "YAML does not read this key as text. Put it in quotes, and give it once.");
  if (document.value === null) return NO_HARNESS;
  if (typeof document.value === "object" && !("version" in document.value)) {
    throw document.error([], 'The file has no version. Start it with the line "version: 1".');
  }
  // From the tree whose keys are as they are spelt: `007` is not `7`.
  return document.parse(harnessSchema, tree.toJS());
}

/** A side's harness file, or the place where it would be. */
export interface HarnessFile {
  path: string;
  file?: StoredFile;
  rules: Harness;
}

export const harnessAt = (path: string, file?: StoredFile): HarnessFile => ({
  path,
  file,
  rules: file ? parseHarness(textOf(file), path) : NO_HARNESS,
});

/** Equal for harnesses that have the same rules. */
export const harnessId = (harness?: HarnessFile): string => digest([], ...rulesOf(harness?.rules));

/** With no value, it takes the rule away. */
export type HarnessEdit = Pick<HarnessRule, "path"> & Partial<HarnessRule>;

/** Keeps the other rules, their order and the comments. */
export function editHarness(text: string, edits: readonly HarnessEdit[]): string {
  const isBlank = !isMap(treeOf(text).contents);
  const tree = treeOf(isBlank ? `${text.match(/#.*/g)?.join("\n") ?? HEADING}\nversion: 1\n` : text);
  for (const { path, value } of edits) {
    const headings = path.slice(1).map((_, depth) => path.slice(0, depth + 1));
    if (value === undefined) {
      if (tree.hasIn(path)) tree.deleteIn(path);
      for (const heading of headings.reverse()) {
        const node = tree.getIn(heading, true);
        if (isMap(node) && node.items.length === 0) tree.deleteIn(heading);
      }
      continue;
    }
    for (const heading of headings) {
      const old = tree.getIn(heading, true);
      if (isMap(old)) continue;
      const comment = isNode(old) ? [old.commentBefore, old.comment].filter(Boolean).join("\n") : "";
      tree.setIn(heading, Object.assign(tree.createNode({}), { commentBefore: comment || undefined }));
    }
    tree.setIn(path, value);
  }
  return tree.toString({ lineWidth: 0 });
}

/** Whether the file says anything at `path`, be it only `false`. */
export const sets = (text: string, path: HarnessRule["path"]): boolean => treeOf(text).hasIn(path);

/** Where a rule stands, counted from 0. One that is absent has no lines, and stands at its nearest heading. */
export function placeOfRule(text: string, path: readonly string[]): { start: number; lines: string[] } {
  const parent = treeOf(text).getIn(path.slice(0, -1), true);
  const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined;
  if (!pair || !isNode(pair.key)) {
    return { start: path.length > 1 ? placeOfRule(text, path.slice(0, -1)).start : 0, lines: [] };
  }
  const start = lineAt(text, pair.key.range?.[0] ?? 0) - 1;
  const end = (isNode(pair.value) ? pair.value : pair.key).range?.[1] ?? 0;
  return { start, lines: linesIn(text).slice(start, lineAt(text, end - 1)) };
}
