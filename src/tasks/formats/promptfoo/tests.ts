import * as z from "zod";
import { parseTable } from "../../../input/rows.ts";
import { type KeyPath, valueAt } from "../../../input/values.ts";
import type { TaskFile } from "../../task-file.ts";
import { hasKey } from "../format.ts";
import { isDelimited } from "../table.ts";
import { type Assertion, assertionOfCell } from "./assertions.ts";
import { fileNamedBy, namesFile } from "./values.ts";

const testCase = z.object({
  description: z.string().nullish(),
  vars: z
    .union([
      z.string(),
      z.array(z.string()),
      z.record(z.string(), z.union([z.string(), z.null(), z.array(z.unknown()), z.looseObject({})])),
    ])
    .nullish(),
  assert: z.union([z.array(z.unknown()), z.string()]).nullish(),
  prompts: z.array(z.string()).optional(),
  metadata: z.unknown().optional(),
  providerOutput: z.unknown().optional(),
  assertScoringFunction: z.unknown().optional(),
  threshold: z.unknown().optional(),
  options: z
    .looseObject({
      prefix: z.string().optional(),
      suffix: z.string().optional(),
      disableDefaultAsserts: z.boolean().optional(),
      disableVarExpansion: z.boolean().optional(),
    })
    .nullish(),
});

export type PromptfooTest = Omit<z.output<typeof testCase>, "assert"> & {
  file: TaskFile;
  at: KeyPath;
  asserts: Assertion[];
};

const EXPECTED = /^__expected/i;

/** A test, a list of them, or the name of the files that hold them. */
export async function testsAt(file: TaskFile, at: KeyPath): Promise<PromptfooTest[]> {
  const value = valueAt(file.document.value, at);
  if (Array.isArray(value))
    return file.readTasks(
      at,
      () => ({}),
      (_, place) => testsAt(file, place),
    );
  if (hasKey(value, ["$ref"])) throw file.unsupported(at, "a test that is a reference");
  const name = valueAt(value, ["path"]) ?? value;
  if (typeof name !== "string") {
    const { assert, ...test } = file.document.parse(testCase, value, at);
    return [{ ...test, file, at, asserts: await assertionsIn(file, [...at, "assert"], assert) }];
  }
  if (!/^(file:\/\/)?[^:]+\.(ya?ml|jsonl?|[ct]sv)$/i.test(name)) {
    file.withhold(name);
    throw file.unsupported(at, `tests from ${name}`);
  }
  const pattern = fileNamedBy(file, name);
  const paths = file.tree.matching(pattern);
  // A file that names itself, or one already read, would go round for ever.
  const fresh = paths.filter((path) => path !== file.path && !file.log.included.includes(path));
  const files = await Promise.all((paths.length > 0 ? fresh : [pattern]).map((path) => file.include(path, at)));
  return (await Promise.all(files.map(testsOf))).flat();
}

/** The list, or any of its items, may be a file that holds assertions. */
async function assertionsIn(file: TaskFile, at: KeyPath, given: unknown): Promise<Assertion[]> {
  const itemsOf = (holder: TaskFile, place: KeyPath, value: unknown): Assertion[] =>
    Array.isArray(value)
      ? value.map((one, index) => ({ file: holder, at: [...place, index], value: one }))
      : [{ file: holder, at: place, value }];
  const lists = itemsOf(file, at, given ?? []).map(async (item) => {
    if (!namesFile(item.value)) return [item];
    const other = await file.include(fileNamedBy(file, item.value), item.at);
    return itemsOf(other, [], other.document.value);
  });
  return (await Promise.all(lists)).flat();
}

export async function testsOf(file: TaskFile): Promise<PromptfooTest[]> {
  if (!isDelimited(file.path)) return testsAt(file, []);
  const table =
    parseTable(file.path, file.text, (key) => EXPECTED.test(key)) ?? parseTable(file.path, file.text, () => true);
  if (!table) throw file.unsupported([], "a table with one column");
  file.document = table;
  return (table.value as Record<string, string>[]).map((row, index) => {
    const cells = Object.entries(row);
    return {
      file,
      at: [index],
      description: row.__description,
      threshold: row.__threshold,
      providerOutput: row.__providerOutput,
      options: { prefix: row.__prefix, suffix: row.__suffix },
      vars: Object.fromEntries(cells.filter(([name]) => !name.startsWith("__"))),
      asserts: cells
        .filter(([name]) => EXPECTED.test(name))
        .map(([, cell]) => ({ file, at: [index], value: assertionOfCell(cell) })),
    };
  });
}
