import type { Episode, GradedEpisode } from "../episodes/episode.ts";
import type { Variant } from "../episodes/variant.ts";
import { Unmeasured } from "../errors.ts";
import { isScored, type Side } from "../gate/series.ts";
import { NO_SKILLS } from "../library/library.ts";
import { range } from "../lists.ts";
import type { Behaviour } from "../report/behaviour.ts";
import { wordsOf } from "../search.ts";
import type { Task } from "../tasks/task.ts";
import { listed } from "../words.ts";
import type { ModelForTrial } from "./request.ts";
import { isProse, type StatedRule } from "./rules.ts";
import type { DraftSubject } from "./subjects.ts";
import { type DraftedTask, type RejectedDraft, routingDraft, taskOf, writeDrafts } from "./write.ts";

/** A few slips must not cost a task, nor must a judge that gives no grade. The gate takes none of these trials as evidence. */
const MOST = { failures: 4, trials: 7 };

export interface DraftingContext extends Record<Side, Variant> {
  run(request: { task: Task; variant: Variant; trial: number }): Promise<Episode>;
  models: ModelForTrial;
}

/** A draft that was tried and kept. */
export interface KeptDraft extends DraftedTask {
  task: Task;
  needsSkill: boolean;
}

export interface SubjectDrafts {
  subject: DraftSubject;
  kept: KeptDraft[];
  rejections: RejectedDraft[];
  untestable: Behaviour["untestable"];
  /** Why the model wrote nothing. */
  failure?: string;
  /** The outage or limit that cut the work short. */
  interruption?: string;
}

type Tried = { kept?: KeptDraft; rejection?: RejectedDraft; interruption?: string };

const NEEDS_NO_SKILL = "the agent passes its checks without these instructions";

export const passes = ({ scores }: GradedEpisode, check: number): boolean => scores[check] === 1;

/** Why an episode says nothing about `rules` in the file at `path`, if so. Agents search a long file, and read only a part. */
export function missOf({ trace }: GradedEpisode, path: string, rules: readonly StatedRule[]): string | undefined {
  if (trace.takenIn?.includes(path)) return undefined;
  const refusal = trace.refused?.find((refused) => refused.path === path);
  if (!refusal) return "the agent never read or ran the file";
  const seen = wordsOf(trace.steps.map((step) => (step.kind === "call" ? step.output : "")).join("\n")).join(" ");
  const wasSeen = ({ text }: StatedRule): boolean => seen.includes(wordsOf(text).join(" "));
  return isProse(path) && rules.length > 0 && rules.every(wasSeen) ? undefined : `the file ${refusal.reason}`;
}

/** Why an episode says nothing about the rules that a task quotes, if so. */
export const missOfTask = (
  { subject: { part, passage }, checks }: DraftedTask,
  episode: GradedEpisode,
): string | undefined =>
  part === "text"
    ? missOf(
        episode,
        passage.path,
        checks.flatMap(({ rules }) => rules).filter(({ file }) => file === passage.path),
      )
    : undefined;

/** Why the agent had no fair chance at the task, if it had none. */
export function obstacleIn({ trace }: GradedEpisode): string | undefined {
  if (trace.ending !== "answered") return `the agent ran ${trace.ending}`;
  const lacking = [...trace.missingPrograms, ...(trace.missingModules ?? [])];
  return lacking.length > 0 ? `the sandbox lacks ${listed(lacking)}` : undefined;
}

function faultIn(draft: DraftedTask, episode: Episode): string | undefined {
  const { subject, checks } = draft;
  if (!isScored(episode)) return `it had no result (${episode.failure})`;
  const miss = missOfTask(draft, episode);
  if (miss || checks.some((_, check) => passes(episode, check))) return miss;
  // That head fails a promise is a finding.
  return obstacleIn(episode) ?? (subject.side === "base" ? "the agent fails its checks before the change" : undefined);
}

