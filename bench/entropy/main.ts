import { markdownTable } from "markdown-table";
import { mean, range } from "../../src/lists.ts";
import { pairReports } from "../../src/research/entropy/pairs.ts";
import { survey } from "../../src/research/switches/survey.ts";
import { percent } from "../../src/words.ts";
import { buildWorld, type WorldOptions } from "./worlds.ts";

const RUNS = 20;

type Setting = Omit<WorldOptions, "seed">;

const SETTINGS: Setting[] = [false, true].flatMap((noisy): Setting[] => [
  { skills: 20, plant: "one pair", noisy },
  { skills: 100, plant: "skills and domains", noisy },
  { skills: 100, plant: "two domains", noisy },
  { skills: 100, plant: "one pair", noisy },
]);

async function runOnce(setting: Setting, seed: number): Promise<Record<string, number[]>> {
  const { design, sampler, truth } = buildWorld({ ...setting, seed });
  const surveyed = await survey(design, sampler);
  const pairs = pairReports(design.pairs, surveyed).map((pair) => ({ ...pair, truth: truth(pair) }));
  const isHarmful = (pair: { truth: number }): boolean => pair.truth > 1.001;
  const measured = pairs.filter(({ basis }) => basis === "measured");
  const errors = (own: typeof pairs): number[] =>
    own.flatMap((pair) => {
      const predicted = surveyed.factorisation?.predict(pair);
      return predicted === undefined ? [] : Math.abs(predicted - pair.truth);
    });
  return {
    share: [surveyed.ledger.chains / (design.pairs.length * design.trials)],
    first: [Number(measured.slice(0, 1).some(isHarmful))],
    invented: [Number(pairs.some((pair) => pair.confirmed && !isHarmful(pair)))],
    freeError: errors(pairs.filter((pair) => !isHarmful(pair))),
    harmfulError: errors(pairs.filter(isHarmful)),
    covered: measured.map(({ interval, truth }) => Number(interval && interval.low <= truth && truth <= interval.high)),
  };
}

const rows = [];
for (const setting of SETTINGS) {
  const runs: Record<string, number[]>[] = [];
  for (const seed of range(RUNS)) runs.push(await runOnce(setting, seed));
  const all = (key: string): number[] => runs.flatMap((run) => run[key] ?? []);
  const times = (key: string): string => `${Math.round(RUNS * mean(all(key)))}/${RUNS}`;
  const error = (key: string): string => (all(key).length > 0 ? mean(all(key)).toFixed(2) : "");
  rows.push([
    `${setting.skills}, ${setting.noisy ? "noisy" : "steady"}`,
    setting.plant,
    percent(Math.max(...all("share"))),
    times("first"),
    times("invented"),
    error("freeError"),
    error("harmfulError"),
    percent(mean(all("covered"))),
  ]);
}
const headings = ["Skills", "Harm", "Most chains", "Found", "Invented", "Error, free", "Error, harmful", "Covered"];
console.log(markdownTable([headings, ...rows], { alignDelimiters: false }));
