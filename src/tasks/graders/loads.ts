import picomatch from "picomatch";
import * as z from "zod";
import { unique } from "../../lists.ts";
import { listed } from "../../words.ts";
import type { Check, Task } from "../task.ts";
import { defineGrader, passIf } from "./grader.ts";

export const ANY_SKILL = "*";

const name = z.string().min(1).max(4096);

const schema = z.object({
  loads: z
    .union([name.transform((one) => [one]), z.array(name).min(1)], "Give a skill's name.")
    .describe("A skill that the agent loads, or a list of which it loads one. `*` is any skill."),
});

export const loads = defineGrader({
  kind: "loads",
  schema,
  aboutLoading: true,
  label: (spec) => `loads ${spec.loads.map((one) => (one === ANY_SKILL ? "a skill" : one)).join(" or ")}`,
  grade: (specs, { trace: { loaded } }) =>
    specs.map((spec) =>
      passIf(
        loaded.some((one) => picomatch.isMatch(one, spec.loads, { bash: true })),
        `Loaded: ${listed(loaded) || "no skill"}.`,
      ),
    ),
});

/** None, unless it is a `loads` check. */
export const skillsNamedBy = ({ kind, spec }: Check): string[] => (kind === loads.kind ? schema.parse(spec).loads : []);

/**
 * Base's checks know a skill by its old name. `successors` has, for each of base's skills, those on head that now hold its text,
 * so that loading any of them counts as loading it.
 */
export function followRenames(task: Task, successors: ReadonlyMap<string, string | readonly string[]>): Task {
  const successorsOf = (names: readonly string[]): string[] => names.flatMap((old) => successors.get(old) ?? []);
  const checks = task.checks.map((check) => {
    const names = skillsNamedBy(check);
    if (names.length === 0) return check;
    // After a merge, a request that was for one of the skills rightly loads the one that holds both.
    const isShared = (heir: string): boolean =>
      [...successors].some(([old, heirs]) => !names.includes(old) && [heirs].flat().includes(heir));
    const heirs = successorsOf(names).filter((heir) => !(check.negated && isShared(heir)));
    return { ...check, spec: { loads: unique([...names, ...heirs]) } };
  });
  const untilLoad = task.untilLoad?.map((names) => [names, successorsOf([names].flat())].flat());
  return { ...task, checks, ...(untilLoad && { untilLoad }) };
}
