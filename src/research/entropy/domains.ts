import { posix } from "node:path";
import picomatch from "picomatch";
import { valueAt } from "../../input/values.ts";
import type { Skill } from "../../library/skill.ts";

const FIELDS = [["metadata", "domain"], ["metadata", "category"], ["domain"], ["category"]];

/** From the config, or else the skill's front matter, its plugin, or the folder that holds its folder. */
export function domainOf(skill: Skill, configured: Readonly<Record<string, string[]>>): string {
  const listed = Object.entries(configured).find(([, patterns]) => picomatch.isMatch(skill.name, patterns));
  const stated = FIELDS.map((path) => valueAt(skill.fields, path)).find((value) => value && typeof value === "string");
  return listed?.[0] ?? (stated as string | undefined) ?? skill.plugins[0]?.name ?? posix.dirname(skill.folder);
}

export function unmatchedPatterns(skills: readonly Skill[], configured: Readonly<Record<string, string[]>>): string[] {
  return Object.values(configured)
    .flat()
    .filter((pattern) => !skills.some(({ name }) => picomatch.isMatch(name, pattern)));
}
