import type * as z from "zod";
import { Unmeasured } from "../errors.ts";
import { range } from "../lists.ts";
import { argumentsOf, type Model, type ToolDefinition } from "../models/model.ts";
import { jsonIn } from "../tasks/graders/json.ts";
import { clipped } from "../words.ts";
import { MARK } from "./prompts.ts";
import type { StatedRule } from "./rules.ts";
import type { DraftSubject, Passage } from "./subjects.ts";

const MOST_CHARACTERS = { underTest: 40_000, other: 24_000, replaced: 8000, line: 4000 };
const ATTEMPTS = 3;

/** The model in a given trial. */
export type ModelForTrial = (trial: number) => Model;

/** A text that is too long keeps the lines nearest to the marked ones. */
export function showPassage(
  { path, skill, lines, rules }: Passage,
  marked: ReadonlySet<StatedRule>,
  most: number,
): string {
  if (skill !== undefined) {
    const text = rules.map((rule) => (marked.has(rule) ? MARK : "") + rule.text).join("\n");
    return `<description skill=${JSON.stringify(skill)}>\n${text}\n</description>`;
  }
  const marks = new Set(
    rules
      .filter((rule) => marked.has(rule))
      .flatMap(({ line, lastLine }) => range(lastLine - line + 1).map((more) => line - 1 + more)),
  );
  const texts = lines.map((line, index) => (marks.has(index) ? MARK : "") + clipped(line, MOST_CHARACTERS.line));
  const shown = new Set<number>();
  const nearest = new Set(marks.size > 0 ? marks : [0]);
  let left = most;
  for (const index of nearest) {
    const text = texts[index];
    if (text === undefined) continue;
    left -= text.length + 1;
    if (left < 0) break;
    shown.add(index);
    nearest.add(index - 1).add(index + 1);
  }
  const body = texts.flatMap((text, index) =>
    shown.has(index) ? text : index === 0 || shown.has(index - 1) ? "[…]" : [],
  );
  return `<file path=${JSON.stringify(path)}>\n${body.join("\n").trim()}\n</file>`;
}

export function describeSubject({ part, component, passage, others, marked, replaced }: DraftSubject): string {
  const underTest = showPassage(passage, marked, MOST_CHARACTERS.underTest);
  const beside = others.map((other) => showPassage(other, marked, MOST_CHARACTERS.other));
  const old = clipped(replaced.map(({ text }) => text).join("\n"), MOST_CHARACTERS.replaced);
  const before = old ? [`The new lines took the place of these, which are gone:\n<old>\n${old}\n</old>`] : [];
  if (part === "description") {
    return [underTest, ...(beside.length > 0 ? ["Its neighbours:", ...beside] : []), ...before].join("\n\n");
  }
  const { kind, name, description } = component;
  const heading = [
    `The ${kind} ${JSON.stringify(name)}${description ? `: ${description}` : ""}`,
    ...(kind === "command" ? ["A task's prompt is what the user types after the command's name."] : []),
  ];
  const texts =
    beside.length > 0 ? ["Its main text:", ...beside, "The file under test:"] : ["Its main text, which is under test:"];
  return [...heading, ...texts, underTest, ...before].join("\n\n");
}

/** The model answers, but never in the form that is asked for. */
export class NoUsableReply extends Unmeasured {}

interface Question<T> {
  system: string;
  text: string;
  tool: ToolDefinition;
  schema: z.ZodType<T>;
}

/** Takes the tool's input, or JSON in the reply's text, which is where some models put it. */
export async function ask<T>(models: ModelForTrial, { system, text, tool, schema }: Question<T>): Promise<T> {
  for (const trial of range(ATTEMPTS)) {
    const reply = await models(trial).complete({ system, messages: [{ role: "user", text }], tools: [tool] });
    if (reply.outOfContext) throw new Unmeasured("The text does not fit the model's context.", "lasting");
    const candidates = [...reply.calls.map(argumentsOf), ...jsonIn(reply.text).reverse()];
    const answer = candidates.map((value) => schema.safeParse(value).data).find(Boolean);
    if (answer) return answer;
    // Another attempt would cost as much, and end the same way.
    if (reply.cutOff) throw new NoUsableReply("The model's reply was cut off. Raise limits.outputTokens.", "lasting");
  }
  throw new NoUsableReply("The model did not answer with tasks.", "lasting");
}
