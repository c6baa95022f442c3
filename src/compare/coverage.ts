import { isDeepStrictEqual } from "node:util";
import type { Trace } from "../agents/agent.ts";
import { whatAgentReads } from "../agents/reads.ts";
import { episodesOf, type GradedEpisode, type TaskFinding } from "../episodes/episode.ts";
import { isInstalledFor } from "../episodes/variant.ts";
import type { Side } from "../gate/series.ts";
import type { ChangedFile } from "../library/changed-files.ts";
import { altersListing, changedComponent } from "../library/changes.ts";
import type { Component } from "../library/component.ts";
import { kindOf } from "../library/kinds/index.ts";
import type { Library } from "../library/library.ts";
import { groupBy, mean, unique } from "../lists.ts";
import type { Behaviour } from "../report/behaviour.ts";
import type { Report } from "../report/schema.ts";
import { counts } from "../tasks/task.ts";
import { listed } from "../words.ts";
import { type Comparison, changesHarness, changesModel } from "./comparison.ts";
import { changedLines } from "./lines.ts";

type CoverageEntry = Report["coverage"][number];

/** The loss of a check that passes less often than this would not show. */
const LEAST_RATE = 0.3;
const MOST_NAMED_TASKS = 5;

/** Front matter that is about the file, and tells no agent what to do. */
const BOOKKEEPING = /^(license|version|authors?|created|updated|last[-_]?updated|homepage|repository)$/i;

/** One thing that changed, and that a task must meet to test it. */
interface Change {
  component: Component;
  file: string;
  key?: string;
  /** An agent meets it in the listing, and so it shows in which skills are loaded. */
  isListed?: boolean;
  /** A deleted file can be taken in on base alone. */
  isGone?: boolean;
}

/** For each changed file and key of front matter, the tasks that took it in and could have shown a loss. */
export function coverageOf(
  comparison: Comparison,
  findings: readonly TaskFinding[],
  behaviour?: Behaviour,
): CoverageEntry[] {
  const about = findingsBySkill(findings);
  const written = new Map(behaviour?.files.map(({ path, part, gap }) => [`${part} ${path}`, gap]));
  const entries = changesOf(comparison).map((change): CoverageEntry => {
    const { component, file, key } = change;
    const former = comparison.changes.find(({ head }) => head === component)?.base ?? component;
    const names = unique([component.name, former.name]);
    // Traces have names alone, and plugins can share a name.
    const getsIt = ({ task }: TaskFinding): boolean =>
      !change.isListed ||
      isInstalledFor(comparison.head.library, task, component) ||
      isInstalledFor(comparison.base.library, task, former);
    const own = kindOf(component).onDemand ? unique(names.flatMap(about)).filter(getsIt) : findings;
    const entry = { skill: kindOf(component).onDemand ? component.name : file, file, key, tasks: own.length };
    const hunks = key ? undefined : changedLines(comparison, file);
    const unread = unreadBy(comparison.head.agent, change);
    if (unread) return { ...entry, hunks, tested: 0, gap: unread };
    const met = findings.filter((finding) => meets(finding, change, names, comparison.head.library) && getsIt(finding));
    const by = met.filter((finding) => couldFlip(finding, change.isListed)).map(({ task }) => task.id);
    const part = `${key === undefined ? "text" : key === "name" ? "description" : key} ${file}`;
    if (written.has(part) && written.get(part) === undefined) {
      const tasks = behaviour?.tasks.filter(({ checks }) => checks.some((check) => check.file === file)) ?? [];
      return {
        ...entry,
        hunks,
        tested: by.length + Math.max(1, tasks.length),
        by: [...by, ...tasks.map(({ id }) => id)].slice(0, MOST_NAMED_TASKS),
      };
    }
    const gap =
      by.length > 0 ? undefined : [gapOf(change, own, met, findings), written.get(part)].filter(Boolean).join(", and ");
    return { ...entry, hunks, tested: by.length, by: by.slice(0, MOST_NAMED_TASKS), gap };
  });
  return [
    ...entries,
    ...harnessCoverage(comparison, findings),
    ...modelCoverage(comparison, findings),
    ...comparison.unseen,
  ];
}

