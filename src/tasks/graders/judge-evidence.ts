import type { Step } from "../../agents/agent.ts";
import { fileDigest, isBinary, textOf } from "../../files.ts";
import type { Grading } from "./grader.ts";

const MOST_INPUT_CHARACTERS = 2000;
const MOST_FILE_CHARACTERS = 60_000;
const MOST_FILES = 40;
/** A shorter body could stand in an honest answer by chance. */
const SHORTEST_BODY = 40;

/** `1: PASS`, as an answer might write it for the judge to repeat. */
const LIKE_A_GRADE = /\b\d+[^\w\n]{1,8}(?:PASS|PARTLY|FAIL)\b/g;

export interface JudgeEvidence {
  transcript: object[];
  /** Those that the agent made or changed. */
  files?: object[];
}

/** Keeps both ends, where a text's plan and its conclusion are. */
const shortened = (text: string, most: number): string =>
  text.length > most
    ? `${text.slice(0, most / 2)}\n[${text.length - most} characters left out]\n${text.slice(-most / 2)}`.replace(
        /\p{Cs}/gu,
        "",
      )
    : text;

/** The most characters for each file, where what the short ones leave goes to the long ones. */
function fairShare(lengths: readonly number[]): number {
  let left = MOST_FILE_CHARACTERS;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = left / (lengths.length - index);
    if (length > share) return share;
    left -= length;
  }
  return MOST_FILE_CHARACTERS;
}

/** What the judge may see of an episode. It has no tool's output and no skill's body, which would tell it the side. */
export function evidenceOf({ trace, files, task, library }: Grading): JudgeEvidence {
  const bodies = library.skills.map(({ body }) => body).filter((body) => body.length >= SHORTEST_BODY);
  const safe = (text: string): string =>
    bodies
      .reduce((rest, body) => rest.replaceAll(body, "[a skill's instructions]"), text)
      .replace(LIKE_A_GRADE, (grade) =>
        grade.replace(/[A-Z]+/, (word) => `(the agent writes "${word.toLowerCase()}")`),
      );

  function forJudge(step: Step): object {
    if (step.kind !== "call") return { [step.kind]: step.kind === "agent" ? safe(step.text) : step.text };
    const input = Object.entries(step.input).map(([key, value]) => [
      key,
      shortened(safe(typeof value === "string" ? value : JSON.stringify(value)), MOST_INPUT_CHARACTERS),
    ]);
    return { tool: step.tool, input: Object.fromEntries(input) };
  }

  const produced = [...files].filter(([path, file]) => {
    const given = task.files.get(path);
    return !given || fileDigest(given) !== fileDigest(file);
  });
  // Where there are too many, the ones that a check names come first.
  const labels = task.checks.map(({ label }) => label).join("\n");
  const named = produced.filter(([path]) => labels.includes(path));
  const shown = [...new Set([...named, ...produced])].slice(0, MOST_FILES);
  const contents = shown.map(([path, file]) => ({
    path: safe(path),
    content: isBinary(file) ? `[a binary file of ${file.bytes.length} bytes]` : safe(textOf(file)),
  }));
  const most = 2 * Math.floor(fairShare(contents.map(({ content }) => content.length)) / 2);
  const entries: object[] = contents.map(({ path, content }) => ({ path, content: shortened(content, most) }));
  if (produced.length > shown.length) entries.push({ notShown: produced.length - shown.length });
  return { transcript: trace.steps.map(forJudge), files: entries.length > 0 ? entries : undefined };
}
