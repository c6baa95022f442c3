import { InputError, Unmeasured } from "../errors.ts";
import { sum, unique } from "../lists.ts";
import { figure } from "../words.ts";
import type { TokenUsage } from "./model.ts";

/** Dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
  /** What a call costs instead when its input is longer than `after` tokens. */
  long?: Price & { after: number };
}

export interface SpendingCaps {
  tokens: number;
  dollars?: number;
}

export interface Spending {
  paidCalls: number;
  replayedCalls: number;
  /** As `tokensFor` counts them. */
  tokens: number;
  dollars: number;
  /** Models that were paid for and have no known price, so that `dollars` leaves them out. */
  unpriced?: string[];
}

export function totalSpending(parts: readonly (Partial<Spending> | undefined)[]): Spending {
  const total = (key: Exclude<keyof Spending, "unpriced">): number => sum(parts.map((part) => part?.[key] ?? 0));
  const unpriced = unique(parts.flatMap((part) => part?.unpriced ?? [])).sort();
  return {
    paidCalls: total("paidCalls"),
    replayedCalls: total("replayedCalls"),
    tokens: total("tokens"),
    dollars: total("dollars"),
    ...(unpriced.length > 0 && { unpriced }),
  };
}

/** `share` of what `spent` leaves of the caps. Their other settings stay. */
export function partOf<Whole extends SpendingCaps>(
  caps: Whole,
  share: number,
  spent: Partial<SpendingAmount> = {},
): Whole {
  const part = (cap: number, unit: SpendingUnit): number => Math.max(0, cap - (spent[unit] ?? 0)) * share;
  return {
    ...caps,
    tokens: Math.floor(part(caps.tokens, "tokens")),
    dollars: caps.dollars === undefined ? undefined : part(caps.dollars, "dollars"),
  };
}

/** What the large providers charge for a read from their cache and for a write to it, against plain input. */
const USUAL_CACHE_RATES = { read: 0.1, write: 1.25 };

const plainInput = ({ input, cachedInput, cacheWrite }: TokenUsage): number =>
  Math.max(0, input - cachedInput - cacheWrite);

/** The tokens that count against the budget: those read from a cache or written to it count in proportion to their price. */
export function tokensFor(usage: TokenUsage, price?: Price): number {
  const rate = (special: number | undefined, usual: number): number =>
    price?.input && special !== undefined ? special / price.input : usual;
  const read = usage.cachedInput * rate(price?.cachedInput, USUAL_CACHE_RATES.read);
  const written = usage.cacheWrite * rate(price?.cacheWrite, USUAL_CACHE_RATES.write);
  return Math.round(plainInput(usage) + read + written + usage.output);
}

/** A price that names no discount for the cache gets none, so that a cap in money errs on the safe side. */
export function dollarsFor(usage: TokenUsage, price: Price = { input: 0, output: 0 }): number {
  const { input, output, cachedInput = input, cacheWrite = input * USUAL_CACHE_RATES.write } = price;
  const millionths = plainInput(usage) * input + usage.cachedInput * cachedInput + usage.cacheWrite * cacheWrite;
  return (millionths + usage.output * output) / 1e6;
}

function costOfCall(usage: TokenUsage, listed?: Price): SpendingAmount {
  const price = listed?.long && usage.input > listed.long.after ? listed.long : listed;
  return { tokens: tokensFor(usage, price), dollars: dollarsFor(usage, price) };
}

/** Where a price is unknown, money is left out of a report, since a part of the bill would read as the whole. */
export const priced = (spent: Spending): Omit<Spending, "dollars"> & { dollars?: number } => ({
  ...spent,
  dollars: spent.unpriced ? undefined : spent.dollars,
});

/** Some local servers report no usage, and a cap must hold there too. */
export const billedUsage = ({ usage }: { usage: TokenUsage }, expected: TokenUsage): TokenUsage =>
  usage.input > 0 ? usage : expected;

/** A call that is about to be made. */
interface Purchase {
  model: string;
  price?: Price;
  expected: TokenUsage;
}

export const UNITS = ["tokens", "dollars"] as const;
export type SpendingUnit = (typeof UNITS)[number];
export type SpendingAmount = Record<SpendingUnit, number>;

export const inWords = (amount: number, unit: SpendingUnit): string =>
  unit === "tokens" ? `${figure(Math.round(amount))} tokens` : `$${amount.toFixed(2)}`;

/** Counts what one part of a run spends, and stops it at its caps. */
export class Budget {
  readonly spent: Spending = { paidCalls: 0, replayedCalls: 0, tokens: 0, dollars: 0 };
  readonly #caps: SpendingCaps;
  readonly #setting?: string;
  readonly #held = { tokens: 0, dollars: 0 };
  #stopped?: Unmeasured;

  /** `setting` is what gave the caps, where that is not their own key under `budget`. */
  constructor(caps: SpendingCaps, setting?: string) {
    this.#setting = setting;
    this.#caps = caps;
  }

  /** Holds `expected` while the call runs, so that many calls at once cannot pass a cap together. */
  async pay<T extends { usage: TokenUsage }>({ model, price, expected }: Purchase, call: () => Promise<T>): Promise<T> {
    if (!price && this.#caps.dollars !== undefined) {
      throw new InputError(
        `budget.dollars needs a price for ${model}, and none is known. Add prices: { ${model}: { input: 3, output: 15 } } to the config, with your dollars per million tokens.`,
      );
    }
    const { tokens, dollars } = costOfCall(expected, price);
    this.#stopped ??= this.#refusal({ tokens: this.#held.tokens + tokens, dollars: this.#held.dollars + dollars });
    if (this.#stopped) throw this.#stopped;
    this.#held.tokens += tokens;
    this.#held.dollars += dollars;
    try {
      const reply = await call();
      const cost = costOfCall(billedUsage(reply, expected), price);
      Object.assign(this.spent, totalSpending([this.spent, { ...cost, paidCalls: 1, unpriced: price ? [] : [model] }]));
      return reply;
    } finally {
      this.#held.tokens -= tokens;
      this.#held.dollars -= dollars;
    }
  }

  cap(unit: SpendingUnit): number {
    return this.#caps[unit] ?? Number.POSITIVE_INFINITY;
  }

  /** The cap that this much more would pass, if any. */
  passedBy(more: SpendingAmount): SpendingUnit | undefined {
    return UNITS.find((unit) => this.spent[unit] + more[unit] > this.cap(unit));
  }

  #refusal(more: SpendingAmount): Unmeasured | undefined {
    const unit = this.passedBy(more);
    if (!unit) return undefined;
    return new Unmeasured(
      `The budget of ${inWords(this.cap(unit), unit)} allows no further call. Raise ${this.#setting ?? `budget.${unit}`} for more; what was paid for stays on the tape.`,
      "halted",
    );
  }

  /** Diagnosis gets `share` of these caps, or what is left of them. */
  forDiagnosis(share: number): Budget {
    const [allowed, left] = [partOf(this.#caps, share), partOf(this.#caps, 1, this.spent)];
    const caps = {
      tokens: Math.min(allowed.tokens, left.tokens),
      dollars: allowed.dollars && Math.min(allowed.dollars, left.dollars ?? 0),
    };
    return new Budget(caps, "budget.diagnosis");
  }
}
