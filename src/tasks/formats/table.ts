import * as z from "zod";
import { isCode, onlyNumber } from "../../input/numbers.ts";
import { columnKey, parseTable } from "../../input/rows.ts";
import { errorAt } from "../../input/text.ts";
import { isRecord, type KeyPath } from "../../input/values.ts";
import { checkOf } from "../graders/index.ts";
import { agreesWith, judge } from "../graders/judge.ts";
import { number } from "../graders/number.ts";
import { regex } from "../graders/regex.ts";
import { contains, exact } from "../graders/text.ts";
import type { Check } from "../task.ts";
import type { TaskFile } from "../task-file.ts";
import { CHECK_LISTS, LOADING_KEYS } from "./evals-json/checks.ts";
import {
  hasKey,
  isPartOfPrompt,
  soundsLikeACheck,
  type TaskDraft,
  type TaskFormat,
  taskId,
  textAt,
  truth,
} from "./format.ts";

const PROMPTS = ["prompt", "question", "input", "query", "task"];
const ANSWERS = ["answer", "expected", "expected_answer", "expected_output", "ground_truth", "ideal", "target"];
const GRADERS = [exact, contains, regex, judge];
const COLUMNS = [
  ...PROMPTS,
  ...ANSWERS,
  ...GRADERS.map(({ kind }) => kind),
  "number",
  "tolerance",
  "id",
  "skill",
  "files",
  "critical",
];
const MOST_LITERAL_WORDS = 4;

/** Where no spaces divide words, two characters make about one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
/** A wrong answer holds these too ("Yes, no doubt", "It is a B"), and a right one need not. */
const CHOICE = /^(\(?[a-z]\)?|yes|no|true|false|none)$/i;
const SPREADSHEET_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NUM)!|NAME\?)$/;
/** An agent may write the same day in many ways. */
const DATE =
  /^\d{4}[-/.]\d\d?[-/.]\d\d?$|^(\d\d?[-/. ]+(\d\d?|\p{L}+)|\p{L}+\.? \d\d?)[-/., ]+\d{4}$|^\d\d?\/\d\d?\/\d\d$/u;

type Row = Record<string, string | undefined>;

export const isDelimited = (path: string): boolean => /\.[ct]sv$/i.test(path);

export const table: TaskFormat = {
  name: "CSV, JSON Lines",
  places: ["**/evals/{tasks,evals,questions,cases,qa}.{csv,tsv,jsonl}"],
  claims(file) {
    if (isDelimited(file.path)) return true;
    const rows = file.document.value;
    if (!Array.isArray(rows) || rows.some((row) => hasKey(row, ["expect", ...CHECK_LISTS, ...LOADING_KEYS])))
      return false;
    return (
      /\.(jsonl|ndjson)$/i.test(file.path) ||
      (/\.json$/i.test(file.path) && rows.some((row) => hasKey(row, ["answer"])))
    );
  },
  async read(file) {
    const delimiter = isDelimited(file.path) ? openTable(file) : undefined;
    const skill = await file.skill();
    const about = (entry: unknown) => ({ id: textAt(entry, "id"), skill: textAt(entry, "skill") ?? skill });
    return file.readTasks([], about, (entry, at) => {
      const row = cellsOf(file, entry, at);
      return readRow({ file, at, decimalsUnsure: delimiter === ";" }, row, row.skill ?? skill);
    });
  },
};

function openTable(file: TaskFile): string {
  const parsed = parseTable(file.path, file.text, (key) => PROMPTS.includes(key));
  if (!parsed) {
    throw errorAt(
      { file: file.path, line: 1 },
      'No header was found. Start with a row that names the columns "question" and "answer".',
    );
  }
  file.document = parsed;
  return parsed.delimiter;
}

