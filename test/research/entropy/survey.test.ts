import { expect, test } from "vitest";
import { buildWorld } from "../../../bench/entropy/worlds.ts";
import { pairReports } from "../../../src/research/entropy/pairs.ts";
import { survey } from "../../../src/research/switches/survey.ts";

const steady = (isHarmed) => async (draw) => ({ alone: [1, 1], chained: [1, Number(!isHarmed(draw))] }) as const;
const designOf = (skills) => buildWorld({ skills, plant: "nothing", seed: 1 }).design;

test("only a pair that looks costly is retried, until it is confirmed or looks free", async () => {
  const isHarmed = ({ from, to, trial }) => from + to === "01" || (from + to === "23" && trial === 0);
  const { measured } = await survey(designOf(6), steady(isHarmed));
  const retried = measured.filter(({ asked }) => asked > 2);
  expect(retried.map(({ from, to, asked, confirmed }) => [from + to, asked, confirmed])).toEqual([
    ["01", 13, true],
    ["23", 5, false],
  ]);
});

test("100 skills take under a tenth of the chains, and the worst predictions are measured", async () => {
  const design = designOf(100);
  const isHarmed = ({ from, to }) => from === "7" && to.endsWith("3");
  const surveyed = await survey(design, steady(isHarmed));
  expect(surveyed.ledger.chains).toBeLessThanOrEqual((9900 * design.trials) / 10);
  const pairs = pairReports(design.pairs, surveyed);
  expect(pairs).toHaveLength(9900);
  const harmed = pairs.filter(isHarmed);
  expect(pairs.filter(({ confirmed }) => confirmed)).toEqual(harmed);
  expect(harmed.every(({ predicted }) => predicted > 1.8)).toBe(true);
});

test("too many domains are merged, and the limit holds though every switch is costly", async () => {
  const design = designOf(30);
  const domains = new Map([...design.domains.keys()].map((name) => [name, name]));
  const { ledger, factorisation } = await survey(
    { ...design, domains },
    steady(() => true),
  );
  expect(ledger.chains).toBe(30 * 9 * design.trials);
  expect([...factorisation.domains.values()]).toContain("others");
});

test("a chain that fails is replaced and never scored, and a halt ends the retries", async () => {
  const failing = (persistence) => async (draw) =>
    draw.to === "1" && (draw.trial === 0 || draw.from === "2")
      ? { failure: "No reply.", persistence }
      : steady(() => false)(draw);
  const design = designOf(3);
  const pairs = pairReports(design.pairs, await survey(design, failing("passing")));
  expect(pairs.map(({ from, to, entropy, chains }) => [from + to, entropy, chains])).toEqual(
    ["01", "02", "10", "12", "20"].map((name) => [name, 1, 2]),
  );
  const { ledger } = await survey(design, failing("halted"));
  expect([ledger.halt, ledger.chains]).toEqual(["No reply.", 12]);
});
