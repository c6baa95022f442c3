import { isUnchanged, type Measurement } from "../gate/measure.ts";
import type { Side } from "../gate/series.ts";
import { scoreOf } from "../gate/total-test.ts";
import { sum, unique } from "../lists.ts";
import type { Task } from "../tasks/task.ts";
import type { GradedEpisode, TaskFinding } from "./episode.ts";

type Measured = Measurement<Task, GradedEpisode>;

/** What only the sandbox's lack of a program explains is no finding. */
export function withoutSandboxFaults(measurement: Measured): Measured {
  const findings = measurement.findings.map(blameSandbox);
  const { total } = measurement;
  const program = total.dropped ? programBehindDrop(findings) : undefined;
  if (program === undefined) return { ...measurement, findings };
  return { ...measurement, findings, total: { ...total, dropped: false }, interruption: lacks("head", program) };
}

const missingIn = ({ trace }: GradedEpisode): string[] => [...trace.missingPrograms, ...(trace.missingModules ?? [])];

const lacks = (side: Side, program: string): string =>
  `${side === "head" ? "Head" : "Base"} needs ${program.replace(/^(\w+):(.*)/, "the $1 module $2")}, which the sandbox does not have.`;

/** The missing program, if most of the total's drop is in the trials where just one side calls it. */
function programBehindDrop(findings: readonly TaskFinding[]): string | undefined {
  const trials = findings
    .filter(({ outcome }) => isUnchanged(outcome))
    .flatMap(({ task, pairs }) =>
      pairs.map(({ base, head }) => ({
        drop: scoreOf(base, task.checks) - scoreOf(head, task.checks),
        onBase: missingIn(base),
        onHead: missingIn(head),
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
export function blameSandbox(finding: TaskFinding): TaskFinding {
  const [claim] = finding.confirmed;
  if (!claim) return finding;
  const [worse, better] = claim.direction === "lost" ? (["head", "base"] as const) : (["base", "head"] as const);
  const lacking = finding.pairs
    .filter((pair) => (pair[worse].scores[claim.check] ?? 0) < (pair[better].scores[claim.check] ?? 0))
    .map((pair) => missingIn(pair[worse]).filter((name) => !missingIn(pair[better]).includes(name)));
  const program = lacking[0]?.find((name) => lacking.every((names) => names.includes(name)));
  if (program === undefined) return finding;
  const stopReason = { failure: lacks(worse, program), persistence: "lasting", excused: worse === "base" } as const;
  return { ...finding, outcome: "unmeasured", confirmed: [], scoreChange: 0, stopReason };
}
