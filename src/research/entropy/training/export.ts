import type { Config } from "../../../config/schema.ts";
import { listingFor } from "../../../episodes/variant.ts";
import { InputError } from "../../../errors.ts";
import { isBinary } from "../../../files.ts";
import { isScored, type UnmeasuredEpisode } from "../../../gate/series.ts";
import { range, sum, unique } from "../../../lists.ts";
import { counts, type Task } from "../../../tasks/task.ts";
import { counted } from "../../../words.ts";
import type { Level, RatedPair } from "../../switches/formulas.ts";
import { chainFrom, type TaskPool } from "../../switches/pool.ts";
import type { ChainContext } from "../../switches/sampler.ts";
import { type ChainRecipe, compose } from "../compose.ts";
import { asAnswer, type ChatMessage, completionFor, type LabelledAnswer, promptFor } from "./format.ts";
import { type Rubric, suitsCompletion } from "./rubric.ts";

const MOST_FILE_BYTES = 16_000;
/** How often a task is run in search of a passing answer. */
const ATTEMPTS = 3;
const OPENAI_EMBEDDINGS = "openai/text-embedding-3-small";

interface Row {
  chain: string;
  skills: string[];
  entropy: number;
  level: Level;
  prompt: ChatMessage[];
}

export interface TrainingSet {
  warmUp: (Row & { completion: ChatMessage[] })[];
  reinforcement: Row[];
  rubric: Rubric;
}

const rewardChecks = ({ checks }: Task): Task["checks"] => checks.filter((one) => counts(one) && suitsCompletion(one));

function fitsPrompt({ files, setup }: Task): boolean {
  const all = [...files.values()];
  return !setup && !all.some(isBinary) && sum(all.map(({ bytes }) => bytes.length)) <= MOST_FILE_BYTES;
}

const EXPORTABLE = `a check on the answer, no set-up, and at most ${MOST_FILE_BYTES / 1000} kB of text files`;

/** An empty answer passes every `not`, so a task needs a check that asks for something. */
export function exportablePool(pool: TaskPool): TaskPool {
  const isExportable = (task: Task): boolean => fitsPrompt(task) && rewardChecks(task).some(({ negated }) => !negated);
  const tasks = new Map(
    [...pool.tasks].map(([skill, own]) => [skill, own.filter(isExportable)] as const).filter(([, own]) => own.length),
  );
  if (tasks.size < 2) throw new InputError(`--export needs tasks about two skills that have ${EXPORTABLE}. Add some.`);
  return { skills: pool.skills.filter(({ name }) => tasks.has(name)), tasks };
}

interface Order {
  config: Config;
  pairs: readonly RatedPair[];
  recipe: ChainRecipe;
}

export async function exportTraining(
  ground: ChainContext,
  { config, pairs, recipe }: Order,
): Promise<{ set: TrainingSet; notes: string[]; failures: UnmeasuredEpisode[] }> {
  const pool = exportablePool(ground.pool);
  // Its own seed, so that a benchmark from the same run is not drawn as a part of the training set.
  const chains = compose(pool, pairs, { ...recipe, seed: `training ${recipe.seed}` });
  const tasks = unique(chains.flatMap((chain) => chain.tasks));
  const places = new Map(tasks.map((task, place) => [task, place]));
  const placeOf = (task: Task): number => places.get(task) as number;
  const attempts = await Promise.all(tasks.map((task) => passingAnswer(ground, task)));
  const rows = chains.map(({ tasks: own, ...labels }, index): Row => {
    const prompt = promptFor(own, listingFor(ground.variant.library, chainFrom(own)).skills);
    return { chain: `chain-${index + 1}`, ...labels, prompt };
  });
  const warmUp = rows.flatMap((row, index) => {
    const answers = chains[index]?.tasks.map((task) => attempts[placeOf(task)]) ?? [];
    if (!answers.every(isAnswer)) return [];
    return [{ ...row, completion: [{ role: "assistant" as const, content: completionFor(answers) }] }];
  });
  const rubric: Rubric = {
    version: 1,
    judge: config.judge ?? config.model,
    embeddings: config.entropy.embeddings ?? (config.model.startsWith("openai/") ? OPENAI_EMBEDDINGS : undefined),
    skills: ground.pool.skills.map(({ name }) => name),
    pairs: pairs.map(({ from, to, entropy }) => ({ from, to, entropy })),
    tasks: tasks.map((task) => ({
      skill: task.skill as string,
      prompt: task.prompt,
      checks: rewardChecks(task).map(({ kind, spec, negated, weight }) => ({
        kind,
        spec: spec as Record<string, unknown>,
        negated,
        weight,
      })),
    })),
    chains: chains.map(({ entropy, tasks: own }, index) => ({
      id: (rows[index] as Row).chain,
      entropy,
      tasks: own.map(placeOf),
    })),
  };
  const sizeOf = ({ tasks }: TaskPool): number => [...tasks.values()].flat().length;
  const leftOut = sizeOf(ground.pool) - sizeOf(pool);
  const unsolved = attempts.filter((attempt) => attempt === undefined).length;
  const failures = attempts.filter((attempt) => attempt !== undefined && "failure" in attempt);
  const without = (count: number, why: string): string | false =>
    count > 0 && `The warm-up data leaves out chains with any of ${counted(count, "task")} that ${why}.`;
  const notes = [
    leftOut > 0 && `The export leaves out ${counted(leftOut, "task")}, since each needs ${EXPORTABLE}.`,
    without(unsolved, "did not pass"),
    without(failures.length, "could not be measured"),
    !rubric.embeddings && `The reward will match skills' names only as they are spelt. Set "entropy.embeddings".`,
  ];
  return {
    set: { warmUp, reinforcement: rows, rubric },
    notes: notes.filter((note) => typeof note === "string"),
    failures,
  };
}

type Attempt = LabelledAnswer | UnmeasuredEpisode | undefined;

const isAnswer = (attempt: Attempt): attempt is LabelledAnswer => attempt !== undefined && "answer" in attempt;

/** A check says whether an answer is right and not what it is, so warm-up takes the agent's own passing answers. */
async function passingAnswer({ runner, variant }: ChainContext, task: Task): Promise<Attempt> {
  let failed: UnmeasuredEpisode | undefined;
  for (const trial of range(ATTEMPTS)) {
    const episode = await runner.run({ task, variant, trial });
    if (!isScored(episode)) failed = episode;
    else if (task.checks.every((check, index) => !counts(check) || episode.scores[index] === 1)) {
      const answer = asAnswer(episode.trace.answer);
      if (answer) return { skill: task.skill as string, answer };
    }
  }
  return failed;
}
