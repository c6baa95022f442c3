// What head's library has wrong that base's had not.
import { resourcePairs } from "../library/changed-files.ts";
import { type ComponentChange, compareLibraries } from "../library/changes.ts";
import { inOrder, lintLibrary } from "./lint.ts";
import { lossesOf, madeInvalid } from "./losses.ts";
import { firstOfEach, type LintFinding, type LintSubject } from "./rule.ts";
import { referencesToGoneFiles, referencesToGoneNames } from "./rules/references.ts";
import { brokenScripts } from "./rules/scripts.ts";

export async function newFindings(
  base: LintSubject,
  head: LintSubject,
  touched: ReadonlySet<string>,
): Promise<LintFinding[]> {
  const changes = compareLibraries(base.library, head.library);
  const formerPaths = new Map(movesIn(changes).map(({ before, after }) => [after, before]));
  const scripts = await brokenScripts(head.library.files, (path) =>
    base.library.files.get(formerPaths.get(path) ?? path),
  );
  const findings = findingsOfChange(base, head, changes, touched);
  const isReported = ({ file }: LintFinding): boolean => head.library.invalid.some(({ path }) => path === file);
  return inOrder([...findings, ...scripts.filter((finding) => !isReported(finding))]);
}

const movesIn = (changes: readonly ComponentChange[]): { before: string; after: string }[] =>
  changes.flatMap((change) =>
    change.kind === "renamed" ? [{ before: change.base.path, after: change.head.path }, ...resourcePairs(change)] : [],
  );

function findingsOfChange(
  base: LintSubject,
  head: LintSubject,
  changes: readonly ComponentChange[],
  touched: ReadonlySet<string>,
): LintFinding[] {
  const changed = new Set([...touched, ...changes.flatMap((change) => [change.base?.path, change.head?.path])]);
  const findingsOf = (side: LintSubject): LintFinding[] =>
    lintLibrary(
      side,
      side.library.components.filter(({ path }) => changed.has(path)),
    );

  // A finding that came along with a renamed skill is not new.
  const moves = new Map(movesIn(changes).map(({ before, after }) => [before, after]));
  const keyOf = ({ rule, file, subject = "" }: LintFinding, onHead: (path: string) => string = String): string =>
    JSON.stringify([rule, rule === "listing-budget" ? subject : [onHead(file), onHead(subject)].sort()]);
  const known = new Set(findingsOf(base).map((finding) => keyOf(finding, (path) => moves.get(path) ?? path)));
  const fresh = findingsOf(head).filter((finding) => !known.has(keyOf(finding)));

  // A component that never worked is a fault, but nobody loses it.
  const wereValid = new Set([...madeInvalid(base.library, head.library, changes).keys()].map(({ path }) => path));
  const isNew = ({ file }: LintFinding): boolean => !wereValid.has(file) && !base.library.files.has(file);
  const graded = fresh.map(
    (finding): LintFinding => (finding.level === "error" && isNew(finding) ? { ...finding, level: "fault" } : finding),
  );

  const losses = lossesOf(base, head, changes);
  const isExplained = ({ rule, file }: LintFinding): boolean =>
    losses.some((loss) => loss.file === file && rule !== "manifest") ||
    (rule === "not-installed" && losses.some((loss) => loss.level === "error"));
  const all = [
    ...losses,
    ...referencesToGoneFiles(base, head, changes),
    ...graded.filter((finding) => !isExplained(finding)),
    ...referencesToGoneNames(head.library, changes),
  ];
  // One line may be dead in several of these ways.
  const placeOf = (one: LintFinding): string =>
    one.rule === "dead-reference" ? `${one.file}:${one.line}` : JSON.stringify(one);
  return inOrder(firstOfEach(all, placeOf));
}
