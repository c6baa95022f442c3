import { posix } from "node:path";
import * as z from "zod";
import { isRecord, type Path, valueAt } from "../../input/values.ts";
import { checkOf } from "../graders/index.ts";
import { agreesWith, judge } from "../graders/judge.ts";
import { type Check, counts } from "../task.ts";
import { type TaskFile, tidyPath } from "../task-file.ts";
import {
  CHECK_LISTS,
  type Format,
  hasKey,
  type Input,
  oneOrMore,
  someItemHas,
  someText,
  soundsLikeACheck,
  type TaskDraft,
  taskId,
  textAt,
} from "./format.ts";
import { loadingChecks, loadingFields } from "./triggers.ts";

const LISTS = ["evals", "cases", "test_cases", "tests"];
const PROMPTS = ["prompt", "question", "task", "query"] as const;
const WORDINGS = ["text", "description", "assertion", "check"];

const optionalText = z.string().trim().nullish();
const reference = z.union([z.string(), z.json().transform((value) => (value === null ? "" : JSON.stringify(value)))]);
const anyWeight = z.union([z.number(), z.string().trim().min(1).transform(Number)]).pipe(z.number().nonnegative());
const statements = oneOrMore(z.union([z.string(), z.looseObject({})]));

const evalCase = z.looseObject({
  id: optionalText,
  name: optionalText,
  prompt: optionalText,
  question: optionalText,
  task: optionalText,
  query: optionalText,
  expected_output: reference.optional(),
  ground_truth: reference.optional(),
  assertions: statements,
  expectations: statements,
  expected_behavior: statements,
  files: oneOrMore(z.union([someText, z.looseObject({ path: someText, content: z.string().optional() })])),
  ...loadingFields,
});

type Case = z.output<typeof evalCase>;

export const evalsJson: Format = {
  name: "evals.json",
  places: ["**/evals/evals.json", "**/skills/*/evals.json"],
  claims: ({ path, document: { value } }) =>
    hasKey(value, LISTS) ||
    (!someItemHas(value, ["expect"]) &&
      someItemHas(value, [
        ...CHECK_LISTS,
        "expected_output",
        "ground_truth",
        "expected_skill",
        ...(/\.json$/i.test(path) ? PROMPTS : []),
      ])),
  async read(file) {
    const { value } = file.document;
    const lists = Array.isArray(value) ? [[]] : LISTS.filter((key) => hasKey(value, [key])).map((key) => [key]);
    const skill = await skillOf(file);
    const about = (entry: unknown) => ({
      id: taskId(skill, textAt(entry, "id", "name"), textAt(entry, ...PROMPTS) ?? ""),
      skill,
    });
    const tasks = lists.map((list) =>
      file.readTasks(list, about, (entry, at) => readCase(file, at, file.document.parse(evalCase, entry, at), skill)),
    );
    return (await Promise.all(tasks)).flat();
  },
};

/** The folder wins over `skill_name`, which is often left behind by a rename. */
async function skillOf(file: TaskFile): Promise<string | undefined> {
  const own = await file.skill();
  const declared = valueAt(file.document.value, ["skill_name"]);
  if (own || typeof declared !== "string") return own;
  const folder = file.tree.skillFolderNamed(declared);
  return folder ? file.tree.skillName(folder) : declared;
}

function readCase(file: TaskFile, at: Path, entry: Case, skill: string | undefined): TaskDraft {
  const prompt = PROMPTS.map((key) => entry[key]).find(Boolean);
  if (!prompt) throw file.document.error(at, 'This case has no prompt. Add "prompt".');
  const unread = Object.keys(entry).filter((key) => !Object.hasOwn(evalCase.shape, key) && soundsLikeACheck(key));
  for (const key of unread) if (entry[key]) file.skip([...at, key], `the key "${key}"`);

  const described = entry.expected_output?.trim() || undefined;
  const stated = CHECK_LISTS.flatMap((key) =>
    entry[key].flatMap((statement, index) => readStatement(file, [...at, key, index], statement, described)),
  );
  // `expected_output` mostly retells the checks, so it is graded only in their absence. `ground_truth` is an answer.
  const references = [stated.some(counts) ? undefined : described, entry.ground_truth?.trim()];
  const checks = [
    ...stated,
    ...references.flatMap((text) => (text ? [checkOf(judge, agreesWith(text))] : [])),
    ...loadingChecks(file, at, entry, skill),
  ];
  if (checks.length === 0 && CHECK_LISTS.every((key) => entry[key].length === 0)) {
    throw file.document.error(
      at,
      'This case has no checks and no reference answer. Add "assertions" or "expected_output".',
    );
  }
  return {
    id: taskId(skill, entry.id || entry.name || undefined, prompt),
    skill: skill ?? entry.expected_skill ?? undefined,
    prompt,
    inputs: entry.files.map((named) => inputOf(file, typeof named === "string" ? { path: named } : named)),
    checks,
    source: file.place(at),
  };
}

function readStatement(file: TaskFile, at: Path, statement: unknown, reference?: string): Check[] {
  const fields = isRecord(statement) ? statement : { text: statement };
  const text = WORDINGS.map((key) => fields[key]).find((wording) => typeof wording === "string" && wording.trim());
  if (typeof text !== "string") return file.skip(at, 'a check with no "text" or "description"');
  const weight = fields.optional === true || fields.required === false ? 0 : anyWeight.safeParse(fields.weight).data;
  return [checkOf(judge, { judge: text.trim(), reference }, { weight })];
}

/** The format says relative to the skill's folder. Some write them relative to the file, or to the repository. */
function inputOf(file: TaskFile, { path, content }: { path: string; content?: string }): Input {
  if (content !== undefined) return { path, content };
  const folders = [file.tree.skillFolderOf(file.path) ?? posix.dirname(file.folder), file.folder, "."];
  return {
    path: tidyPath(path).replace(/^(\.\.\/)+/, ""),
    from: folders.map((folder) => tidyPath(posix.join(folder, path))),
  };
}
