import { dotnet } from "./dotnet.ts";
import { evalsJson } from "./evals-json.ts";
import type { Format } from "./format.ts";
import { harbor } from "./harbor.ts";
import { native } from "./native.ts";
import { pluginCase } from "./plugin-case.ts";
import { promptfoo } from "./promptfoo.ts";
import { table } from "./table.ts";
import { tessl } from "./tessl.ts";
import { vally } from "./vally.ts";
import { waza } from "./waza.ts";

/** The first that claims a file reads it. */
export const FORMATS: readonly Format[] = [
  harbor,
  pluginCase,
  tessl,
  promptfoo,
  table,
  vally,
  waza,
  dotnet,
  evalsJson,
  native,
];
