// evals.json and trigger sets, which are often one file.

import { posix } from "node:path";
import * as z from "zod";
import { isRecord, type KeyPath } from "../../../input/values.ts";
import { isInEvals } from "../../../library/layout.ts";
import { isSkillFile } from "../../../library/skill-file.ts";
import { unique } from "../../../lists.ts";
import { enclosingFolder, foldersAbove } from "../../../paths.ts";
import { type TaskFile, tidyPath } from "../../task-file.ts";
import {
  hasKey,
  type InputFile,
  isPartOfPrompt,
  oneOrMore,
  onlyAboutLoading,
  skillLoadedBy,
  someText,
  soundsLikeACheck,
  type TaskDraft,
  type TaskFormat,
  taskId,
  textAt,
} from "../format.ts";
import { ANSWER_KEYS, answerChecks, type CaseInFile, LOADING_KEYS, loadingChecks } from "./checks.ts";

const LISTS = ["evals", "cases", "test_cases", "tests"];
const PROMPTS = ["prompt", "question", "task", "query", "user_prompt", "user_message", "input"];
const SKILL_KEYS = ["skill_name", "skill"];
const MOST_DEPTH = 4;

const ABOUT_TRIGGERS = /trigger|routing|activat/i;
/** The key of a list of requests that should load the skill, and of one of those that should not. */
const WANTED = /^(should_?(trigger|activate)|must_trigger|positives?)(_?(prompts|queries|cases|examples))?$/i;
const UNWANTED =
  /^(should_?not_?(trigger|activate)|must_not_trigger|negatives?)(_?(prompts|queries|cases|examples))?$/i;

const otherFields = z.object({
  files: oneOrMore(z.union([someText, z.looseObject({ path: someText, content: z.string().optional() })])),
  followup_prompt: oneOrMore(someText),
});

const KNOWN_KEYS = new Set([...ANSWER_KEYS, ...LOADING_KEYS, ...Object.keys(otherFields.shape)]);

/** What the keys around a case say of it. */
interface Surroundings {
  at: KeyPath;
  /** As the file names it. */
  declaredSkill?: string;
  /** The case lies under a key that is a skill's name. */
  filedUnder?: string;
  /** It is in one of a trigger set's two lists. */
  shouldTrigger?: boolean;
}

type FoundCase = Surroundings & { value: unknown };

export const evalsJson: TaskFormat = {
  name: "evals.json, trigger sets",
  places: [
    "**/evals/evals.json",
    "**/evals/*/evals.json",
    "**/skills/*/evals.json",
    "**/evals/{*trigger*,eval[-_]set,eval[-_]queries}.json",
  ],
  claims(file) {
    const { value } = file.document;
    const cases = casesIn(file);
    if (cases.some(({ value: entry }) => isRecord(entry) && (isRecord(entry.expect) || Array.isArray(entry.steps)))) {
      return false;
    }
    if (cases.some((one) => hasKey(fieldsOf(file, one), [...ANSWER_KEYS, ...LOADING_KEYS]))) return true;
    // With no checks at all it is still this format, and its author should hear what is missing.
    const list = isRecord(value) ? value.evals : value;
    return /evals\.json$/.test(file.path) && Array.isArray(list) && (cases.length > 0 || list.length === 0);
  },
  async read(file) {
    const tasks = casesIn(file).map(async (found) => {
      const fields = fieldsOf(file, found);
      const { idPrefix, skill } = await skillOf(file, found);
      const own = textAt(fields, "id", "name");
      const isTrigger = !hasKey(fields, ANSWER_KEYS) && !LISTS.includes(String(found.at[0]));
      const id = taskId(idPrefix, own && isTrigger ? `trigger-${own}` : own, textAt(fields, ...PROMPTS) ?? "");
      return file.readTask(found.at, { id, skill }, () => readCase({ file, at: found.at, fields }, id, skill));
    });
    return (await Promise.all(tasks)).flat();
  },
};

const hasPrompt = (value: unknown): boolean => textAt(value, ...PROMPTS) !== undefined;

/** Every list of cases, be it the whole file, under a key, under a skill's name, or one of a pair of lists. */
function casesIn(file: TaskFile): FoundCase[] {
  function search(value: unknown, around: Surroundings): FoundCase[] {
    const { at, shouldTrigger } = around;
    if (at.length > MOST_DEPTH) return [];
    if (Array.isArray(value)) {
      const items = value.map((item, index) => ({ ...around, at: [...at, index], value: item }));
      const areCases = shouldTrigger !== undefined || value.some(hasPrompt);
      return areCases ? items : items.flatMap((item) => (isRecord(item.value) ? search(item.value, item) : []));
    }
    if (!isRecord(value)) return [];
    const declaredSkill = textAt(value, ...SKILL_KEYS) ?? around.declaredSkill;
    if (at.length === 0 && hasPrompt(value) && /evals\.json$/.test(file.path)) return [{ at, declaredSkill, value }];
    const filedUnder = at.length > 0 ? textAt(value, ...SKILL_KEYS) : undefined;
    const isTriggerSet = ABOUT_TRIGGERS.test([file.path, ...at].join());
    return Object.entries(value).flatMap(([key, inner]) => {
      const isPair = (isTriggerSet || ABOUT_TRIGGERS.test(key)) && (WANTED.test(key) || UNWANTED.test(key));
      return search(inner, {
        at: [...at, key],
        declaredSkill,
        filedUnder: file.tree.skillFolderNamed(key) && !LISTS.includes(key) ? key : (filedUnder ?? around.filedUnder),
        shouldTrigger: isPair ? WANTED.test(key) : shouldTrigger,
      });
    });
  }
  return search(file.document.value, { at: [] });
}

