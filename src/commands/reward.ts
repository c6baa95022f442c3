import { rewardLines } from "../research/entropy/training/filter.ts";
import { openReward, type RewardOptions } from "../research/entropy/training/open.ts";
import { EXIT } from "./session.ts";

export async function reward(options: RewardOptions): Promise<number> {
  const { reward, close } = await openReward(options);
  let status: number = EXIT.pass;
  try {
    for await (const line of rewardLines(process.stdin.setEncoding("utf8"), reward)) {
      if (line.reward === null) status = EXIT.inconclusive;
      console.log(JSON.stringify(line));
    }
  } finally {
    // A trainer that keeps the pipe open must still see a refusal end the process.
    process.stdin.destroy();
    close();
  }
  return status;
}
