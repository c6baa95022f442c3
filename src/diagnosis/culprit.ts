import { sortBy } from "../lists.ts";
import type { DiagnosisContext, Harm } from "./experiment.ts";
import { finerParts, partsInMovedText, type RevertiblePart } from "./parts.ts";
import { revert } from "./revert.ts";

/**
 * The fewest of `items` that are enough, by halving; earlier items are preferred. All of them together are taken to be
 * enough. Each half is searched with the other one held, which finds items that only work together.
 */
export async function fewest<T>(items: readonly T[], isEnough: (chosen: T[]) => Promise<boolean>): Promise<T[]> {
  const inOrder = (chosen: ReadonlySet<T>): T[] => items.filter((item) => chosen.has(item));
  async function search(open: readonly T[], held: readonly T[], heldIsNew: boolean): Promise<T[]> {
    if (heldIsNew && (await isEnough(inOrder(new Set(held))))) return [];
    if (open.length <= 1) return [...open];
    const middle = Math.ceil(open.length / 2);
    const [first, second] = [open.slice(0, middle), open.slice(middle)];
    const fromSecond = await search(second, [...held, ...first], true);
    return [...(await search(first, [...held, ...fromSecond], fromSecond.length > 0)), ...fromSecond];
  }
  return search(items, [], false);
}

/** Whether its tasks go as on base once `parts` are reverted. Half of an edit may not parse, and then shows nothing. */
export async function undoes(
  context: DiagnosisContext,
  harm: Harm,
  parts: readonly RevertiblePart[],
): Promise<boolean> {
  const reverted = revert(context.head, parts);
  const mostInvalid = Math.max(context.base.library.invalid.length, context.head.library.invalid.length);
  return reverted.library.invalid.length <= mostInvalid && (await harm.under(reverted)).side === "base";
}

/** The smallest revert that undoes it: components, then hunks, then lines. Empty if none is shown. */
export async function findCulprit(
  context: DiagnosisContext,
  harm: Harm,
  byComponent: readonly RevertiblePart[][],
): Promise<RevertiblePart[]> {
  const isEnough = (parts: readonly RevertiblePart[]): Promise<boolean> => undoes(context, harm, parts);
  const isLoaded = ({ skill = "" }: RevertiblePart): boolean => harm.loaded.has(skill);
  const reworded = partsInMovedText(context.base.library, context.head.library).filter(isLoaded);
  if (reworded.length > 0 && (await isEnough(reworded))) {
    return sortBy(await fewest(reworded, isEnough), ({ added }) => Number(added.length === 0));
  }
  const likeliestFirst = sortBy(byComponent, (parts) => Number(!parts.some(isLoaded)));
  const components = await fewest(likeliestFirst, (chosen) => isEnough(chosen.flat()));
  const hunks = await fewest(components.flat(), isEnough);
  const lines = await fewest(hunks.flatMap(finerParts), isEnough);
  for (const parts of [lines, hunks]) if (parts.length > 0 && (await isEnough(parts))) return parts;
  return [];
}
