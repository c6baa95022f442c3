import type { ToolCall } from "../../models/model.ts";
import type { Harness } from "../schema.ts";
import type { LayerContext } from "./context.ts";

/** How often one call gives one output before that is a loop. */
export const USUAL_REPEATS = 3;

export interface Answer {
  text: string;
  /** The limit on a reply's tokens ended it. */
  cutOff?: boolean;
}

/** Watches one user's turn. It gives one hint at a time, and never the same twice running. */
export class Trajectory {
  readonly #rules: NonNullable<Harness["trajectory"]>;
  readonly #context: LayerContext;
  readonly #counts = new Map<string, number>();
  readonly #given = new Set<string>();
  #previous?: string;
  #stuck = false;

  constructor(rules: Harness["trajectory"], context: LayerContext) {
    this.#rules = rules ?? {};
    this.#context = context;
  }

  afterCall(call: ToolCall, output: string, stepsLeft: number): string | undefined {
    const { errors = {}, repeat, repeatAfter = USUAL_REPEATS, lastStep } = this.#rules;
    // With the output, since a test that is run again after each edit is no loop.
    const key = JSON.stringify([call.name, call.arguments, output]);
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    this.#stuck ||= count >= repeatAfter + Number(repeat !== undefined);
    const known = Object.entries(errors).filter(([words]) => output.includes(words));
    const hints = [stepsLeft === 1 && lastStep, ...known.map(([, hint]) => hint), count >= repeatAfter && repeat];
    return this.#give(hints.filter((hint) => hint !== this.#previous));
  }

  /** Each of these is said once a turn, so an agent that means its answer gets to give it. */
  afterAnswer({ text, cutOff }: Answer, skipsInput: boolean): string | undefined {
    const rules = this.#rules;
    const hints = [cutOff && rules.cutOff, !text.trim() && rules.empty, skipsInput && rules.noCall];
    return this.#give(hints.filter((hint) => hint && !this.#given.has(hint)));
  }

  /** The request for an answer, once hints have not ended a loop or the last step has come. */
  conclusion(stepsLeft: number): string | undefined {
    const isDue = this.#stuck || (stepsLeft === 1 && this.#counts.size > 0);
    const words = isDue ? this.#context.fill(this.#rules.conclude) : undefined;
    if (words) this.#context.note("trajectory", `Asked afresh, with the results so far and no tools: ${words}`);
    return words;
  }

  #give(hints: readonly (string | false | undefined)[]): string | undefined {
    const { fill, note } = this.#context;
    this.#previous = hints.filter((hint) => typeof hint === "string").find(fill);
    const words = fill(this.#previous);
    if (this.#previous) this.#given.add(this.#previous);
    if (words) note("trajectory", words);
    return words;
  }
}
