import { isDeepStrictEqual } from "node:util";
import { type Comparison, changedNames, comparisonOf, needsEpisodes, type Proposal } from "../../compare/comparison.ts";
import { readHarnesses } from "../../compare/harness.ts";
import { librarySource, readSides, refuseEmpty } from "../../compare/load.ts";
import { type Project, refuseTrackedTape } from "../../compare/project.ts";
import { readRules } from "../../compare/rules.ts";
import { unseenChanges } from "../../compare/unseen.ts";
import { CONFIG_FILE } from "../../config/schema.ts";
import { variantOf } from "../../episodes/variant.ts";
import { InputError } from "../../errors.ts";
import { hidesBranchPoint, mergeBase, resolveCommit } from "../../git/command.ts";
import { type ObjectCache, openCommit, openWorkingTree, type Revision } from "../../git/revision.ts";
import {
  altersListing,
  brokenFiles,
  brokenSkills,
  changedSkill,
  compareLibraries,
  type SkillChange,
} from "../../library/changes.ts";
import type { Library } from "../../library/library.ts";
import { nearestSkills } from "../../library/neighbours.ts";
import { alignListings } from "../../library/plugins.ts";
import { leftOutNote } from "../../library/read.ts";
import { newFindings } from "../../lint/lint.ts";
import { followRenames } from "../../tasks/graders/loads.ts";
import { widenSample } from "../../tasks/sample.ts";
import { type Task, taskDigest } from "../../tasks/task.ts";

export interface Revisions {
  /** The repository's root. */
  root: string;
  /** Gives the config, the tasks and the pin. Its library is taken from where head branched off. */
  base: string;
  /** By default, the working tree. */
  head?: string;
  /** From the root. By default, `regression-tax.yml`. */
  configFile?: string;
  /** Head is known to descend from base, so a shallow clone need not show it. */
  isOnBase?: boolean;
}

/** Reads and validates everything, so that bad input is refused before any call is paid for. */
export async function checkComparison(revisions: Revisions): Promise<Comparison> {
  const { root, configFile = CONFIG_FILE } = revisions;
  const cache: ObjectCache = new Map();
  const [tip, head] = await Promise.all([
    openCommit(root, revisions.base, cache),
    revisions.head === undefined ? openWorkingTree(root, cache) : openCommit(root, revisions.head, cache),
  ]);
  for (const revision of [tip, head]) refuseTrackedTape(revision);
  const base = await branchPoint(revisions, tip, head, cache);
  const { rules, inherited, own, notes } = await readRules({ tip, base, head }, configFile);
  const { config, suite, noTasks } = rules.project;

  const source = await librarySource(inherited ? [rules, inherited] : [rules]);
  const [before, after] = await readSides(source, base, { revision: head, project: own });
  refuseEmpty([before.library, after.library], configFile);
  const broken = [...brokenSkills(before.library, after.library), ...brokenFiles(before, after)];
  const found = compareLibraries(before.library, after.library);
  const harnesses = await readHarnesses({ config, configFile, source }, { base, head });
  const [baseLibrary, headLibrary] = alignListings(before.library, after.library, found);
  // Aligning assembles the skills anew, and diagnosis looks a change's skills up in the libraries.
  const changes = compareLibraries(baseLibrary, headLibrary);

  const baseTasks = (inherited ?? rules).project.suite.tasks;
  const lint = newFindings(
    { ...before, tasks: baseTasks },
    { ...after, tasks: (own ?? rules.project).suite.tasks },
    found,
  )
    .filter(({ rule, file }) => rule !== "left-out" && !broken.some(({ path }) => path === file))
    .map(({ subject: _, ...finding }) => finding);
  const named = new Set([...broken.map(({ path }) => path), ...lint.map(({ file }) => file)]);
  const editsConfig = own && [rules, inherited].every((side) => !isDeepStrictEqual(own.config, side?.project.config));
  const comparison = comparisonOf({
    heading: {
      command: "check",
      revisions: { base: base.commit ?? revisions.base, head: head.commit ?? "working tree" },
    },
    config,
    base: variantOf(config, baseLibrary, harnesses.base),
    head: variantOf(config, headLibrary, harnesses.head),
    addTasks:
      config.entropy.neighbours > 0
        ? (await import("../../research/switches/hardest.ts")).withHardestSwitches
        : undefined,
    changes,
    broken,
    unseen: broken.length > 0 ? [] : unseenChanges({ base, head }, after, suite.tasks),
    lint,
    tasks: tasksFor(rules.project, headLibrary, changes),
    suiteSize: suite.tasks.length,
    proposals: own === rules.project ? [] : proposalsOf(own?.suite.tasks ?? [], [...suite.tasks, ...baseTasks]),
    notes: [
      ...notes,
      ...rules.project.notes,
      ...(editsConfig
        ? [`Head edits ${configFile}. This run uses base's, so the edit counts once it is on base.`]
        : []),
      ...after.notes.filter((note) => !broken.map(leftOutNote).includes(note)),
      ...harnesses.notes,
      ...after.library.invalid.filter(({ path }) => !named.has(path)).map(leftOutNote),
    ],
  });
  if (noTasks && needsEpisodes(comparison)) throw noTasks;
  return comparison;
}

/** The pinned sample, with the tasks of the changed skills and of those from which they could now take requests. */
export function tasksFor({ suite, sample }: Project, head: Library, changes: readonly SkillChange[]): Task[] {
  const neighbours = nearestSkills(head.skills, changes.filter(altersListing).map(changedSkill));
  const tasks = widenSample(suite.tasks, sample, new Set([...changedNames(changes), ...neighbours]));
  const renames = new Map(
    changes.flatMap(({ kind, base, head }) => (kind === "renamed" ? [[base.name, head.name]] : [])),
  );
  return renames.size > 0 ? tasks.map((task) => followRenames(task, renames)) : tasks;
}

/** What base gained since the branch began is no part of this change. A head behind base is compared as it is. */
async function branchPoint(
  { root, isOnBase }: Revisions,
  tip: Revision,
  head: Revision,
  cache: ObjectCache,
): Promise<Revision> {
  const headCommit = head.commit ?? (await resolveCommit(root, "HEAD"));
  const common = await mergeBase(root, tip.commit as string, headCommit);
  if (common === undefined && !isOnBase && (await hidesBranchPoint(root, tip.commit as string, headCommit))) {
    throw new InputError(
      'This clone is too shallow to show where head branched off, so what base gained since would count against it. Run "git fetch --unshallow".',
    );
  }
  return common === undefined || common === tip.commit || common === head.commit
    ? tip
    : openCommit(root, common, cache);
}

function proposalsOf(onHead: readonly Task[], onBase: readonly Task[]): Proposal[] {
  const known = new Set(onBase.map(taskDigest));
  const ids = new Set(onBase.map(({ id }) => id));
  return onHead
    .filter((task) => !known.has(taskDigest(task)))
    .map((task) => ({ task, kind: ids.has(task.id) ? "edited" : "added" }));
}
