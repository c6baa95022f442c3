import { digest } from "../../digest.ts";
import { isRecord } from "../../input/values.ts";

/** What differs from run to run in one agent's requests. A pattern must not fit what a task or a skill might say. */
export interface UnstableText {
  /** Replaces what the model has no need to repeat, in one string. `role` is that of the message that holds it. */
  mask?(text: string, role: unknown): string;
  /** Finds random names that the model may hand back to a tool. They are of plain characters, and long. */
  names?: RegExp;
}

/** Where the three kinds of stream have a tool's arguments, whole or in pieces. */
const ARGUMENTS = /("(?:arguments|delta|partial_json)": ?")([^"\\]*(?:\\.[^"\\]*)*)/gs;

/** Makes one episode's requests the same on every run. The model knows each random name by a fixed alias. */
export class RequestNormalizer {
  readonly #unsteady: UnstableText;
  readonly #aliases = new Map<string, string>();

  constructor(unsteady: UnstableText) {
    this.#unsteady = unsteady;
  }

  forModel<T>(value: T, role?: unknown): T {
    if (typeof value === "string") return this.#withAliases(this.#unsteady.mask?.(value, role) ?? value) as T;
    if (Array.isArray(value)) return value.map((item) => this.forModel(item, role)) as T;
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [key, this.forModel(item, value.role ?? role)]);
    return Object.fromEntries(entries);
  }

  /** A stream may cut an alias anywhere. Its name is as long, so each piece keeps its place. */
  forAgent(reply: string): string {
    if (this.#aliases.size === 0) return reply;
    let whole = [...reply.matchAll(ARGUMENTS)].map(([, , piece]) => piece).join("");
    for (const [name, alias] of this.#aliases) whole = whole.replaceAll(alias, name);
    let end = 0;
    return reply.replace(ARGUMENTS, (_, field: string, { length }: string) => {
      end += length;
      return field + whole.slice(end - length, end);
    });
  }

  #withAliases(text: string): string {
    const aliases = this.#aliases;
    for (const name of (this.#unsteady.names && text.match(this.#unsteady.names)) ?? []) {
      if ([...aliases].flat().includes(name)) continue;
      aliases.set(name, "".padEnd(name.length, digest(aliases.size)));
    }
    return [...aliases].reduce((shown, [name, alias]) => shown.replaceAll(name, alias), text);
  }
}
