import type { ToolCall, ToolDefinition } from "../../models/model.ts";
import type { Harness } from "../schema.ts";
import { type ReviewedCall, rescueCalls, reviewCall } from "./action.ts";
import { contextOf, type LayerContext, type Setting } from "./context.ts";
import { describeTools } from "./contract.ts";
import { lessonFor } from "./procedure.ts";
import { type Answer, Trajectory } from "./trajectory.ts";

const withHint = (text: string, hint?: string): string => (hint ? `${text}\n\n${hint}` : text);

/** How a call's output reads outside a tool's message. */
export const resultText = ({ name }: Pick<ToolCall, "name">, output: string): string =>
  `The result of ${name}:\n${output}`;

/**
 * The four layers for one episode of any agent loop. They only add to a conversation and never edit it, which some
 * providers refuse. With no rules, every method gives back what it was given. `stepsLeft` counts model calls.
 */
export class Layers {
  /** To be offered to the model in place of the setting's. */
  readonly tools: ToolDefinition[];
  readonly #harness: Harness;
  readonly #context: LayerContext;
  /** The conversation without its calls and hints. */
  readonly #heard = new Set<string>();
  #trajectory: Trajectory;
  #task = "";
  #files: readonly string[] = [];
  #isNewTask = true;
  #skipsInput = false;

  constructor(harness: Harness, setting: Setting) {
    this.#harness = harness;
    this.#context = contextOf(setting, () => ({ task: this.#task, files: this.#files }));
    this.#trajectory = new Trajectory(harness.trajectory, this.#context);
    this.startTask(setting.files ?? []);
    this.tools = describeTools(harness.contract, this.#context);
  }

  /** For a further task in the same conversation, before its first turn. */
  startTask(files: readonly string[]): void {
    this.#files = files;
    this.#isNewTask = true;
    this.#skipsInput = files.length > 0;
  }

  /** A user's turn as it is to be sent. `task` is what `{task}` stands for, where the turn holds more than that. */
  startTurn(text: string, task = text): string {
    this.#task = task;
    this.#trajectory = new Trajectory(this.#harness.trajectory, this.#context);
    const lesson = this.#isNewTask ? lessonFor(this.#harness.procedure, text, this.#context) : undefined;
    this.#isNewTask = false;
    this.#heard.add(text);
    return withHint(text, lesson);
  }

  /** For a reply with no call. Run what it gives, and send the results as a user's turn. */
  rescue(text: string): ToolCall[] {
    return rescueCalls(this.#harness.action ?? {}, text, this.#context);
  }

  beforeCall(call: ToolCall): ReviewedCall {
    return reviewCall(this.#harness.action ?? {}, call, this.#context);
  }

  /** The output as it is to be sent. */
  afterCall(call: ToolCall, output: string, stepsLeft: number): string {
    this.#skipsInput &&= call.name === "skill";
    this.#heard.add(resultText(call, output));
    return withHint(output, this.#trajectory.afterCall(call, output, stepsLeft));
  }

  /** A user's turn to send in place of accepting the answer. */
  afterAnswer(answer: Answer, stepsLeft: number): string | undefined {
    const hint = stepsLeft > 0 ? this.#trajectory.afterAnswer(answer, this.#skipsInput) : undefined;
    if (!hint) this.#heard.add(`Your answer was:\n${answer.text}`);
    return hint;
  }

  /** Before a model call: the one message of a new conversation with no tools, whose reply is the answer. */
  conclusion(stepsLeft: number): string | undefined {
    const request = this.#trajectory.conclusion(stepsLeft);
    return request && [...this.#heard, request].map((text) => text.trimEnd()).join("\n\n");
  }
}
