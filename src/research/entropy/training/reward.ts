import type { Trace } from "../../../agents/agent.ts";
import { InputError } from "../../../errors.ts";
import { scoreOf } from "../../../gate/total-test.ts";
import { NO_SKILLS } from "../../../library/library.ts";
import { mean } from "../../../lists.ts";
import type { Model } from "../../../models/model.ts";
import type { Grading } from "../../../tasks/graders/grader.ts";
import { gradeChecks } from "../../../tasks/graders/index.ts";
import type { Check } from "../../../tasks/task.ts";
import { entropyTable, shareAtMost, taskEntropy } from "../../switches/formulas.ts";
import { parseCompletion } from "./format.ts";
import { type Embed, nameMatcher } from "./names.ts";
import type { Rubric } from "./rubric.ts";

const WEIGHTS = { answer: 0.7, entropy: 0.3 };

export interface RewardTerms {
  /** How right the answers are, from 0 to 1. */
  answer: number;
  /** The task entropy of the skills that the model named. Absent where they match no sequence of skills. */
  predicted?: number;
  gold: number;
  /** The task entropies of the training set. */
  distribution: readonly number[];
}

const entropyTerm = ({ predicted, gold, distribution }: Omit<RewardTerms, "answer">): number =>
  predicted === undefined ? 0 : 1 - Math.abs(shareAtMost(distribution, predicted) - shareAtMost(distribution, gold));

const weighted = (answer: number, entropy: number): number => WEIGHTS.answer * answer + WEIGHTS.entropy * entropy;

/** The paper's reward: 0.7 × answer + 0.3 × (1 − |F(predicted) − F(gold)|). */
export const skillEntropyReward = (terms: RewardTerms): number => weighted(terms.answer, entropyTerm(terms));

export interface Reward {
  reward: number;
  answerReward: number;
  entropyReward: number;
  /** The skill that each step's name stands for. */
  matched: (string | null)[];
}

/** Rejects, and gives no score, when the judge or the embeddings cannot be had. */
export type Rewarder = (sample: { chain: string; completion: string }) => Promise<Reward>;

export function rewarderFor(rubric: Rubric, { judge, embed }: { judge: Model; embed?: Embed }): Rewarder {
  const chains = new Map(rubric.chains.map((chain) => [chain.id, chain]));
  const distribution = rubric.chains.map(({ entropy }) => entropy);
  const entropyOf = entropyTable(rubric.pairs);
  const match = nameMatcher(rubric.skills, embed);
  return async ({ chain: id, completion }) => {
    const chain = chains.get(id);
    if (!chain) throw new InputError(`The rubric has no chain "${id}". Use the one that was exported with this data.`);
    const said = parseCompletion(completion);
    const scores = chain.tasks.map((task, step) =>
      gradeAnswer(rubric.tasks[task] as RubricTask, said[step]?.answer, judge),
    );
    // Further names would let a model pad its mean towards any value, and each could cost an embedding.
    const names = said.slice(0, chain.tasks.length).map(({ skill }) => match(skill));
    const [answers, skills] = await Promise.all([Promise.all(scores), Promise.all(names)]);
    const namesEachStep = said.length === chain.tasks.length;
    const predicted =
      namesEachStep && skills.every((skill) => skill !== undefined) ? taskEntropy(skills, entropyOf) : undefined;
    const answerReward = mean(answers);
    const entropyReward = entropyTerm({ predicted, gold: chain.entropy, distribution });
    return {
      reward: weighted(answerReward, entropyReward),
      answerReward,
      entropyReward,
      matched: skills.map((skill) => skill ?? null),
    };
  };
}

type RubricTask = Rubric["tasks"][number];

async function gradeAnswer(
  { prompt, checks: own }: RubricTask,
  answer: string | undefined,
  judge: Model,
): Promise<number> {
  if (!answer) return 0;
  const checks = own.map((check): Check => ({ ...check, label: check.kind, aboutLoading: false }));
  const steps: Trace["steps"] = [
    { kind: "user", text: prompt },
    { kind: "agent", text: answer },
  ];
  const files: Grading["files"] = new Map();
  // The rubric's schema admits only checks that use no more than this.
  const grading = { task: { checks, files }, trace: { steps, answer }, files, library: NO_SKILLS, judge };
  const grades = await gradeChecks(checks, grading as unknown as Grading);
  return scoreOf({ scores: grades.map(({ score }) => score), fingerprint: "" }, checks);
}
