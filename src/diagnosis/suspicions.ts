import type { Probe, Trace } from "../agents/agent.ts";
import { labelFailure } from "../agents/failure-labels.ts";
import { mean, unique } from "../lists.ts";
import { clipped, listed } from "../words.ts";
import type { DiagnosisContext, TaskChange } from "./experiment.ts";

/** A mechanism that the traces point to, with the probes that would show it. */
export interface SuspectedMechanism {
  mechanism: "trigger" | "grounding" | "verification";
  observation: string;
  /** What the probe does, to finish the sentence "It passes 3 of 3 times when …". */
  remedy: string;
  /** In the order in which they are tried. A turn is cheapest, since the episode before it replays from the tape. */
  probes: Probe[];
}

/** What more than half of the lists hold. */
function usual(lists: readonly string[][]): string[] {
  return unique(lists.flat()).filter((item) => 2 * lists.filter((list) => list.includes(item)).length > lists.length);
}

const without = (items: readonly string[], others: readonly string[]): string[] =>
  items.filter((item) => !others.includes(item));

const bothForms = (request: string): Probe[] => [
  { form: "turn", text: `${request}, and answer again.` },
  { form: "prompt", text: `${request}.` },
];

/** The skills that each side usually loads, by their names on head. */
export function usualLoads({ changes }: DiagnosisContext, { telling }: TaskChange): { base: string[]; head: string[] } {
  const nameOnHead = (name: string): string => changes.find(({ base }) => base?.name === name)?.head?.name ?? name;
  return {
    base: usual(telling.map(({ base }) => base.loaded.map(nameOnHead))),
    head: usual(telling.map(({ head }) => head.loaded)),
  };
}

export function suspectTrigger(context: DiagnosisContext, subject: TaskChange): SuspectedMechanism | undefined {
  const { base, head } = usualLoads(context, subject);
  const { skill } = subject.finding.task;
  const lost = without(base, head);
  // Loading the task's own skill is no wrong turn, and against no skills any load would be a difference.
  const extra = skill || context.base.library.skills.length > 0 ? without(head, [...base, skill ?? ""]) : [];
  if (lost.length + extra.length === 0) return undefined;
  const requests = [
    ...lost.map((name) => `Load the skill "${name}" first.`),
    ...extra.map((name) => `Do not load the skill "${name}".`),
  ];
  return {
    mechanism: "trigger",
    observation: [
      lost.length > 0 && `The agent no longer loads ${listed(lost)}.`,
      extra.length > 0 && `The agent now loads ${listed(extra)}.`,
    ]
      .filter(Boolean)
      .join(" "),
    remedy: "told to load what it did before",
    probes: [{ form: "prompt", text: requests.join(" ") }],
  };
}

/** The file, if any, that the episode asked for in vain. */
function missingFile(trace: Trace): string[] {
  const { pattern, call } = labelFailure(trace);
  const path = call?.input.path ?? call?.input.file_path ?? call?.input.filePath;
  return pattern === "no such file" && typeof path === "string" ? [clipped(path, 200)] : [];
}

const asCode = (paths: readonly string[]): string => paths.map((path) => `\`${path}\``).join(" and ");

export function suspectGrounding({ telling }: TaskChange): SuspectedMechanism | undefined {
  const base = usual(telling.map((pair) => pair.base.sources));
  const head = usual(telling.map((pair) => pair.head.sources));
  if (base.length === 0 || without(base, head).length + without(head, base).length === 0) return undefined;
  const missing = usual(telling.map((pair) => missingFile(pair.head)));
  const probes = bothForms(`Use ${base.join(" and ")} as your source`);
  // A small model goes back to the skill unless it is told what to replace. Only inputs and missing files are
  // named, since keeping the agent from a skill's own files would hide a fault of method.
  const wrong = without([...head, ...missing], base);
  if (wrong.length > 0) {
    const [files, paths] = base.length > 1 ? ["files", "paths"] : ["file", "path"];
    const text = `Read the ${files} again, with the ${paths} ${asCode(base)} in place of ${asCode(wrong)}. Then answer.`;
    probes.push({ form: "turn", text });
  }
  const search = missing.length > 0 ? ` It looks for ${listed(missing)}, which does not exist.` : "";
  return {
    mechanism: "grounding",
    observation: `The agent now reads ${listed(head) || "no input file"} in place of ${listed(base)}.${search}`,
    remedy: "told to read the old sources",
    probes,
  };
}

/** Checking shows as tool calls beyond reading the sources, or as talk of it. The probe has the last word. */
function effortOn({ steps, sources, loaded }: Trace): number {
  const calls = steps.filter((step) => step.kind === "call").length - loaded.length;
  const talks = steps.some((step) => step.kind === "agent" && /\b(verif|check|confirm)/i.test(step.text));
  return Math.max(0, calls - sources.length) + Number(talks);
}

export function suspectVerification({ telling }: TaskChange): SuspectedMechanism | undefined {
  if (mean(telling.map(({ base, head }) => effortOn(base) - effortOn(head))) <= 0.5) return undefined;
  return {
    mechanism: "verification",
    observation: "The agent no longer checks its result.",
    remedy: "told to check",
    probes: bothForms("Check your result by working it out a second time"),
  };
}
