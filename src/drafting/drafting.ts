import type { TaskFinding } from "../episodes/episode.ts";
import { blameSandbox } from "../episodes/missing-programs.ts";
import { type EpisodeRunner, PRIORITY } from "../episodes/runner.ts";
import { MissingKeyError, messageOf, Unmeasured } from "../errors.ts";
import { measure } from "../gate/measure.ts";
import type { UsageComparison } from "../gate/usage.ts";
import type { Behaviour } from "../report/behaviour.ts";
import { judgeDrafts } from "./behaviour.ts";
import { type ChangeToDraftFor, type DraftPlan, planDrafts } from "./plan.ts";
import { runPromise } from "./promises.ts";
import { NoUsableReply } from "./request.ts";
import type { DraftSubject } from "./subjects.ts";
import { type DraftingContext, draftSubject, type SubjectDrafts, withRoutingFromText } from "./tryout.ts";
import { writeDrafts } from "./write.ts";

export interface DraftResults {
  /** Absent where drafting is off, or no text changed. */
  behaviour?: Behaviour;
  /** Tasks that lost a rule which head still states, with only those checks confirmed. */
  regressions: TaskFinding[];
  /** Tokens and calls a task, on each side. These trials confirm no rise. */
  usage?: UsageComparison;
}

/**
 * Has the model write tasks for a change, runs them, and says what the agent now does differently. It comes after the
 * library's own tasks and spends what they leave. Whatever goes wrong here leaves a file untested, and no more.
 */
export async function testWithDrafts(
  runner: EpisodeRunner,
  change: ChangeToDraftFor & { firstFreshTrial: number },
): Promise<DraftResults> {
  const plan = planDrafts(change);
  if (plan.targets.length === 0) return { regressions: [] };
  const context = forgiving(runner, change);
  const drafted = await withRoutingFromText(context, await draftTasks(context, plan));
  const kept = drafted.flatMap((one) => one.kept);
  const guards = kept.filter(({ subject }) => subject.side === "base");
  const [{ findings, interruption }, promises] = await Promise.all([
    measure({
      tasks: guards.map(({ task }) => task),
      run: (task, side, trial) => context.run({ task, variant: change[side], trial }),
      firstFreshTrial: change.firstFreshTrial,
      isTargeted: () => true,
      lossesOnly: true,
    }),
    Promise.all(
      kept
        .filter((one) => !guards.includes(one))
        .map(async (one) => [one.task, await runPromise(context, one)] as const),
    ),
  ]);
  return judgeDrafts(context, {
    targets: plan.targets,
    interruption,
    drafted,
    findings: findings.map((finding) => blameSandbox(finding, context.base.library)),
    promises: new Map(promises),
  });
}

/** With no key, as on a pull request from a fork, the change goes on untested. A key that is refused is still an error. */
function forgiving(runner: EpisodeRunner, { base, head }: ChangeToDraftFor): DraftingContext {
  function halt(error: unknown): Unmeasured {
    if (error instanceof MissingKeyError) return new Unmeasured(error.message, "halted");
    throw error;
  }
  return {
    base,
    head,
    run: (request) =>
      runner
        .run({ ...request, priority: PRIORITY.retry })
        .catch((error: unknown) => ({ failure: halt(error).message, persistence: "halted" })),
    models: (trial) => {
      const model = runner.model({ trial });
      return {
        ...model,
        complete: (request) => model.complete(request).catch((error: unknown) => Promise.reject(halt(error))),
      };
    },
  };
}

/** The first request goes alone, so that a model which cannot draft is not asked about every file. */
async function draftTasks(context: DraftingContext, { room }: DraftPlan): Promise<SubjectDrafts[]> {
  const failed = (subject: DraftSubject, error: unknown): SubjectDrafts => {
    if (!(error instanceof Unmeasured)) throw error;
    return {
      subject,
      kept: [],
      rejections: [],
      untestable: [],
      failure: messageOf(error),
      interruption: error.persistence === "lasting" ? undefined : error.message,
    };
  };
  const [first] = room.keys();
  const refusal = first && (await writeDrafts(context.models, first).catch((error: unknown) => error));
  return Promise.all(
    [...room].map(([subject, tasks]) =>
      refusal instanceof NoUsableReply
        ? failed(subject, refusal)
        : draftSubject(context, subject, tasks).catch((error: unknown) => failed(subject, error)),
    ),
  );
}
