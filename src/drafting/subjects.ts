import { posix } from "node:path";
import { isBinary, isLfsPointer, type StoredFile, textOf } from "../files.ts";
import type { Side } from "../gate/series.ts";
import type { ChangedFile } from "../library/changed-files.ts";
import type { ComponentChange } from "../library/changes.ts";
import type { Component } from "../library/component.ts";
import type { Library } from "../library/library.ts";
import { nearestSkills } from "../library/relations.ts";
import { lineOfKey } from "../library/skill.ts";
import { sortBy, sum, unique } from "../lists.ts";
import { isWithin } from "../paths.ts";
import {
  canBeQuoted,
  editsOf,
  type RuleEdit,
  relatedRules,
  rulesIn,
  type StatedRule,
  sameRuleIn,
  sentencesIn,
} from "./rules.ts";

/** Hooks, MCP files and manifests hold no words for the model. */
const KINDS_WITH_TEXT: Component["kind"][] = ["skill", "command", "subagent", "instruction file"];
const MOST_FILE_BYTES = 300_000;
/** Licences, and data or generated code that only programs read. */
const HOLDS_NO_RULE =
  /(^|\/)(licen[cs]e|notice|copying|third.party.notices)(\.(md|txt))?$|\.(xsd|dtd|svg|lock|map|min\.\w+)$/i;

export type TextPart = "text" | "description";

/** A file's text or a skill's description, as one side has it. */
export interface Passage {
  path: string;
  /** Set for a description. */
  skill?: string;
  /** That skill's name on head, where it differs. No request shows it. */
  newName?: string;
  lines: string[];
  rules: StatedRule[];
}

/** A changed file, or the description in it. */
export interface DraftTarget {
  path: string;
  part: TextPart;
  edits: RuleEdit[];
  /** The file of the component that it belongs to. */
  main: string;
  /** What that component says on head, the changed file first. */
  onHead(): Passage[];
  subjects: DraftSubject[];
  /** Why it has no subject. */
  gap?: string;
}

/** What one drafting request is about. All of it comes from one side. */
export interface DraftSubject {
  side: Side;
  part: TextPart;
  component: Component;
  /** The text under test. */
  passage: Passage;
  /** Shown beside it: the main text of a reference or a script, or the neighbours of a description. */
  others: Passage[];
  marked: ReadonlySet<StatedRule>;
  /** For head, the rules that the marked ones took the place of. */
  replaced: StatedRule[];
  /** The component's name, where tasks can start with it on both sides. */
  start?: string;
}

type Libraries = Record<Side, Library>;

export function textPassage({ files, components }: Library, path: string): Passage | undefined {
  const file = files.get(path);
  if (!file || isBinary(file) || isLfsPointer(file) || file.bytes.length > MOST_FILE_BYTES) return undefined;
  const headerLines = components.find((component) => component.path === path)?.headerLines ?? 0;
  const lines = textOf(file)
    .split("\n")
    .map((line, index) => (index < headerLines ? "" : line));
  return { path, lines, rules: rulesIn(path, lines.join("\n")) };
}

function descriptionPassage({ files }: Library, { path, name, description }: Component): Passage {
  const line = lineOfKey(textOf(files.get(path) as StoredFile), "description");
  return { path, skill: name, lines: [], rules: sentencesIn(path, description, line) };
}

function neighboursIn(library: Library, of: readonly Component[]): Passage[] {
  const names = unique(nearestSkills(library.skills, of)).filter((name) => !of.some((own) => own.name === name));
  return names.flatMap((name) => {
    const skill = library.skills.find((candidate) => candidate.name === name);
    return skill ? descriptionPassage(library, skill) : [];
  });
}

export const rulesChanged = (
  { edits }: Pick<DraftTarget, "edits">,
  counts: (rule: StatedRule) => boolean = () => true,
): number =>
  sum(
    edits.map(({ removed, added }) =>
      Math.max(...[removed, added].map((rules) => rules.filter((rule) => canBeQuoted(rule) && counts(rule)).length)),
    ),
  );

/** What a change gives a model to write tasks about: main texts before other files, and large edits before small ones. */
export function targetsOf(
  libraries: Libraries,
  all: readonly ComponentChange[],
  changed: readonly ChangedFile[],
): DraftTarget[] {
  // A component that is gone is retired, and one of its tasks could only say so.
  const changes = all.flatMap(({ base: before, head: after }) =>
    after && KINDS_WITH_TEXT.includes(after.kind) ? { before, after } : [],
  );
  const files = changed.filter((file) => file.body || !file.isMain);
  const texts = files.flatMap((file) => {
    const holds = (component?: Component): boolean =>
      component?.path === file.path || (component?.resources.includes(file.path) ?? false);
    const owners = changes.filter(({ before, after }) => holds(after) || (holds(before) && file.kind === "deleted"));
    const [owner] = sortBy(owners, ({ after }) =>
      after.path === file.path ? 0 : isWithin(file.path, after.folder) ? 1 : 2,
    );
    return owner ? textTarget(libraries, file, owner) : [];
  });
  const descriptions = changes
    .filter(({ before, after }) => after.kind === "skill" && before?.description !== after.description)
    .filter(({ after }) => after.fields["disable-model-invocation"] !== true)
    .map((change) => descriptionTarget(libraries, change));
  const mainPaths = new Set(changes.map(({ after }) => after.path));
  const bySize = sortBy([...texts, ...descriptions], (target) => -rulesChanged(target));
  return sortBy(bySize, ({ path, part }) => (part === "description" ? 1 : mainPaths.has(path) ? 0 : 2));
}

