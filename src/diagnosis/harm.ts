import type { Variant } from "../episodes/variant.ts";
import type { Side } from "../gate/series.ts";
import { type DiagnosisContext, resembles, type Subject, type Tally } from "./experiment.ts";

/** Something confirmed that a revert may undo: one task's change, or a drop spread over many. */
export interface Harm {
  tasks: string[];
  /** The skills that its episodes load. */
  loaded: ReadonlySet<string>;
  /** Runs its tasks under `variant` until their results look like one side's. */
  under(variant: Variant, leastTrials?: number): Promise<Tally & { side: Side }>;
}

export const harmOf = (context: DiagnosisContext, subject: Subject): Harm => ({
  tasks: [subject.finding.task.id],
  loaded: new Set(subject.telling.flatMap(({ base, head }) => [...base.loaded, ...head.loaded])),
  under: (variant, leastTrials) => resembles(context, subject, variant, leastTrials),
});