function changesOf({ files, changes, retired }: Comparison): Change[] {
  const retiredNames = new Set(retired.map(({ skill }) => skill));
  const isRetired = ({ kind, components }: ChangedFile): boolean =>
    kind === "deleted" && components.every(({ name }) => retiredNames.has(name));
  const formerly = new Map(changes.map(({ base, head }) => [head, base]));
  const ofFiles = files
    .filter((file) => !file.onlyInstalls && !isRetired(file))
    .flatMap((changed): Change[] => {
      const component = changed.components[0] as Component;
      const whole = { component, file: changed.path, isGone: changed.kind === "deleted" };
      if (!changed.isMain || whole.isGone || !kindOf(component).onDemand) return [whole];
      const keys = changed.keys.filter(
        (key) => !isBookkeeping(key, formerly.get(component)?.fields[key], component.fields[key]),
      );
      // A new skill's name is tested with its description.
      const ofKeys = keys
        .filter((key) => key !== "name" || changed.kind !== "added")
        .map((key) => ({ ...whole, key, isListed: true }));
      if (changed.body) return [whole, ...ofKeys];
      // A file that only moved, or only has a new version, must still be seen to load.
      return ofKeys.length > 0 ? ofKeys : [{ ...whole, isListed: true }];
    });
  // A manifest can give a skill another name, with no change to the skill's own file.
  const named = new Set(files.map(({ path }) => path));
  const reinstalled = changes
    .filter(altersListing)
    .map(changedComponent)
    .filter(({ path }) => !named.has(path));
  return [...ofFiles, ...reinstalled.map((component) => ({ component, file: component.path, isListed: true }))];
}

function isBookkeeping(key: string, before: unknown, after: unknown): boolean {
  const rest = (value: unknown): unknown[] => Object.entries(value ?? {}).filter(([inner]) => !BOOKKEEPING.test(inner));
  return BOOKKEEPING.test(key) || (key === "metadata" && isDeepStrictEqual(rest(before), rest(after)));
}

function unreadBy(agent: Comparison["head"]["agent"], { component, file, key }: Change): string | undefined {
  const { kinds, keys } = whatAgentReads(agent);
  const who = agent === "built-in" ? "the built-in agent" : agent;
  if (key !== undefined)
    return keys.includes(key) && kinds.includes(component.kind) ? undefined : `${who} does not read it`;
  const isOwnFile = component.path === file;
  return isOwnFile && !kinds.includes(component.kind) ? `${who} uses no ${component.kind}` : undefined;
}

const tracesOf = (episodes: readonly GradedEpisode[]): Trace[] => episodes.map(({ trace }) => trace);

const loadsOf = (finding: TaskFinding): string[] => episodesOf(finding).flatMap(({ trace }) => trace.loaded);

function meets(
  finding: TaskFinding,
  { file, key, isListed, isGone }: Change,
  names: readonly string[],
  library: Library,
): boolean {
  // A skill that another one names is loaded whatever its description says.
  const isSentTo = (earlier: readonly string[], name: string): boolean =>
    key === "description" &&
    library.components.some((other) => earlier.includes(other.name) && other.body.includes(name));
  const choosesIt = ({ trace: { loaded } }: GradedEpisode): boolean =>
    loaded.some((name, index) => names.includes(name) && !isSentTo(loaded.slice(0, index), name));
  if (isListed) return finding.task.start === undefined && episodesOf(finding).some(choosesIt);
  const tookIn = (side: Side): boolean => finding.episodes[side].some(({ trace }) => trace.takenIn?.includes(file));
  // Base's alone seldom do, since a script that crashes on head while the agent works round it has not been shown to work.
  return tookIn("head") || ((isGone === true || finding.outcome === "regression") && tookIn("base"));
}

