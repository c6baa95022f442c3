// What a change breaks, as far as that can be told with no model.
import { unique } from "../lists.ts";
import type { LintFinding, LintSubject } from "./rule.ts";

export interface FreeChecks {
  /** Installed and read on base, still there on head, and now lost to users. These block. */
  broken: LintFinding[];
  /** New on head, and wrong in part or for some agents. */
  faults: LintFinding[];
  /** New on head, and a matter of good practice. */
  advice: LintFinding[];
}

export async function freeChecks(base: LintSubject, head: LintSubject): Promise<FreeChecks> {
  const touched = touchedFiles(base, head);
  // Most changes leave the library alone, and need not load the rules.
  const all = touched.size === 0 ? [] : await (await import("./new-findings.ts")).newFindings(base, head, touched);
  const at = (level: LintFinding["level"]): LintFinding[] => all.filter((finding) => finding.level === level);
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
