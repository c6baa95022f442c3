import { expect, test } from "vitest";
import { Budget, dollarsFor, partOf, priced, tokensFor, totalSpending } from "../../src/models/budget.ts";
import { priceOf } from "../../src/models/prices.ts";
import { modelServer, say } from "../support/model-server.ts";
import { openGateway } from "./kit.ts";

const USAGE = { input: 1_000_000, cachedInput: 600_000, cacheWrite: 200_000, output: 100_000 };

test("cached and written tokens have their own prices, and count against the budget at them", () => {
  const price = { input: 3, output: 15, cachedInput: 1.5, cacheWrite: 6 };
  expect(dollarsFor(USAGE, price)).toBeCloseTo(0.6 + 0.9 + 1.2 + 1.5);
  expect(tokensFor(USAGE, price)).toBe(200_000 + 300_000 + 400_000 + 100_000);
  expect(tokensFor(USAGE)).toBe(200_000 + 60_000 + 250_000 + 100_000);
});

test.each([
  ["anthropic", { input_tokens: 200, cache_read_input_tokens: 1000, cache_creation_input_tokens: 400 }],
  ["openai", { input_tokens: 1600, input_tokens_details: { cached_tokens: 1000, cache_write_tokens: 400 } }],
  [
    "openai-compatible",
    { prompt_tokens: 1600, prompt_tokens_details: { cached_tokens: 1000, cache_write_tokens: 400 } },
  ],
])("%s's count of cached tokens is read", async (provider, usage) => {
  const model = await modelServer(() => ({ text: "Four.", fields: { usage } }));
  const { ask, spent } = openGateway(`${provider}/m`, model.env);
  await ask();
  expect(spent.tokens).toBe(200 + 100 + 500);
});

test("a listed model costs dollars with no set-up, and more for a long prompt", async () => {
  async function dollars(input_tokens, prices = {}) {
    const model = await modelServer(() => ({ text: "Four.", fields: { usage: { input_tokens } } }));
    const { ask, spent } = openGateway("anthropic/claude-haiku-5-5", model.env, { prices });
    await ask();
    return priced(spent).dollars;
  }
  expect(await dollars(100_000)).toBeCloseTo(0.01);
  expect(await dollars(200_000)).toBeCloseTo(0.1);
  expect(await dollars(200_000, { "anthropic/claude-haiku-5-5": { input: 5, output: 5 } })).toBeCloseTo(1);
});

test.each([
  ["anthropic/claude-sonnet-5-6", {}],
  ["openai/gpt-5-mini", {}],
  ["azure/gpt-5-mini", {}],
  ["bedrock/global.anthropic.claude-haiku-5-5", {}],
  ["vertex/claude-haiku-4-5@20251001", {}],
  ["foundry/claude-haiku-4-5", {}],
  ["openai-compatible/deepseek-chat", { OPENAI_BASE_URL: "https://api.deepseek.com/v1" }],
])("%s has a price", async (name, env) => expect((await priceOf({ prices: {} }, name, env)).output).toBeGreaterThan(0));

test("a bill with an unknown price names the model and gives no dollars, and a cap in money refuses it", async () => {
  const model = await modelServer(() => say("Four."));
  const { ask, spent } = openGateway("openai-compatible/gpt-5-mini", model.env);
  await ask();
  const bill = priced(totalSpending([spent, { dollars: 2 }]));
  expect(bill).toMatchObject({ dollars: undefined, unpriced: ["openai-compatible/gpt-5-mini"] });
  await expect(openGateway("openai/m", model.env, { caps: { dollars: 5 } }).ask()).rejects.toThrow("needs a price");
  expect(model.attempts).toBe(1);
});

test("a part of a budget is a share of what is left, and never less than nothing", () => {
  expect(partOf({ tokens: 1001, diagnosis: 0.25 }, 1 / 2)).toEqual({ tokens: 500, diagnosis: 0.25 });
  expect(partOf({ tokens: 100, dollars: 4 }, 1 / 2, { tokens: 20, dollars: 5 })).toEqual({ tokens: 40, dollars: 0 });
  const budget = new Budget({ tokens: 100, dollars: 4 });
  budget.spent.tokens = 90;
  expect(["tokens", "dollars"].map((unit) => budget.forDiagnosis(0.25).cap(unit))).toEqual([10, 1]);
});