/** The case with what its surroundings say, under the usual keys. */
function fieldsOf({ path }: TaskFile, { value, at, shouldTrigger }: FoundCase): Record<string, unknown> {
  const { expected, ...fields } = isRecord(value) ? value : { prompt: value, expected: undefined };
  const implied = shouldTrigger === undefined ? {} : { should_trigger: shouldTrigger };
  if (expected === undefined) return { ...implied, ...fields };
  if (!ABOUT_TRIGGERS.test([posix.basename(path), ...at].join())) return { expected_output: expected, ...fields };
  if (typeof expected === "boolean" || /trigger|activate/i.test(String(expected))) {
    return { should_trigger: expected === true || /^(should.)?(trigger|activate)/i.test(String(expected)), ...fields };
  }
  return { ...implied, expected_skill: expected === "none" ? null : expected, ...fields };
}

/** A case's own skill comes first. Then the folder wins over `skill_name`, which is often left behind by a rename. */
async function skillOf(file: TaskFile, found: FoundCase): Promise<{ idPrefix?: string; skill?: string }> {
  const own = await file.skillCalled(textAt(found.value, ...SKILL_KEYS) ?? found.filedUnder);
  const ofFile = (await file.skill()) ?? (await file.skillCalled(found.declaredSkill));
  const skill = own ?? ofFile ?? (await file.likelySkill()) ?? found.declaredSkill;
  return { idPrefix: own ?? ofFile ?? found.declaredSkill ?? (await file.skillInName()), skill };
}

function readCase(entry: CaseInFile, id: string, skill?: string): TaskDraft {
  const { file, at, fields } = entry;
  const promptKey = PROMPTS.find((key) => textAt(fields, key));
  if (!promptKey) {
    if (hasKey(fields, ["turns", "messages", "conversation"]))
      throw file.unsupported(at, "a conversation as its prompt");
    throw file.document.error(at, 'This case has no prompt. Add "prompt".');
  }
  const unread = Object.keys(fields).filter(
    (key) =>
      !KNOWN_KEYS.has(key) &&
      key !== promptKey &&
      (soundsLikeACheck(key) || isPartOfPrompt(key)) &&
      [fields[key] || []].flat().length > 0,
  );
  for (const key of unread) file.skip([...at, key], `the key "${key}"`);
  const { files, followup_prompt: followUps } = file.document.parse(otherFields, fields, at);
  const checks = [...answerChecks(entry), ...loadingChecks(entry, skill)];
  const hasWritten = ANSWER_KEYS.some((key) => [fields[key] || []].flat().length > 0);
  if (checks.length === 0 && !hasWritten && !unread.some(soundsLikeACheck)) {
    const reason = 'This case has no checks and no reference answer. Add "assertions" or "expected_output".';
    throw file.document.error(at, reason);
  }
  const inputs = files.map((named) => inputOf(file, typeof named === "string" ? { path: named } : named, skill));
  const own = inputs.filter((input) => isSkillsOwn(file, input));
  if (own.length > 0) file.skip([...at, "files"], "a skill's own text as an input (the agent loads the skill itself)");
  const startsLoaded = own.some(({ path }) => isSkillFile(path)) && !checks.some((check) => check.aboutLoading);
  return {
    id,
    ...(startsLoaded && { start: skill }),
    skill: skill ?? skillLoadedBy(checks),
    prompt: textAt(fields, promptKey) as string,
    ...(followUps.length > 0 && { followUps }),
    inputs: inputs.filter((input) => !own.includes(input)),
    checks,
    ...onlyAboutLoading(checks),
    source: file.place(at),
  };
}

/** The format says relative to the skill's folder. Some write them relative to the file, or to a folder above it. */
function inputOf(file: TaskFile, { path, content }: { path: string; content?: string }, skill = ""): InputFile {
  if (content !== undefined) return { path, content };
  const home = file.tree.skillFolderOf(file.path) ?? file.tree.skillFolderNamed(skill) ?? posix.dirname(file.folder);
  const folders = unique([home, file.folder, ".", ...foldersAbove(file.path)]);
  return {
    path: tidyPath(path).replace(/^(\.\.\/)+/, ""),
    from: folders.map((folder) => tidyPath(posix.join(folder, path))),
  };
}

/** Inputs come from base, so head's episodes would find base's instructions in the workspace, and no harm could show. */
function isSkillsOwn({ tree }: TaskFile, input: InputFile): boolean {
  const path = "from" in input ? input.from.find((one) => tree.has(one)) : undefined;
  if (!path || isInEvals(path) || /(^|\/)(tests?|fixtures?)\//.test(path)) return false;
  const folder = enclosingFolder(path, tree.skillFolders);
  return folder !== undefined && /^(SKILL\.md$|references\/)/.test(posix.relative(folder, path));
}
