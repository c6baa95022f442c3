import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { decideOnTasks } from "../../src/compare/verdict.ts";
import { measure, netOf } from "../../src/gate/measure.ts";
import { netInterval } from "../../src/gate/statistics.ts";
import { range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";

/** Each side is the checks' scores, a failure, or a function of the trial that gives either. */
async function run(specs, { rules = {}, delay = async () => {}, ...options } = {}) {
  const asked = [];
  const tasks = specs.map((spec, id) => ({
    id,
    critical: false,
    checks: (spec.weights ?? [1]).map((weight, index) => ({ weight, aboutLoading: index === spec.loading })),
    ...spec,
  }));
  const measurement = await measure({
    tasks,
    async run(task, side, trial) {
      asked.push(`${task.id} ${side} ${trial}`);
      await delay();
      const result = typeof task[side] === "function" ? task[side](trial) : task[side];
      return result.failure
        ? result
        : { scores: result, fingerprint: task.unseen ? "same" : side, tokens: task.tokens?.(side, trial), calls: 2 };
    },
    firstFreshTrial: 1000,
    isTargeted: (task) => task.targeted === true,
    roleOf: (task) => task.role ?? "counted",
    ...options,
  });
  const outcomes = measurement.findings.map(({ outcome }) => outcome);
  return { ...measurement, ...decideOnTasks(measurement, { threshold: 0, ...rules }), outcomes, asked };
}

const BROKEN = { base: [1], head: [0] };
const MENDED = { base: [0], head: [1] };
const STEADY = { base: [1], head: [1] };
const failed = (persistence) => ({ failure: "no reply", persistence });
const noisy = (seed, rate) => (trial) => [Number(seededRandom(seed, trial)() < rate)];

test("a task that fails on both sides is residual and never blocks", async () => {
  expect(await run([{ base: [0], head: [0] }, STEADY])).toMatchObject({
    verdict: "pass",
    outcomes: ["residual", "retained"],
  });
});

test("a flip in the first trial alone is flaky", async () => {
  const once = { base: [1], head: (trial) => [Number(trial > 0)] };
  expect(await run([once])).toMatchObject({ verdict: "pass", outcomes: ["flaky"] });
});

test("tasks that the change does not reach run once, also when none is reached", async () => {
  const result = await run(range(5).map(() => ({ ...STEADY, unseen: true })));
  expect(result).toMatchObject({ verdict: "pass", outcomes: Array(5).fill("retained") });
  expect(result.asked).toHaveLength(10);
});

test("a regression that base's first trial hides is still found in a small suite", async () => {
  const { outcomes } = await run([{ base: (trial) => [Number(trial > 0)], head: [0] }, STEADY]);
  expect(outcomes).toEqual(["regression", "retained"]);
});

test("a check that never passes does not hide the loss of another, and a loss outweighs a win", async () => {
  const { findings, outcomes } = await run([{ weights: [1, 1, 1], base: [0, 1, 0], head: [0, 0, 1] }]);
  expect(outcomes).toEqual(["regression"]);
  expect(findings[0].confirmed).toEqual([{ check: 1, direction: "lost" }]);
});

test("the loss of one check in forty is confirmed in a large suite", async () => {
  const ones = Array(40).fill(1);
  const { outcomes } = await run([
    { weights: ones, base: ones, head: ones.with(7, 0) },
    ...range(50).map(() => STEADY),
  ]);
  expect(outcomes[0]).toBe("regression");
});

test("a steady fall from a pass to half marks is confirmed among many checks and tasks", async () => {
  const ones = Array(6).fill(1);
  const { outcomes } = await run([
    { weights: ones, base: ones, head: ones.with(2, 0.5) },
    ...range(39).map(() => STEADY),
  ]);
  expect(outcomes[0]).toBe("regression");
});

test("one refusal on base excuses nothing, and a critical task is never excused", async () => {
  const once = { base: (trial) => (trial === 0 ? failed("lasting") : [1]), head: [0] };
  expect((await run([once, STEADY])).verdict).toBe("block");
  expect((await run([{ base: failed("lasting"), head: [0], critical: true }, STEADY])).verdict).toBe("inconclusive");
});

test("a head that keeps losing trials is no pass, although those that it finishes are fine", async () => {
  const result = await run(range(5).map(() => ({ base: [1], head: (trial) => (trial % 2 ? failed("passing") : [1]) })));
  expect(result).toMatchObject({ verdict: "inconclusive", interruption: expect.stringContaining("on head alone") });
});

test("a check of weight 0 never counts, and a graded score that falls does", async () => {
  const { outcomes } = await run([
    { weights: [1, 0], base: [1, 1], head: [1, 0] },
    { base: [1], head: [0.5] },
  ]);
  expect(outcomes).toEqual(["retained", "regression"]);
});

test.each([
  ["an even trade passes", [BROKEN, MENDED], {}, "pass", []],
  ["a net loss blocks", [BROKEN, STEADY], {}, "block", ["net"]],
  ["a threshold allows a loss", [BROKEN], { threshold: -1 }, "pass", []],
  ["too many regressions block", [BROKEN, MENDED, MENDED], { maxRegressions: 0 }, "block", ["regressions"]],
  ["a critical task blocks", [{ ...BROKEN, critical: true }, MENDED], {}, "block", ["critical"]],
  [
    "an outage that could matter is no pass",
    [STEADY, { base: [1], head: failed("passing") }],
    {},
    "inconclusive",
    ["unmeasured"],
  ],
  ["an outage that cannot matter passes", [MENDED, { base: [1], head: failed("passing") }], {}, "pass", []],
  [
    "an outage that cannot matter blocks",
    [BROKEN, BROKEN, { base: failed("passing"), head: [1] }],
    {},
    "block",
    ["net"],
  ],
  [
    "a task that base can never measure does not hold the verdict",
    [STEADY, { base: failed("lasting"), head: [1] }],
    {},
    "pass",
    [],
  ],
  [
    "a task that only head cannot measure does",
    [STEADY, { base: [1], head: failed("lasting") }],
    {},
    "inconclusive",
    ["unmeasured"],
  ],
  [
    "no task measured is no pass",
    [{ base: failed("lasting"), head: failed("lasting") }],
    {},
    "inconclusive",
    ["unmeasured"],
  ],
])("%s", async (_, specs, rules, verdict, grounds) => {
  expect(await run(specs, { rules })).toMatchObject({ verdict, grounds });
});

test("an excused task holds the verdict only where it is the one that the change reaches", async () => {
  const never = { base: failed("lasting"), head: failed("lasting") };
  const others = [{ ...STEADY, unseen: true }];
  expect((await run([never, ...others])).verdict).toBe("pass");
  expect((await run([{ ...never, targeted: true }, ...others])).verdict).toBe("inconclusive");
});

test("a halt leaves a flip unmeasured, not dismissed and not confirmed", async () => {
  const halted = { base: [1], head: (trial) => (trial === 0 ? [0] : failed("halted")) };
  const { verdict, outcomes } = await run([halted, ...range(30).map(() => STEADY)]);
  expect([verdict, outcomes[0], outcomes[1]]).toEqual(["inconclusive", "unmeasured", "retained"]);
});

test("a halt before a small suite has had its trials is no pass", async () => {
  const waiting = { base: [1], head: (trial) => (trial === 0 ? [1] : failed("halted")) };
  expect(await run([waiting, STEADY])).toMatchObject({ verdict: "inconclusive", interruption: "no reply" });
});

test("a broad harm blocks whatever single tasks gained", async () => {
  const weakened = range(60).map((id) => ({ base: [1], head: noisy(id, 0.8) }));
  const result = await run([...weakened, ...range(10).map(() => MENDED)]);
  expect(result).toMatchObject({ verdict: "block", grounds: ["total"] });
  expect(netInterval(result).low).toBeLessThan(0);
});

test("the episodes asked for do not depend on timing", async () => {
  const specs = range(30).map((id) => ({ base: noisy(["base", id], 0.6), head: noisy(["head", id], 0.5) }));
  const random = seededRandom("delays");
  const [quick, slow] = [await run(specs), await run(specs, { delay: () => sleep(3 * random()) })];
  expect(slow.asked.sort()).toEqual(quick.asked.sort());
  expect(slow.outcomes).toEqual(quick.outcomes);
});

test("in a suite of three steady tasks head runs alone, each time with a trial number of its own", async () => {
  const { findings, asked } = await run([STEADY, STEADY, STEADY, { ...STEADY, unseen: true }]);
  expect(findings.map(({ episodes }) => `${episodes.base.length} ${episodes.head.length}`)).toEqual([
    "1 3",
    "1 3",
    "1 3",
    "1 1",
  ]);
  expect(new Set(asked).size).toBe(asked.length);
});

test.each([20, 300])("a recorded slip of base excuses no task, among %i", async (size) => {
  const slipped = { base: (trial) => [Number(trial > 0)], head: [0] };
  expect((await run([slipped, ...range(size).map(() => STEADY)])).outcomes[0]).toBe("regression");
});

test("swapping the sides changes the sign of the net gain", async () => {
  const specs = [BROKEN, MENDED, MENDED, MENDED, ...range(40).map(() => STEADY)];
  const nets = [specs, specs.map(({ base, head }) => ({ base: head, head: base })), [MENDED, ...specs.slice(4)]];
  expect((await Promise.all(nets.map((one) => run(one)))).map(({ findings }) => netOf(findings))).toEqual([2, -2, 1]);
});

test("a finding's change of score is its confirmed checks' share, in which a won load is worth nothing", async () => {
  const { findings } = await run([
    { weights: [1, 3], base: [1, 1], head: [0, 1] },
    { weights: [1, 1], loading: 1, base: [0, 0], head: [0, 1] },
    { weights: [1, 1], loading: 1, base: [0, 0], head: [1, 1] },
    { weights: [1], loading: 0, base: [0], head: [1] },
  ]);
  expect(findings.map(({ scoreChange }) => scoreChange)).toEqual([-0.25, 0, 1, 1]);
});

test("a guard's loss is confirmed, is no drop of the total, and does not end the search", async () => {
  const weakened = range(3).map((id) => ({ base: [1], head: noisy(id, 0.4) }));
  const guards = range(6).map(() => ({ ...BROKEN, role: "guard" }));
  const alone = await run([...guards, STEADY]);
  expect([alone.total.dropped, ...alone.outcomes]).toEqual([false, ...Array(6).fill("regression"), "retained"]);
  const { total, outcomes } = await run([...guards, ...weakened]);
  expect(total.dropped || outcomes.slice(6).includes("regression")).toBe(true);
});

test("head runs a shown task three times, also in a large suite", async () => {
  const { findings } = await run([{ base: [0], head: [0], role: "shown" }, ...range(30).map(() => STEADY)]);
  expect(findings[0].episodes.head).toHaveLength(3);
});

test("a search for losses alone is cheap where there is none, and outlasts three slips of base", async () => {
  const harmless = await run(
    range(8).map(() => STEADY),
    { lossesOnly: true },
  );
  expect(harmless.asked.length).toBeLessThanOrEqual(24);
  const slipping = { base: (trial) => [Number(trial > 1002)], head: [0] };
  const { outcomes } = await run([slipping, MENDED, STEADY], { lossesOnly: true });
  expect(outcomes).toEqual(["regression", "flaky", "retained"]);
});

test("a rise in tokens is confirmed on fresh pairs, and one long episode confirms none", async () => {
  const usage = async (tokens) => (await run(range(3).map(() => ({ ...STEADY, tokens })))).usage;
  expect(await usage((side) => (side === "head" ? 800 : 100))).toEqual({
    tokens: { base: 100, head: 800, rose: true },
    calls: { base: 2, head: 2, rose: false },
  });
  expect((await usage((side, trial) => (side === "head" && trial === 0 ? 9000 : 100))).tokens.rose).toBe(false);
});

test("once the verdict is settled, one slip of base does not keep a broken task from being named", async () => {
  const slipping = { base: (trial) => [Number(trial !== 1002)], head: [0] };
  const { outcomes } = await run([slipping, ...range(4).map(() => BROKEN), MENDED, MENDED]);
  expect(outcomes.slice(0, 5)).toEqual(Array(5).fill("regression"));
});
