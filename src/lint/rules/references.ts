// Files and skills that a text points to, and that are not there.
import { posix } from "node:path";
import { textFile } from "../../files.ts";
import { resourcePairs } from "../../library/changed-files.ts";
import type { ComponentChange } from "../../library/changes.ts";
import { type Component, qualifiedNames } from "../../library/component.ts";
import { kindOf } from "../../library/kinds/index.ts";
import { isScript } from "../../library/layout.ts";
import type { Library } from "../../library/library.ts";
import { PLUGIN_FOLDER, SKILL_FOLDER } from "../../library/placeholders.ts";
import { importsIn, pathOfLink, targetFinder } from "../../library/references.ts";
import { unique } from "../../lists.ts";
import { isWithin, joined, leavesRepository } from "../../paths.ts";
import { outlineOf, type PathMention } from "../markdown.ts";
import {
  firstOfEach,
  type LintFinding,
  type LintRule,
  type LintSubject,
  lineHolding,
  sourceOf,
  textAt,
} from "../rule.ts";

/** Ends in an extension, and has no scheme, pattern or blank to fill in. */
const FILE = /^(?![/~])[^:*?<>{}$[\]|]*[^:*?<>{}$[\]|./]\.\w{1,5}$/;

const OWN_FOLDER = /^(\.\/)?(references?|scripts|assets)\//;

const FROM_VARIABLE = new RegExp(
  String.raw`(?:${PLUGIN_FOLDER.source}|\$\{?CLAUDE_PROJECT_DIR\}?)\\?"?/([\w./-]+)`,
  "g",
);

const dead = (file: string, line: number, subject: string, message: string): LintFinding => ({
  file,
  line,
  rule: "dead-reference",
  level: "fault",
  subject,
  message,
});

/** The files that a mention may stand for. Most code spans name files of the user's project, and stand for none. */
function pathsOf({ kind, text }: PathMention, file: string, owner: Component, { tree }: LintSubject): string[] {
  const written = kind === "link" ? pathOfLink(text) : text;
  const [fromSkill, fromPlugin] = [SKILL_FOLDER, PLUGIN_FOLDER].map((placeholder) => written.replace(placeholder, "."));
  const name = (fromSkill === written ? fromPlugin : fromSkill) as string;
  if (!FILE.test(name) || (kind === "code" && /\s/.test(name))) return [];
  const plugins = owner.plugins.map(({ folder }) => folder);
  const from = (...folders: string[]): string[] => folders.map((folder) => joined(folder, name));
  if (fromPlugin !== written) return from(...plugins);
  if (fromSkill !== written) return owner.kind === "skill" ? from(owner.folder, ...plugins) : [];
  // An agent tries the file's own folder and the skill's, and may work at the root of the skill's own repository.
  if (kind === "link") return from(posix.dirname(file), owner.folder, ...(owner.inProject ? ["."] : []));
  const own = owner.kind === "skill" && OWN_FOLDER.exec(name)?.[0];
  return own && tree.locate(joined(owner.folder, own)) ? from(owner.folder, posix.dirname(file), ...plugins, ".") : [];
}

/** A template's links are for the file that is made from it, and a changelog speaks of the past. */
const isTemplate = (path: string, { folder }: Component): boolean =>
  /template|example|changelog|\bassets\//i.test(posix.relative(folder, path));

const SENDS_THERE = /\b(read|run|see|load|open|use|execute|follow|refer|consult|check|copy)\b|^\W*$/i;

const GIVES_EXAMPLE = /\bexamples?\b[^.]*[:,]|\be\.g\.|\bsuch as\b|\bbad\b/i;