async function tryOut(context: DraftingContext, draft: DraftedTask): Promise<Tried> {
  const { side, part } = draft.subject;
  const [task, variant] = [taskOf(draft), context[side]];
  const rejected = (reason: string): Tried => ({ rejection: { prompt: draft.prompt, reason } });
  let episode = await context.run({ task, variant, trial: 0 });
  for (let trial = 1, failures = 0; trial < MOST.trials && faultIn(draft, episode) && !isHopeless(episode); trial++) {
    if (isScored(episode) && ++failures === MOST.failures) break;
    episode = await context.run({ task, variant, trial });
  }
  const fault = faultIn(draft, episode);
  if (!isScored(episode) && episode.persistence !== "lasting")
    return { ...rejected(fault ?? ""), interruption: episode.failure };
  if (fault || !isScored(episode)) return rejected(fault ?? "");

  const own = episode;
  const counted = range(draft.checks.length).filter((check) => side === "head" || passes(own, check));
  const checks = draft.checks.filter((_, check) => counted.includes(check));
  const kept = { ...draft, checks, task: checks.length < draft.checks.length ? taskOf({ ...draft, checks }) : task };
  if (part === "description") return { kept: { ...kept, needsSkill: true } };
  const bare = await context.run({ task, variant: { ...variant, library: NO_SKILLS }, trial: 0 });
  if (!isScored(bare) && bare.persistence === "halted")
    return { ...rejected(faultIn(draft, bare) ?? ""), interruption: bare.failure };
  // With no result it is not known to be easy, and the checks do follow from the text.
  if (!isScored(bare) || counted.some((check) => !passes(bare, check))) return { kept: { ...kept, needsSkill: true } };
  // A promise that needs no skill still tells the author that the line adds nothing.
  return { ...rejected(NEEDS_NO_SKILL), kept: side === "head" ? { ...kept, needsSkill: false } : undefined };
}

const isHopeless = (episode: Episode): boolean =>
  isScored(episode) ? obstacleIn(episode) !== undefined : episode.persistence !== "passing";

/** Drafts, tries, and drafts once more where tasks were of no use. Throws where the first request gets no answer. */
export async function draftSubject(
  context: DraftingContext,
  subject: DraftSubject,
  room: number,
): Promise<SubjectDrafts> {
  const first = await writeDrafts(context.models, subject);
  const seen = new Set<string>();
  const tryUpTo = (most: number, drafts: readonly DraftedTask[]): Promise<Tried[]> =>
    Promise.all(
      drafts.flatMap((draft) =>
        most > 0 && !seen.has(draft.id) && seen.add(draft.id) && most-- ? tryOut(context, draft) : [],
      ),
    );
  const tried = await tryUpTo(room, first.drafts);
  const faults = (): RejectedDraft[] => [...tried.flatMap(({ rejection }) => rejection ?? []), ...first.rejections];
  const lacking = room - tried.filter(({ kept }) => kept?.needsSkill).length;
  // Quotations of old lines in a promise are no fault worth a second request.
  if (
    lacking > 0 &&
    (tried.some(({ rejection }) => rejection) || (tried.length === 0 && first.rejections.length > 0))
  ) {
    const second = await writeDrafts(context.models, subject, faults()).catch((error: unknown) => {
      if (error instanceof Unmeasured) return undefined;
      throw error;
    });
    const spare = Math.min(lacking, Math.ceil(room / 2));
    tried.push(...(await tryUpTo(spare, [...(second?.drafts ?? []), ...first.drafts])));
  }
  const kept = [true, false].flatMap((needs) => tried.flatMap(({ kept }) => (kept?.needsSkill === needs ? kept : [])));
  return {
    subject,
    kept: kept.slice(0, room),
    rejections: faults(),
    untestable: first.untestable,
    interruption: tried.find((one) => one.interruption)?.interruption,
  };
}

/** Where the model wrote no request for a new description, one that it wrote for the skill's text should load the skill. */
export function withRoutingFromText(
  context: DraftingContext,
  drafted: readonly SubjectDrafts[],
): Promise<SubjectDrafts[]> {
  const all = drafted.flatMap(({ kept }) => kept);
  return Promise.all(
    drafted.map(async (one) => {
      const { subject, kept, rejections } = one;
      if (subject.part !== "description" || subject.side !== "head" || kept.length + rejections.length > 0) return one;
      const source = all.find((other) => other.subject.component === subject.component && other.needsSkill);
      const tried = source && (await tryOut(context, routingDraft(subject, source)));
      return tried?.kept ? { ...one, kept: [tried.kept] } : one;
    }),
  );
}