function cellsOf(file: TaskFile, entry: unknown, at: KeyPath): Row {
  if (!isRecord(entry)) throw file.document.error(at, 'This is no object. Write {"question": …, "answer": …}.');
  const row: Row = {};
  for (const [name, value] of Object.entries(entry)) {
    const key = columnKey(name);
    if (value === null) continue;
    if (!COLUMNS.includes(key)) {
      if (soundsLikeACheck(key) || isPartOfPrompt(key)) file.skip(at, `the column "${name}"`);
      continue;
    }
    const cell = key === "files" && Array.isArray(value) ? value.join(";") : value;
    row[key] = file.document.parse(z.string("Give one text or number."), cell, [...at, name]).trim() || undefined;
  }
  return row;
}

interface RowPlace {
  file: TaskFile;
  at: KeyPath;
  /** Spreadsheets write semicolons where the comma is the decimal mark. */
  decimalsUnsure: boolean;
}

function readRow(where: RowPlace, row: Row, skill?: string): TaskDraft {
  const { file, at } = where;
  const firstOf = (keys: string[]): string | undefined => {
    const [first, ...others] = keys.filter((key) => row[key]);
    for (const other of others) file.skip(at, `the column "${other}" beside "${first}"`);
    return first && row[first];
  };
  const [prompt, answer] = [firstOf(PROMPTS), firstOf(ANSWERS)];
  if (!prompt) throw file.document.error(at, 'This row has no question. Fill in "question", or remove the row.');
  const checks = [
    ...(answer ? [answerCheck(where, row, answer)] : []),
    ...(row.number ? [numberCheck(where, row, row.number)] : []),
    ...GRADERS.filter(({ kind }) => row[kind]).map((grader) =>
      checkOf(grader, file.document.parse(grader.schema, row, at)),
    ),
  ];
  if (checks.length === 0)
    throw file.document.error(at, 'This row has no answer. Fill in "answer", or remove the row.');
  const paths = (row.files ?? "").split(/[;\n]/).map((path) => path.trim());
  return {
    id: row.id ?? taskId(skill, undefined, prompt),
    skill,
    prompt,
    inputs: paths.filter(Boolean).map((path) => ({ path, from: [file.locate(path)] })),
    checks,
    critical: file.document.parse(truth, row.critical ?? false, [...at, "critical"]),
    source: file.place(at),
  };
}

/** An agent answers in a sentence, so a short answer is looked for in it, and a long one is left to the judge. */
function answerCheck(where: RowPlace, row: Row, answer: string): Check {
  const refuse = (message: string): Error => where.file.document.error(where.at, message);
  // Accountants write a negative number in brackets, or with the minus behind it.
  const signed = answer.replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
  if (onlyNumber(signed) && !isCode(answer)) return numberCheck(where, row, signed);
  if (SPREADSHEET_ERROR.test(answer)) throw refuse(`The answer is the spreadsheet error ${answer}. Mend its formula.`);
  const [, first, second] = (/^(\d\d?)\/(\d\d?)\/\d{2,4}$/.exec(answer) ?? []).map(Number);
  if (first && second && first !== second && Math.max(first, second) <= 12) {
    throw refuse(`The date ${answer} could have the day or the month first. Write it as year-month-day.`);
  }
  const words = answer.replace(/(?<=.)[.。]$/, "");
  return (words.match(WORD)?.length ?? 0) <= MOST_LITERAL_WORDS &&
    !DATE.test(words.replace(/\s/g, " ")) &&
    !CHOICE.test(words)
    ? checkOf(contains, { contains: words, wholeWords: true })
    : checkOf(judge, agreesWith(answer));
}

function numberCheck({ file, at, decimalsUnsure }: RowPlace, row: Row, text: string): Check {
  const unsure =
    decimalsUnsure && [text, row.tolerance].find((cell) => /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(cell ?? ""));
  if (unsure) {
    const message = `"${unsure}" could have decimals or thousands in a file with semicolons. Remove the mark, or add a zero at the end.`;
    throw file.document.error(at, message);
  }
  const margin = onlyNumber(row.tolerance ?? "0");
  const tolerance = margin?.scale === 1 ? margin.value : row.tolerance;
  return checkOf(number, file.document.parse(number.schema, { number: text, tolerance }, at));
}
