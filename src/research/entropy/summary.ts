import { costLine } from "../../report/summary.ts";
import { switchName } from "../../tasks/chain.ts";
import { counted, figure, percent } from "../../words.ts";
import type { Benchmark, BenchmarkResult, EntropyReport, PairReport } from "./schema.ts";

// The plain text that the terminal and the page share. Renderings escape it.

export const rounded = (entropy: number): string => entropy.toFixed(2);

const between = ({ low, high }: { low: number; high: number }): string => `${rounded(low)} to ${rounded(high)}`;

const isMeasured = ({ basis }: PairReport): boolean => basis === "measured";

/** Where no task passes alone, nothing can be lost. */
const isBlind = (pairs: readonly PairReport[]): boolean => pairs.every(({ accuracy }) => !accuracy?.to);

/** Whether finding no costly switch says that there is none to find. */
export const isThorough = ({ pairs, complete }: EntropyReport): boolean =>
  complete && pairs.every(isMeasured) && !isBlind(pairs);

function noFinding(pairs: readonly PairReport[]): string {
  const measured = pairs.filter(isMeasured).length;
  if (measured === 0) return "No switch was measured";
  if (isBlind(pairs)) return "Not tested: no task passed alone, so no switch could look costly";
  const rest =
    measured < pairs.length
      ? `, and ${figure(pairs.length - measured)} of ${figure(pairs.length)} were only predicted`
      : "";
  return `No measured switch looks costly${rest}`;
}

/** For a library whose pairs are predicted by domain. */
export const predictionLimit = (skills: number): string =>
  `A cost that only one pair has is usually missed this way. To measure every pair, set entropy.allPairsUpTo to ${skills}.`;

export function headline({ hardest, pairs, complete }: EntropyReport): string {
  const confirmed = pairs.filter((pair) => pair.confirmed).length;
  const [worst] = hardest;
  const lead = complete ? "" : "Incomplete: ";
  if (!worst) return lead + noFinding(pairs);
  const verdict = `${confirmed > 0 ? counted(confirmed, "switch is", "switches are") : "No switch is"} confirmed costly`;
  return `${lead}${verdict}; the hardest is ${switchName(worst.from, worst.to)}, at ${rounded(worst.entropy)}`;
}

export function facts({ skills, pairs, chains, factorisation, cost }: EntropyReport): string[] {
  const predicted = pairs.filter(({ basis }) => basis === "predicted").length;
  const lines = [
    `${counted(skills.length, "skill")}, ${counted(pairs.length - predicted, "pair")} measured, ${counted(chains.run, "chain")}.`,
    factorisation &&
      `${counted(predicted, "more pair")} predicted by domain, for ${percent(chains.run / chains.allPairs)} of the chains that all pairs would take.`,
    factorisation && predictionLimit(skills.length),
    factorisation?.meanError !== undefined &&
      `On ${counted(factorisation.spotChecks, "pair")} measured at random, predictions were off by ${rounded(factorisation.meanError)} on average.`,
    `${costLine({ cost })}.`,
  ];
  return lines.filter((line) => typeof line === "string");
}

export const SWITCH_HEADINGS = ["Switch", "Entropy", "95% interval", "Alone", "After the switch", "Chains", "Cost"];

export const switchRow = ({ from, to, entropy, interval, accuracy, chains, confirmed }: PairReport): string[] => [
  switchName(from, to),
  rounded(entropy),
  interval ? between(interval) : "",
  accuracy ? percent(accuracy.to) : "",
  accuracy ? percent(accuracy.second) : "",
  String(chains),
  confirmed ? "confirmed" : "not confirmed",
];

export function levelRows(benchmark: Benchmark): string[][] {
  const cells = ({ steps, alone, chained }: BenchmarkResult): string[] => [
    ...[alone, chained].map(({ accuracy }) => (accuracy === null ? "not measured" : percent(accuracy))),
    ...[alone, chained].map(({ wrongSkill }) => (steps === 0 ? "not measured" : `${wrongSkill}/${steps}`)),
  ];
  return [
    ["Level", "Chains", "Entropy", "Right alone", "Right in the chain", "Wrong skill alone", "In the chain"],
    ...benchmark.levels.map((one) => [one.level, String(one.chains), between(one.entropy), ...cells(one)]),
    ["all", String(benchmark.chains.length), "", ...cells(benchmark)],
  ];
}

export const stepRows = ({ byStep }: Benchmark): string[][] => [
  ["Step", "Right alone", "Right in the chain"],
  ...byStep.map(({ alone, chained }, step) => [String(step + 1), percent(alone), percent(chained)]),
];
