import type { ModelPrice, PriceOptions } from "@pydantic/genai-prices";
import type { Price } from "./budget.ts";
import { addressOf, providerOf, splitModel } from "./providers/index.ts";
import type { Environment } from "./providers/provider.ts";

/** Anthropic's list prices in January 2027, for models that the table does not have yet. */
const NEWER_THAN_TABLE: Record<string, Price> = {
  "anthropic/claude-sonnet-5-6": { input: 2, output: 10, cachedInput: 0.2 },
  "anthropic/claude-opus-5-6": { input: 4, output: 20, cachedInput: 0.4 },
};

/** The config's price for a model, or else its list price, if that is known. */
export async function priceOf(
  config: { prices: Record<string, Price> },
  name: string,
  env: Environment = process.env,
): Promise<Price | undefined> {
  return config.prices[name] ?? (await listPrice(name, env)) ?? NEWER_THAN_TABLE[name];
}

async function listPrice(name: string, env: Environment): Promise<Price | undefined> {
  const seller = sellerOf(name, env);
  if (!seller) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const rates = calcPrice({}, splitModel(name).model, seller)?.model_price;
  if (rates?.input_mtok === undefined) return undefined;
  const after = typeof rates.input_mtok === "number" ? undefined : rates.input_mtok.tiers[0]?.start;
  return { ...priceIn(rates, false), ...(after && { long: { ...priceIn(rates, true), after } }) };
}

/** A server that is named only by its address is looked up by that, and a local one sells nothing. */
function sellerOf(name: string, env: Environment): PriceOptions | undefined {
  const { priceList } = providerOf(name);
  if (priceList) return { providerId: priceList };
  const address = addressOf(name, env);
  return address?.startsWith("https:") ? { providerApiUrl: address } : undefined;
}

function priceIn(rates: ModelPrice, isLong: boolean): Price {
  const rate = (key: string): number | undefined => {
    const value = rates[key];
    return typeof value === "object" ? (isLong ? value.tiers[0]?.price : value.base) : value;
  };
  const input = rate("input_mtok") ?? 0;
  return {
    input,
    output: rate("output_mtok") ?? 0,
    cachedInput: rate("cache_read_mtok") ?? input,
    cacheWrite: rate("cache_write_mtok") ?? input,
  };
}
