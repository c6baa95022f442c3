import { mean } from "../../lists.ts";

const Z = 1.96;

/** A share with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** Wilson's interval, with one score for each task. Repeats of a task are not further tasks, so they do not narrow it. */
export function rateOf(scores: readonly number[]): Estimate {
  const [value, spread] = [mean(scores), Z ** 2 / scores.length];
  const middle = (value + spread / 2) / (1 + spread);
  const margin = Math.sqrt(spread * value * (1 - value) + spread ** 2 / 4) / (1 + spread);
  return { value, low: Math.max(0, middle - margin), high: Math.min(1, middle + margin) };
}

/** Newcombe's interval for the difference of two rates on the same tasks. */
export function changeOf(before: readonly number[], after: readonly number[]): Estimate {
  const [a, b] = [rateOf(before), rateOf(after)];
  const covariance = mean(before.map((score, index) => (score - a.value) * ((after[index] ?? 0) - b.value)));
  const scale = Math.sqrt(a.value * (1 - a.value) * b.value * (1 - b.value));
  // His correction for continuity, without which tasks that all agree would give an interval of no width.
  const corrected = covariance > 0 ? Math.max(0, covariance - 0.5 / before.length) : covariance;
  const correlation = scale > 0 ? corrected / scale : 0;
  const joined = (x: number, y: number): number => Math.sqrt(Math.max(0, x ** 2 - 2 * correlation * x * y + y ** 2));
  const value = b.value - a.value;
  return {
    value,
    low: value - joined(b.value - b.low, a.high - a.value),
    high: value + joined(b.high - b.value, a.value - a.low),
  };
}
