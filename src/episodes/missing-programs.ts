import { isOwnModule } from "../agents/observations.ts";
import { isUnchanged, type Measurement } from "../gate/measure.ts";
import type { Side } from "../gate/series.ts";
import { scoreOf } from "../gate/total-test.ts";
import type { Library } from "../library/library.ts";
import { sum, unique } from "../lists.ts";
import type { Task } from "../tasks/task.ts";
import type { GradedEpisode, TaskFinding } from "./episode.ts";

type Measured = Measurement<Task, GradedEpisode>;

/** What only the sandbox's lack of a program explains is no finding. */
export function withoutSandboxFaults(measurement: Measured, base: Library): Measured {
  const findings = measurement.findings.map((finding) => blameSandbox(finding, base));
  const { total } = measurement;
  const program = total.dropped ? programBehindDrop(findings, base) : undefined;
  if (program === undefined) return { ...measurement, findings };
  return { ...measurement, findings, total: { ...total, dropped: false }, interruption: lacks("head", program) };
}

/** A module that base ships is the library's to bring, so losing it is the change's doing. */
export const missingModulesIn = ({ trace }: GradedEpisode, base: Library): string[] =>
  trace.missingModules?.filter((module) => !isOwnModule(module, base.files)) ?? [];

const missingIn = (episode: GradedEpisode, base: Library): string[] => [
  ...episode.trace.missingPrograms,
  ...missingModulesIn(episode, base),
];

const lacks = (side: Side, program: string): string =>
  `${side === "head" ? "Head" : "Base"} needs ${program.replace(/^(\w+):(.*)/, "the $1 module $2")}, which the sandbox does not have.`;

/** The missing program, if most of the total's drop is in the trials where just one side calls it. */
function programBehindDrop(findings: readonly TaskFinding[], library: Library): string | undefined {
  const trials = findings
    .filter(({ outcome }) => isUnchanged(outcome))
    .flatMap(({ task, pairs }) =>
      pairs.map(({ base, head }) => ({
        drop: scoreOf(base, task.checks) - scoreOf(head, task.checks),
        onBase: missingIn(base, library),
        onHead: missingIn(head, library),
      })),
    );
  const dropIn = (some: typeof trials): number => sum(some.map(({ drop }) => drop));
  return unique(trials.flatMap(({ onHead }) => onHead)).find((name) => {
    const apart = trials.filter(({ onBase, onHead }) => onBase.includes(name) !== onHead.includes(name));
    const headAlone = apart.filter(({ onHead }) => onHead.includes(name)).length;
    // A program that both sides try now and then is no doing of the change.
    return headAlone > 4 * (apart.length - headAlone) && dropIn(apart) > dropIn(trials) / 2;
  });
}

/** A failure that always comes with a program that only the sandbox lacks says nothing about the skill, on either side. */
export function blameSandbox(finding: TaskFinding, base: Library): TaskFinding {
  const [claim] = finding.confirmed;
  if (!claim) return finding;
  const [worse, better] = claim.direction === "lost" ? (["head", "base"] as const) : (["base", "head"] as const);
  const lacking = finding.pairs
    .filter((pair) => (pair[worse].scores[claim.check] ?? 0) < (pair[better].scores[claim.check] ?? 0))
    .map((pair) => missingIn(pair[worse], base).filter((name) => !missingIn(pair[better], base).includes(name)));
  const program = lacking[0]?.find((name) => lacking.every((names) => names.includes(name)));
  if (program === undefined) return finding;
  const stopReason = { failure: lacks(worse, program), persistence: "lasting", excused: worse === "base" } as const;
  return { ...finding, outcome: "unmeasured", confirmed: [], scoreChange: 0, stopReason };
}
