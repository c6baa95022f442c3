import { checkName } from "../../report/wording/causes.ts";
import { costLine, wholePercent } from "../../report/wording/figures.ts";
import { joined, named, type Sentence, say } from "../../report/wording/sentence.ts";
import { switchName } from "../../tasks/chain.ts";
import { counted, figure, percent } from "../../words.ts";
import type { Benchmark, BenchmarkResult, EntropyReport, HardSwitch, PairReport } from "./schema.ts";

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
  const { from, to, accuracy } = worst;
  const drop = accuracy
    ? `: its pass rate falls from ${wholePercent(accuracy.to)} to ${wholePercent(accuracy.second)}`
    : "";
  if (!worst.confirmed) return `${lead}Not confirmed, but using ${from} first may harm ${to}${drop}`;
  const others = confirmed > 1 ? ` (${counted(confirmed - 1, "more pair does", "more pairs do")} harm too)` : "";
  return `${lead}Using ${from} first harms ${to}${drop}${others}`;
}

export const PURPOSE =
  "A skill's text stays in the conversation after its task is done. This run gave the agent one skill's task and then another's, to see whether the second suffers from that switch.";

/** What one costly switch does, how sure that is, and what to do about it. */
export function switchStory(
  pair: HardSwitch,
  { pairs }: EntropyReport,
): Record<"title" | "story" | "advice", Sentence> {
  const { accuracy, chains, confirmed, episodes } = pair;
  const [from, to] = [named(pair.from), named(pair.to)];
  const back = pairs.find((other) => other.from === pair.to && other.to === pair.from)?.accuracy;
  const skipped = episodes?.alone.loaded.includes(pair.to) && !episodes.second.loaded.includes(pair.to);
  const failed = episodes?.second.grades.find(({ score }, check) => score < (episodes.alone.grades[check]?.score ?? 0));
  const story = joined([
    accuracy &&
      say`Tasks for ${to} pass ${wholePercent(accuracy.to)} of their checks alone, and ${wholePercent(accuracy.second)} after a task for ${from}, over ${counted(chains, "conversation")}.`,
    confirmed ? "That is beyond chance." : "That may still be chance.",
    back &&
      say`In the other order, tasks for ${from} pass ${wholePercent(back.to)} alone and ${wholePercent(back.second)} after ${to}.`,
    episodes &&
      failed &&
      say`In the example below, ${named(episodes.second.task)} fails the check ${checkName(failed.label)}${skipped && say`, and the agent does not load ${to}`}.`,
  ]);
  const mend = skipped
    ? say`Make the descriptions of ${from} and ${to} say which requests each is for, so that the agent changes skill.`
    : say`Look in ${from} for a rule that the agent still follows in the second task, and limit it to that skill's own work.`;
  return {
    title: say`First ${from}, then ${to}`,
    story,
    advice: confirmed
      ? say`${mend} Then run this again.`
      : say`Raise entropy.trials, or add tasks for both skills, to settle it.`,
  };
}

export function facts({ skills, pairs, chains, factorisation, cost }: EntropyReport): string[] {
  const predicted = pairs.filter(({ basis }) => basis === "predicted").length;
  const lines = [
    `${counted(skills.length, "skill")}, ${counted(pairs.length - predicted, "pair")} measured, in ${counted(chains.run, "chain")} (conversations of two tasks).`,
    factorisation &&
      `${counted(predicted, "more pair")} predicted by domain, for ${percent(chains.run / chains.allPairs)} of the chains that all pairs would take.`,
    factorisation && predictionLimit(skills.length),
    factorisation?.meanError !== undefined &&
      `On ${counted(factorisation.spotChecks, "pair")} measured at random, predictions were off by ${rounded(factorisation.meanError)} on average.`,
    `${costLine({ cost })}.`,
  ];
  return lines.filter((line) => typeof line === "string");
}

export const SWITCH_HEADINGS = [
  "First → then",
  "Passes alone",
  "Passes after",
  "Conversations",
  "Harm",
  "Entropy (95% interval)",
];

export const switchRow = ({ from, to, entropy, interval, accuracy, chains, confirmed }: PairReport): string[] => [
  switchName(from, to),
  accuracy ? wholePercent(accuracy.to) : "",
  accuracy ? wholePercent(accuracy.second) : "",
  String(chains),
  confirmed ? "confirmed" : "not confirmed",
  `${rounded(entropy)}${interval ? ` (${between(interval)})` : ""}`,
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