/** By skill, the tasks that are about it or that loaded it. */
export function findingsBySkill(findings: readonly TaskFinding[]): (name: string) => TaskFinding[] {
  const links = findings.flatMap((finding) =>
    unique([finding.task.skill, ...loadsOf(finding)]).map((name) => ({ name, finding })),
  );
  const groups = groupBy(links, ({ name }) => name);
  return (name) => (groups.get(name) ?? []).map(({ finding }) => finding);
}

/** Whether a skill is loaded is settled before its body is seen, so such a check counts only `byLoading`. */
function couldFlip(finding: TaskFinding, byLoading = false): boolean {
  const { outcome, task, confirmed } = finding;
  const passesOften = (check: number): boolean =>
    (["base", "head"] as const).some(
      (side) => mean(finding.episodes[side].map(({ scores }) => scores[check] ?? 0)) >= LEAST_RATE,
    );
  return (
    outcome !== "unmeasured" &&
    task.checks.some(
      (check, index) =>
        counts(check) &&
        (byLoading || !check.aboutLoading) &&
        (passesOften(index) || confirmed.some((claim) => claim.check === index)),
    )
  );
}

/** Why no task tests the change. `own` are about its component, and `met` took it in. */
function gapOf(
  { component, file, key, isListed }: Change,
  own: readonly TaskFinding[],
  met: readonly TaskFinding[],
  all: readonly TaskFinding[],
): string {
  const refusal = tracesOf(all.flatMap(episodesOf))
    .flatMap(({ refused = [] }) => refused)
    .find(({ path }) => path === file);
  if (refusal && met.length === 0) return `it ${refusal.reason}`;
  const telling = met.length > 0 ? met : own;
  if (telling.length === 0)
    return kindOf(component).onDemand ? `no task is about ${component.name} or loads it` : "there is no task";
  const traces = tracesOf(telling.flatMap(episodesOf));
  if (met.length === 0 && !kindOf(component).onDemand) return "no task read or ran it";
  if (telling.every(({ outcome }) => outcome === "unmeasured")) return "its tasks have no result";
  if (traces.every(({ ending }) => ending === "out of context")) return "its tasks do not fit the model's context";
  if (met.length === 0)
    return isListed || (file === component.path && kindOf(component).onDemand)
      ? key === "description" && own.some((finding) => loadsOf(finding).includes(component.name))
        ? "it is loaded only where another skill names it"
        : "none of its tasks loads it"
      : "no task read or ran it";
  if (met.some((finding) => couldFlip(finding, true))) return "its tasks pass only checks on whether it is loaded";
  const missing = unique(traces.flatMap(({ missingPrograms }) => missingPrograms));
  return `its tasks seldom or never pass a check${missing.length > 0 ? `, and the sandbox lacks ${listed(missing)}` : ""}`;
}

/** A task tests a changed harness where it acts otherwise than base's. */
function harnessCoverage(comparison: Comparison, findings: readonly TaskFinding[]): CoverageEntry[] {
  const file = comparison.head.harness?.path;
  if (file === undefined || !changesHarness(comparison)) return [];
  const actsOf = ({ trace }: GradedEpisode): string => JSON.stringify(trace.interventions ?? []);
  const own = findings.filter(({ pairs }) => pairs.some(({ base, head }) => actsOf(base) !== actsOf(head)));
  const tested = own.filter((finding) => couldFlip(finding, true)).length;
  const gap = own.length === 0 ? "no changed rule acts in any task" : "the tasks that it acts in pass no check";
  return [{ skill: file, tasks: own.length, tested, gap: tested > 0 ? undefined : gap }];
}

function modelCoverage(comparison: Comparison, findings: readonly TaskFinding[]): CoverageEntry[] {
  if (!changesModel(comparison)) return [];
  const tested = findings.filter((finding) => couldFlip(finding, true)).length;
  const gap = findings.length === 0 ? "there is no task" : "no task passes a check with either model";
  return [{ skill: comparison.head.model, tasks: findings.length, tested, gap: tested > 0 ? undefined : gap }];
}
