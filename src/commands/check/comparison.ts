import { isDeepStrictEqual } from "node:util";
import { chooseTasks } from "../../compare/choose-tasks.ts";
import { type Comparison, comparisonOf } from "../../compare/comparison.ts";
import { readHarnesses } from "../../compare/harness.ts";
import { librarySource, readSides, refuseEmpty, withModel } from "../../compare/load.ts";
import { type MergedRevisions, openMerge, type RevisionNames } from "../../compare/merge.ts";
import { type ProjectAt, projectAt, readProjects, refuseTrackedTape } from "../../compare/project.ts";
import { unseenChanges } from "../../compare/unseen.ts";
import { CONFIG_FILE } from "../../config/schema.ts";
import { variantOf } from "../../episodes/variant.ts";
import { type ObjectCache, openWorkingTree } from "../../git/revision.ts";
import { changedFiles } from "../../library/changed-files.ts";
import { changedComponent, compareLibraries } from "../../library/changes.ts";
import type { Library } from "../../library/library.ts";
import { alignListings } from "../../library/plugins.ts";
import { leftOutNote } from "../../library/read.ts";
import { freeChecks } from "../../lint/compare.ts";
import type { Report } from "../../report/schema.ts";
import { listed } from "../../words.ts";

export interface CheckSource extends RevisionNames {
  /** From the root. By default, `regression-tax.yml`. */
  configFile?: string;
  /** Head's model, in place of the one that its config names. */
  model?: string;
  /** Its author is a stranger, who can neither change a task on purpose nor choose whose key pays. */
  fromFork?: boolean;
}

/** What a run over many commits keeps from one to the next. */
interface Shared {
  /** Its config stands in for both sides' own. */
  given?: ProjectAt;
  cache?: ObjectCache;
}

/** Reads and validates everything, so that bad input is refused before any call is paid for. */
export async function checkComparison(source: CheckSource, shared: Shared = {}): Promise<Comparison> {
  const { configFile = CONFIG_FILE, fromFork = false } = source;
  const merge = await openMerge(source, shared.cache);
  const { tip, base, head } = merge;
  for (const revision of [tip, head]) refuseTrackedTape(revision);
  const given = shared.given ?? (await uncommittedProject(source.root, merge, configFile));
  const { trusted, own, notes } = await readProjects({ base: tip, head }, configFile, given);
  const { project } = trusted;
  const { config, suite } = project;

  const where = await librarySource(trusted);
  const [before, after] = await readSides(where, base, { revision: head, project: own });
  if (!shared.given) refuseEmpty([before.library, after.library], configFile);
  const found = compareLibraries(before.library, after.library);
  const harnesses = await readHarnesses({ config, configFile, source: where }, { base, head });
  const [baseLibrary, headLibrary] = alignListings(before.library, after.library, found);
  // Aligning assembles the skills anew, and diagnosis looks a change's skills up in the libraries.
  const aligned = compareLibraries(baseLibrary, headLibrary);
  const files = aligned.length > 0 ? changedFiles(baseLibrary, headLibrary, { base, head }) : [];
  // A manifest that says the same in other words installs the same.
  const installsTheSame =
    aligned.every((change) => changedComponent(change).kind === "manifest") &&
    files.every(({ onlyInstalls }) => onlyInstalls);
  const changes = installsTheSame ? [] : aligned;
  const { broken, faults, advice } = await freeChecks(
    { ...before, tasks: suite.tasks, model: config.model },
    { ...after, tasks: (own ?? project).suite.tasks, model: config.model },
  );
  const named = new Set([...broken, ...faults].map(({ file }) => file));

  const wanted = source.model ?? own?.config.model ?? config.model;
  const isForeign = fromFork && providerOf(wanted) !== providerOf(config.model);
  const model = wanted === config.model || isForeign ? config.model : withModel(config, wanted).model;
  const unusedModel = { skill: configFile, tasks: 0, tested: 0, gap: `a fork cannot choose the provider of ${wanted}` };
  const editsConfig = own && !isDeepStrictEqual({ ...own.config, model: config.model }, config);
  return comparisonOf({
    base: variantOf(config, baseLibrary, harnesses.base),
    head: { ...variantOf(config, headLibrary, harnesses.head), model },
    ...chooseTasks({ project, own, base: baseLibrary, head: headLibrary, changes }),
    rules: { ...config.gate, trustsAuthor: !fromFork },
    config,
    heading: { command: "check", revisions: { base: tip.commit as string, head: head.commit ?? "working tree" } },
    changes,
    files,
    broken: broken.map(({ file, line, message }) => ({ path: file, line, reason: message })),
    faults: faults.map(asReported),
    unseen: [
      ...unseenChanges({ base, head }, after, suite.tasks),
      ...conflictGaps(merge, [before.library, after.library]),
      ...(isForeign ? [unusedModel] : []),
    ],
    lint: advice.map(asReported),
    unreadable: suite.unreadable,
    unmerged: merge.unmerged,
    addTasks:
      config.entropy.neighbours > 0
        ? (await import("../../research/switches/hardest.ts")).withHardestSwitches
        : undefined,
    notes: [
      ...notes,
      ...conflictNotes(merge),
      ...project.notes,
      ...(editsConfig ? [`This change edits ${configFile}. The new settings count once it is merged.`] : []),
      ...harnesses.notes,
      ...[...after.omissions.filter(({ kind }) => kind !== "sample"), ...after.library.invalid]
        .filter(({ path }) => !named.has(path))
        .map(leftOutNote),
    ],
  });
}

const asReported = ({ file, line, rule, message }: Report["lint"][number]): Report["lint"][number] => ({
  file,
  line,
  rule,
  message,
});

const providerOf = (model: string): string | undefined => model.split("/")[0];

/** Lets a newcomer compare two old commits before committing anything. */
async function uncommittedProject(
  root: string,
  { tip, head }: MergedRevisions,
  configFile: string,
): Promise<ProjectAt | undefined> {
  if (head.commit === undefined || [tip, head].some(({ entries }) => entries.has(configFile))) return undefined;
  // A bare repository has no working tree.
  const tree = await openWorkingTree(root).catch(() => undefined);
  return tree?.entries.has(configFile) ? projectAt(tree, configFile) : undefined;
}

/** What is merged in the end is not what was tested. */
const conflictGaps = ({ conflicts }: MergedRevisions, libraries: readonly Library[]): Report["coverage"] =>
  conflicts
    .filter((file) => libraries.some(({ files }) => files.has(file)))
    .map((file) => ({ skill: file, tasks: 0, tested: 0, gap: "base has changed it too, and the two edits conflict" }));

const conflictNotes = ({ conflicts }: MergedRevisions): string[] =>
  conflicts.length > 0
    ? [`This change conflicts with base in ${listed(conflicts)}, so base's later edits there were left out.`]
    : [];