function referencesIn(
  file: string,
  owner: Component,
  subject: LintSubject,
): { name: string; line: number; paths: string[] }[] {
  const text = (): string => textAt(subject.library, file);
  const at = (name: string, path: string) => ({ name, line: lineHolding(text(), name), paths: [path] });
  if (!/\.md$/i.test(file)) {
    const home = owner.plugins[0]?.folder ?? ".";
    const names = [...text().matchAll(FROM_VARIABLE)].filter(([all]) => all.includes("PLUGIN") !== owner.inProject);
    return names.map(([, name = ""]) => at(name, joined(home, name)));
  }
  const imports = owner.kind === "instruction file" ? importsIn(text()).filter((name) => /\.md$/.test(name)) : [];
  return [
    ...imports.map((name) => at(name, joined(posix.dirname(file), name))),
    ...outlineOf(sourceOf(subject.library, { path: file })).mentions.map((mention) => ({
      name: mention.kind === "link" ? pathOfLink(mention.text) : mention.text,
      line: mention.line,
      paths: pathsOf(mention, file, owner, subject),
    })),
  ];
}

/** Its own file, and the Markdown files in a skill's folder. */
const textsOf = (owner: Component): string[] => [
  owner.path,
  ...owner.resources.filter(
    (path) => owner.kind === "skill" && isWithin(path, owner.folder) && /\.md$/i.test(path) && !isTemplate(path, owner),
  ),
];

/** How sure it is that the line means a file of this component. A text about writing skills makes paths up. */
function levelOf(words: string, name: string, owner: Component, { files }: Library): LintFinding["level"] | undefined {
  const before = words.split(name)[0] ?? "";
  if (GIVES_EXAMPLE.test(before) || /\bwould be\b/.test(words)) return undefined;
  if (!OWN_FOLDER.test(name) || words.includes(`(${name}`)) return "fault";
  const isAnothers = [...files.keys()].some((path) => path.endsWith(`/${name}`) && !isWithin(path, owner.folder));
  if (isAnothers) return undefined;
  return SENDS_THERE.test(before) ? "fault" : "advice";
}

function deadIn(file: string, owner: Component, subject: LintSubject): LintFinding[] {
  const { library, tree } = subject;
  const findings = referencesIn(file, owner, subject).flatMap(({ name, line, paths }): LintFinding[] => {
    if (paths.length === 0 || paths.some((path) => library.files.has(path))) return [];
    const real = paths.map((path) => tree.locate(path)).find((path) => path !== undefined);
    if (real !== undefined && !subject.isWithheld(real)) return [];
    // Past the top of a skill that is checked by itself, nothing is known.
    if (owner.folder === "." && paths.some(leavesRepository)) return [];
    const level = levelOf(textAt(library, file).split("\n")[line - 1] ?? "", name, owner, library);
    const message = real
      ? `"${name}" is kept from agents, as tasks and answers are. Move it, or remove the reference.`
      : `"${name}" does not exist. Correct the path, or add the file.`;
    return level ? [{ ...dead(file, line, name, message), level }] : [];
  });
  return firstOfEach(findings, (finding) => finding.subject);
}

export const deadReferences: LintRule = (subject, components) =>
  components.flatMap((owner) => textsOf(owner).flatMap((file) => deadIn(file, owner, subject)));

/** Every line of the library's texts and scripts that holds one of `words`. */
function linesHolding(library: Library, words: readonly string[]): { file: string; line: number; text: string }[] {
  if (words.length === 0) return [];
  const holds = (text: string): boolean => words.some((word) => text.includes(word));
  const owned = new Set(library.components.flatMap(({ path, resources }) => [path, ...resources]));
  return [...library.files].flatMap(([file, stored]) => {
    const isRead =
      owned.has(file) && !/changelog/i.test(file) && (/\.(md|json)$/i.test(file) || isScript(file, stored));
    const whole = isRead ? textAt(library, file) : "";
    if (!holds(whole)) return [];
    return whole.split("\n").flatMap((text, index) => (holds(text) ? { file, line: index + 1, text } : []));
  });
}

