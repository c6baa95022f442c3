// What a change breaks, as far as that can be told with no model.
import { resourcePairs } from "../library/changed-files.ts";
import { type ComponentChange, compareLibraries } from "../library/changes.ts";
import { unique } from "../lists.ts";
import { inOrder, lintLibrary } from "./lint.ts";
import { lossesOf, madeInvalid } from "./losses.ts";
import type { Finding, LintSubject } from "./rule.ts";
import { referencesToGoneFiles, referencesToGoneNames } from "./rules/references.ts";
import { brokenScripts } from "./rules/scripts.ts";

export interface FreeChecks {
  /** Installed and read on base, still there on head, and now lost to users. These block. */
  broken: Finding[];
  /** New on head, and wrong in part or for some agents. */
  faults: Finding[];
  /** New on head, and a matter of good practice. */
  advice: Finding[];
}

export async function freeChecks(base: LintSubject, head: LintSubject): Promise<FreeChecks> {
  if (touchedFiles(base, head).size === 0) return { broken: [], faults: [], advice: [] };
  const changes = compareLibraries(base.library, head.library);
  const formerPaths = new Map(movesIn(changes).map(({ before, after }) => [after, before]));
  const scripts = await brokenScripts(head.library.files, (path) =>
    base.library.files.get(formerPaths.get(path) ?? path),
  );
  const findings = findingsOfChange(base, head);
  const isReported = ({ file }: Finding): boolean => head.library.invalid.some(({ path }) => path === file);
  const all = inOrder([...findings, ...scripts.filter((finding) => !isReported(finding))]);
  const at = (level: Finding["level"]): Finding[] => all.filter((finding) => finding.level === level);
  return { broken: at("error"), faults: at("fault"), advice: at("advice") };
}

/** Revisions share the files that they have in common, so this also finds a file that was only saved again. */
function touchedFiles(base: LintSubject, head: LintSubject): Set<string> {
  const paths = unique([...base.library.files.keys(), ...head.library.files.keys()]);
  const leftOut = head.omissions.filter(({ path }) => !base.omissions.some((other) => other.path === path));
  return new Set([
    ...paths.filter((path) => base.library.files.get(path) !== head.library.files.get(path)),
    ...leftOut.map(({ path }) => path),
  ]);
}

const movesIn = (changes: readonly ComponentChange[]): { before: string; after: string }[] =>
  changes.flatMap((change) =>
    change.kind === "renamed" ? [{ before: change.base.path, after: change.head.path }, ...resourcePairs(change)] : [],
  );

function findingsOfChange(base: LintSubject, head: LintSubject): Finding[] {
  const touched = touchedFiles(base, head);
  if (touched.size === 0) return [];
  const changes = compareLibraries(base.library, head.library);
  const changed = new Set([...touched, ...changes.flatMap((change) => [change.base?.path, change.head?.path])]);
  const findingsOf = (side: LintSubject): Finding[] =>
    lintLibrary(
      side,
      side.library.components.filter(({ path }) => changed.has(path)),
    );

  // A finding that came along with a renamed skill is not new.
  const moves = new Map(movesIn(changes).map(({ before, after }) => [before, after]));
  const keyOf = ({ rule, file, subject = "" }: Finding, onHead: (path: string) => string = String): string =>
    JSON.stringify([rule, rule === "listing-budget" ? subject : [onHead(file), onHead(subject)].sort()]);
  const known = new Set(findingsOf(base).map((finding) => keyOf(finding, (path) => moves.get(path) ?? path)));
  const fresh = findingsOf(head).filter((finding) => !known.has(keyOf(finding)));

  // A component that never worked is a fault, but nobody loses it.
  const wereValid = new Set([...madeInvalid(base.library, head.library, changes).keys()].map(({ path }) => path));
  const isNew = ({ file }: Finding): boolean => !wereValid.has(file) && !base.library.files.has(file);
  const graded = fresh.map(
    (finding): Finding => (finding.level === "error" && isNew(finding) ? { ...finding, level: "fault" } : finding),
  );

  const losses = lossesOf(base, head, changes);
  const isExplained = ({ rule, file }: Finding): boolean =>
    losses.some((loss) => loss.file === file && rule !== "manifest") ||
    (rule === "not-installed" && losses.some((loss) => loss.level === "error"));
  const all = [
    ...losses,
    ...referencesToGoneFiles(base, head, changes),
    ...graded.filter((finding) => !isExplained(finding)),
    ...referencesToGoneNames(head.library, changes),
  ];
  // One line may be dead in several of these ways.
  const placeOf = (one: Finding): string =>
    one.rule === "dead-reference" ? `${one.file}:${one.line}` : JSON.stringify(one);
  return inOrder([...new Map(all.toReversed().map((one) => [placeOf(one), one])).values()].toReversed());
}
