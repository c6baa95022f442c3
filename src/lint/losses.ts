// Components that users had on base, that are still there on head, and that users no longer get.
import { posix } from "node:path";
import { alikePairs, type ComponentChange } from "../library/changes.ts";
import type { Component, InvalidComponent } from "../library/component.ts";
import { type Library, ofKind } from "../library/library.ts";
import { isSkillFile, skillFileIn } from "../library/skill-file.ts";
import { isWithin } from "../paths.ts";
import { firstOfEach, type LintFinding, type LintSubject, placeOf, textAt } from "./rule.ts";
import { isTooDeep } from "./rules/loading.ts";

const deletedIn = (changes: readonly ComponentChange[]): Component[] =>
  changes.flatMap((change) => (change.kind === "deleted" ? change.base : []));

/** Each of head's invalid components that was valid on base, in the same place or in another, with what it was. */
export function madeInvalid(
  base: Library,
  head: Library,
  changes: readonly ComponentChange[],
): Map<InvalidComponent, Component> {
  const suspects = head.invalid.filter(({ path }) => !base.invalid.some((other) => other.path === path));
  const deleted = deletedIn(changes);
  const moved = deleted.filter(({ path }) => !suspects.some((other) => other.path === path));
  const alike = alikePairs(moved, suspects, ({ path }) => textAt(head, path), head.components);
  const namesOf = ({ path }: InvalidComponent): string[] => [
    posix.basename(isSkillFile(path) ? posix.dirname(path) : path, ".md"),
    /^name: *["']?([^\n"']*)/m.exec(textAt(head, path))?.[1]?.trim() ?? "",
  ];
  const hasNameOf = (now: InvalidComponent, { kind, name, folder }: Component): boolean =>
    kind === now.kind &&
    namesOf(now).some((one) => one === name || (kind === "skill" && one === posix.basename(folder)));
  return new Map(
    suspects.flatMap((now) => {
      const before =
        base.components.find(({ path }) => path === now.path) ??
        alike.find(({ after }) => after === now)?.before ??
        moved.find((other) => hasNameOf(now, other));
      return before ? [[now, before] as const] : [];
    }),
  );
}

const lost = (file: string, message: string, level: LintFinding["level"] = "error"): LintFinding => ({
  file,
  line: 1,
  rule: "not-installed",
  level,
  message,
});

const shelfOf = ({ folder }: Component): string | undefined => /^(.*\/)?skills(?=\/)/.exec(folder)?.[0];

/** How a skill that head still has went out of its users' reach. */
function lossOf(before: Component, after: Component, base: Library, head: Library): LintFinding | undefined {
  const { name, path, plugins } = after;
  const standsIn = (other: Component): boolean =>
    other !== after &&
    other.name === name &&
    other.inProject === before.inProject &&
    other.plugins.length >= before.plugins.length;
  // A copy that was left behind costs nobody the skill.
  if (head.skills.some(standsIn)) return undefined;
  const stillThere = (paths: string[]): Component | undefined =>
    ofKind(head, "manifest").find((one) => paths.includes(one.path));
  const marketplace = stillThere(before.plugins.flatMap((plugin) => plugin.marketplaces));
  const manifest = marketplace ?? stillThere(before.plugins.flatMap((plugin) => plugin.manifests));
  if (before.plugins.length > 0 && plugins.length === 0) {
    if (!manifest) return lost(path, `${name} is no longer part of a plugin, since its manifest is gone.`, "fault");
    const fix = before.path === path ? "List it again" : "Move it back, list its new folder";
    return lost(
      path,
      `${manifest.path} no longer installs ${name}, so its users lose it. ${fix}, or delete the skill.`,
    );
  }
  if (
    marketplace &&
    !plugins.some((plugin) => plugin.marketplaces.length > 0 || marketplace.fields[`${plugin.name}.name`])
  ) {
    const message = `It does not offer the plugin ${plugins[0]?.name}, which holds skills that its users had. Add an entry for it, or delete the plugin.`;
    return lost(marketplace.path, message);
  }
  const isNested = head.skills.some((other) => other !== after && isWithin(after.folder, other.folder));
  if (isTooDeep(after, head) && !isTooDeep(before, base) && (before.inProject || before.plugins.length > 0)) {
    const message = `Claude Code no longer finds ${name}, since it looks only one folder deep.`;
    // A skill that moved into another is there for that one to point to.
    return isNested ? lost(path, message, "fault") : lost(path, `${message} Move the skill up, or delete it.`);
  }
  if (after.inProject || plugins.length > 0) return undefined;
  const shelf = shelfOf(before);
  const message = `${name} left ${shelf ?? before.folder}, where agents look for it. Move it back, or delete the skill.`;
  // In a folder named "skills" it is published, and installers find it there.
  if (before.inProject) return lost(path, message, shelfOf(after) === "skills" ? "fault" : "error");
  const othersStay = shelf !== undefined && head.skills.some(({ folder }) => isWithin(folder, shelf));
  return othersStay && shelfOf(after) === undefined ? lost(path, message, "fault") : undefined;
}

/** A component that head's library lacks, though its file is still in the repository. */
function lossOfDeleted(before: Component, base: LintSubject, head: LintSubject): LintFinding | undefined {
  const { kind, name, path, folder } = before;
  if (kind === "skill") {
    const misspelt = head.omissions.find((one) => one.kind === "spelling" && posix.dirname(one.path) === folder);
    if (misspelt) return lost(misspelt.path, `${name} is lost, since ${misspelt.reason}. Rename the file.`);
    if (head.library.files.has(path))
      return lost(path, `${name} has lost its front matter, so agents no longer list it. Put it back.`);
    const ending = `/${skillFileIn(posix.basename(folder))}`;
    const moved = [...head.tree.filesAt(".").keys()].find(
      (other) => other.endsWith(ending) && !base.tree.locate(other) && !head.library.files.has(other),
    );
    return moved
      ? lost(moved, `${name} moved to where no agent looks for skills. Move it back, or delete it.`)
      : undefined;
  }
  const plugin = head.library.plugins.find((one) => before.plugins.some((old) => old.folder === one.folder));
  const manifest = plugin && [...plugin.manifests, ...plugin.marketplaces][0];
  // Each agent has a hook file of its own, and a manifest may turn from one to another.
  if (!manifest || !head.tree.locate(path) || (kind !== "command" && kind !== "subagent")) return undefined;
  return lost(path, `${manifest} no longer installs the ${kind} ${name}. List it again, or delete the file.`);
}

export function lossesOf(base: LintSubject, head: LintSubject, changes: readonly ComponentChange[]): LintFinding[] {
  const invalid = new Set([...madeInvalid(base.library, head.library, changes).values()]);
  // All that a manifest installs goes with it, and the manifest is then the one thing to mend.
  if ([...invalid].some(({ kind }) => kind === "manifest")) return [];
  const nowAt = new Map(changes.map((change) => [change.base, change.head]));
  const onHead = new Map(head.library.components.map((component) => [component.path, component]));
  const findings = base.library.components.flatMap((before) => {
    const after = nowAt.has(before) ? nowAt.get(before) : onHead.get(before.path);
    if (!after) return (!invalid.has(before) && lossOfDeleted(before, base, head)) || [];
    if (before.described && !after.described && after.kind !== "command") {
      const message = `${after.name} has lost its description, by which agents choose it. Put "description:" back.`;
      return { ...lost(after.path, message), ...placeOf(head.library, after, "description"), rule: "invalid" };
    }
    return (after.kind === "skill" && lossOf(before, after, base.library, head.library)) || [];
  });
  return firstOfEach(findings, ({ file, message }) => file + message);
}
