import { posix } from "node:path";
import * as z from "zod";
import { digest } from "../digest.ts";
import { textFile } from "../files.ts";
import { sortBy, sum } from "../lists.ts";
import { leavesRepository } from "../paths.ts";
import type { Behaviour, WrittenCheck, WrittenTask } from "../report/behaviour.ts";
import { onlyAboutLoading } from "../tasks/formats/format.ts";
import type { Grader } from "../tasks/graders/grader.ts";
import { checkOf, GRADERS } from "../tasks/graders/index.ts";
import { jsonIn } from "../tasks/graders/json.ts";
import { escapePattern } from "../tasks/graders/text.ts";
import type { Task } from "../tasks/task.ts";
import { clipped } from "../words.ts";
import { INSTRUCTIONS, REDRAFT, SUBMIT_TASKS, writtenCheck, writtenGap, writtenTask } from "./prompts.ts";
import { ask, describeSubject, type ModelForTrial } from "./request.ts";
import { quoteFinder, type StatedRule } from "./rules.ts";
import type { DraftSubject, Passage } from "./subjects.ts";

const MOST = { tasks: 30, checks: 3, files: 8, characters: 20_000, statement: 400, quote: 600 };

export interface DraftCheck extends WrittenCheck {
  /** Those that its quotation spans. */
  rules: StatedRule[];
}

/** A task as the model wrote it, with only the checks whose quotations were found. */
export interface DraftedTask extends Omit<WrittenTask, "checks" | "needsSkill"> {
  subject: DraftSubject;
  checks: DraftCheck[];
}

export interface RejectedDraft {
  prompt: string;
  /** Ends the sentence "It could not be used, since …". */
  reason: string;
}

export interface DrafterReply {
  drafts: DraftedTask[];
  rejections: RejectedDraft[];
  untestable: Behaviour["untestable"];
}

/** One bad entry costs only itself. Some models send a list as a string of JSON. */
const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .preprocess((value) => (typeof value === "string" ? jsonIn(value)[0] : value), z.array(z.unknown()))
    .transform((values) => values.slice(0, MOST.tasks).flatMap((value) => item.safeParse(value).data ?? []));

const replySchema = z.object({
  tasks: listOf(writtenTask.extend({ checks: listOf(writtenCheck) })),
  untestable: listOf(writtenGap).catch([]),
});

type ReplyTask = z.output<typeof writtenTask>;
type ReplyCheck = z.output<typeof writtenCheck>;

/** Asks the model for tasks. `rejected` are earlier ones that it should learn from. */
export async function writeDrafts(
  models: ModelForTrial,
  subject: DraftSubject,
  rejected: readonly RejectedDraft[] = [],
): Promise<DrafterReply> {
  const lessons = rejected.map(({ prompt, reason }) => `- ${JSON.stringify(clipped(prompt, 300))}: ${reason}`);
  const text = [describeSubject(subject), ...(lessons.length > 0 ? [[REDRAFT, ...lessons].join("\n")] : [])].join(
    "\n\n",
  );
  const system = INSTRUCTIONS[kindOf(subject)];
  return readReply(subject, await ask(models, { system, text, tool: SUBMIT_TASKS, schema: replySchema }));
}

const kindOf = ({ part, side }: DraftSubject): WrittenTask["kind"] =>
  part === "description" ? "routing" : side === "base" ? "keep" : "promise";

function readReply(subject: DraftSubject, reply: z.output<typeof replySchema>): DrafterReply {
  const passages = [subject.passage, ...subject.others];
  const finders = passages.map(({ rules }) => quoteFinder(rules));
  const isMarked = (rule: StatedRule): boolean => subject.marked.has(rule);
  function locate(quote: string): StatedRule[] | undefined {
    const places = finders.flatMap((find) => find(clipped(quote, MOST.quote).replace(/\S*…$/, "")));
    return places.find((rules) => rules.some(isMarked)) ?? places[0];
  }

  const rejections: RejectedDraft[] = [];
  const drafts = reply.tasks.flatMap((task) => {
    const quoted = task.checks.flatMap((check) => {
      const rules = locate(check.quote);
      return rules ? { check, rules } : [];
    });
    const fault = quoted.length === 0 ? "no check quotes the text exactly" : faultIn(task);
    if (fault) rejections.push({ prompt: task.prompt, reason: fault });
    // A promise is a new line. What the old ones ask is for tasks that were written without sight of head.
    const checks = quoted
      .filter(({ rules }) => subject.side === "base" || rules.some(isMarked))
      .slice(0, subject.part === "text" ? MOST.checks : 1)
      .map(({ check, rules }) => draftCheck(check, rules, { prompt: task.prompt, passages }));
    return fault || checks.length === 0 ? [] : draftOf(subject, task, checks);
  });
  const untestable = reply.untestable.flatMap(({ quote, reason }) => {
    const rule = locate(quote)?.find(isMarked);
    const short = clipped(reason.replace(/\.$/, ""), 120);
    return rule ? { file: rule.file, line: rule.line, rule: clipped(quote, MOST.quote), reason: short } : [];
  });
  // Routing tasks for the neighbours quote nothing that is marked, and matter as much.
  const misses = ({ checks }: DraftedTask): boolean =>
    subject.part === "text" && !checks.some(({ rules }) => rules.some(isMarked));
  return { drafts: sortBy(drafts, (draft) => Number(misses(draft))), rejections, untestable };
}

