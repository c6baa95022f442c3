import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { configSchema } from "../../../config/schema.ts";
import { PRIORITY } from "../../../episodes/runner.ts";
import { InputError, messageOf } from "../../../errors.ts";
import { textOf } from "../../../files.ts";
import { documentOf } from "../../../input/document.ts";
import { Budget } from "../../../models/budget.ts";
import { Gateway } from "../../../models/gateway.ts";
import { embedder } from "../../../models/providers/embeddings.ts";
import type { Environment } from "../../../models/providers/provider.ts";
import { Tape } from "../../../models/tape.ts";
import { prepareStateFolder, STATE_FOLDER } from "../../../state.ts";
import { type Rewarder, rewarderFor } from "./reward.ts";
import { type Rubric, rubricSchema } from "./rubric.ts";

export interface RewardOptions {
  /** The path of an export's `rubric.json`. */
  rubric: string;
  /** Gives keys and endpoints. By default, the process's own. */
  env?: Environment;
  /** The most tokens to pay the judge and the embeddings for. By default, as in a config. */
  tokens?: number;
}

/** The reward for one export. Calls go on a tape beside the rubric, so a name or an answer is paid for once. */
export async function openReward(options: RewardOptions): Promise<{ reward: Rewarder; close(): void }> {
  const rubric = await readRubric(options.rubric);
  const config = configSchema.parse({ model: rubric.judge, budget: { tokens: options.tokens } });
  const stateFolder = join(dirname(options.rubric), STATE_FOLDER);
  prepareStateFolder(stateFolder);
  const tape = new Tape({ folder: join(stateFolder, "tape") });
  const gateway = new Gateway(config, options.env ?? process.env, tape);
  const caller = { trial: 0, budget: new Budget(config.budget, "--tokens"), priority: PRIORITY.first };
  const embed = rubric.embeddings ? embedder(gateway, rubric.embeddings, caller) : undefined;
  return {
    reward: rewarderFor(rubric, { judge: gateway.model(rubric.judge, caller), embed }),
    close() {
      gateway.close();
      tape.close();
    },
  };
}

/** With the plain parser, since a large library's pairs run to many megabytes. */
async function readRubric(path: string): Promise<Rubric> {
  const value: unknown = await readFile(path)
    .then((bytes) => JSON.parse(textOf({ bytes, executable: false })))
    .catch((error: unknown) => {
      const advice = `Give the rubric.json that "regression-tax entropy --export" wrote.`;
      throw new InputError(`${path} cannot be read as JSON (${messageOf(error)}). ${advice}`);
    });
  return documentOf(path, { value, lineOf: () => 1 }).parse(rubricSchema, value);
}
