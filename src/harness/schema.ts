import * as z from "zod";

const MOST_CHARACTERS = 2000;

const text = z
  .string("Give text, in quotes if it starts with a brace or holds a colon.")
  .trim()
  .min(1, "Give some text, or remove the line.")
  .max(MOST_CHARACTERS, `Keep it under ${MOST_CHARACTERS} characters. Longer instructions belong in a skill.`);
const flag = z.boolean("Write true or false.").optional();

/** A heading with nothing under it is what deleting its last rule leaves behind. */
const group = <T extends z.ZodType>(rules: T) => z.preprocess((value) => value ?? undefined, rules.optional());
const byText = <T extends z.ZodType>(value: T) =>
  group(z.record(z.string().regex(/\S/), value, "Give lines of the form key: value, each with a key."));

/** Each rule is one value at the end of a path of keys, so rules can be added, compared and reverted one by one. */
export const harnessSchema = z.strictObject({
  version: z.int().min(1).max(1, "This harness is from a later release. Upgrade regression-tax."),
  contract: byText(text),
  procedure: group(z.strictObject({ floor: z.number().min(0).max(1).optional(), lessons: byText(text) })),
  action: group(
    z.strictObject({
      rescue: flag,
      repair: flag,
      validate: flag,
      tools: byText(text),
      arguments: byText(byText(text)),
      refuse: byText(byText(text)),
    }),
  ),
  trajectory: group(
    z.strictObject({
      errors: byText(text),
      repeat: text.optional(),
      repeatAfter: z.int().min(2).optional(),
      noCall: text.optional(),
      empty: text.optional(),
      cutOff: text.optional(),
      lastStep: text.optional(),
      conclude: text.optional(),
    }),
  ),
});

export type Harness = z.output<typeof harnessSchema>;

export const LAYERS = ["contract", "procedure", "action", "trajectory"] as const;
export type Layer = (typeof LAYERS)[number];

export const NO_HARNESS: Harness = { version: 1 };

export interface HarnessRule {
  path: readonly [Layer, ...string[]];
  value: string | number | boolean;
}

export function rulesOf(harness: Harness = NO_HARNESS): HarnessRule[] {
  const under = (path: HarnessRule["path"], value: unknown): HarnessRule[] => {
    if (value === undefined || value === false) return [];
    if (typeof value !== "object") return [{ path, value: value as HarnessRule["value"] }];
    return Object.entries(value as object).flatMap(([key, inner]) => under([...path, key], inner));
  };
  return LAYERS.flatMap((layer) => under([layer], harness[layer]));
}

export const ruleName = ({ path }: Pick<HarnessRule, "path">): string => path.join(" › ");

/** A model chooses the key, and `constructor` must find nothing. */
export const entryAt = <T>(entries: Record<string, T> | undefined, key: string): T | undefined =>
  entries && Object.hasOwn(entries, key) ? entries[key] : undefined;
