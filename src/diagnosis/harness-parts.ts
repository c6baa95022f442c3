import type { Variant } from "../episodes/variant.ts";
import { textOf } from "../files.ts";
import { placeOfRule } from "../harness/file.ts";
import { type Rule, rulesOf } from "../harness/schema.ts";
import { groupBy } from "../lists.ts";
import type { Part } from "./parts.ts";

/** One part for each rule that differs. Reverting lines instead would mostly leave a file that does not parse. */
export function harnessParts(base: Variant, head: Variant): Part[] {
  const file = head.harness?.path;
  if (file === undefined) return [];
  const [before, after] = [rulesOf(base.harness?.rules), rulesOf(head.harness?.rules)];
  const placeIn = ({ harness }: Variant, { path }: Rule): ReturnType<typeof placeOfRule> => {
    const stored = harness?.file;
    return placeOfRule(stored ? textOf(stored) : "", path);
  };
  return [...groupBy([...after, ...before], ({ path }) => JSON.stringify(path)).values()].flatMap((versions) => {
    const [old, fresh] = [before, after].map((rules) => versions.find((rule) => rules.includes(rule)));
    if (old?.value === fresh?.value) return [];
    const rule = versions[0] as Rule;
    const { start, lines: added } = placeIn(head, rule);
    const undo = { path: rule.path, value: old?.value };
    return [{ scope: "harness", file, start, added, removed: placeIn(base, rule).lines, undo } satisfies Part];
  });
}
