import * as z from "zod";
import { inputSpellings } from "../../agents/tool-names.ts";
import { messageOf } from "../../errors.ts";
import { defineGrader, expectedText, type Grade, type Grading, passIf } from "./grader.ts";
import { about, gradeText, targetOptions } from "./target.ts";
import { withinSeconds } from "./time-limit.ts";

const POSIX_CLASS = /(?<!\\)\[:(alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\]/;

/** Takes a leading `(?i)`, which most other dialects have. */
function compile(source: string, flags: string): RegExp {
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  // Without `u`, JavaScript reads `\p{L}` as the letter p and some braces.
  const unicode = /\\p\{/i.test(source) && !flags.includes("v") ? "u" : "";
  if (/(?<!\\)(\\\\)*\\[AZz]/.test(source)) throw new Error("\\A, \\Z and \\z are written ^ and $");
  if (POSIX_CLASS.test(source)) throw new Error("there are no classes such as [:alpha:]");
  return new RegExp(source.slice(prefix.length), [...new Set(`g${flags}${inline}${unicode}`)].join(""));
}

/** Each has had its full second. With less from then on, a suite that shares one is refused in seconds. */
const runaways = new Set<string>();

function withPattern<T>(source: string, flags: string, work: (pattern: RegExp) => T): T {
  try {
    const seconds = runaways.has(source) ? 0.1 : 1;
    return withinSeconds(seconds, `The pattern /${source}/ needs simplifying`, () => work(compile(source, flags)));
  } catch (error) {
    runaways.add(source);
    throw error;
  }
}

/** The items with a spelling that the pattern is found in. */
export const thoseMatching = <T>(source: string, items: readonly T[], spellings: (item: T) => string[]): T[] =>
  withPattern(source, "", (pattern) =>
    items.filter((item) => spellings(item).some((text) => text.search(pattern) >= 0)),
  );

function checkSyntax(source: string, flags: string, issues: z.RefinementCtx, path: string[] = []): void {
  try {
    compile(source, flags);
  } catch (error) {
    issues.addIssue({ code: "custom", path, message: `${messageOf(error)}. Use JavaScript's syntax.` });
  }
}

export const pattern = z.string().superRefine((source, issues) => checkSyntax(source, "", issues));

const VIEWS = {
  messages: ({ trace }: Grading): string =>
    trace.steps.flatMap((step) => (step.kind === "agent" ? step.text : [])).join("\n"),
  transcript: ({ trace }: Grading): string =>
    trace.steps
      .flatMap((step) =>
        step.kind === "call"
          ? [...inputSpellings(step).slice(-1), JSON.stringify(step.output)]
          : JSON.stringify(step.text),
      )
      .join("\n"),
  "new files": ({ files, task }: Grading): string =>
    [...files.keys()]
      .filter((path) => !task.files.has(path))
      .sort()
      .join("\n"),
};

const schema = z
  .object({
    regex: expectedText.describe("A JavaScript pattern that the answer matches."),
    flags: z.string().default("").describe("The pattern's flags, such as `i`."),
    count: z.int().nonnegative().optional().describe("The exact number of matches."),
    over: z
      .enum(["messages", "transcript", "new files"])
      .optional()
      .describe(
        "Match all the agent's messages, the steps as lines of JSON, or the new files' paths, in place of the answer.",
      ),
    ...targetOptions,
  })
  .superRefine((spec, issues) => checkSyntax(spec.regex, spec.flags, issues, ["regex"]));

function test(spec: z.output<typeof schema>, text: string): Grade {
  const found = withPattern(spec.regex, spec.flags, (pattern) => text.match(pattern)?.length ?? 0);
  return spec.count === undefined ? passIf(found > 0) : passIf(found === spec.count, `Matches: ${found}.`);
}

export const regex = defineGrader({
  kind: "regex",
  schema,
  label: (spec) =>
    about(
      { in: spec.in ?? spec.over },
      `matches /${spec.regex}/${spec.flags}${spec.count === undefined ? "" : ` ×${spec.count}`}`,
    ),
  grade: (specs, grading) =>
    gradeText(test, (trace, { over }) => (over ? VIEWS[over](grading) : trace.answer))(specs, grading),
});
