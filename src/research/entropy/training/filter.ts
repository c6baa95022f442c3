import { Readable } from "node:stream";
import * as z from "zod";
import { InputError, MissingKeyError, Unmeasured } from "../../../errors.ts";
import { documentOf } from "../../../input/document.ts";
import { errorAt, type FileLine } from "../../../input/text.ts";
import type { Rewarder } from "./reward.ts";

const LINES_AT_ONCE = 32;

const messages = z.array(z.object({ role: z.string(), content: z.string().nullish() }));

const sample = z.object(
  { chain: z.string(), completion: z.union([z.string(), messages], "Give text, or a list of chat messages.") },
  'Give an object with "chain" and "completion".',
);

interface Scored {
  /** Null where the provider gave no answer, which is no reason for a 0. */
  reward: number | null;
  error?: string;
}

/** Gives each line back with its reward, in order and as soon as it is known, so a trainer can keep one process open. */
export function rewardLines(input: AsyncIterable<string>, reward: Rewarder): AsyncIterable<Scored> {
  let line = 0;
  return Readable.from(linesOf(input))
    .map((text: string) => rewardLine(text.trim(), { file: "standard input", line: ++line }, reward), {
      concurrency: LINES_AT_ONCE,
    })
    .filter(Boolean);
}

/** Not `readline`, which in Node 24 also ends a line at U+2028, inside a completion. */
async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string> {
  let open = "";
  for await (const chunk of input) {
    const lines = chunk.split(/\r\n?|\n/);
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    yield* lines;
  }
  yield open;
}

async function rewardLine(text: string, place: FileLine, reward: Rewarder): Promise<Scored | false> {
  if (!text) return false;
  const value = parseLine(text, place);
  const { chain, completion } = documentOf(place.file, { value, lineOf: () => place.line }).parse(sample, value);
  const said =
    typeof completion === "string" ? { content: completion } : completion.findLast(({ role }) => role === "assistant");
  if (!said) throw errorAt(place, 'The completion has no message with the role "assistant". Give the model\'s reply.');
  try {
    return { ...value, ...(await reward({ chain, completion: said.content ?? "" })) };
  } catch (error) {
    if (error instanceof Unmeasured) return { ...value, reward: null, error: error.message };
    throw error instanceof InputError && !(error instanceof MissingKeyError) ? errorAt(place, error.message) : error;
  }
}

function parseLine(text: string, place: FileLine): object {
  try {
    return JSON.parse(text);
  } catch {
    throw errorAt(place, "This is not JSON. Give one object on each line.");
  }
}
