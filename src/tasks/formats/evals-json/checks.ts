// The checks of one case in evals.json or a trigger set. Neither has a schema, so each part has several spellings.
import * as z from "zod";
import { isRecord, type KeyPath, valueAt } from "../../../input/values.ts";
import { file as fileGrader } from "../../graders/file.ts";
import { type CheckOptions, checkOf } from "../../graders/index.ts";
import { agreesWith, judge } from "../../graders/judge.ts";
import { ANY_SKILL, loads } from "../../graders/loads.ts";
import { regex } from "../../graders/regex.ts";
import { contains } from "../../graders/text.ts";
import { type Check, counts } from "../../task.ts";
import type { TaskFile } from "../../task-file.ts";
import { oneOrMore, someText, textAt, translatedCheck, truth } from "../format.ts";

/** Under these keys a case lists what the agent should do. */
export const CHECK_LISTS = [
  "assertions",
  "expectations",
  "expected_behavior",
  "expected_behaviors",
  "expects",
  "checks",
  "criteria",
  "success_criteria",
  "rubric",
];
const BAN_LISTS = ["must_not", "should_not", "forbidden_behaviors"];
const WORDINGS = ["text", "description", "assertion", "check", "criterion"];

export const ANSWER_KEYS = [...CHECK_LISTS, ...BAN_LISTS, "expected_output", "ground_truth"];

const reference = z.union([z.string(), z.json().transform((value) => (value === null ? "" : JSON.stringify(value)))]);
const anyWeight = z
  .union([z.number(), z.string().trim().min(1).transform(Number)])
  .pipe(z.number().nonnegative())
  .optional();
const statements = oneOrMore(z.union([z.string(), z.looseObject({})]));
const skills = oneOrMore(someText);
/** About the case's own skill, or the names of others. */
const truthOrSkills = z.union([truth, skills]).optional();

const loadingFields = z.object({
  should_trigger: truthOrSkills,
  should_not_trigger: truthOrSkills,
  expected_skill: someText.nullish(),
  acceptable_skills: skills,
  expected_skills: skills,
  skills_expected_to_activate: skills,
  forbidden_skills: skills,
});

export const LOADING_KEYS = Object.keys(loadingFields.shape);

export interface CaseInFile {
  file: TaskFile;
  at: KeyPath;
  fields: Record<string, unknown>;
}

export function answerChecks({ file, at, fields }: CaseInFile): Check[] {
  const read = <T>(schema: z.ZodType<T>, key: string): T => file.document.parse(schema, fields[key], [...at, key]);
  const [described, answer] = ["expected_output", "ground_truth"].map(
    (key) => (key in fields && read(reference, key).trim()) || undefined,
  );
  const stated = [...CHECK_LISTS, ...BAN_LISTS]
    .filter((key) => key in fields)
    .flatMap((key) =>
      read(statements, key).flatMap((statement, index) => {
        const written = isRecord(statement) ? statement : { text: statement };
        return readStatement({ file, at: [...at, key, index], fields: written }, BAN_LISTS.includes(key), described);
      }),
    );
  // `expected_output` mostly retells the checks, so it is graded only in their absence. `ground_truth` is an answer.
  const references = [stated.some(counts) ? undefined : described, answer];
  return [...stated, ...references.flatMap((text) => (text ? [checkOf(judge, agreesWith(text))] : []))];
}

function readStatement(statement: CaseInFile, isBan: boolean, reference?: string): Check[] {
  const { file, at, fields } = statement;
  const text = WORDINGS.map((key) => fields[key]).find((wording) => typeof wording === "string" && wording.trim());
  const label = typeof text === "string" ? text.trim() : undefined;
  const weight = fields.optional === true || fields.required === false ? 0 : anyWeight.safeParse(fields.weight).data;
  if (weight === undefined && fields.weight) file.skip([...at, "weight"], "a weight that is no number");
  const typed = isBan ? undefined : typedCheck(statement, { weight, label });
  if (typed?.length) return typed;
  if (!label) return typed ?? file.skip(at, 'a check with no "text" or "description"');
  const unread = Object.keys(fields).find((key) =>
    /^(pattern|regex|phrase|values?|command|script|expected)$/.test(key),
  );
  if (unread && !typed) file.skip(at, `an assertion's "${unread}" (a judge grades its text)`);
  return [checkOf(judge, { judge: isBan ? `The agent avoids this: ${label}` : label, reference }, { weight })];
}

/** An assertion such as `{ type: "not_contains_pattern", pattern }`. Gives nothing for a type that is not known. */
function typedCheck({ file, at, fields }: CaseInFile, options: CheckOptions): Check[] | undefined {
  const type = textAt(fields, "type")?.toLowerCase().replaceAll("-", "_") ?? "";
  const positive = type.replace(/(?<=^|_)(does_not|not|no)_/, "").replace(/^(output|response|file)_/, "");
  const how = { ...options, negated: /(^|_)(not|no)_/.test(type) || fields.negate === true };
  const path = textAt(fields, "path", "file");
  const [operand] = ["pattern", "regex", "phrase", "value", "substring", "expected"].flatMap((key) => {
    const value = valueAt(fields, [key]);
    return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
  });
  if (positive === "exists" && (path ?? operand)) {
    return translatedCheck([file, at], fileGrader, { file: path ?? operand }, how);
  }
  if (!operand) return undefined;
  if (/^(contains?_(pattern|regex)|regex(_match)?|match(es)?(_regex|_pattern)?|pattern)$/.test(positive)) {
    return translatedCheck([file, at], regex, { regex: operand, in: path }, how);
  }
  if (/^(contains?(_phrase|_text|_string)?|includes)$/.test(positive)) {
    return translatedCheck([file, at], contains, { contains: operand, in: path }, how);
  }
  return undefined;
}

/** `should_trigger` is about `own`, the case's skill. `expected_skill` names one, or with null asks for none. */
export function loadingChecks({ file, at, fields }: CaseInFile, skill: string | undefined): Check[] {
  const entry = file.document.parse(loadingFields, fields, at);
  const { should_trigger: yes, should_not_trigger: no, expected_skill: expected } = entry;
  const check = (name: string, wanted: boolean): Check => {
    const others = wanted ? entry.acceptable_skills.filter((other) => other !== name) : [];
    return checkOf(loads, { loads: [name, ...others] }, { negated: !wanted });
  };
  const named = (value: typeof yes): string[] => (Array.isArray(value) ? value : []);
  const listed = [
    ...[...named(yes), ...entry.expected_skills, ...entry.skills_expected_to_activate].map((name) => check(name, true)),
    ...[...named(no), ...entry.forbidden_skills].map((name) => check(name, false)),
  ];
  const should = typeof yes === "boolean" ? yes : no === true ? false : undefined;
  if (expected === null && !should) return [check(ANY_SKILL, false), ...listed];
  if (should === undefined) return [...(expected ? [check(expected, true)] : []), ...listed];
  const own = skill ?? expected;
  if (!own) throw file.unsupported(at, 'a "skill" key, since its place does not tell which skill should load');
  const other = expected && expected !== own ? [check(expected, true)] : [];
  return [...(should && other.length > 0 ? [] : [check(own, should)]), ...other, ...listed];
}
