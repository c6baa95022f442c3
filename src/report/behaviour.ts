import * as z from "zod";
import { sortBy } from "../lists.ts";
import { counted, figure } from "../words.ts";

const count = z.int().nonnegative();
const tally = z.object({ passed: z.number(), trials: count });
const kind = z.enum(["keep", "promise", "routing"]);

/** In the order in which a reader needs them. */
const RESULTS = {
  regression: "Broken",
  dropped: "Dropped",
  ignored: "Ignored",
  changed: "Changed as written",
  effective: "Takes effect",
  already: "Did this already",
  kept: "Still does",
};

const row = z.object({
  result: z
    .enum(Object.keys(RESULTS) as (keyof typeof RESULTS)[])
    .describe("`regression` blocks, and `dropped` and `ignored` are amber."),
  statement: z.string().describe("What the agent does when it passes the check."),
  before: tally,
  after: tally,
  file: z.string(),
  line: z.int().positive().describe("Of the rule on head, or on base where the result is `dropped` or `kept`."),
  rule: z.string().describe("The words that the check follows from."),
  now: z.string().optional().describe("What head says of a lost rule."),
  task: z.string(),
  check: count.describe("Its place among the task's checks, from 0."),
});

const writtenCheck = z.object({
  statement: z.string(),
  quote: z.string(),
  file: z.string(),
  line: z.int().positive(),
  expect: z.record(z.string(), z.unknown()).describe("As a task file has it."),
  negated: z.boolean().optional(),
});

const writtenTask = z.object({
  id: z.string(),
  kind,
  skill: z.string().optional(),
  start: z.string().optional(),
  prompt: z.string(),
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  checks: z.array(writtenCheck),
  needsSkill: z.boolean().describe("The agent failed one of its checks with no skills."),
});

export const behaviourSchema = z.object({
  model: z.string().describe("The model that wrote the tasks."),
  rows: z.array(row).describe("One for each check with a result."),
  tasks: z.array(writtenTask),
  files: z
    .array(z.object({ path: z.string(), part: z.enum(["text", "description"]), gap: z.string().optional() }))
    .describe("The changed files that tasks were wanted for. `gap` says why none of them tests it."),
  untestable: z
    .array(z.object({ file: z.string(), line: z.int().positive(), rule: z.string(), reason: z.string() }))
    .describe("Changed rules that the model says cannot be tested here."),
  unfinished: z.string().optional().describe("Why the test of the old rules did not finish. It makes the mark amber."),
  rules: z.object({ tested: count, of: count }).describe("Changed sentences and lines, and those that a check quotes."),
});

export type Behaviour = z.output<typeof behaviourSchema>;
export type BehaviourRow = z.output<typeof row>;
export type WrittenTask = z.output<typeof writtenTask>;
export type WrittenCheck = z.output<typeof writtenCheck>;

export const rowsWith = (behaviour: Behaviour | undefined, ...results: BehaviourRow["result"][]): BehaviourRow[] =>
  behaviour?.rows.filter(({ result }) => results.includes(result)) ?? [];

/** The table's rows, the gravest first. Rules that hold as before are only counted. */
export const shownRows = ({ rows }: Behaviour): BehaviourRow[] =>
  sortBy(
    rows.filter(({ result }) => result !== "kept"),
    ({ result }) => Object.keys(RESULTS).indexOf(result),
  );

const MOST_UNTESTABLE = 3;

const shortPath = (file: string): string => file.split("/").slice(-2).join("/");

export const BEHAVIOUR_HEADINGS = ["", "The agent", "Before", "After", "Line"];

/** Plain text, which each rendering must escape. */
export function behaviourCells({ result, statement, before, after, file, line }: BehaviourRow): string[] {
  const counts = [before, after].map(({ passed, trials }) => `${figure(passed)}/${trials}`);
  const place = `${shortPath(file)}:${line}${result === "dropped" ? " (old)" : ""}`;
  return [RESULTS[result], statement, ...counts, place];
}

/** What makes the mark amber, for a headline: "1 new rule is ignored". */
export function behaviourWarnings(behaviour: Behaviour | undefined): string[] {
  const rules = (result: BehaviourRow["result"]): number =>
    new Set(rowsWith(behaviour, result).map(({ rule }) => rule)).size;
  const [dropped, ignored] = [rules("dropped"), rules("ignored")];
  return [
    ...(dropped > 0 ? [`${counted(dropped, "rule was", "rules were")} dropped`] : []),
    ...(ignored > 0 ? [`${counted(ignored, "new rule is", "new rules are")} ignored`] : []),
  ];
}

/** The sentences under the table, as plain text. */
export function behaviourNotes(behaviour: Behaviour): string[] {
  const { tasks, rules, untestable } = behaviour;
  const kept = new Set(rowsWith(behaviour, "kept").map(({ rule }) => rule)).size;
  const changed = counted(rules.of, "changed sentence or line", "changed sentences and lines");
  const hasShare = rules.of > 1 && rowsWith(behaviour, "regression").length === 0;
  const summary = [
    `${counted(tasks.length, "model-written task")} ran for this change.`,
    shownRows(behaviour).length > 0 && "Before and After count the runs that passed.",
    kept > 0 && `The agent still follows ${counted(kept, "old rule")} that ${kept > 1 ? "were" : "was"} tried.`,
    hasShare &&
      `Of the ${changed}, ${figure(rules.tested)} had a check of ${rules.tested === 1 ? "its" : "their"} own.`,
  ];
  return [
    ...(tasks.length > 0 ? [summary.filter(Boolean).join(" ")] : []),
    ...(behaviour.unfinished
      ? [`The model-written tasks on the old rules did not finish. ${behaviour.unfinished}`]
      : []),
    ...untestable
      .slice(0, MOST_UNTESTABLE)
      .map(
        ({ file, line, reason }) => `The rule at ${shortPath(file)}:${line} cannot be tested here, since ${reason}.`,
      ),
  ];
}
