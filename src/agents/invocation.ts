import { type Component, qualifiedNames } from "../library/component.ts";
import type { KindName } from "../library/kinds/index.ts";
import { type Library, ofKind } from "../library/library.ts";
import type { TaskInput } from "./agent.ts";

/** A component that the user asks for by name. */
export interface ComponentInvocation {
  component: Component;
  /** What follows the name. */
  words: string;
}

export const isManualOnly = ({ fields }: Component): boolean => String(fields["disable-model-invocation"]) === "true";

/** By its own name or by `plugin:name`. Of namesakes, the one whose kind comes first. */
export function componentNamed(
  library: Library,
  name: string,
  kinds: readonly KindName[] = ["skill", "command"],
): Component | undefined {
  const candidates = kinds.flatMap((kind) => ofKind(library, kind));
  return candidates.find((one) => one.name === name || qualifiedNames(one).includes(name));
}

/** For a user's turn that begins with `/name`. */
export function invocationIn(text: string, library: Library): ComponentInvocation | undefined {
  const [typed, name = ""] = /^\/(\S+)\s*/.exec(text) ?? [];
  const component = componentNamed(library, name);
  return component && { component, words: text.slice(typed?.length) };
}

/** What a task's `start` asks for, unless its prompt does so itself. */
export function startOf({ start, prompt }: TaskInput, library: Library): ComponentInvocation | undefined {
  const component = start === undefined ? undefined : componentNamed(library, start, ["skill", "command", "subagent"]);
  return component && !invocationIn(prompt, library) ? { component, words: prompt } : undefined;
}

export function withArguments(body: string, words: string): string {
  const each = words.split(/\s+/);
  return body.replace(/\$ARGUMENTS(?:\[(\d+)\])?/g, (_, index?: string) =>
    index ? (each[Number(index)] ?? "") : words,
  );
}