interface Owner {
  before?: Component;
  after: Component;
}

const NO_RULE = "it states no rule to test";
const NO_MEANING = "only its spelling or layout changed, so no task was written";

const newRules = (edits: readonly RuleEdit[], before?: Passage): StatedRule[] =>
  edits.flatMap(({ added }) => added).filter((rule) => !sameRuleIn(before?.rules ?? [], rule));

function textTarget(libraries: Libraries, file: ChangedFile, { before, after }: Owner): DraftTarget {
  const { base, head } = libraries;
  const { path } = file;
  const [old, fresh] = [before && textPassage(base, file.from ?? path), textPassage(head, path)];
  let passages: Passage[] | undefined;
  const onHead = (): Passage[] =>
    (passages ??= unique([path, after.path, ...after.resources]).flatMap((other) => textPassage(head, other) ?? []));
  const target = { path, part: "text" as const, main: after.path, onHead };
  const none = (gap: string): DraftTarget => ({ ...target, edits: [], subjects: [], gap });
  if (HOLDS_NO_RULE.test(path)) return none(NO_RULE);
  if (file.kind === "deleted" ? !old : !fresh) return none("it is binary or too large to write tasks from");
  const edits = editsOf(old?.rules ?? [], fresh?.rules ?? []);
  // A script's mode or line ends can break it with every line in place.
  if (edits.length === 0 && !(file.form && old?.rules.length))
    return none(file.kind === "edited" ? NO_MEANING : NO_RULE);
  if (path !== after.path && !(fresh ? isNamed(head, after, path) : before && isNamed(base, before, path))) {
    return { ...none(`nothing in ${after.name} names it, so no task can lead the agent there`), edits };
  }

  const canStart = after.kind !== "instruction file" && (before ?? after).name === after.name;
  const subjectOn = (side: Side, component: Component, passage: Passage, marked: StatedRule[]): DraftSubject => {
    const main = passage.path === component.path ? undefined : textPassage(libraries[side], component.path);
    const [others, start] = [main ? [main] : [], canStart ? component.name : undefined];
    return { side, part: "text", component, passage, others, marked: new Set(marked), replaced: [], start };
  };
  const added = newRules(edits, old);
  const subjects: DraftSubject[] = [];
  if (before && old) {
    const touched = edits.flatMap(({ removed, around }) => (removed.length > 0 ? removed : around));
    subjects.push(subjectOn("base", before, old, [...touched, ...relatedRules(old.rules, added)]));
  }
  if (fresh && added.some(canBeQuoted)) {
    subjects.push({ ...subjectOn("head", after, fresh, added), replaced: edits.flatMap(({ removed }) => removed) });
  }
  return { ...target, edits, subjects, gap: subjects.length > 0 ? undefined : NO_RULE };
}

/** By its name, with or without the extension as an import has it, or by its folder. */
function isNamed({ files }: Library, component: Component, path: string): boolean {
  const folder = posix.dirname(path);
  const names = [posix.parse(path).name, ...(folder === component.folder ? [] : [`${posix.basename(folder)}/`])];
  return [component.path, ...component.resources].some((other) => {
    const file = files.get(other);
    if (other === path || !file || isBinary(file) || file.bytes.length > MOST_FILE_BYTES) return false;
    const text = other === component.path ? component.body : textOf(file);
    return names.some((name) => text.includes(name));
  });
}

function descriptionTarget({ base, head }: Libraries, { before, after }: Owner): DraftTarget {
  const [old, fresh] = [before && descriptionPassage(base, before), descriptionPassage(head, after)];
  const edits = editsOf(old?.rules ?? [], fresh.rules);
  const target = { path: after.path, part: "description" as const, edits, main: after.path, onHead: () => [fresh] };
  if (edits.length === 0) return { ...target, subjects: [], gap: NO_MEANING };
  const common = { part: target.part, replaced: [] };
  // A new description can take requests from its neighbours, so theirs are kept too, unless they were merged into it.
  const neighbours = neighboursIn(base, before ? [before, after] : [after]).filter(({ skill }) =>
    head.skills.some(({ name }) => name === skill),
  );
  const [passage, ...others] = old ? [old, ...neighbours] : neighbours;
  const component = before ?? base.skills.find(({ name }) => name === passage?.skill);
  const subjects: DraftSubject[] = [];
  if (old && old.skill !== after.name) old.newName = after.name;
  if (passage && component) {
    const marked = new Set(edits.flatMap(({ removed }) => removed));
    subjects.push({ ...common, side: "base", component, passage, others, marked });
  }
  const added = newRules(edits, old);
  if (added.length > 0) {
    const replaced = edits.flatMap(({ removed }) => removed);
    subjects.push({
      ...common,
      side: "head",
      component: after,
      passage: fresh,
      others: [],
      marked: new Set(added),
      replaced,
    });
  }
  const stillListed = head.skills.filter(({ name }) => neighbours.some(({ skill }) => skill === name));
  return { ...target, subjects, onHead: () => [fresh, ...stillListed.map((skill) => descriptionPassage(head, skill))] };
}

/** For a skill with no tasks: its text and its description, with every rule marked. */
export function wholeSkill(library: Library, skill: Component): DraftSubject[] {
  const text = textPassage(library, skill.path);
  const common = { side: "base" as const, component: skill, marked: new Set<StatedRule>(), replaced: [] };
  const description = descriptionPassage(library, skill);
  return [
    ...(text ? [{ ...common, part: "text" as const, passage: text, others: [], start: skill.name }] : []),
    { ...common, part: "description", passage: description, others: neighboursIn(library, [skill]) },
  ];
}
