import * as z from "zod";
import { LABELS } from "../agents/failure-labels.ts";
import { OUTCOMES } from "../gate/measure.ts";
import { LAYERS } from "../harness/schema.ts";
import { behaviourSchema } from "./behaviour.ts";

const GROUNDS = [
  "net",
  "regressions",
  "critical",
  "total",
  "rule",
  "invalid",
  "untested",
  "costlier",
  "unmeasured",
] as const;
const CAUTIONS = ["traded", "intended", "faults", "rules", "failing", "costlier", "untested", "retired"] as const;

const count = z.int().nonnegative();
const verdict = z.enum(["pass", "block", "inconclusive"]);
const mechanism = z.enum(["osmosis", "grounding", "verification", "trigger", "method", "harness", "unclassified"]);
const bySide = <T extends z.ZodType>(value: T) => z.object({ base: value, head: value });
const byCondition = <T extends z.ZodType>(value: T) => z.object({ none: value, descriptions: value, full: value });

const failure = z.object({ label: z.enum(LABELS), pattern: z.string(), evidence: z.string() });

const place = z.object({
  skill: z.string().optional().describe("Absent for a rule of the harness."),
  file: z.string(),
  line: z.int().positive().describe("The first line on head."),
  added: z.array(z.string()).describe("Head's lines from `line` on, at most 20."),
  removed: z.array(z.string()),
});

const lintFinding = z.object({ file: z.string(), line: z.int(), rule: z.string(), message: z.string() });

const usage = bySide(z.number()).extend({ rose: z.boolean().describe("A rise by half is confirmed.") });

const cause = z.object({
  mechanism: mechanism.describe("Shown by experiment, or `unclassified`."),
  also: z.array(mechanism).describe("Further mechanisms that were shown."),
  suggestion: mechanism.optional().describe("What the traces point to, where no experiment showed a mechanism."),
  evidence: z.string(),
  ...place.pick({ skill: true, file: true, line: true }).partial().shape,
  culprit: z.array(place).describe("The smallest revert that undoes the task's change. Empty if none was shown."),
});

const step = z.union([
  z.object({ kind: z.enum(["user", "agent"]), text: z.string() }),
  z.object({ kind: z.literal("harness"), layer: z.enum(LAYERS), text: z.string() }),
  z.object({ kind: z.literal("call"), tool: z.string(), input: z.string(), output: z.string() }),
]);

const episode = z.object({
  steps: z.array(step).describe("Long texts are cut short."),
  loaded: z.array(z.string()),
  grades: z.array(z.object({ score: z.number(), note: z.string().optional() })).describe("One for each check."),
  failure: failure.optional(),
});

const check = z.object({
  label: z.string(),
  weight: z.number(),
  step: count.optional().describe("In a chain, the step that it grades, from 0."),
  base: z.number().describe("The sum of its scores over the task's trials."),
  head: z.number(),
  change: z.enum(["lost", "won"]).optional().describe("Set when confirmed."),
});

const task = z.object({
  id: z.string(),
  skill: z.string().optional(),
  outcome: z.enum(OUTCOMES),
  intended: z.boolean().optional().describe("A regression that does not count, since the task was changed on purpose."),
  modelWritten: z.boolean().optional().describe("Such a task is no part of the net gain."),
  critical: z.boolean(),
  reached: z.boolean().describe("Whether the change reached what the agent saw."),
  source: z.object({ file: z.string(), line: count }),
  trials: count,
  checks: z.array(check),
  first: bySide(byCondition(z.number().nullable())).describe("The first trial's score, 0 to 1; null if not measured."),
  reason: z.string().optional().describe("Why it is unmeasured."),
  cause: cause.optional(),
  failures: bySide(z.array(failure.extend({ episodes: count })))
    .optional()
    .describe("The failed episodes of all its trials, by pattern."),
  episodes: bySide(episode)
    .extend({ parting: count.describe("The first step that differs.") })
    .optional()
    .describe("A trial in which it flipped, or else one that head failed."),
});

const fix = z.object({
  kind: z.enum(["revert", "rewrite"]),
  tasks: z.array(z.string()).describe("The harmed tasks that it restores."),
  passed: z.number(),
  trials: count,
  gainsKept: count,
  gainsTried: count,
  patch: z.string().describe("For `git apply` on head."),
  edits: z
    .array(z.object({ file: z.string(), line: z.int(), remove: z.array(z.string()), insert: z.array(z.string()) }))
    .describe("The patch as edits of head's lines. Empty where it adds or deletes a file."),
});

export const spending = z.object({
  paidCalls: count,
  replayedCalls: count,
  tokens: z.number(),
  dollars: z.number().optional(),
  unpriced: z.array(z.string()).optional().describe("Paid models whose price is unknown."),
});

const skillAccount = z.object({
  skill: z.string(),
  tasks: count.describe("Tasks that are about it or that loaded it."),
  wins: z.array(z.string()),
  breaks: z.array(z.string()),
  descriptionTokens: count,
});