function faultIn({ prompt, files = [] }: ReplyTask): string | undefined {
  const size = prompt.length + sum(files.map(({ content }) => content.length));
  if (size > MOST.characters || files.length > MOST.files) return "it is too large";
  const paths = files.map(({ path }) => posix.normalize(path));
  const isPlain = (path: string, index: number): boolean =>
    /^[\p{L}\p{N}_.@+ /-]{0,120}[\p{L}\p{N}]$/u.test(path) &&
    !leavesRepository(path) &&
    !paths.some((other, place) => place !== index && `${other}/`.startsWith(`${path}/`));
  return paths.every(isPlain) ? undefined : "its files need plain relative paths, each its own";
}

function draftCheck(check: ReplyCheck, rules: StatedRule[], task: { prompt: string; passages: Passage[] }): DraftCheck {
  const { file, line } = rules[0] as StatedRule;
  const common = { quote: clipped(check.quote, MOST.quote), file, line, rules };
  const negated = check.absent || undefined;
  const { skill, newName } = task.passages.find((passage) => passage.rules.includes(rules[0] as StatedRule)) ?? {};
  if (skill !== undefined) {
    const statement = `${negated ? "Does not load" : "Loads"} ${skill} for "${clipped(task.prompt, 70)}"`;
    return {
      ...common,
      statement,
      expect: { loads: newName ? [skill, newName].map(escapeGlob) : escapeGlob(skill) },
      negated,
    };
  }
  const statement = clipped(check.statement, MOST.statement);
  // Text that the rules do not fix could differ between two right answers, and so give a false block.
  const isFixed = (text?: string): text is string =>
    text !== undefined && task.passages.some(({ lines }) => lines.some((source) => source.includes(text)));
  const exact = isFixed(check.command)
    ? { tool: "bash", input: escapePattern(JSON.stringify(check.command).slice(1, -1)) }
    : isFixed(check.text) && { contains: check.text, ...(check.in && { in: check.in }) };
  return exact && graderFor(exact).schema.safeParse(exact).success
    ? { ...common, statement, expect: exact, negated }
    : { ...common, statement, expect: { judge: statement } };
}

/** Asks whether `source`'s prompt loads the skill whose description is the subject. */
export function routingDraft(subject: DraftSubject, source: DraftedTask): DraftedTask {
  const { passage } = subject;
  const rules = passage.rules.slice(0, 1);
  const check = { statement: "", quote: rules[0]?.text ?? "" };
  const checks = [draftCheck(check, rules, { prompt: source.prompt, passages: [passage] })];
  return draftOf(subject, source, checks);
}

const escapeGlob = (name: string): string => name.replace(/[*?[\]{}()!]/g, "\\$&");

function draftOf(subject: DraftSubject, { prompt, files = [] }: ReplyTask, checks: DraftCheck[]): DraftedTask {
  const { name, kind } = subject.component;
  const inputs = files.map(({ path, content }) => ({ path: posix.normalize(path), content }));
  return {
    id: `model-written/${name}/${digest(subject.side, subject.part, subject.passage.path, prompt, inputs).slice(0, 6)}`,
    kind: kindOf(subject),
    skill: kind === "instruction file" ? undefined : name,
    start: subject.start,
    prompt,
    files: inputs,
    checks,
    subject,
  };
}

const graderFor = (expect: object): Grader => GRADERS.find(({ kind }) => kind in expect) as Grader;

export function taskOf({ id, skill, start, prompt, files, checks: written }: DraftedTask): Task {
  const [{ file, line }] = written as [DraftCheck];
  const checks = written.map(({ expect, negated, statement }) => {
    const grader = graderFor(expect);
    return checkOf(grader, grader.schema.parse(expect), { negated, label: statement });
  });
  const inputs = new Map(files.map(({ path, content }) => [path, textFile(content)]));
  const source = { file, line };
  // A stock reply would tell the agent to go on where a rule says to ask and wait.
  const task = { id, skill, start, prompt, files: inputs, checks, critical: false, source, reply: false as const };
  return { ...task, ...onlyAboutLoading(checks) };
}
