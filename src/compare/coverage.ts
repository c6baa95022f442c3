import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { missingProgramsIn } from "../agents/observations.ts";
import type { Call } from "../agents/tool-names.ts";
import { isBuiltIn } from "../config/harness.ts";
import { episodesOf, type GradedEpisode, type TaskFinding } from "../episodes/episode.ts";
import { fileDigest } from "../files.ts";
import type { Side } from "../gate/series.ts";
import { altersListing, type SkillChange } from "../library/changes.ts";
import { groupBy, mean, unique } from "../lists.ts";
import type { Report } from "../report/schema.ts";
import { listed } from "../words.ts";
import { type Comparison, changesHarness, changesModel } from "./comparison.ts";

/** The loss of a check that passes less often than this would not show. */
const LEAST_RATE = 0.3;

/** Front matter by which real agents decide whether to load a skill. */
const LOADING_FIELDS = ["disable-model-invocation", "paths", "when_to_use"];

const FAILED_CALL = /^Error: no such file|^Exit (?:status|code) [1-9]/m;

const loadsOf = (finding: TaskFinding): string[] => episodesOf(finding).flatMap(({ trace }) => trace.loaded);

/** By skill, the tasks that are about it or that loaded it. */
export function findingsBySkill(findings: readonly TaskFinding[]): (name?: string) => TaskFinding[] {
  const links = findings.flatMap((finding) =>
    unique([finding.task.skill, ...loadsOf(finding)]).map((name) => ({ name, finding })),
  );
  const groups = groupBy(links, ({ name }) => name);
  return (name) => (name === undefined ? [] : (groups.get(name) ?? []).map(({ finding }) => finding));
}

/** A task tests a skill if it loads it and has something to lose or has won something. Any other could not have flipped. */
export function coverageOf(comparison: Comparison, findings: readonly TaskFinding[]): Report["coverage"] {
  const about = findingsBySkill(findings);
  const ofSkills = comparison.changes.flatMap((change) => {
    const { base, head } = change;
    if (!head) return [];
    const own = unique([...about(base?.name), ...about(head.name)]);
    const loading = own.filter((finding) => loadsOf(finding).some((name) => name === head.name || name === base?.name));
    const unread =
      base && isBuiltIn(comparison.config)
        ? LOADING_FIELDS.filter((key) => !isDeepStrictEqual(base.fields[key], head.fields[key]))
        : [];
    if (unread.length > 0) {
      return [
        { skill: head.name, tasks: own.length, tested: 0, gap: `the built-in agent does not read ${listed(unread)}` },
      ];
    }
    // Whether a skill is loaded is settled before its body is seen.
    const able = loading.filter((finding) => couldFlip(finding, altersListing(change)));
    const files = changedFilesAlone(comparison, change);
    const tested = able.filter((finding) => files.length === 0 || meets(finding, files));
    const gap = able.length > 0 ? gapInFiles(able, files) : gapOf(own, loading);
    return [{ skill: head.name, tasks: own.length, tested: tested.length, gap: tested.length > 0 ? undefined : gap }];
  });
  return [
    ...ofSkills,
    ...harnessCoverage(comparison, findings),
    ...modelCoverage(comparison, findings),
    ...comparison.unseen,
  ];
}

function couldFlip({ outcome, pairs, task }: TaskFinding, byLoading: boolean): boolean {
  const counts = task.checks.map(({ weight, aboutLoading }) => weight > 0 && (byLoading || !aboutLoading));
  const rateOnBase = (check: number): number => mean(pairs.map(({ base }) => base.scores[check] ?? 0));
  return (
    outcome === "gain" ||
    outcome === "regression" ||
    counts.some((counted, check) => counted && rateOnBase(check) >= LEAST_RATE)
  );
}

