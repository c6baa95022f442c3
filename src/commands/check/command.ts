import { compare } from "../../compare/compare.ts";
import { needsEpisodes } from "../../compare/comparison.ts";
import { runsOf } from "../../config/runs.ts";
import { unique } from "../../lists.ts";
import { inert } from "../../report/plain.ts";
import { listed } from "../../words.ts";
import { type CommonOptions, EXIT, placeForReport, placeOf, showReport, withProgress } from "../session.ts";
import { checkComparison } from "./comparison.ts";

export interface CheckOptions extends CommonOptions {
  base: string;
  head?: string;
  model?: string;
  plan?: boolean;
}

export async function check(options: CheckOptions): Promise<number> {
  const { root, configFile, stateFolder, out } = await (options.plan ? placeOf : placeForReport)(options);
  const comparison = await checkComparison({
    root,
    configFile,
    base: options.base,
    head: options.head,
    model: options.model,
  });
  if (needsEpisodes(comparison)) {
    // Before any call, since the config that counts may not be the one that the user is looking at.
    const models = listed(unique([...runsOf(comparison.config), comparison.head].map(({ model }) => model)));
    console.error(inert(`Using ${models}.`));
  }
  if (options.plan) return (await import("../plan.ts")).showPlans(comparison, stateFolder);
  const report = await withProgress({ stateFolder }, (runner) => compare(comparison, runner));
  showReport(report, out);
  return EXIT[report.verdict];
}
