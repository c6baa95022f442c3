import { dotnet } from "./dotnet.ts";
import { evalsJson } from "./evals-json/index.ts";
import type { TaskFormat } from "./format.ts";
import { harbor } from "./harbor/index.ts";
import { native } from "./native.ts";
import { pluginCase } from "./plugin-case/index.ts";
import { promptfoo } from "./promptfoo/index.ts";
import { table } from "./table.ts";
import { tessl } from "./tessl.ts";
import { vally } from "./vally/index.ts";
import { waza } from "./waza.ts";

/** The first that claims a file reads it. */
export const FORMATS: readonly TaskFormat[] = [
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
