export const LEAST_PAIRS = 20;
