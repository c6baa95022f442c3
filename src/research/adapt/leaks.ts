import { isBinary, textOf } from "../../files.ts";
import { range } from "../../lists.ts";
import { wordsOf } from "../../search.ts";
import type { Task } from "../../tasks/task.ts";
import type { TaskSplit } from "./split.ts";

/** So many words in a row are a quotation. */
const PHRASE = 4;

const runsOf = (words: readonly string[], length: number): string[] =>
  range(Math.max(0, words.length - length + 1)).map((start) => words.slice(start, start + length).join(" "));

/** A short text gives itself away whole, and a long one by any phrase. */
function tellsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.length > 0 ? runsOf(words, Math.min(PHRASE, words.length)) : [];
}

function textsIn(spec: unknown): string[] {
  if (typeof spec === "object" && spec !== null) return Object.values(spec).flatMap(textsIn);
  // In a pattern, an escape would join the word after it.
  return typeof spec === "string" ? [spec, spec.replace(/\\[a-z]/gi, " "), ...spec.split("|")] : [];
}

const answersOf = (task: Task): string[] => [
  ...task.checks.flatMap(({ spec, aboutLoading }) => (aboutLoading ? [] : textsIn(spec))),
  ...[task, ...(task.steps ?? [])]
    .flatMap(({ answerKey }) => [...(answerKey?.values() ?? [])])
    .flatMap((file) => (isBinary(file) ? [] : textOf(file).split("\n"))),
];

const promptsOf = (task: Task): string[] => (task.steps ?? [task]).map(({ prompt }) => prompt);

/**
 * Gives a test of words that came from an episode or a model. Any figure fails it, since a number has too many
 * spellings to compare. Held-out tasks are read here only to refuse.
 */
export function leakFinder({ training, heldOut }: TaskSplit): (text: string) => boolean {
  const trained = new Set(training.flatMap(promptsOf).flatMap(tellsOf));
  const secrets = new Set([
    ...[...training, ...heldOut].flatMap(answersOf).flatMap(tellsOf),
    ...heldOut.flatMap((task) => [task.id, ...promptsOf(task)].flatMap(tellsOf)).filter((tell) => !trained.has(tell)),
  ]);
  return (text) =>
    /\p{N}/u.test(text) ||
    range(PHRASE).some((shorter) => runsOf(wordsOf(text), PHRASE - shorter).some((run) => secrets.has(run)));
}
