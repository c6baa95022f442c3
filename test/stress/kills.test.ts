import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { digest } from "../../src/digest.ts";
import { range } from "../../src/lists.ts";
import { seededRandom } from "../../src/random.ts";
import { modelServer, say } from "../support/model-server.ts";
import { repository } from "../support/repository.ts";
import { HARMFUL, outcomesOf, shopFiles, shopkeeper } from "../support/shop.ts";
import { CONCURRENCY, findingsOf, outOf, PATIENT, repliesOn, reportIn, run, start, stateOf, tapeOf } from "./kit.ts";

const KILLS = Number(process.env.STRESS_KILLS ?? 7);
const SIGNALS = ["SIGKILL", "SIGINT", "SIGTERM"] as const;
/** As many as shares no factor with the signals, so that each meets each. */
const MOMENTS = ["asking", "waiting", "asking", "before", "asking", "waiting", "after"];

/** One task is a coin's toss, by the request, so the way to the verdict depends on the replies. */
const script = (view) =>
  /shelf/.test(view.users[0]) && view.calls.length > 0 && digest(view.system, view.outputs) < "4"
    ? say("9")
    : shopkeeper(view);

/** Leaves out the ids of tool calls, which the server numbers as they come. */
const idOf = ({ system, tools, users, calls, outputs }) => digest(system, tools, users, calls, outputs);

/** Kills a run once, and gives the requests that it made and those that the server had not answered. */
async function killed(root, model, { moment, signal, chance, calls }) {
  const nth = moment === "after" ? calls : 1 + Math.floor(chance * (calls - 1));
  const [asked, unanswered] = [[], []];
  model.script = (view) => {
    asked.push(view);
    if (moment === "after" || asked.length < nth) return script(view);
    if (moment === "asking" && asked.length === nth) child.kill(signal);
    unanswered.push(idOf(view));
    return new Promise(() => {});
  };
  const { child, ended } = start(root, model.env);
  const until = (condition) => vi.waitUntil(condition, { interval: 1, ...PATIENT });
  if (moment === "before") await (chance < 0.5 ? sleep(chance * 400) : until(() => existsSync(stateOf(root))));
  if (moment === "waiting") await until(() => asked.length >= nth && repliesOn(tapeOf(root)) === nth - 1);
  if (moment === "after") await until(() => model.requests.length === calls).then(() => sleep(chance * 30));
  if (moment !== "asking") child.kill(signal);
  return { ...(await ended), asked, unanswered };
}

test(`after each of ${KILLS} kills, the same command gives the same report and repeats only calls in flight`, {
  timeout: KILLS * PATIENT.timeout,
}, async () => {
  const { root, write } = repository(shopFiles());
  write(HARMFUL);
  const whole = await modelServer(script);
  const { report } = await run(root, whole.env);
  const needed = whole.requests.map(idOf).sort();
  expect(outcomesOf(report)).toMatchObject({ tea: "regression", jam: "regression" });
  expect(new Set(needed).size).toBe(needed.length);

  const random = seededRandom("kills");
  const rows = [];
  for (const index of range(KILLS)) {
    const kill = { moment: MOMENTS[index % MOMENTS.length], signal: SIGNALS[index % SIGNALS.length], chance: random() };
    const label = JSON.stringify(kill);
    rmSync(stateOf(root), { recursive: true });
    // Replies replay only for the address that gave them, so both runs have one server.
    const model = await modelServer(script);
    const first = await killed(root, model, { ...kill, calls: needed.length });
    const recorded = repliesOn(tapeOf(root));
    const left = reportIn(outOf(root));
    // After the last call, the run may finish before the signal comes.
    if (kill.moment === "after" && left) expect(findingsOf(left), label).toEqual(findingsOf(report));
    else expect({ signal: first.signal, left }, label).toEqual({ signal: kill.signal, left: undefined });
    if (first.signal === "SIGINT" && first.unanswered.length > 0)
      expect(first.stderr, label).toMatch(/tape.*same command/s);

    // The server may yet read a request of the killed run's, so the key tells the two apart.
    const isResumed = ({ headers }) => headers.authorization === "Bearer resumed-key";
    model.script = script;
    const resumed = await run(root, { ...model.env, OPENAI_API_KEY: "resumed-key" });
    expect(resumed.status, label).toBe(1);
    expect(findingsOf(resumed.report), label).toEqual(findingsOf(report));

    const [before, after] = [first.asked.map(idOf), model.requests.filter(isResumed).map(idOf)];
    const repeated = before.filter((id) => after.includes(id));
    expect([...new Set([...before, ...after])].sort(), label).toEqual(needed);
    expect(after.length, label).toBe(needed.length - recorded);
    expect(repeated.length, label).toBeLessThanOrEqual(CONCURRENCY);
    // Elsewhere a reply may have been on its way. Here the run had time to read them all.
    if (kill.moment === "waiting") expect(repeated, label).toEqual(first.unanswered);
    const onTheWay = repeated.length - first.unanswered.length;
    rows.push({ ...kill, died: first.signal !== null, asked: before.length, repeated: repeated.length, onTheWay });
  }
  if (process.env.STRESS_KILLS)
    console.log(`${needed.length} calls in a whole run.\n${rows.map((row) => JSON.stringify(row)).join("\n")}`);
});
