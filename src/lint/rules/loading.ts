import { posix } from "node:path";
import type { Omission } from "../../library/read.ts";
import { parseSkillFile } from "../../library/skill.ts";
import { type Rule, sourceOf } from "../rule.ts";

export const invalidSkills: Rule = ({ library }) =>
  library.invalid
    .filter(({ kind }) => kind === "skill")
    .map((skill) => {
      const parsed = parseSkillFile(skill.path, sourceOf(library, skill));
      const message = `No agent can load this skill: ${skill.reason}. It must start with "name:" and "description:" as YAML between --- lines.`;
      return { file: skill.path, line: "line" in parsed ? parsed.line : 1, rule: "invalid", message };
    });

const FIXES: Record<Exclude<Omission["kind"], "sample">, string> = {
  link: "Point it at a file or another folder in the repository, or remove it.",
  submodule: "Commit its files here, or check them in their own repository.",
  answers: "Remove it from the skill.",
  spelling: "Rename it.",
};

export const omittedFiles: Rule = ({ omissions }) =>
  omissions.flatMap(({ path, kind, reason }) => {
    if (kind === "sample") return [];
    const message = `${posix.basename(path)} is left out: ${reason}. ${FIXES[kind]}`;
    return { file: path, line: 1, rule: "left-out", message };
  });
