// What keeps an agent from finding or reading a component.
import { posix } from "node:path";
import type { Component, InvalidComponent } from "../../library/component.ts";
import { isClaudeCodes } from "../../library/layout.ts";
import { type Library, ofKind } from "../../library/library.ts";
import { homeOf, isMarketplace } from "../../library/manifests.ts";
import type { LeftOutFile } from "../../library/read.ts";
import { isWithin, joined } from "../../paths.ts";
import type { LintFinding, LintRule } from "../rule.ts";

function adviceOn({ kind, reason }: InvalidComponent): string {
  if (kind === "skill") return `It must start with "name:" and "description:" as YAML between --- lines.`;
  if (kind === "command" || kind === "subagent")
    return 'Put a value that has a colon or several lines in a block after "|", indented.';
  return reason.includes("JSON")
    ? "JSON needs double quotes, commas only between items, and no comments."
    : "Correct it.";
}

export const invalidComponents: LintRule = ({ library }) =>
  library.invalid.map((component) => {
    const { kind, path, line, reason } = component;
    const message = `Agents cannot read this ${kind === "settings" ? "file" : kind}: ${reason}. ${adviceOn(component)}`;
    return { file: path, line, rule: "invalid", level: "error", message };
  });

const FIXES: Record<Exclude<LeftOutFile["kind"], "sample">, string> = {
  link: "Point it at a file or another folder in the repository, or remove it.",
  submodule: "Commit its files here, or check them in their own repository.",
  answers: "Remove it from the skill.",
  spelling: "Rename it.",
};

export const omittedFiles: LintRule = ({ omissions }) =>
  omissions.flatMap(({ path, kind, reason }) => {
    if (kind === "sample") return [];
    const message = `${posix.basename(path)} is left out: ${reason}. ${FIXES[kind]}`;
    return { file: path, line: 1, rule: "left-out", level: "fault", message };
  });

/** Claude Code looks in each folder of skills and in the folders right under it, and no deeper. */
export function isTooDeep({ folder, plugins, inProject }: Component, { installation }: Library): boolean {
  const seen = installation.linked?.get(folder) ?? folder;
  if (inProject) return /(^|\/)\.claude\/skills\/.+\//.test(seen);
  const forClaude = plugins.filter(({ manifests, marketplaces }) =>
    [...manifests, ...marketplaces].some(isClaudeCodes),
  );
  const shelves = forClaude.flatMap((plugin) => plugin.shelves);
  return shelves.length > 0 && !shelves.includes(folder) && !shelves.includes(posix.dirname(folder));
}

/** Why users who install the library do not get the skill, though it lies among those that they do get. */
function whyUnreached(skill: Component, library: Library): string | undefined {
  const { name, folder, plugins, inProject } = skill;
  // A skill inside another is there for that one to point to.
  if (library.skills.some((other) => other !== skill && isWithin(folder, other.folder))) return undefined;
  if (isTooDeep(skill, library)) {
    return `Claude Code does not find ${name}, since it looks only one folder deep. Move the skill up${inProject ? "" : `, or list its folder under "skills" in the manifest`}.`;
  }
  if (inProject || library.invalid.some(({ kind }) => kind === "manifest")) return undefined;
  const near = library.plugins.find((plugin) => isWithin(folder, joined(plugin.folder, "skills")));
  if (plugins.length === 0) {
    return (
      near &&
      `${near.marketplaces[0]} does not list ${name}, so nobody can install it. Add "./${posix.relative(near.folder, folder)}" to a plugin's "skills".`
    );
  }
  const marketplace = ofKind(library, "manifest").find(
    ({ path }) => isMarketplace(path) && plugins.every((plugin) => isWithin(plugin.folder, homeOf(path))),
  );
  // An entry may point at a copy of the plugin in another repository.
  const isOffered = plugins.some(
    (plugin) => plugin.marketplaces.length > 0 || marketplace?.fields[`${plugin.name}.name`],
  );
  if (!marketplace || isOffered) return undefined;
  return `${marketplace.path} does not offer the plugin ${plugins[0]?.name}, so nobody can install ${name} from it. Add an entry for the plugin.`;
}

export const unreachedSkills: LintRule = ({ library }) =>
  library.skills.flatMap((skill): LintFinding[] => {
    const message = whyUnreached(skill, library);
    return message ? [{ file: skill.path, line: 1, rule: "not-installed", level: "fault", message }] : [];
  });
