import { loadRevision } from "../../compare/load.ts";
import { CONFIG_FILE, type Config } from "../../config/schema.ts";
import type { Variant } from "../../episodes/variant.ts";
import { InputError } from "../../errors.ts";
import { counted, listed } from "../../words.ts";
import { installedTogether, pairsOf, poolOf, type TaskPool } from "../switches/pool.ts";
import type { SurveyOptions } from "../switches/survey.ts";
import { domainOf, unmatchedPatterns } from "./domains.ts";

export interface StudySource {
  /** The repository's root. Its working tree is measured. */
  root: string;
  configFile?: string;
}

/** All that a measurement needs, read and found sound. */
export interface Study {
  config: Config;
  revision: string;
  variant: Variant;
  pool: TaskPool;
  design: SurveyOptions;
  notes: string[];
}

export async function prepareStudy({ root, configFile = CONFIG_FILE }: StudySource): Promise<Study> {
  const { revision, project, variant, notes } = await loadRevision({ root, configFile });
  const read = variant.library;
  const { config, suite } = project;
  const { acrossPlugins, domains: configured, trials, allPairsUpTo } = config.entropy;
  const [stray] = unmatchedPatterns(read.skills, configured);
  if (stray)
    throw new InputError(`${configFile}: entropy.domains: no skill is named "${stray}". Correct or remove it.`);

  const library = acrossPlugins ? installedTogether(read) : read;
  const pool = poolOf(library, suite.tasks, config);
  if (pool.skills.length < 2) {
    throw new InputError(
      `${configFile}: a switch needs two skills with tasks, and the tasks are about ${counted(pool.skills.length, "skill")} of the library. Give each task a "skill:".`,
    );
  }
  const pairs = pairsOf(pool);
  const advice = `Set "entropy: { acrossPlugins: true }" to install them together.`;
  if (pairs.length === 0) throw new InputError(`${configFile}: no two skills with tasks share a plugin. ${advice}`);

  // From the skills as they were read, which still know their plugins.
  const byPath = new Map(read.skills.map((skill) => [skill.path, domainOf(skill, configured)]));
  const domains = new Map(pool.skills.map(({ name, path }) => [name, byPath.get(path) as string]));
  const untested = library.skills.filter(({ name }) => !pool.tasks.has(name)).map(({ name }) => name);
  const isSplit = pairs.length < domains.size * (domains.size - 1);
  return {
    // A listing that followed from both tasks would differ for each pair, and no first step would replay.
    config: { ...config, listing: {} },
    revision,
    variant: { ...variant, library },
    pool,
    design: { pairs, domains, trials, allPairsUpTo, seed: config.seed },
    notes: [
      ...notes,
      ...(config.listing.retrieve ? ["Every skill was listed: listing.retrieve does not apply here."] : []),
      ...(untested.length > 0 ? [`Left out, since no task is about them: ${listed(untested)}.`] : []),
      ...(isSplit ? [`Skills of different plugins were not paired. ${advice}`] : []),
    ],
  };
}
