// What a path says about its file: a skill, a sample of one, an expected answer, or the repository's own paperwork.
import { posix } from "node:path";
import type { StoredFile } from "../files.ts";
import { foldersAbove, isWithin } from "../paths.ts";
import { isSkillFile } from "./skill-file.ts";

const SUPPORT =
  /^(node_modules|evals|assets|references|_+templates?|(__)?(tests?|fixtures?)(__)?|test[-_]?(data|fixtures)|templates?|examples?|samples?)$/i;

const PAPERWORK =
  /^((readme|changelog|contributing|code_of_conduct|licen[cs]e|security)([.-][\w.-]+)?|codeowners|(claude|agents|gemini)\.md)$/i;

const SEARCHED = /^(?:(.*)\/)?\.(?:agents?|claude|codex|cursor|gemini|github|kiro|opencode|windsurf)\/skills?\//;

const isSupport = (folder: string): boolean => SUPPORT.test(posix.basename(folder));

const isEvals = (folder: string): boolean => posix.basename(folder).toLowerCase() === "evals";

const liesIn = (folder: string, name: string): boolean => posix.basename(posix.dirname(folder)) === name;

/**
 * Whether the skill in `folder` is only a template or a fixture, going by the folders between it and `top`. Where skills
 * or plugins are kept, `test` and `templates` are names like any other.
 */
export function isSample(folder: string, top: string, amongSkills = false): boolean {
  if (folder === top) return false;
  const isNamedSo = (amongSkills || liesIn(folder, "skills")) && !posix.basename(folder).startsWith("_");
  if (isSupport(folder) && !isNamedSo) return true;
  const between = foldersAbove(folder).filter((above) => above !== top && isWithin(above, top));
  return between.some((above) => isSupport(above) && !liesIn(above, "plugins"));
}

/** The `SKILL.md` files under `root` that are no samples. */
export function skillFilesUnder(root: string, paths: readonly string[]): string[] {
  const folders = paths.filter(isSkillFile).map(posix.dirname);
  const shelves = new Set(folders.filter((folder) => folder !== "." && !isSupport(folder)).map(posix.dirname));
  if (root !== ".") shelves.add(root);
  return paths.filter(isSkillFile).filter((path) => {
    const folder = posix.dirname(path);
    return !isSample(folder, root, shelves.has(posix.dirname(folder)));
  });
}

/** The folders of those among `paths` that are skills. A skill inside another is one, and a template inside it is not. */
export function skillFoldersOf(paths: Iterable<string>): Set<string> {
  const all = new Set([...paths].filter(isSkillFile).map(posix.dirname));
  const isHeldSample = (folder: string): boolean =>
    foldersAbove(folder).some((above) => all.has(above) && isSample(folder, above));
  return new Set([...all].filter((folder) => !isHeldSample(folder)));
}

/** An `evals` folder holds answers, unless it is a skill or plugin of that name, or the config puts the library in it. */
export const isInEvals = (path: string, roots: readonly string[] = []): boolean =>
  /evals\//i.test(path) &&
  foldersAbove(path).some(
    (folder) =>
      isEvals(folder) &&
      !liesIn(folder, "skills") &&
      !liesIn(folder, "plugins") &&
      !roots.some((root) => isWithin(root, folder)),
  );

/** Written for people or for tools, at the top of a plugin or of the repository. */
export function isPaperwork(path: string, top: string): boolean {
  const name = top === "." ? path : path.slice(top.length + 1);
  return PAPERWORK.test(name) || (top === "." ? /^(\.|node_modules\/|regression-tax\.)/ : /^tests?\//).test(name);
}

/** For a path in a folder that agents search for a project's skills, such as `.claude/skills`, the project's folder. */
export function projectOf(path: string): string | undefined {
  const match = path.includes(".") && SEARCHED.exec(path);
  return match ? (match[1] ?? ".") : undefined;
}

export const isClaudeCodes = (path: string): boolean => /(^|\/)\.claude(-plugin)?\//.test(path);

export const isScript = (path: string, { bytes }: StoredFile): boolean =>
  /\.((ba|z)?sh|py|[cm]?[jt]s|ps1|cmd|rb)$/.test(path) || (bytes[0] === 0x23 && bytes[1] === 0x21);

/**
 * Whether a path from the root is one that any project has, such as `package.json` or `src/index.ts`. A skill that names
 * it speaks of the project that the agent works on, and not of a file that comes with the skill.
 */
export function belongsToAnyProject(path: string, how: { isMeant: boolean; isInProject: boolean }): boolean {
  if (how.isMeant && (how.isInProject || !path.startsWith("."))) return false;
  if (!path.includes("/"))
    return isPaperwork(path, ".") || /^(requirements|setup)\b|(?<!\.(md|txt|csv|sh|py))$/.test(path);
  if (path.startsWith(".")) return !how.isInProject || path.startsWith(".github/workflows/");
  const isProgramSource = /\.(tsx?|jsx|go|rs|java|kt|cs|swift|c|cc|cpp|h)$/.test(path);
  if (isProgramSource) return !/(^|\/)(tools|scripts|bin|hooks|skills|templates?|assets|examples?)\//.test(path);
  return /^(src|source|lib|apps?|packages|tests?|node_modules|dist|build)\/.*(?<!\.md|\.sh)$/.test(path);
}
