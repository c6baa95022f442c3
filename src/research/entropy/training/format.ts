import { listingLine } from "../../../agents/built-in/prompt.ts";
import { textOf } from "../../../files.ts";
import type { Skill } from "../../../library/skill.ts";
import { withoutThoughts } from "../../../models/thoughts.ts";
import type { Task } from "../../../tasks/task.ts";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface LabelledAnswer {
  skill: string;
  answer: string;
}

const FORM = "Answer each step in order, on a line of this form: <skill>its skill</skill><answer>its answer</answer>";

/** A trainer has no tools, so the whole chain is one turn and the tasks' files are written out in it. */
export function promptFor(tasks: readonly Task[], listing: readonly Skill[]): ChatMessage[] {
  const steps = tasks.map(({ prompt, files }, index) =>
    [`Step ${index + 1}: ${prompt}`, ...[...files].map(([path, file]) => `${path}:\n${textOf(file).trim()}`)].join(
      "\n",
    ),
  );
  return [
    { role: "system", content: [FORM, "", "Skills:", ...listing.map(listingLine)].join("\n") },
    { role: "user", content: steps.join("\n\n") },
  ];
}

export const completionFor = (steps: readonly LabelledAnswer[]): string =>
  steps.map(({ skill, answer }) => `<skill>${skill}</skill><answer>${answer}</answer>`).join("\n");

/** An agent's answer as a completion can hold it: with no thoughts, and none of the tags that end a step. */
export function asAnswer(reply: string): string | undefined {
  const answer = withoutThoughts(reply).trim();
  return answer && !/<skill>|<\/answer>/.test(answer) ? answer : undefined;
}

/** A step with no answer still names its skill. A reasoning model's thoughts are no part of the completion. */
export function parseCompletion(completion: string): LabelledAnswer[] {
  const said = withoutThoughts(completion);
  const between = (text: string, open: string, close: string): string | undefined => {
    const start = text.indexOf(open);
    const end = text.indexOf(close, start + open.length);
    return start < 0 || end < 0 ? undefined : text.slice(start + open.length, end).trim();
  };
  return said
    .split("<skill>")
    .slice(1)
    .map((step) => ({
      skill: between(step, "", "</skill>") ?? "",
      answer: between(step, "<answer>", "</answer>") ?? "",
    }));
}
