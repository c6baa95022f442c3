import type { Report } from "../schema.ts";

export const SIDES = ["base", "head"] as const;
export type Side = (typeof SIDES)[number];

/** How a report speaks of what it compares. Only this file asks which command made it. */
export interface SideLabels {
  /** Whether a merge waits for the result. Otherwise there is no change to speak of, only a library to measure. */
  gates: boolean;
  /** What breaks and fixes tasks. */
  subject: string;
  /** For headings. */
  name: Record<Side, string>;
  /** Follows a count, as in "passed 5/5 times before". */
  when: Record<Side, string>;
}

export function framingOf({ command, model, headModel, runs }: Report): SideLabels {
  if (command === "audit") {
    return {
      gates: false,
      subject: "this library",
      name: { base: "Without skills", head: "With skills" },
      when: { base: "without skills", head: "with them" },
    };
  }
  const change = {
    gates: true,
    subject: headModel ? `moving from ${model} to ${headModel}` : "this change",
    name: { base: "Before", head: "After" },
    when: { base: "before", head: "after" },
  };
  // Among several runs, only some may compare two models.
  if (!headModel || runs) return change;
  return {
    ...change,
    name: { base: "Old model", head: "New model" },
    when: { base: "with the old model", head: "with the new one" },
  };
}
