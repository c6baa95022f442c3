import { type Match, searchIn } from "../search.ts";
import type { Library } from "./library.ts";
import type { Skill } from "./skill.ts";

const searches = new WeakMap<Library, (query: string) => Match<Skill>[]>();

/** The library with only the skills to list for `prompt`. One that shares no word with it is never among them. */
export function retrieved(library: Library, prompt: string, most: number | undefined): Library {
  if (most === undefined || library.skills.length <= most) return library;
  const search = searches.get(library) ?? searchIn(library.skills, ({ name, description }) => `${name} ${description}`);
  searches.set(library, search);
  const best = search(prompt).slice(0, most);
  return { ...library, skills: best.map(({ item }) => item) };
}