/** The names of the skill's changed files, where its own words are as they were. */
function changedFilesAlone(libraries: Comparison, change: SkillChange): string[] {
  const { base, head } = change;
  if (!base || !head || altersListing(change) || base.body !== head.body) return [];
  const digestOn = (side: Side, path: string): string | undefined => {
    const file = libraries[side].library.files.get(path);
    return file && fileDigest(file);
  };
  const paths = unique([...base.resources, ...head.resources]);
  return paths.filter((path) => digestOn("base", path) !== digestOn("head", path)).map((path) => posix.basename(path));
}

const callsNaming = (names: readonly string[], finding: TaskFinding): Call[] =>
  episodesOf(finding)
    .flatMap(({ trace }) => trace.steps.filter((step) => step.kind === "call"))
    .filter(({ input }) => names.some((name) => JSON.stringify(input).includes(name)));

const lackingIn = (calls: readonly Call[]): string[] =>
  unique(calls.flatMap(({ output }) => missingProgramsIn(output)));

/**
 * A program can be run and print what it did before, so a call that names it counts too, unless it fails. An agent
 * that cannot run a program finds another way, whether or not the program is broken.
 */
function meets(finding: TaskFinding, names: readonly string[]): boolean {
  const calls = callsNaming(names, finding);
  if (finding.confirmed.length === 0 && lackingIn(calls).length > 0) return false;
  if (finding.pairs.some(({ base, head }) => base.fingerprint !== head.fingerprint)) return true;
  return calls.some(({ output }) => !FAILED_CALL.test(output));
}

function gapInFiles(findings: readonly TaskFinding[], names: readonly string[]): string {
  const calls = findings.flatMap((finding) => callsNaming(names, finding));
  const lacking = lackingIn(calls);
  if (lacking.length > 0) return `${listed(names)} cannot run, since the sandbox lacks ${listed(lacking)}`;
  return calls.length > 0
    ? `each call of ${listed(names)} fails alike on both sides`
    : `no task reads or runs ${listed(names)}`;
}

/** A changed harness stands among the skills under its file's name. A task tests it where it acts otherwise than base's. */
function harnessCoverage(comparison: Comparison, findings: readonly TaskFinding[]): Report["coverage"] {
  const file = comparison.head.harness?.path;
  if (file === undefined || !changesHarness(comparison)) return [];
  const actsOf = ({ trace }: GradedEpisode): string => JSON.stringify(trace.interventions ?? []);
  const own = findings.filter(({ pairs }) => pairs.some(({ base, head }) => actsOf(base) !== actsOf(head)));
  const tested = own.filter((finding) => couldFlip(finding, true)).length;
  const gap = own.length === 0 ? "no changed rule acts in any task" : "the tasks that it acts in pass no check on base";
  return [{ skill: file, tasks: own.length, tested, gap: tested > 0 ? undefined : gap }];
}

function modelCoverage(comparison: Comparison, findings: readonly TaskFinding[]): Report["coverage"] {
  if (!changesModel(comparison)) return [];
  const tested = findings.filter((finding) => couldFlip(finding, true)).length;
  return [
    {
      skill: comparison.head.model,
      tasks: findings.length,
      tested,
      gap: tested > 0 ? undefined : "no task passes a check with either model",
    },
  ];
}

function gapOf(own: readonly TaskFinding[], loading: readonly TaskFinding[]): string {
  if (own.length === 0) return "no task on base is about it or loads it";
  if (own.every(({ pairs }) => pairs.length === 0)) return "none of its tasks could be measured";
  if (own.flatMap(episodesOf).every(({ trace }) => trace.ending === "out of context"))
    return "its tasks do not fit the model's context";
  if (loading.length === 0) return "none of its tasks loads it";
  if (loading.some((finding) => couldFlip(finding, true))) return "its tasks pass only checks on whether it is loaded";
  const missing = unique(loading.flatMap(episodesOf).flatMap(({ trace }) => trace.missingPrograms));
  return `its tasks seldom or never pass a check on base${missing.length > 0 ? `, and the sandbox lacks ${listed(missing)}` : ""}`;
}