/** Lines that name a file, in any spelling, that base had and that the change deletes or moves. */
export function referencesToGoneFiles(
  base: LintSubject,
  head: LintSubject,
  changes: readonly ComponentChange[],
): LintFinding[] {
  const moved = changes.flatMap((change) => (change.base && change.head ? resourcePairs(change) : []));
  const candidates = [...base.library.files.keys(), ...moved.map(({ after }) => after)];
  const gone = new Set(candidates.filter((path) => !head.library.files.has(path) && !head.tree.locate(path)));
  const targetsOf = targetFinder({
    places: head.library.components,
    plugins: head.library.plugins,
    paths: gone,
  });
  const stillNamed = targetFinder({
    places: head.library.components,
    plugins: head.library.plugins,
    paths: head.library.files,
  });
  const lines = linesHolding(head.library, unique([...gone].map((path) => posix.basename(path))));
  return lines.flatMap(({ file, line, text }) => {
    const stored = textFile(text);
    const lost = targetsOf(file, stored).find(({ path }) => gone.has(path))?.path;
    if (!lost) return [];
    const name = posix.basename(lost);
    const isThere = (path: string): boolean => posix.basename(path) === name && head.library.files.has(path);
    // A bare name still leads to a file that only moved within its skill.
    const isBare = !text.includes(`/${name}`) && !text.includes(`(${name}`);
    const owner = head.library.components.find(({ path, resources }) => path === file || resources.includes(file));
    if (isBare && [file, owner?.path ?? "", ...(owner?.resources ?? [])].some(isThere)) return [];
    if (stillNamed(file, stored).some(({ path }) => isThere(path))) return [];
    return dead(file, line, name, `It names ${lost}, which this change removes. Correct the path, or keep the file.`);
  });
}

const escaped = (text: string): string => text.replace(/[^\w]/g, (character) => `\\${character}`);

/** A name counts where it is marked as a component's, since many are ordinary words too. */
function mentionOf(name: string): RegExp {
  const word = String.raw`${escaped(name)}(?![\w/-]|\.\w)`;
  if (name.includes(":")) return new RegExp(String.raw`(?<![\w-])${word}`);
  const forms = [
    String.raw`(?<![\w/.:-])${word}[\x60*"]* (skill|subagent|agent)\b`,
    String.raw`\b(skill|subagent|agent)s?:? [\x60*"]+${word}`,
    ...(name.includes("-") ? [String.raw`(\x60/?|\*\*|\b(see|use|load|invoke) )${word}`] : []),
  ];
  return new RegExp(forms.join("|"), "i");
}

/** Lines that still send the agent to a skill, command or subagent by a name that the change takes away. */
export function referencesToGoneNames(head: Library, changes: readonly ComponentChange[]): LintFinding[] {
  const namesOf = (component: Component): string[] => [component.name, ...qualifiedNames(component)];
  const present = new Set([
    ...head.components.flatMap(namesOf),
    ...head.plugins.map(({ name }) => name),
    ...head.invalid.map(({ path }) => posix.basename(posix.dirname(path))),
  ]);
  // A plugin's workflow is started as a command is.
  const workflows = [...head.files.keys()].filter((path) => /(^|\/)workflows\/.*\.js$/.test(path));
  const isWorkflow = (name: string): boolean =>
    workflows.some((path) => new RegExp(`name: *["']${escaped(name.replace(/.*:/, ""))}["']`).test(textAt(head, path)));
  const gone = changes.flatMap(({ base, head: now }) =>
    (base && kindOf(base).onDemand ? namesOf(base) : [])
      .filter((name) => !present.has(name) && !isWorkflow(name))
      .map((name) => {
        const heir = now && (name.includes(":") ? qualifiedNames(now)[0] : now.name);
        const fate = heir ? `renames to ${heir}. Use the new name` : "removes. Remove the mention, or keep it";
        return {
          name,
          mention: mentionOf(name),
          message: `It names the ${base?.kind} ${name}, which this change ${fate}.`,
        };
      }),
  );
  const lines = linesHolding(
    head,
    gone.map(({ name }) => name),
  ).filter(({ file }) => /\.md$/i.test(file));
  return lines.flatMap(({ file, line, text }) => {
    const found = gone.find(({ mention }) => mention.test(text));
    return found ? dead(file, line, found.name, found.message) : [];
  });
}
