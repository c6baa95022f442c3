import type { Config } from "../config/schema.ts";
import type { Variant } from "../episodes/variant.ts";
import type { ChangedFile } from "../library/changed-files.ts";
import type { ComponentChange } from "../library/changes.ts";
import { sum } from "../lists.ts";
import { estimateTokens } from "../models/model.ts";
import { describeSubject } from "./request.ts";
import { type DraftSubject, type DraftTarget, targetsOf } from "./subjects.ts";

/** For an edit of a few files. A wider change gets one for each file, or three for each component. */
const USUAL_TASKS = 8;
const MOST_PER_SUBJECT = { base: 5, head: 3 };
/** The share of the budget's tokens that the tasks are planned to fit. The rest is for causes. */
const SHARE_OF_BUDGET = 0.75;
const USUAL = { calls: 3, growthTokens: 1500, draftTokens: 3000 };

/** With the trial that chooses the task. A promise is repeated on both sides, and a keep task only where head fails. */
const EPISODES = { base: 5, head: 8 };

/** What drafting needs of a comparison. */
export interface ChangeToDraftFor {
  base: Variant;
  head: Variant;
  changes: readonly ComponentChange[];
  files: readonly ChangedFile[];
  config: Pick<Config, "draftTasks" | "budget">;
}

export interface DraftPlan {
  targets: DraftTarget[];
  /** How many tasks each subject may have. One that is absent has no room. */
  room: Map<DraftSubject, number>;
}

/** A routing task ends with its first call. */
const callsPerEpisode = ({ part }: DraftSubject): number => (part === "text" ? USUAL.calls : 1);

function tokensPerTask(subject: DraftSubject): number {
  const context = estimateTokens(describeSubject(subject)) + USUAL.growthTokens;
  return EPISODES[subject.side] * callsPerEpisode(subject) * context;
}

/** Deals out the tasks: first one for each changed file, then one for each other subject, and so on. */
export function planDrafts({ base, head, changes, files, config }: ChangeToDraftFor): DraftPlan {
  const room = new Map<DraftSubject, number>();
  if (!config.draftTasks) return { targets: [], room };
  const targets = targetsOf({ base: base.library, head: head.library }, changes, files);
  const wanted = targets.filter(({ subjects }) => subjects.length > 0);
  const subjects = [0, 1].flatMap((place) => wanted.flatMap((target) => target.subjects[place] ?? []));
  const turns = Array.from({ length: MOST_PER_SUBJECT.base }, (_, round) =>
    subjects.filter(({ side }) => round < MOST_PER_SUBJECT[side]),
  ).flat();
  const components = new Set(subjects.map(({ component }) => component.name)).size;
  let tasks = Math.min(config.draftTasks, Math.max(USUAL_TASKS, wanted.length, 3 * components));
  let tokens = SHARE_OF_BUDGET * config.budget.tokens;
  for (const subject of turns) {
    if (tasks-- <= 0) break;
    tokens -= tokensPerTask(subject);
    if (tokens < 0) break;
    room.set(subject, (room.get(subject) ?? 0) + 1);
  }
  return { targets, room };
}

/** The most tasks that would be written, and what they usually cost on an empty tape. Makes no call. */
export function plannedDrafts(change: ChangeToDraftFor): Record<"tasks" | "episodes" | "calls" | "tokens", number> {
  const room = [...planDrafts(change).room];
  const total = (perTask: (subject: DraftSubject) => number): number =>
    sum(room.map(([subject, tasks]) => tasks * perTask(subject)));
  const drafting = sum(room.map(([subject]) => estimateTokens(describeSubject(subject)) + USUAL.draftTokens));
  return {
    tasks: total(() => 1),
    episodes: total(({ side }) => EPISODES[side]),
    calls: room.length + total((subject) => EPISODES[subject.side] * callsPerEpisode(subject)),
    tokens: drafting + total(tokensPerTask),
  };
}
