// The gate is pure, so what it would cost or notice on a suite is found by running it on drawn episodes.
import { mean, range, sortBy, sum } from "../lists.ts";
import { type Random, seededRandom } from "../random.ts";
import { type Finding, type Measurement, measure, netOf } from "./measure.ts";
import type { GateTask, TaskRole } from "./options.ts";
import type { ScoredEpisode } from "./series.ts";
import { scoreOf } from "./total-test.ts";

/** A reached task, with the episodes that are known of it. */
export interface ObservedTask {
  task: GateTask;
  role: TaskRole;
  episodes: readonly ScoredEpisode[];
}

interface Drawn extends GateTask {
  role: TaskRole;
  rates: number[];
}

/** In published suites. */
const USUAL_PASS_RATE = 0.96;
/** How many episodes the suite's pass rate counts for, beside a check's own. One pass does not show that it always passes. */
const PULL_TO_SUITE = 0.2;

function withRates(observed: readonly ObservedTask[]): Drawn[] {
  const suite = mean([USUAL_PASS_RATE, ...observed.flatMap(({ episodes }) => episodes[0]?.scores ?? [])]);
  return observed.map(({ task: { checks }, role, episodes }) => {
    const passed = (check: number): number => sum(episodes.map(({ scores }) => scores[check] ?? 0));
    const rates = checks.map((_, check) => (passed(check) + PULL_TO_SUITE * suite) / (episodes.length + PULL_TO_SUITE));
    return { checks, critical: false, role, rates };
  });
}

/** One pull request on which head spoils the share `spoilt` of its episodes. */
function simulate(tasks: readonly Drawn[], spoilt: number, random: Random): Promise<Measurement<Drawn>> {
  return measure({
    tasks,
    async run({ rates }, side) {
      const works = side === "base" || random() >= spoilt;
      return { scores: rates.map((rate) => Number(works && random() < rate)), fingerprint: side };
    },
    firstFreshTrial: 0,
    isTargeted: () => true,
    roleOf: ({ role }) => role,
  });
}

/** A task's trials after the first. */
export interface RetryCounts {
  pairs: number;
  alone: number;
}

const PULL_REQUESTS = 9;

/** Each task's retries, in the middle one of several harmless pull requests. */
export async function usualRetries(observed: readonly ObservedTask[]): Promise<RetryCounts[]> {
  const [tasks, random] = [withRates(observed), seededRandom("retries")];
  const runs: RetryCounts[][] = [];
  for (const _ of range(PULL_REQUESTS)) {
    const { findings } = await simulate(tasks, 0, random);
    runs.push(
      findings.map(({ pairs, episodes: { base, head } }) => ({
        pairs: pairs.length - 1,
        alone: base.length + head.length - 2 * pairs.length,
      })),
    );
  }
  const size = (run: RetryCounts[]): number => sum(run.map(({ pairs, alone }) => 2 * pairs + alone));
  return sortBy(runs, size)[Math.floor(PULL_REQUESTS / 2)] ?? [];
}

/** More tasks only notice more, so these stand for a larger suite. */
const MOST_TASKS = 40;
/** A drop is noticed if three runs in four block. Runs go on until one answer leads by this much. */
const NOTICING = { share: 0.75, lead: 1.5, mostRuns: 24 };

/** The least of 15, 30 and 50 points by which the pass rate could fall and probably be blocked, or else 1. */
export async function smallestHarmOf(findings: readonly Finding[]): Promise<number | undefined> {
  const measured = findings.filter(({ reached, role, pairs }) => reached && role === "counted" && pairs.length > 0);
  if (measured.length === 0) return undefined;
  const tasks = withRates(
    measured
      .slice(0, MOST_TASKS)
      .map(({ task, role, episodes }) => ({ task, role, episodes: [...episodes.base, ...episodes.head] })),
  );
  const passRate = mean(tasks.map(({ rates, checks }) => scoreOf({ scores: rates, fingerprint: "" }, checks) || 0));
  const random = seededRandom("smallest harm");
  async function notices(drop: number): Promise<boolean> {
    if (drop > passRate) return false;
    let lead = 0;
    for (let runs = 0; runs < NOTICING.mostRuns && Math.abs(lead) < NOTICING.lead; runs++) {
      const { total, findings } = await simulate(tasks, drop / passRate, random);
      lead += Number(total.dropped || netOf(findings) < 0) - NOTICING.share;
    }
    return lead > 0;
  }
  if (await notices(0.3)) return (await notices(0.15)) ? 0.15 : 0.3;
  return (await notices(0.5)) ? 0.5 : 1;
}
