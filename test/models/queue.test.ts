import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { range } from "../../src/lists.ts";
import { failureOf } from "../../src/models/faults.ts";
import { endpointOf } from "../../src/models/providers/index.ts";
import { ModelQueue } from "../../src/models/queue.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const openQueue = (concurrency) =>
  new ModelQueue("openai/m", endpointOf("openai/m", { OPENAI_API_KEY: "secret" }), concurrency);
const apiError = (status, headers = {}, message = "no") =>
  failureOf(Object.assign(new Error(message), { status, headers: new Headers(headers) }), (text) => text);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

test("a provider that is down stops every call within a minute of the simulated clock", async () => {
  const queue = openQueue(8);
  const reasons = [];
  for (const _ of range(200))
    queue.send(() => pause(500).then(() => Promise.reject(apiError(503))), 0).catch((error) => reasons.push(error));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(reasons).toHaveLength(200);
  expect(reasons.at(-1)).toMatchObject({ persistence: "halted", message: expect.stringContaining("not answering") });
});

test("one call that hangs until its timeout is asked again", async () => {
  const hang = () => pause(300_000).then(() => Promise.reject(apiError(undefined, {}, "Request timed out.")));
  const reply = openQueue(1).send(vi.fn().mockImplementationOnce(hang).mockResolvedValue("reply"), 0);
  await vi.runAllTimersAsync();
  expect(await reply).toBe("reply");
});

test("retry-after is honoured", async () => {
  const attempt = vi
    .fn()
    .mockRejectedValueOnce(apiError(429, { "retry-after": "50" }))
    .mockResolvedValue("reply");
  const reply = openQueue(1).send(attempt, 0);
  await vi.advanceTimersByTimeAsync(49_000);
  expect(attempt).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await reply).toBe("reply");
});

test("concurrency gives way to a provider that allows four calls at once", async () => {
  const queue = openQueue(32);
  let [running, refused] = [0, 0];
  async function attempt() {
    const allowed = running < 4;
    if (allowed) running++;
    await pause(allowed ? 1000 : 10);
    if (allowed) return running--;
    refused++;
    throw apiError(429);
  }
  const all = Promise.all(range(400).map(() => queue.send(attempt, 0)));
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
  expect(waits.map((headers) => apiError(429, headers).retryAfter)).toEqual([20, 2000, 9000, undefined]);
});

test.each([429, 503])("being told under %i to retry at once, for ever, gives a few calls a second", async (status) => {
  const queue = openQueue(8);
  const attempt = vi.fn().mockRejectedValue(apiError(status, { "retry-after": "0" }));
  const calls = Promise.allSettled(range(16).map(() => queue.send(attempt, 0)));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(attempt.mock.calls.length).toBeLessThan(120);
  queue.stop(new Error("Enough."));
  await calls;
});

test.each([
  [429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 41000.", "oversized"],
  [413, "On tokens per minute (TPM): Limit 6000, Requested 9000, please reduce your message size", "oversized"],
  [429, "Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 2000.", "rate"],
  [403, 'm requires moderation. Your input was flagged for "violence".', "moderation"],
  [400, "The response was filtered due to the prompt triggering the content management policy.", "moderation"],
  [403, "Forbidden", "key"],
  [400, "API key not valid. Please pass a valid API key.", "key"],
  [400, "anthropic-workspace-id is required with this key", "workspace"],
  [400, "The provided model identifier is invalid.", "model"],
  [400, "Unsupported parameter: 'reasoning.effort' is not supported with this model.", "effort"],
  [400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", "output"],
  [400, "The input token count (34000) exceeds the maximum number of tokens allowed (32768).", "context"],
  [400, "Input is too long for requested model.", "context"],
  [400, "You have reached your specified API usage limits.", "quota"],
  [307, "Temporary Redirect", "model"],
  [529, "Overloaded", "outage"],
])("%i %s is a fault of the kind %s", (status, message, kind) => expect(apiError(status, {}, message).kind).toBe(kind));
