import { groupBy } from "../../lists.ts";
import type { Check } from "../task.ts";
import { cells } from "./cells.ts";
import { command } from "./command.ts";
import { file } from "./file.ts";
import type { Grade, Grader, Grading } from "./grader.ts";
import { json, jsonSchema } from "./json.ts";
import { judge } from "./judge.ts";
import { loads } from "./loads.ts";
import { number } from "./number.ts";
import { regex } from "./regex.ts";
import { reward } from "./reward.ts";
import { script } from "./script.ts";
import { contains, exact } from "./text.ts";
import { tool, toolOrder } from "./tools.ts";

/** The judge is last, so that it is not paid for when another grader breaks. */
export const GRADERS: readonly Grader[] = [
  number,
  exact,
  contains,
  regex,
  json,
  jsonSchema,
  file,
  cells,
  tool,
  toolOrder,
  loads,
  command,
  script,
  reward,
  judge,
];

export interface CheckOptions {
  weight?: number;
  negated?: boolean;
  /** In place of the grader's own wording, and of the "not" before it. */
  label?: string;
}

export function checkOf(grader: Grader, spec: unknown, { weight, negated, label }: CheckOptions = {}): Check {
  return {
    kind: grader.kind,
    spec,
    negated: negated || undefined,
    label: label ?? `${negated ? "not: " : ""}${grader.label(spec)}`,
    weight: weight ?? (grader.isOptional?.(spec) ? 0 : 1),
    aboutLoading: grader.aboutLoading ?? false,
  };
}

export const graderOf = ({ kind }: Check): Grader => GRADERS.find((grader) => grader.kind === kind) as Grader;

const ANSWER_GRADERS = [number, exact, contains, regex, json, jsonSchema];

/** Whether the answer's text is all that the check looks at. */
export function readsOnlyAnswer({ kind, spec }: Pick<Check, "kind" | "spec">): boolean {
  const { in: file, over } = spec as { in?: string; over?: string };
  return ANSWER_GRADERS.some((grader) => grader.kind === kind) && !file && !over;
}

/** One grade for each check, in their order. */
export async function gradeChecks(checks: readonly Check[], grading: Grading): Promise<Grade[]> {
  const byKind = groupBy(checks, (check) => check.kind);
  const grades = new Map<string, Grade[]>();
  for (const grader of GRADERS) {
    const specs = byKind.get(grader.kind)?.map((check) => check.spec);
    if (specs) grades.set(grader.kind, await grader.grade(specs, grading));
  }
  return checks.map(({ kind, negated }) => {
    const grade = grades.get(kind)?.shift() as Grade;
    return negated && !grade.moot ? { ...grade, score: 1 - grade.score } : grade;
  });
}
