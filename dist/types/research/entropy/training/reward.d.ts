import type { Model } from "../../../models/model.ts";
import { type Embed } from "./names.ts";
import type { Rubric } from "./rubric.ts";
export interface RewardTerms {
    /** How right the answers are, from 0 to 1. */
    answer: number;
    /** The task entropy of the skills that the model named. Absent where they match no sequence of skills. */
    predicted?: number;
    gold: number;
    /** The task entropies of the training set. */
    distribution: readonly number[];
}
/** The paper's reward: 0.7 × answer + 0.3 × (1 − |F(predicted) − F(gold)|). */
export declare const skillEntropyReward: (terms: RewardTerms) => number;
export interface Reward {
    reward: number;
    answerReward: number;
    entropyReward: number;
    /** The skill that each step's name stands for. */
    matched: (string | null)[];
}
/** Rejects, and gives no score, when the judge or the embeddings cannot be had. */
export type Rewarder = (sample: {
    chain: string;
    completion: string;
}) => Promise<Reward>;
export declare function rewarderFor(rubric: Rubric, { judge, embed }: {
    judge: Model;
    embed?: Embed;
}): Rewarder;
