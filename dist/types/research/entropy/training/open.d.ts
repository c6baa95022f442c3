import type { Environment } from "../../../models/providers/provider.ts";
import { type Rewarder } from "./reward.ts";
export interface RewardOptions {
    /** The path of an export's `rubric.json`. */
    rubric: string;
    /** Gives keys and endpoints. By default, the process's own. */
    env?: Environment;
    /** The most tokens to pay the judge and the embeddings for. By default, as in a config. */
    tokens?: number;
}
/** The reward for one export. Calls go on a tape beside the rubric, so a name or an answer is paid for once. */
export declare function openReward(options: RewardOptions): Promise<{
    reward: Rewarder;
    close(): void;
}>;