export const reportSchema = z.object({
  version: z.literal(1),
  command: z.enum(["check", "audit"]),
  verdict,
  grounds: z.array(z.enum(GROUNDS)).describe("The rules that gave the verdict."),
  cautions: z.array(z.enum(CAUTIONS)).optional().describe("Why a pass is amber, the most pressing first."),
  net: z.int(),
  gains: count,
  regressions: count,
  tax: z.number().nullable(),
  netInterval: z.object({ low: z.number(), high: z.number() }).describe("95%, counting unconfirmed changes too."),
  rules: z.object({ threshold: z.int(), maxRegressions: count.optional() }),
  revisions: bySide(z.string()).describe("Commits, or words such as `working tree`."),
  model: z.string(),
  headModel: z.string().optional().describe("Set where two models are compared."),
  agent: z.string(),
  runs: z
    .array(
      z.object({
        label: z.string(),
        agent: z.string(),
        model: z.string(),
        verdict,
        net: z.int(),
        gains: count,
        regressions: count,
        headline: z.string(),
      }),
    )
    .optional()
    .describe(
      "With several agents or models, one for each. The totals are the first one's, and task ids end in a label.",
    ),
  replay: z.boolean().describe("The run could only replay a tape."),
  changes: z.array(
    z.object({
      skill: z.string(),
      kind: z.enum(["added", "deleted", "edited", "renamed"]),
      path: z.string(),
      formerName: z.string().optional(),
      component: z.string().optional().describe("What `skill` names: a skill, a command, a manifest and so on."),
    }),
  ),
  harness: z
    .object({ file: z.string(), changed: z.boolean() })
    .optional()
    .describe("Set where either side has a harness file."),
  failures: z
    .array(failure.extend({ tasks: z.array(z.string()) }))
    .optional()
    .describe("Head's failed first trials by pattern, the most frequent first."),
  invalid: z
    .array(z.object({ path: z.string(), line: z.int().optional(), reason: z.string() }))
    .describe("What installed and parsed on base, and no longer does."),
  faults: z.array(lintFinding).optional().describe("New on head, found with no model, and likely to hurt users."),
  lint: z.array(lintFinding).describe("The other lint findings that head has and base has not."),
  retired: z
    .array(z.object({ skill: z.string(), tasks: z.array(z.string()) }))
    .optional()
    .describe("Skills removed with their tasks, which were not run."),
  usage: z.object({ tokens: usage, steps: usage }).optional().describe("The means for one reached task."),
  coverage: z
    .array(
      z.object({
        skill: z.string().describe("The component that the change belongs to."),
        file: z.string().optional(),
        key: z.string().optional().describe("Set for a key of the file's front matter."),
        tasks: count.describe("Tasks that are about the component or that loaded it."),
        tested: count.describe("Tasks that took the change in, and could have shown a loss."),
        by: z.array(z.string()).optional().describe("The first few of those."),
        hunks: z
          .array(z.object({ line: z.int(), added: z.array(z.string()), removed: z.array(z.string()) }))
          .optional()
          .describe("The start of the file's diff."),
        gap: z.string().optional().describe("Why there is none."),
      }),
    )
    .describe("One entry for each changed file, and for each changed key of front matter."),
  sample: z.object({ tasks: count, of: count, reached: count }),
  total: z
    .object({
      dropped: z.boolean(),
      change: z.number(),
      smallestHarm: z.number().optional(),
      harm: z
        .object({ tasks: z.array(z.string()), cause })
        .optional()
        .describe("What a drop was traced to, and its tasks, worst first."),
    })
    .describe(
      "The reached tasks with no confirmed change: their score's change in tasks, and the least visible drop in pass rate.",
    ),
  firstTrial: z
    .object({ up: count, down: count, p: z.number() })
    .describe("Unconfirmed flips, and the exact McNemar test."),
  conditions: bySide(byCondition(z.object({ passed: z.number(), measured: count }))).describe(
    "Sums of the first trials' scores.",
  ),
  tasks: z.array(task),
  proposed: z
    .array(
      z.object({
        id: z.string(),
        kind: z.enum(["added", "edited"]),
        passed: z.boolean().nullable(),
        skill: z.string().optional(),
        outcome: z.enum(OUTCOMES).optional(),
      }),
    )
    .describe("The author's own tasks, and whether head passes them. They pay for no regression."),
  behaviour: behaviourSchema.optional().describe("What model-written tasks showed."),
  fixes: z.array(fix),
  skills: z.array(skillAccount).optional().describe("In an audit, what each skill earns."),
  cost: spending.extend({ diagnosis: spending, descriptionTokens: bySide(count) }).describe("Diagnosis is included."),
  problems: z.array(z.string()).describe("Why an inconclusive run is so."),
  missingPrograms: z.array(z.string()),
  notes: z.array(z.string()),
});

export type Report = z.output<typeof reportSchema>;
export type TaskReport = z.output<typeof task>;
export type EpisodeReport = z.output<typeof episode>;
export type FailureReport = z.output<typeof failure>;
export type StepReport = z.output<typeof step>;
export type Ground = (typeof GROUNDS)[number];
export type Caution = (typeof CAUTIONS)[number];
export type Mechanism = z.output<typeof mechanism>;
export type Cause = z.output<typeof cause>;
export type Fix = z.output<typeof fix>;
export type SkillAccount = z.output<typeof skillAccount>;
