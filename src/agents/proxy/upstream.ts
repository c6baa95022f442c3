export type { Relayed } from "./proxy.ts";
