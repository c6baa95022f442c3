import { posix } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../errors.ts";
import { isSample, skillFilesUnder } from "../library/layout.ts";
import { unique } from "../lists.ts";
import { enclosingFolder, foldersAbove, isWithin } from "../paths.ts";
import { FORMATS } from "./formats/index.ts";
import type { SuiteFiles } from "./suite-files.ts";

export const IGNORED_FILES = 'A file that git ignores is not seen until "git add --force".';

export interface TaskSource {
  /** Files, folders or globs. Absent: the usual places. */
  patterns?: readonly string[];
  /** The config that gave them, for messages. */
  configFile: string;
}

export interface FoundFile {
  path: string;
  /** Neither the config nor a format's own name for it says that it holds tasks, so it may be anything. */
  isGuess: boolean;
}

const isUsual = picomatch(
  FORMATS.flatMap((format) => format.places),
  { dot: true },
);

const DATA = /\.(jsonl?|ya?ml|[ct]sv)$/;
const TASK_FOLDER = /(^|\/)(evals?|evaluations?)\//i;
const TASK_NAME =
  /(^|[-_./])(evals?|test[-_]prompts|trigger[-_](evals?|tests?|queries|set)|promptfooconfig[^/]*)\.\w+$/i;
/** What runs of the tasks leave behind repeats their prompts. */
const RESULT_FOLDER =
  /(^|\/)(results?|runs?|outputs?|reports?|inputs?|resources|workflows|iterations?(-\d+)?|[^/]*-workspace)\//i;
const RESULT_NAME = /benchmark|grading|result|summary|report|metadata|timing|feedback|history|schema|package/i;

function mayHoldTasks(path: string, skills: ReadonlySet<string>): boolean {
  if (!DATA.test(path) || RESULT_FOLDER.test(path) || RESULT_NAME.test(posix.basename(path))) return false;
  // A skill may itself be called `evaluation`.
  const inner = posix.relative(enclosingFolder(path, skills) ?? ".", path);
  return TASK_FOLDER.test(inner) || TASK_NAME.test(inner);
}

const keyIn = (names: string): RegExp =>
  new RegExp(`(^[ \\t-]{0,40}|["',;\\t])(${names})["']?[ \\t]*([:,;\\t]|$)`, "im");
const PROMPT_KEY = keyIn(
  String.raw`(user_)?prompts?|quer(y|ies)|question|task|input|user_message|turns|should_trigger\w*|positives?`,
);
const CHECK_KEY = keyIn(
  String.raw`\w*(expect|assert|check|criteri|rubric|grader|trigger|negative|answer|ground_truth)\w*|tests`,
);

/** Quicker than parsing, for a file that is only a guess. */
export const looksLikeTasks = (text: string): boolean => PROMPT_KEY.test(text) && CHECK_KEY.test(text);

/** Templates and fixtures bring tasks of their own. `tests` and `evals` are where real ones are kept, though. */
function isForSample(path: string, top: string, skills: ReadonlySet<string>): boolean {
  const owner =
    foldersAbove(path).find((folder) => skills.has(folder) && folder !== "." && isWithin(folder, top)) ?? top;
  const parts = posix.relative(owner, posix.dirname(path)).split("/");
  const shelf = parts.findIndex((part) => /^(evals|tests?)$/.test(part));
  const [above, below] = shelf < 0 ? [parts, []] : [parts.slice(0, shelf), parts.slice(shelf + 1)];
  return (
    isSample(posix.join(owner, ...above), owner) || below.some((part) => /^(node_modules|files|fixtures?)$/.test(part))
  );
}

function foundUnder(tree: SuiteFiles, top: string): FoundFile[] {
  const found = tree.under(top).filter((path) => isUsual(path) || mayHoldTasks(path, tree.skillFolders));
  const skills = new Set(found.length > 0 ? skillFilesUnder(top, tree.under(top)).map(posix.dirname) : []);
  return found.filter((path) => !isForSample(path, top, skills)).map((path) => ({ path, isGuess: !isUsual(path) }));
}

export function findTaskFiles(tree: SuiteFiles, { patterns, configFile }: TaskSource): FoundFile[] {
  if (!patterns) return foundUnder(tree, ".");
  const named = new Set(patterns.flatMap((pattern) => tree.matching(pattern)));
  const paths = patterns.flatMap((pattern) => {
    const matches = [...tree.matching(pattern), ...foundUnder(tree, pattern).map(({ path }) => path)];
    if (matches.length > 0) return matches;
    throw new InputError(
      `${configFile}: tasks: "${pattern}" matches no file. Correct it, or add that file. ${IGNORED_FILES}`,
    );
  });
  return unique(paths).map((path) => ({ path, isGuess: !named.has(path) && !isUsual(path) }));
}
