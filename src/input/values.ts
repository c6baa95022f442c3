export type KeyPath = readonly PropertyKey[];

/** A scalar that could have been meant as text. */
export const isBare = (value: unknown): boolean => typeof value === "number" || typeof value === "boolean";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A key such as `constructor` finds only what the file itself holds. */
export const valueAt = (value: unknown, path: KeyPath): unknown =>
  path.reduce((inner, key) => (Object.hasOwn(Object(inner), key) ? Object(inner)[key] : undefined), value);

/** For the nesting of any file that we read. */
export const MOST_LEVELS = 100;

/** An alias that holds itself is nested without end. */
export const nestsDeeperThan = (value: unknown, levels: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1)));
