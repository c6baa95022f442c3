import type { Library } from "../library/library.ts";
import type { Skill } from "../library/skill.ts";
import type { TaskInput } from "./agent.ts";

/** A component that the user asks for by name. */
export interface Invocation {
  component: Skill;
  /** What follows the name. */
  words: string;
}

export const componentNamed = ({ skills }: Library, name: string): Skill | undefined =>
  skills.find((skill) => skill.name === name) ??
  skills.find((skill) => skill.plugins.some((plugin) => `${plugin.name}:${skill.name}` === name));

/** For a user's turn that begins with `/name`. */
export function invocationIn(text: string, library: Library): Invocation | undefined {
  const [typed, name = ""] = /^\/(\S+)\s*/.exec(text) ?? [];
  const component = componentNamed(library, name);
  return component && { component, words: text.slice(typed?.length) };
}

/** What a task's `start` asks for, unless its prompt does so itself. */
export function startOf({ start, prompt }: TaskInput, library: Library): Invocation | undefined {
  const component = start === undefined ? undefined : componentNamed(library, start);
  return component && !invocationIn(prompt, library) ? { component, words: prompt } : undefined;
}

export function withArguments(body: string, words: string): string {
  const each = words.split(/\s+/);
  return body.replace(/\$ARGUMENTS(?:\[(\d+)\])?/g, (_, index?: string) =>
    index ? (each[Number(index)] ?? "") : words,
  );
}
