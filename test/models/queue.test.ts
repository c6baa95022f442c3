import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { range } from "../../src/lists.ts";
import { faultOf } from "../../src/models/faults.ts";
import { endpointOf } from "../../src/models/providers/index.ts";
import { ModelQueue } from "../../src/models/queue.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const openLine = (concurrency) =>
  new ModelQueue("openai/m", endpointOf("openai/m", { OPENAI_API_KEY: "secret" }), concurrency);
const apiError = (status, headers = {}) => Object.assign(new Error("no"), { status, headers: new Headers(headers) });
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

test("a provider that is down stops every call within a minute of the simulated clock", async () => {
  const line = openLine(8);
  const reasons = [];
  for (const _ of range(200))
    line.send(() => pause(500).then(() => Promise.reject(apiError(503))), 0).catch((error) => reasons.push(error));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(reasons).toHaveLength(200);
  expect(reasons.at(-1)).toMatchObject({ persistence: "halted", message: expect.stringContaining("not answering") });
});

test("one call that hangs until its timeout is asked again", async () => {
  const hang = () => pause(300_000).then(() => Promise.reject(new Error("Request timed out.")));
  const reply = openLine(1).send(vi.fn().mockImplementationOnce(hang).mockResolvedValue("reply"), 0);
  await vi.runAllTimersAsync();
  expect(await reply).toBe("reply");
});

test("retry-after is honoured", async () => {
  const attempt = vi
    .fn()
    .mockRejectedValueOnce(apiError(429, { "retry-after": "50" }))
    .mockResolvedValue("reply");
  const reply = openLine(1).send(attempt, 0);
  await vi.advanceTimersByTimeAsync(49_000);
  expect(attempt).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await reply).toBe("reply");
});

test("concurrency gives way to a provider that allows four calls at once", async () => {
  const line = openLine(32);
  let [running, refused] = [0, 0];
  async function attempt() {
    const allowed = running < 4;
    if (allowed) running++;
    await pause(allowed ? 1000 : 10);
    if (allowed) return running--;
    refused++;
    throw apiError(429);
  }
  const all = Promise.all(range(400).map(() => line.send(attempt, 0)));
  await vi.runAllTimersAsync();
  expect(await all).toHaveLength(400);
  expect(refused).toBeLessThan(300);
});

test("retry-after is read as milliseconds, seconds or a date", () => {
  vi.setSystemTime(new Date("2027-01-01T00:00:00Z"));
  const waits = [
    { "retry-after-ms": "20" },
    { "retry-after": "2" },
    { "retry-after": "Fri, 01 Jan 2027 00:00:09 GMT" },
    {},
  ];
  expect(waits.map((headers) => faultOf(apiError(429, headers), "secret").retryAfter)).toEqual([
    20,
    2000,
    9000,
    undefined,
  ]);
});
