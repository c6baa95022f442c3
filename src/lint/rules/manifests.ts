// What keeps an agent from installing a plugin, or a part of one.
import { isClaudeCodes } from "../../library/layout.ts";
import { type Library, ofKind } from "../../library/library.ts";
import { entriesOf, isMarketplace, PATH_KEYS, type PluginEntry, pathsIn } from "../../library/manifests.ts";
import { isSkillFile } from "../../library/skill-file.ts";
import { isWithin, joined } from "../../paths.ts";
import { type LintFinding, type LintRule, lineHolding, textAt } from "../rule.ts";

const COMPONENT_KEYS = ["skills", ...PATH_KEYS];

const entriesIn = (library: Library): PluginEntry[] =>
  ofKind(library, "manifest").flatMap(({ path }) => entriesOf(path, library.files));

const namedIn = ({ fields }: PluginEntry): { key: string; name: string }[] =>
  COMPONENT_KEYS.flatMap((key) => pathsIn(fields[key]).map((name) => ({ key, name })));

function errorIn(library: Library, file: string, words: string, subject: string, message: string): LintFinding {
  const line = lineHolding(textAt(library, file), `${words}"`);
  return { file, line, rule: "manifest", level: "error", subject, message };
}

export const deadEntries: LintRule = ({ library, tree, submodules }) =>
  entriesIn(library).flatMap((entry) => {
    const { file, folder, fields } = entry;
    const isElsewhere = (path: string): boolean => submodules.some((one) => isWithin(path, one) || isWithin(one, path));
    if (!tree.locate(folder) && !isElsewhere(folder)) {
      const message = `The plugin ${fields.name} is offered from ${folder}, which does not exist. Correct its "source", or remove the entry.`;
      return errorIn(library, file, pathsIn(fields.source)[0] ?? String(fields.name), folder, message);
    }
    return namedIn(entry).flatMap(({ key, name }) => {
      const path = joined(folder, name);
      if (/^\w+:\/\/|\$\{/.test(name) || isElsewhere(path)) return [];
      const exists = tree.locate(path) !== undefined;
      if (exists && (key !== "skills" || [...tree.filesAt(path).keys()].some(isSkillFile))) return [];
      const message = `"${key}" lists ${name}, which ${exists ? "holds no SKILL.md" : "does not exist"}. Correct the path, or remove it.`;
      // A build may add other files before release, and a folder that waits for its first skill harms nobody.
      const isLoss = key === "skills" && !(exists && /(^|\/)skills$/.test(path));
      return { ...errorIn(library, file, name, path, message), level: isLoss ? "error" : "fault" };
    });
  });

type Refusal = [words: string, cause: string | false];

function refusalsOf(entry: PluginEntry, library: Library): Refusal[] {
  const { name, version = "", strict } = entry.fields;
  const own = library.components.find(({ path }) => path === joined(entry.folder, ".claude-plugin/plugin.json"));
  const declaresTwice =
    isMarketplace(entry.file) &&
    strict === false &&
    [entry, own].every((one) => COMPONENT_KEYS.some((key) => one?.fields[key]));
  const bare = namedIn(entry).find((path) => !/^(\.\/|\.$|https?:)/.test(path.name));
  const folder = namedIn(entry).find((path) => path.key === "agents" && !path.name.endsWith(".md"));
  return [
    ["name", (typeof name !== "string" || name === "") && `it has no "name". Add one`],
    [String(name), typeof name === "string" && name.includes(" ") && "its name has a space. Use hyphens"],
    ["version", typeof version !== "string" && `its "version" is not text. Put it in quotes`],
    ["strict", declaresTwice && `"strict" is false, and ${own?.path} lists components too. List them in one place`],
    [bare?.name ?? "", bare !== undefined && `a path does not start with "./". Add that to each`],
    [folder?.name ?? "", folder !== undefined && `"agents" lists a folder. List each .md file, or remove the key`],
  ];
}

/** Each of these was seen to keep Claude Code from loading the plugin, or its hooks. */
export const refusedManifests: LintRule = ({ library }) => {
  const ofManifests = entriesIn(library)
    .filter(({ file }) => isClaudeCodes(file))
    .flatMap((entry) =>
      refusalsOf(entry, library).flatMap(([words, cause]) =>
        cause
          ? errorIn(
              library,
              entry.file,
              words,
              `${entry.folder} ${cause}`,
              `Claude Code refuses this plugin, since ${cause}.`,
            )
          : [],
      ),
    );
  const ofHooks = ofKind(library, "hook file").flatMap((hooks) => {
    const isRead =
      hooks.path.endsWith("hooks/hooks.json") && hooks.plugins.some(({ manifests }) => manifests.some(isClaudeCodes));
    if (!isRead || "hooks" in hooks.fields || "modules" in hooks.fields) return [];
    return errorIn(
      library,
      hooks.path,
      "",
      "hooks",
      `Claude Code refuses these hooks, since they do not stand under a "hooks" key. Add it.`,
    );
  });
  return [...ofManifests, ...ofHooks];
};
