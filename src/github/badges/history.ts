import * as z from "zod";
import { InputError } from "../../errors.ts";
import { parseInput } from "../../input/document.ts";
import { sortBy } from "../../lists.ts";

/** Keeps the file under the megabyte that the contents API serves. Older entries stay in the branch's commits. */
const MOST_ENTRIES = 1000;

const entrySchema = z.object({
  commit: z.string(),
  committed: z.iso.datetime(),
  measured: z.iso.datetime(),
  model: z.string(),
  net: z.int(),
  gains: z.int(),
  regressions: z.int(),
  tax: z.number().nullable(),
  tasks: z.int(),
});

const historySchema = z.object({ version: z.literal(1), entries: z.array(entrySchema) });

export type HistoryEntry = z.output<typeof entrySchema>;

/** A history that cannot be read is never replaced, since that would lose it. */
export function parseHistory(path: string, text?: string): HistoryEntry[] {
  if (text === undefined) return [];
  try {
    const document = parseInput(path, text);
    return document.parse(historySchema, document.value).entries;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message}\nMend or delete that file on the badge branch, or upgrade regression-tax.`);
  }
}

/** In order of the commits, so a slow run on an old one never becomes the latest. Undefined if it tells nothing new. */
export function withEntry(entries: readonly HistoryEntry[], entry: HistoryEntry): HistoryEntry[] | undefined {
  const figures = ({ model, net, gains, regressions, tasks }: HistoryEntry): string =>
    [model, net, gains, regressions, tasks].join();
  const last = entries.findLast(({ commit }) => commit === entry.commit);
  if (last && figures(last) === figures(entry)) return undefined;
  return sortBy([...entries, entry], ({ committed, measured }) => committed + measured).slice(-MOST_ENTRIES);
}
