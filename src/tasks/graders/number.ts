import * as z from "zod";
import { isNear, lastNumber, onlyNumber, type WrittenNumber } from "../../input/numbers.ts";
import { defineGrader, passIf } from "./grader.ts";
import { about, gradeText, targetOptions } from "./target.ts";

const ADVICE = "Give one number, such as 152, 1,234.5 or 37.7%.";

export const tolerance = z.number().nonnegative().default(0).describe("How far off a number may be.");

/** A unit that only one side names may be the other's too: 37.7% is both 37.7 and 0.377. */
function agrees(found: WrittenNumber, wanted: WrittenNumber, within: number): boolean {
  const sameUnit = found.scale === wanted.scale || found.scale === 1 || wanted.scale === 1;
  return (
    (sameUnit && isNear(found.value, wanted.value, within)) ||
    isNear((found.value * found.scale) / wanted.scale, wanted.value, within)
  );
}

export const number = defineGrader({
  kind: "number",
  schema: z.object({
    number: z.union([z.number(), z.string().refine(onlyNumber, ADVICE)], ADVICE).describe("The answer's last number."),
    tolerance,
    ...targetOptions,
  }),
  label: (spec) => about(spec, `number is ${spec.number}${spec.tolerance ? ` ± ${spec.tolerance}` : ""}`),
  grade: gradeText(({ number, tolerance }, text) => {
    const found = lastNumber(text);
    if (!found) return passIf(false, "The answer has no number.");
    const wanted = typeof number === "number" ? { value: number, scale: 1 } : (onlyNumber(number) as WrittenNumber);
    return passIf(agrees(found, wanted, tolerance), `The answer's last number is ${found.value}.`);
  }),
});
