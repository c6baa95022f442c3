import { sortBy } from "../lists.ts";
import type { LintFinding, LintRule, LintSubject } from "./rule.ts";
import { competition, duplicateNames, listingBudget } from "./rules/listing.ts";
import { invalidComponents, omittedFiles, unreachedSkills } from "./rules/loading.ts";
import { deadEntries, refusedManifests } from "./rules/manifests.ts";
import { deadReferences } from "./rules/references.ts";
import { brokenScripts } from "./rules/scripts.ts";
import { commandsOnLoading, fragileFrontMatter, specification } from "./rules/specification.ts";
import { unanchoredSteps } from "./rules/steps.ts";
import { unknownSkills, untestedSkills } from "./rules/tasks.ts";

const RULES: LintRule[] = [
  invalidComponents,
  omittedFiles,
  unreachedSkills,
  deadEntries,
  refusedManifests,
  specification,
  fragileFrontMatter,
  commandsOnLoading,
  deadReferences,
  duplicateNames,
  listingBudget,
  competition,
  untestedSkills,
  unknownSkills,
  unanchoredSteps,
];

export const inOrder = (findings: readonly LintFinding[]): LintFinding[] =>
  sortBy(
    sortBy(findings, ({ line }) => line),
    ({ file }) => file,
  );

/** All rules but the one on scripts, which has parsers to load. */
export const lintLibrary = (subject: LintSubject, components = subject.library.components): LintFinding[] =>
  inOrder(RULES.flatMap((rule) => rule(subject, components)));

export const lintAll = async (subject: LintSubject): Promise<LintFinding[]> =>
  inOrder([...lintLibrary(subject), ...(await brokenScripts(subject.library.files))]);
